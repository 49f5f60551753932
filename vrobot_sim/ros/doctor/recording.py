"""Which topics are listened to, and what is kept of their messages."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from vrobot_sim.ros.doctor.evidence import CLOCK, ODOMETRY_TYPE, SCAN_TYPE, TF_TYPE, Evidence, Odometry, base_name

_Source = tuple[str, bytes]

# Best effort matches every publisher, and holds none of them up.
_STREAM = QoSProfile(depth=500, reliability=ReliabilityPolicy.BEST_EFFORT)
_SAMPLE = QoSProfile(depth=2, reliability=ReliabilityPolicy.BEST_EFFORT)
_LATCHED = QoSProfile(depth=500, durability=DurabilityPolicy.TRANSIENT_LOCAL)

# A camera's frame is in its CameraInfo too, which costs nobody a picture.
_SENSOR_TYPES = {
    SCAN_TYPE,
    *(f"sensor_msgs/msg/{name}" for name in ("CameraInfo", "Imu", "NavSatFix", "PointCloud2", "Range")),
}


class Recorder(NamedTuple):
    record: Callable[[Evidence, _Source, Any], None]
    qos: QoSProfile = _STREAM
    is_sensor: bool = False
    """One message from each publisher is enough."""


def recorder_for(topic: str, type_name: str) -> Recorder | None:
    name = base_name(topic)
    if (topic, type_name) == (CLOCK, "rosgraph_msgs/msg/Clock"):
        return Recorder(_time, _SAMPLE)
    if type_name == TF_TYPE and name in ("tf", "tf_static"):
        return Recorder(_transforms, _STREAM if name == "tf" else _LATCHED)
    if (name, type_name) == ("joint_states", "sensor_msgs/msg/JointState"):
        return Recorder(_joints)
    if type_name == ODOMETRY_TYPE:
        return Recorder(_odometry, _SAMPLE)
    return Recorder(_sensor_frame, _SAMPLE, is_sensor=True) if type_name in _SENSOR_TYPES else None


def _time(evidence: Evidence, source: _Source, message: Any) -> None:
    evidence.times[source[1]].add(message.clock.sec * 10**9 + message.clock.nanosec)


def _transforms(evidence: Evidence, source: _Source, message: Any) -> None:
    for edge in message.transforms:  # tf drops a leading slash from what it is sent, and refuses an empty name
        child, parent = edge.child_frame_id.removeprefix("/"), edge.header.frame_id.removeprefix("/")
        if child and parent:
            evidence.transforms[source][child] = parent


def _joints(evidence: Evidence, source: _Source, message: Any) -> None:
    evidence.joints[source].update(message.name)


def _odometry(evidence: Evidence, source: _Source, message: Any) -> None:
    place, twist = message.pose.pose, message.twist.twist
    pose = tuple(round(each, 3) for each in (place.position.x, place.position.y, place.orientation.z))
    seen = evidence.odometry.setdefault(source, Odometry(message.header.frame_id, message.child_frame_id, pose))
    seen.moves += pose != seen.pose
    seen.pose = pose
    seen.has_twist |= any((twist.linear.x, twist.linear.y, twist.angular.z))


def _sensor_frame(evidence: Evidence, source: _Source, message: Any) -> None:
    evidence.sensor_frames[source] = message.header.frame_id
