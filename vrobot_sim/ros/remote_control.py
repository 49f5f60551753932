"""Drives a robot of a running simulator through `cmd_vel`, and follows where it is."""

import math
import time
from typing import Any, NamedTuple

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.duration import Duration

from vrobot_sim.errors import RosError
from vrobot_sim.messages.geometry import planar_of
from vrobot_sim.ros.client import Client, RemoteRobot
from vrobot_sim.ros.twists import TWISTS, twist_message

_SILENCE_OF_A_PAUSE_SECONDS = 1.5
_LEAVING_SECONDS = 1.0  # A simulator that stops takes its robots' topics away before its services.


class Motion(NamedTuple):
    """A robot's true pose and speed, in metres, radians and seconds."""

    x: float
    y: float
    yaw: float
    forward: float
    sideways: float
    turn: float


class RemoteControl:
    def __init__(self, client: Client, robot: RemoteRobot) -> None:
        self._client, self._topic = client, robot.topic("cmd_vel")
        self._robot = robot
        self._publisher: Any = None
        self._truth: Any = None
        self._heard_at = time.monotonic()
        client.learn_topics()
        client.node.create_subscription(Odometry, robot.topic("ground_truth"), self._hear, 1)
        client.wait_for(lambda: [robot.topic("ground_truth")] if self._truth is None else [])
        self._agree_on_type()
        client.spin(2.0, until=lambda: self._publisher.get_subscription_count() > 0)

    @property
    def motion(self) -> Motion:
        pose, twist = self._truth.pose.pose, self._truth.twist.twist
        x, y, yaw = planar_of(pose.position, pose.orientation)
        return Motion(x, y, math.remainder(yaw, math.tau), twist.linear.x, twist.linear.y, twist.angular.z)

    @property
    def paused(self) -> bool:
        return time.monotonic() - self._heard_at > _SILENCE_OF_A_PAUSE_SECONDS

    def listen(self, seconds: float) -> None:
        """Follow the robot and the graph for a time. Raises `RosError` once the simulator or the robot has gone."""
        self._client.spin(seconds)
        if not self._client.node.count_publishers(self._robot.topic("ground_truth")):
            self._client.spin(_LEAVING_SECONDS)
            self._client.check_running()
            raise RosError(f"The robot {self._robot.name!r} has been removed.")
        self._agree_on_type()

    def drive(self, forward: float, sideways: float, turn: float) -> None:
        kind, stamp, frame = self._publisher.msg_type, self._truth.header.stamp, self._truth.child_frame_id
        self._publisher.publish(twist_message(kind, stamp, frame, forward=forward, sideways=sideways, turn=turn))

    def stop(self) -> None:
        """Stop the robot, and see that the message has arrived."""
        self.drive(0.0, 0.0, 0.0)
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def _hear(self, truth: Any) -> None:
        self._truth, self._heard_at = truth, time.monotonic()

    def _agree_on_type(self) -> None:
        """The simulator listens to one type at a time. Use that of other publishers, or else the one it has now."""
        client, node = self._client, self._client.node
        theirs = {
            each.topic_type
            for each in node.get_publishers_info_by_topic(self._topic)
            if each.node_name != node.get_name() and each.topic_type in TWISTS
        }
        heard = {
            each.topic_type for each in node.get_subscriptions_info_by_topic(self._topic) if client.is_simulator(each)
        }
        kinds = [TWISTS[name] for name in sorted(theirs & heard or theirs or heard)]
        if self._publisher is not None:
            if not theirs or self._publisher.msg_type in kinds:
                return
            node.destroy_publisher(self._publisher)
        self._publisher = node.create_publisher(kinds[0] if kinds else Twist, self._topic, 1)
