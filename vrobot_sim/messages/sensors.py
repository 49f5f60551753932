"""The message for each kind of reading."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.messages.types import Message
from vrobot_sim.sim.readings import ColorImage, DepthImage, Pinhole, Reading, Scan


class SensorMessage(NamedTuple):
    type_name: str
    fill: Callable[[Message, Any], None]
    """Copies a reading into a message, whose header is set already."""


def _fill_scan(scan: Message, reading: Scan) -> None:
    # slam_toolbox refuses a scan unless its end angles, increment and count agree. time_increment stays 0, since all
    # beams are measured in one instant, and readers would otherwise correct for motion that did not happen.
    scan.angle_min, scan.angle_increment = reading.first_angle, reading.increment
    scan.angle_max = reading.first_angle + (len(reading.ranges) - 1) * reading.increment
    scan.range_min, scan.range_max, scan.scan_time = reading.min_range, reading.max_range, reading.period
    scan.ranges = reading.ranges.astype(np.float32)


def _fill_image(image: Message, pixels: np.ndarray[Any, Any], encoding: str) -> None:
    image.height, image.width = pixels.shape[:2]
    image.encoding, image.step = encoding, pixels[0].nbytes
    image.data = pixels.reshape(-1).view(np.uint8)


def _fill_camera_info(info: Message, camera: Pinhole) -> None:
    focal, middle_x, middle_y = camera.focal_length, (camera.width - 1) / 2, (camera.height - 1) / 2
    projection = np.array([[focal, 0, middle_x, 0], [0, focal, middle_y, 0], [0, 0, 1, 0]])
    info.width, info.height, info.distortion_model = camera.width, camera.height, "plumb_bob"
    info.d, info.k, info.r, info.p = np.zeros(5), projection[:, :3].flatten(), np.eye(3).flatten(), projection.flatten()


SENSOR_MESSAGES: Mapping[type[Reading], SensorMessage] = {
    Scan: SensorMessage("sensor_msgs/msg/LaserScan", _fill_scan),
    ColorImage: SensorMessage("sensor_msgs/msg/Image", lambda image, seen: _fill_image(image, seen.pixels, "rgb8")),
    DepthImage: SensorMessage("sensor_msgs/msg/Image", lambda image, seen: _fill_image(image, seen.metres, "32FC1")),
    Pinhole: SensorMessage("sensor_msgs/msg/CameraInfo", _fill_camera_info),
}
