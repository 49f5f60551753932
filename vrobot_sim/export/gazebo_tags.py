"""What Gazebo needs beyond links and joints: masses, a drive and sensors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.links import Link, transform
from vrobot_sim.design.names import ros_name
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Mesh, Shape
from vrobot_sim.design.urdf_writer import numbers
from vrobot_sim.design.wheels import PlacedWheel
from vrobot_sim.sim.devices.camera import CameraSpec
from vrobot_sim.sim.devices.imu import ImuSpec
from vrobot_sim.sim.devices.lidar import LidarSpec

_Tags = Mapping[str, object]
"""Elements by tag: a mapping for one with children, a list for several alike, or else its text."""

_DENSITY = 500.0  # kg/m³ of a part's bounding box
_LEAST_SIDE = 0.02
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_SAME = 1e-6
_RGBD = "rgbd_camera"


class _NoPluginError(Exception):
    """Its text is what Gazebo's drives need, and the robot lacks."""


def add_gazebo_tags(root: Element, robot: RobotSpec) -> list[str]:
    """Add to the URDF of a robot. Return sentences on what it cannot hold."""
    for element, link in zip(root.findall("link"), robot.links, strict=True):
        if link.joint or (link.part and link.part.all_shapes):
            _add_inertial(element, link.part.all_shapes if link.part else ())
    notes = []
    gazebo = SubElement(root, "gazebo")
    _add_plugin(gazebo, "joint-state-publisher", {"topic": "joint_states"})
    try:
        if robot.wheelbase.wheels:
            name, tags = _drive(robot)
            frames = {"topic": "cmd_vel", "odom_topic": "odom", "tf_topic": "tf", "frame_id": "odom"}
            _add_plugin(gazebo, name, {**tags, **frames, "child_frame_id": robot.links[0].name})
    except _NoPluginError as need:
        notes.append(f"Gazebo has no drive plugin for these wheels, so the URDF names none. It needs {need}.")
    if left_out := list(_add_sensors(root, robot)):
        notes.append(f"URDF has only the frames of: {', '.join(left_out)}.")
    if lost := _lost_topics(root, robot):
        notes.append(f"Gazebo has one name for each topic, so these are left out: {', '.join(lost)}.")
    if renamed := _tell_joints_from_links(root):
        notes.append(f"Gazebo refuses a joint with the name of a link, so these are renamed: {', '.join(renamed)}.")
    return notes


def _lost_topics(root: Element, robot: RobotSpec) -> list[str]:
    kept = set()
    for sensor in root.iterfind("gazebo/sensor"):
        topic, kind = sensor.findtext("topic", ""), sensor.get("type")
        kept |= {f"{topic}/{end}" for end in ("image", "depth_image", "camera_info")} if kind == _RGBD else {topic}
        if kind == "camera":
            kept.add(f"{topic.rpartition('/')[0]}/camera_info".lstrip("/"))
    asked = [robot.topics, *(device.topics for device in robot.tree.devices)]
    return [name for topics in asked for names in topics.values() for name in names if name not in kept]


def _tell_joints_from_links(root: Element) -> list[str]:
    """Return the new names of the joints that move, which are those that users command."""
    links = {link.attrib["name"] for link in root.findall("link")}
    taken, names = links | {joint.attrib["name"] for joint in root.findall("joint")}, {}
    for joint in root.findall("joint"):
        name = old = joint.attrib["name"]
        while old in links and name in taken:
            name += "_joint"
        taken.add(name)
        joint.attrib["name"] = names[old] = name
    for mimic in root.iterfind("joint/mimic"):
        mimic.set("joint", names[mimic.attrib["joint"]])
    for setting in root.iterfind("gazebo/plugin/*"):
        if setting.tag.endswith("_joint"):
            setting.text = names[str(setting.text)]
    moving = {joint.attrib["name"] for joint in root.findall("joint") if joint.get("type") != "fixed"}
    return [f"{old} to {new}" for old, new in names.items() if old != new and new in moving]


def _add_inertial(link: Element, shapes: Sequence[Shape]) -> None:
    """Gazebo drops a moving link that has no mass. A design knows none, so this is that of an even box."""
    corners = np.concatenate([_box_around(shape) for shape in shapes] or [np.zeros((1, 3))])
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = (high - low).clip(min=_LEAST_SIDE)
    mass = _DENSITY * size.prod()
    ixx, iyy, izz = (f"{moment:.4g}" for moment in mass * (size @ size - size**2) / 12)
    inertial = SubElement(link, "inertial")
    SubElement(inertial, "origin", xyz=numbers(*((low + high) / 2).round(6)), rpy="0 0 0")
    SubElement(inertial, "mass", value=f"{mass:.4g}")
    SubElement(inertial, "inertia", ixx=ixx, ixy="0", ixz="0", iyy=iyy, iyz="0", izz=izz)


