"""Carries the page's goals to Nav2, and Nav2's plans back. It listens only for robots that a page is watching."""

import math
import time
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from vrobot_sim.design.links import ODOM, WORLD
from vrobot_sim.errors import CommandError
from vrobot_sim.messages.geometry import planar_of, set_planar
from vrobot_sim.server.navigation import Plan
from vrobot_sim.sim.body import Pose, offset_between

_POLL_PERIOD = 0.25
_WATCHED_FOR = 5.0
_MOST_POINTS = 200
_MAP = "map"


class _Link:
    """The topics of one robot's Nav2."""

    def __init__(self, node: Node, prefix: str) -> None:
        self._node, self._odom_in_map = node, Pose(0.0, 0.0, 0.0)
        self._frame, self._points, self._planned_at = ODOM, list[Pose](), -math.inf
        self.goals = node.create_publisher(PoseStamped, f"{prefix}goal_pose", 1)
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._subscriptions = [
            node.create_subscription(Path, f"{prefix}plan", self._hear_plan, 1),
            node.create_subscription(TFMessage, f"{prefix}tf", self._hear_tf, 20, raw=True),
            node.create_subscription(TFMessage, f"{prefix}tf_static", self._hear_tf, latched, raw=True),
        ]

    def plan(self) -> Plan:
        odom = self._odom_in_map if self._frame == _MAP else Pose(0.0, 0.0, 0.0)
        return Plan([offset_between(odom, point) for point in self._points], time.monotonic() - self._planned_at)

    def close(self) -> None:
        self._node.destroy_publisher(self.goals)
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _hear_plan(self, path: Any) -> None:
        poses = [*path.poses[: -1 : len(path.poses) // _MOST_POINTS + 1], *path.poses[-1:]]
        points = [Pose(each.pose.position.x, each.pose.position.y, 0.0) for each in poses]
        if path.header.frame_id in (_MAP, ODOM) and all(math.isfinite(x + y) for x, y, _ in points):
            self._frame, self._points, self._planned_at = path.header.frame_id, points, time.monotonic()

    def _hear_tf(self, data: bytes) -> None:
        """Most are the simulator's own, and not worth reading."""
        for edge in deserialize_message(data, TFMessage).transforms if f"{_MAP}\0".encode() in data else ():
            pose = Pose(*planar_of(edge.transform.translation, edge.transform.rotation))
            if (edge.header.frame_id, edge.child_frame_id) == (_MAP, ODOM) and math.isfinite(sum(pose)):
                self._odom_in_map = pose


class PageNavigator:
    """Make it before the node spins. Its links come and go on the executor's thread."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._watched_at: dict[str, float] = {}
        self._links: dict[str, _Link] = {}
        node.create_timer(_POLL_PERIOD, self._poll, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def plan(self, prefix: str) -> Plan | None:
        link = self._link(prefix)
        return link.plan() if link else None

    def send_goal(self, prefix: str, goal: Pose) -> None:
        """Nav2 finds `world` in tf, so the goal is the true place whatever its localiser believes."""
        if (link := self._link(prefix)) is None:
            topic = self._node.resolve_topic_name(f"{prefix}goal_pose")
            raise CommandError(f"No Nav2 has been found on {topic} yet. Start it, or try again in a second.")
        message = PoseStamped()
        message.header.frame_id = WORLD
        set_planar(message.pose.position, message.pose.orientation, *goal)
        link.goals.publish(message)

    def _link(self, prefix: str) -> _Link | None:
        self._watched_at[prefix] = time.monotonic()
        link = self._links.get(prefix)
        return link if link and link.goals.get_subscription_count() else None

    def _poll(self) -> None:
        for prefix, watched_at in self._watched_at.copy().items():
            is_watched = time.monotonic() - watched_at < _WATCHED_FOR
            if is_watched and self._node.count_subscribers(self._node.resolve_topic_name(f"{prefix}goal_pose")):
                if prefix not in self._links:
                    self._links[prefix] = _Link(self._node, prefix)
            elif prefix in self._links:
                self._links.pop(prefix).close()
