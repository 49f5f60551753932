"""A ROS client that sends robots about, as a user would, and notes where they truly go."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import rclpy
from geometry_msgs.msg import Twist
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

Pose = tuple[float, float, float]

_PATIENCE = 240
_SUCCEEDED = 4


class StackError(Exception):
    """The stack did not come up, or stopped answering."""


def _row(odometry: Any) -> tuple[float, ...]:
    stamp, pose = odometry.header.stamp, odometry.pose.pose
    yaw = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
    return stamp.sec + stamp.nanosec * 1e-9, pose.position.x, pose.position.y, yaw


@dataclass
class Errand:
    """A goal that has been sent."""

    accepted: Any
    result: Any = None

    @property
    def over(self) -> bool:
        if self.accepted.done() and self.result is None and self.accepted.result().accepted:
            self.result = self.accepted.result().get_result_async()
        return self.accepted.done() and (self.result is None or self.result.done())

    @property
    def succeeded(self) -> bool:
        return self.over and self.result is not None and self.result.result().status == _SUCCEEDED


class Pilot:
    def __init__(self, node: Any, executor: Any, namespaces: Sequence[str], alive: Callable[[], bool]) -> None:
        self._node, self._executor, self._alive = node, executor, alive
        self.tracks: dict[str, list[tuple[float, ...]]] = {namespace: [] for namespace in namespaces}
        """Each robot's true time, x, y and yaw."""
        self._actions = {name: ActionClient(node, NavigateToPose, f"{name}/navigate_to_pose") for name in namespaces}
        for namespace, track in self.tracks.items():
            node.create_subscription(Odometry, f"{namespace}/ground_truth", lambda it, t=track: t.append(_row(it)), 200)
        self.until(lambda: all(self.tracks.values()), "the simulator")

    @property
    def now(self) -> float:
        return max(track[-1][0] for track in self.tracks.values())

    def pose(self, namespace: str = "") -> Pose:
        return self.tracks[namespace][-1][1:]

    def until(self, condition: Callable[[], object], what: str, patience: float = _PATIENCE) -> None:
        deadline = time.monotonic() + patience
        while not condition():
            if not self._alive():
                raise StackError(f"the launch ended while waiting for {what}")
            if time.monotonic() > deadline:
                raise StackError(f"there was no sign of {what} in {patience:g} s")
            self._executor.spin_once(timeout_sec=0.05)

    def let_pass(self, seconds: float) -> None:
        end = self.now + seconds
        self.until(lambda: self.now >= end, "time passing")

    def _call(self, client: Any) -> Any:
        """Return the answer, or None if it is lost, as one can be just after discovery."""
        self.until(client.service_is_ready, client.srv_name)
        answer, deadline = client.call_async(client.srv_type.Request()), time.monotonic() + 5
        self.until(lambda: answer.done() or time.monotonic() > deadline, client.srv_name)
        return answer.result()

    def wait_for_nav2(self) -> None:
        for namespace, action in self._actions.items():
            client = self._node.create_client(GetState, f"{namespace}/bt_navigator/get_state")

            def is_active(client: Any = client) -> bool:
                self.let_pass(0.2)
                return bool(answer := self._call(client)) and answer.current_state.label == "active"

            self.until(is_active, "an active Nav2")
            self.until(action.server_is_ready, "navigate_to_pose")

    def send(self, namespace: str, pose: Pose) -> Errand:
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id = "map"
        position, orientation = goal.pose.pose.position, goal.pose.pose.orientation
        position.x, position.y = map(float, pose[:2])
        orientation.z, orientation.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)
        return Errand(self._actions[namespace].send_goal_async(goal))

    def reset(self) -> None:
        answer = self._call(self._node.create_client(Trigger, "/sim/reset"))
        if not (answer and answer.success):
            raise StackError("/sim/reset did not succeed")

    def latest(self, kind: Any, topic: str, qos: Any = 1) -> Any:
        heard: list[Any] = []
        subscription = self._node.create_subscription(kind, topic, heard.append, qos)
        self.until(lambda: heard, topic)
        self._node.destroy_subscription(subscription)
        return heard[0]

    def odometry(self) -> Pose:
        return _row(self.latest(Odometry, "/odom"))[1:]

    def watch_map(self) -> Callable[[], np.ndarray]:
        """Wait for a map. Return a function that gives the centres of the newest one's occupied cells."""
        maps: list[Any] = []
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._node.create_subscription(OccupancyGrid, "/map", maps.append, latched)
        self.until(lambda: maps, "a map")

        def occupied() -> np.ndarray:
            info = maps[-1].info
            rows, columns = np.nonzero(np.reshape(maps[-1].data, (info.height, info.width)) == 100)
            corner = info.origin.position.x, info.origin.position.y
            return corner + (np.column_stack([columns, rows]) + 0.5) * info.resolution

        return occupied

    def drive_through(self, points: Sequence[tuple[float, float]], speed: float) -> None:
        """Steer by the truth, as someone with a joystick does."""
        publisher = self._node.create_publisher(Twist, "/cmd_vel", 1)
        for x, y in points:

            def steer(x: float = x, y: float = y) -> bool:
                here, command = self.pose(), Twist()
                off = math.remainder(math.atan2(y - here[1], x - here[0]) - here[2], math.tau)
                command.linear.x, command.angular.z = speed * (abs(off) < 0.3), min(max(3 * off, -1.2), 1.2)
                publisher.publish(command)
                self.let_pass(0.05)
                return math.dist((x, y), here[:2]) < 0.1

            self.until(steer, f"the robot at {x}, {y}")
        publisher.publish(Twist())


@contextmanager
def piloting(namespaces: Sequence[str], alive: Callable[[], bool] = lambda: True) -> Iterator[Pilot]:
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node, executor = rclpy.create_node("pilot", context=context), SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        yield Pilot(node, executor, namespaces, alive)
    finally:
        executor.shutdown()
        node.destroy_node()
        context.shutdown()
