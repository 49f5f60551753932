"""The message for each kind of reading."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.design.links import WORLD
from vrobot_sim.messages.geometry import set_vector
from vrobot_sim.messages.state import LEAST_VARIANCE
from vrobot_sim.messages.types import Message
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.readings import ColorImage, DepthImage, Fix, Ids, Inertia, Pinhole, Range, Reading, Scan, WorldPoint
from vrobot_sim.sim.results import FULL_COLOR, ColorReading


class SensorMessage(NamedTuple):
    type_name: str
    fill: Callable[[Message, Any], None]
    """Copies a reading into a message, whose header is set already."""
    frame: str | None = None
    """The frame in its header, if that is not the device's."""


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
    if (info.width, info.height, info.k[0]) == (camera.width, camera.height, camera.focal_length):
        return  # The message is reused, and all else in it follows from these.
    focal, middle_x, middle_y = camera.focal_length, (camera.width - 1) / 2, (camera.height - 1) / 2
    projection = np.array([[focal, 0, middle_x, 0], [0, focal, middle_y, 0], [0, 0, 1, 0]])
    info.width, info.height, info.distortion_model = camera.width, camera.height, "plumb_bob"
    info.d, info.k, info.r, info.p = np.zeros(5), projection[:, :3].flatten(), np.eye(3).flatten(), projection.flatten()


def _variance(noise: float) -> float:
    return max(noise**2, LEAST_VARIANCE)


def _fill_range(ranged: Message, reading: Range) -> None:
    ranged.radiation_type = ranged.ULTRASOUND if reading.ultrasound else ranged.INFRARED
    ranged.min_range, ranged.max_range, ranged.field_of_view = reading.min_range, reading.max_range, reading.cone
    ranged.range, ranged.variance = reading.distance, _variance(reading.noise)


def _fill_color(color: Message, seen: ColorReading) -> None:
    color.r, color.g, color.b, color.a = seen.red / FULL_COLOR, seen.green / FULL_COLOR, seen.blue / FULL_COLOR, 1.0


def _fill_imu(imu: Message, inertia: Inertia) -> None:
    imu.orientation.x, imu.orientation.y, imu.orientation.z, imu.orientation.w = inertia.measured.orientation
    set_vector(imu.angular_velocity, inertia.measured.angular_velocity)
    set_vector(imu.linear_acceleration, inertia.measured.linear_acceleration)
    if imu.orientation_covariance[0]:  # The message is reused, and a device's noise stays the same.
        return
    covariances = imu.orientation_covariance, imu.angular_velocity_covariance, imu.linear_acceleration_covariance
    for covariance, noise in zip(covariances, inertia.noise, strict=True):
        covariance[::4] = _variance(noise)


def _fill_fix(fix: Message, reading: Fix) -> None:
    place = reading.measured
    fix.status.status, fix.status.service = fix.status.STATUS_FIX, fix.status.SERVICE_GPS
    fix.latitude, fix.longitude, fix.altitude = place.latitude, place.longitude, place.altitude
    fix.position_covariance[::4] = _variance(reading.noise)
    fix.position_covariance_type = fix.COVARIANCE_TYPE_DIAGONAL_KNOWN


def _fill_point(stamped: Message, point: WorldPoint) -> None:
    set_vector(stamped.point, (point.x, point.y, point.z))


def _fill_arm(arm: Message, state: ArmState) -> None:
    for name, value in vars(state).items():
        setattr(arm, name, np.array(value, getattr(arm, name).dtype) if isinstance(value, tuple) else value)


def _fill_data(plain: Message, data: object) -> None:
    plain.data = data


SENSOR_MESSAGES: Mapping[type[Reading], SensorMessage] = {
    Scan: SensorMessage("sensor_msgs/msg/LaserScan", _fill_scan),
    ColorImage: SensorMessage("sensor_msgs/msg/Image", lambda image, seen: _fill_image(image, seen.pixels, "rgb8")),
    DepthImage: SensorMessage("sensor_msgs/msg/Image", lambda image, seen: _fill_image(image, seen.metres, "32FC1")),
    Pinhole: SensorMessage("sensor_msgs/msg/CameraInfo", _fill_camera_info),
    Range: SensorMessage("sensor_msgs/msg/Range", _fill_range),
    ColorReading: SensorMessage("std_msgs/msg/ColorRGBA", _fill_color),
    Inertia: SensorMessage("sensor_msgs/msg/Imu", _fill_imu),
    Fix: SensorMessage("sensor_msgs/msg/NavSatFix", _fill_fix),
    WorldPoint: SensorMessage("geometry_msgs/msg/PointStamped", _fill_point, WORLD),
    Ids: SensorMessage("std_msgs/msg/Int64MultiArray", lambda ids, held: _fill_data(ids, np.array(held.ids, np.int64))),
    ArmState: SensorMessage("vrobot_msgs/msg/ArmState", _fill_arm),
    bool: SensorMessage("std_msgs/msg/Bool", _fill_data),
    int: SensorMessage("std_msgs/msg/Int64", _fill_data),
    float: SensorMessage("std_msgs/msg/Float64", _fill_data),
    str: SensorMessage("std_msgs/msg/String", _fill_data),
}
