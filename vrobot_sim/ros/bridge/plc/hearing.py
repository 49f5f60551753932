"""The latest of a robot's state and sensors. It subscribes only while someone reads them."""

import math
import time
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState, LaserScan, Range
from vrobot_msgs.msg import Ports

from vrobot_sim.cell.robot_registers import PortReading, Readings
from vrobot_sim.ros.bridge.listening import Listener
from vrobot_sim.ros.bridge.plc.link import Link, wait_for
from vrobot_sim.ros.tf_buffer import SECOND, stamp_of

_TOPICS = {"ground_truth": Odometry, "odom": Odometry, "joint_states": JointState, "scan": LaserScan, "/ports": Ports}
_LINGER = 30.0
"""Wall seconds after the last read."""


class Hearing:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._listeners: dict[str, Listener] = {}
        self._latest: dict[str, Any] = {}
        self._read_at = 0.0
        self._is_complete = False

    def readings(self) -> Readings:
        """For any thread but the executor's. The first call waits for a message of each topic that is published."""
        self._read_at = time.monotonic()
        if not self._is_complete:
            topics = list(filter(self._link.publishes, self._link.on_executor(self._listen)))
            wait_for(lambda: all(topic in self._latest for topic in topics))
            self._is_complete = True
        latest = self._latest.copy()
        odometry, joints = latest.get("odom"), latest.get("joint_states")
        twist = odometry and odometry.twist.twist
        rangers = sorted(self._listeners.copy().keys() - _TOPICS.keys())
        return Readings(
            time=stamp_of(odometry or joints) / SECOND if odometry or joints else 0.0,
            true_pose=_pose(latest.get("ground_truth")),
            odometry=_pose(odometry),
            velocity=(twist.linear.x, twist.linear.y, twist.angular.z) if twist else (),
            joints=joints.position if joints else (),
            joint_speeds=joints.velocity if joints else (),
            echoes=_echoes(latest.get("scan")),
            ranges=[_distance(latest.get(topic)) for topic in rangers],
            ports=_ports(latest.get("/ports")),
        )

    def tend(self) -> None:
        """For the executor's thread, now and then."""
        if self._listeners and time.monotonic() - self._read_at > _LINGER:
            self.close()
        elif self._listeners:
            self._listen()
            for listener in self._listeners.values():
                listener.follow_publishers()

    def close(self) -> None:
        for listener in self._listeners.values():
            listener.close()
        self._listeners, self._latest, self._is_complete = {}, {}, False

    def _listen(self) -> list[str]:
        node, member = self._link.node, self._link.member
        own = member.full_name(node, "")
        rangers = [
            name.removeprefix(own)
            for name, types in node.get_topic_names_and_types()
            if "sensor_msgs/msg/Range" in types and name.startswith(own) and name.removeprefix(own).count("/") <= 1
        ]
        for topic, kind in (_TOPICS | dict.fromkeys(rangers, Range)).items():
            if topic not in self._listeners:
                hear = partial(self._latest.__setitem__, topic)
                self._listeners[topic] = Listener(node, kind, member.topic(topic), hear, depth=1)
        return list(self._listeners)


def _pose(odometry: Any) -> tuple[float, ...]:
    if odometry is None:
        return ()
    at, turn = odometry.pose.pose.position, odometry.pose.pose.orientation
    return at.x, at.y, math.atan2(2 * (turn.w * turn.z + turn.x * turn.y), 1 - 2 * (turn.y**2 + turn.z**2))


def _echoes(scan: Any) -> list[tuple[float, float]]:
    if scan is None or not math.isfinite(scan.angle_min + scan.angle_increment):
        return []
    first, increment, least, most = scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
    return [(each, first + beam * increment) for beam, each in enumerate(scan.ranges) if least <= each < most]


def _distance(ranged: Any) -> float:
    return max(ranged.range, 0.0) if ranged and ranged.range < ranged.max_range else math.inf


def _ports(message: Any) -> dict[tuple[int, str], PortReading]:
    return {
        (board.number, port.name): PortReading(port.servo_position, port.duty, port.digital, port.adc, port.ping)
        for board in (message.boards if message else ())
        for port in board.ports
    }
