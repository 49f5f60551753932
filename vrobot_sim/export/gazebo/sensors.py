"""Lidars, cameras and IMUs as Gazebo's sensors."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.names import ros_name
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.export.gazebo.elements import Tags, fill
from vrobot_sim.sim.devices.camera import CameraSpec
from vrobot_sim.sim.devices.imu import ImuSpec
from vrobot_sim.sim.devices.lidar import LidarSpec

_RGBD = "rgbd_camera"


def add_sensors(root: Element, robot: RobotSpec) -> Iterator[str]:
    """Yield the names of the devices that Gazebo has no sensor for."""
    indexes = {link.design_name: index for index, link in enumerate(robot.links)}
    bare = {"scan", "imu"}  # The first of each kind has this topic, as in the simulation.
    for device in robot.tree.devices:
        index = indexes[device.name] if device.name in indexes else indexes[device.part]
        link, frame = robot.links[index].name, device.frame or robot.links[index + len(device.extra_frames)].name
        if (sensor := _sensor(device, frame)) is None:
            yield device.name
            continue
        kind, ending, tags = sensor
        name = ros_name(device.name) if device.frame else link
        # Gazebo puts /image, /depth_image and /camera_info after the topic of an RGB-D camera.
        stems = [each.removesuffix("/image") for each in device.topics.get("image_raw", ()) if each.endswith("/image")]
        asked = stems if kind == _RGBD else device.topics.get(ending, ())
        topic = next(iter(asked), ending if ending in bare else f"{name}/{ending}".rstrip("/"))
        bare.discard(ending)
        element = SubElement(SubElement(root, "gazebo", reference=link), "sensor", name=name, type=kind)
        fill(element, {"always_on": 1, "update_rate": device.rate, "topic": topic, "gz_frame_id": frame, **tags})


def lost_topics(root: Element, robot: RobotSpec) -> list[str]:
    kept = set()
    for sensor in root.iterfind("gazebo/sensor"):
        topic, kind = sensor.findtext("topic", ""), sensor.get("type")
        kept |= {f"{topic}/{end}" for end in ("image", "depth_image", "camera_info")} if kind == _RGBD else {topic}
        if kind == "camera":
            kept.add(f"{topic.rpartition('/')[0]}/camera_info".lstrip("/"))
    asked = [robot.topics, *(device.topics for device in robot.tree.devices)]
    return [name for topics in asked for names in topics.values() for name in names if name not in kept]


def _sensor(device: DeviceSpec, frame: str) -> tuple[str, str, Tags] | None:
    """Return the type of sensor, the ending of its topic, and its settings."""
    match device:
        case LidarSpec():
            first, step = device.layout
            fan = {"samples": device.beams, "min_angle": first, "max_angle": first + step * (device.beams - 1)}
            reach = {"min": device.min_range, "max": device.max_range}
            return "gpu_lidar", "scan", {"lidar": {"scan": {"horizontal": fan}, "range": reach, **_noise(device.noise)}}
        case CameraSpec():
            camera = {
                "horizontal_fov": device.fov,
                "image": {"width": device.width, "height": device.height},
                "clip": {"near": max(device.min_range, 0.001), "far": device.max_range},
                "optical_frame_id": frame,
                **_noise(device.noise if device.depth else 0),
            }
            kind, ending = (_RGBD, "") if device.depth else ("camera", "image_raw")
            return kind, ending, {"camera": camera}
        case ImuSpec():
            noises = {"angular_velocity": device.gyro_noise, "linear_acceleration": device.acceleration_noise}
            imu = {key: dict.fromkeys("xyz", _noise(each, "@type")) for key, each in noises.items() if each}
            # Without this, Gazebo measures the orientation from the one that the sensor started with.
            return "imu", "imu", {"imu": {"orientation_reference_frame": {"localization": "ENU"}, **imu}}
    return None


def _noise(deviation: float, type_key: str = "type") -> Tags:
    return {"noise": {type_key: "gaussian", "mean": 0, "stddev": deviation}} if deviation else {}