def _box_around(shape: Shape) -> NDArray[np.float64]:
    link_from_shape = transform(shape.offset, shape.rotation)
    corners = _CORNERS * shape.size + (shape.triangles.centre if isinstance(shape, Mesh) else 0)
    return np.asarray(corners @ link_from_shape[:3, :3].T + link_from_shape[:3, 3])


def _drive(robot: RobotSpec) -> tuple[str, _Tags]:
    wheels, links = robot.wheelbase.wheels, robot.links
    types = {wheel.settings.type for wheel in wheels}
    if types != {"plain"} and (types != {"mecanum"} or len(wheels) != 4):
        raise _NoPluginError("plain wheels, or four mecanum wheels")
    if backwards := _joints(links, [wheel for wheel in wheels if wheel.radius < 0]):
        raise _NoPluginError(
            f"wheels that roll forwards as their joints rise: reverse the axis of {', '.join(backwards)}"
        )
    if max(abs(wheel.radius - wheels[0].radius) for wheel in wheels) > _SAME:
        raise _NoPluginError("wheels of one size")
    middle = (max(wheel.y for wheel in wheels) + min(wheel.y for wheel in wheels)) / 2
    left = sorted((wheel for wheel in wheels if wheel.y > middle + _SAME), key=lambda wheel: -wheel.x)
    right = sorted((wheel for wheel in wheels if wheel.y < middle - _SAME), key=lambda wheel: -wheel.x)
    if not left or len(left) + len(right) < len(wheels):
        raise _NoPluginError("wheels on both sides, and none between them")
    sizes = {"wheel_separation": _mean_y(left) - _mean_y(right), "wheel_radius": wheels[0].radius}
    if types == {"mecanum"}:
        if len(left) != len(right):
            raise _NoPluginError("two mecanum wheels on each side")
        corners = ("front_left_joint", "back_left_joint", "front_right_joint", "back_right_joint")
        joints = dict(zip(corners, _joints(links, left + right), strict=True))
        return "mecanum-drive", {**joints, **sizes, "wheelbase": left[0].x - left[1].x}
    tags = {"left_joint": _joints(links, left), "right_joint": _joints(links, right), **sizes}
    if not robot.wheelbase.steering:
        return "diff-drive", tags
    return "ackermann-steering", {**tags, **_steering(robot)}


def _steering(robot: RobotSpec) -> _Tags:
    pivots = sorted(robot.wheelbase.steering.items(), key=lambda item: -item[1].y)
    if len(pivots) != 2 or any(pivot.sign < 0 or pivot.straight for _, pivot in pivots):
        raise _NoPluginError("two steering joints about +Z, with the wheels straight at 0")
    links, (left, right) = [robot.links[index] for index, _ in pivots], (pivot for _, pivot in pivots)
    width, length = left.y - right.y, left.x - robot.wheelbase.axle
    lock = min(math.pi / 2, *(abs(end) for link in links if link.joint for end in link.joint.limits))
    # Gazebo's tightest circle has the radius wheel_base / sin(steering_limit). Ours has the inner wheel at its lock.
    radius = abs(length) / math.tan(lock) + width / 2 if lock else math.inf
    return {
        "left_steering_joint": links[0].joint_name,
        "right_steering_joint": links[1].joint_name,
        "kingpin_width": width,
        "wheel_base": length,
        "steering_limit": math.asin(abs(length) / radius) if radius > abs(length) else math.pi / 2,
    }


def _mean_y(wheels: Sequence[PlacedWheel]) -> float:
    return math.fsum(wheel.y for wheel in wheels) / len(wheels)


def _joints(links: Sequence[Link], wheels: Sequence[PlacedWheel]) -> list[str]:
    return [links[wheel.link].joint_name for wheel in wheels]


def _add_plugin(gazebo: Element, name: str, tags: _Tags) -> None:
    class_name = name.title().replace("-", "")
    _fill(SubElement(gazebo, "plugin", filename=f"gz-sim-{name}-system", name=f"gz::sim::systems::{class_name}"), tags)


def _add_sensors(root: Element, robot: RobotSpec) -> Iterator[str]:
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
        _fill(element, {"always_on": 1, "update_rate": device.rate, "topic": topic, "gz_frame_id": frame, **tags})


def _sensor(device: DeviceSpec, frame: str) -> tuple[str, str, _Tags] | None:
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


def _noise(deviation: float, type_key: str = "type") -> _Tags:
    return {"noise": {type_key: "gaussian", "mean": 0, "stddev": deviation}} if deviation else {}


def _fill(parent: Element, tags: _Tags) -> None:
    """A tag that starts with @ is an attribute."""
    for tag, given in tags.items():
        for value in given if isinstance(given, list) else [given]:
            if tag.startswith("@"):
                parent.set(tag[1:], str(value))
            elif isinstance(value, Mapping):
                _fill(SubElement(parent, tag), value)
            else:
                SubElement(parent, tag).text = numbers(value) if isinstance(value, float) else str(value)
