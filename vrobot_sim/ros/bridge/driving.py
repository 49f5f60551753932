"""Turns moves into `cmd_vel`, which it leaves alone at all other times."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from rclpy.duration import Duration
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock

from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.ros.twists import TWISTS, twist_message
from vrobot_sim.sim.checks import Warnings, finite

STOP = "stop"
_DIRECTIONS = {"forward": (1, 0), "reverse": (-1, 0), "left": (0, 1), "right": (0, -1), STOP: (0, 0)}
_LONGEST_QUOTE = 40

REPEAT_PERIOD = 0.05
"""Seconds, on the wall clock or on /clock, whichever is the faster."""
_LINGER = 1.0
"""Wall seconds for which the publisher outlasts a stop, so that the stop arrives and the next move is prompt."""
_DISCOVERY_TIME = 4.0


class Velocity(NamedTuple):
    """Metres and radians a second. Left is positive."""

    forward: float
    turn: float
    sideways: float = 0.0


STILL = Velocity(0.0, 0.0)


def velocity_of(direction: str, speed: float) -> Velocity:
    """Raises `CommandError`."""
    word = direction.strip().casefold()
    if word not in _DIRECTIONS:
        quoted = direction[:_LONGEST_QUOTE]
        raise CommandError(f"There is no direction {quoted!r}. {suggest(quoted, _DIRECTIONS)}")
    if word == STOP:
        return STILL
    if finite(speed, "The speed") < 0:
        raise CommandError(f"The speed must be 0 or more, not {speed:g}. The direction says which way to go.")
    forward, turn = _DIRECTIONS[word]
    return Velocity(float(forward * speed), float(turn * speed))


class Heartbeat:
    """Has each move repeated, since a robot stops when `cmd_vel` falls silent.

    A simulator measures that silence in its own time, which may run fast. So /clock is read while anything drives.
    """

    def __init__(self, node: Node) -> None:
        self.drivers: set[Driver] = set()
        self._node = node
        self._subscription: Any = None
        self._simulated: Any = None
        self._beat_at = 0.0

    def now(self) -> Any:
        return self._node.get_clock().now().to_msg() if self._simulated is None else self._simulated

    def join(self, driver: "Driver") -> None:
        self.drivers.add(driver)
        if self._subscription is None:
            self._subscription = self._node.create_subscription(Clock, "/clock", self._hear, qos_profile_sensor_data)

    def tick(self) -> None:
        """Call it once in each `REPEAT_PERIOD` of the wall clock."""
        for driver in list(self.drivers):
            driver.tend()
        self._beat()
        if self._subscription is not None and not self.drivers:
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._simulated = None

    def _hear(self, message: Any) -> None:
        if self._subscription is not None:
            self._simulated = message.clock
            if abs(self._seconds() - self._beat_at) > REPEAT_PERIOD:
                self._beat()

    def _beat(self) -> None:
        self._beat_at = self._seconds()
        for driver in self.drivers:
            driver.repeat()

    def _seconds(self) -> float:
        return 0.0 if self._simulated is None else float(self._simulated.sec + self._simulated.nanosec / 1e9)


class Driver:
    """It has a publisher only while it drives: even a silent one counts as an owner, and sways a simulator's type."""

    def __init__(self, node: Node, topic: str, frame: str, heartbeat: Heartbeat, warnings: Warnings) -> None:
        self._node, self._topic, self._frame, self._heartbeat, self._warnings = node, topic, frame, heartbeat, warnings
        self._full_name = node.resolve_topic_name(topic)
        self._publisher: Any = None
        self.velocity, self._changed_at = STILL, 0.0
        self._commander: object = None

    def move(self, velocity: Velocity, commander: object = None) -> None:
        if not any(velocity) and not any(self.velocity):
            return
        self.velocity, self._commander, self._changed_at = velocity, commander, time.monotonic()
        self._heartbeat.join(self)
        self.tend()
        self._publish()

    def release(self, commander: object) -> None:
        """Stop, if the last move came from this commander."""
        if commander is self._commander:
            self.move(STILL)

    def repeat(self) -> None:
        if any(self.velocity):
            self._publish()

    def tend(self) -> None:
        age = time.monotonic() - self._changed_at
        if not any(self.velocity):
            if age > _LINGER:
                self._leave()
        elif self._publisher is None or not self._publisher.get_subscription_count():
            self._agree_on_type()
            if self._publisher is None and age > _DISCOVERY_TIME:
                warning = f"The robot was told to move, but nothing reads {self._full_name} as Twist or TwistStamped."
                self._warnings.once(("unheard", self._full_name), warning)

    def close(self) -> None:
        """Stop the robot, and see that it has heard."""
        if self._publisher is not None:
            self.move(STILL)
            self._publisher.wait_for_all_acked(Duration(seconds=0.5))
        self._leave()

    def _leave(self) -> None:
        self._heartbeat.drivers.discard(self)
        self._drop_publisher()

    def _drop_publisher(self) -> None:
        if self._publisher is not None:
            self._node.destroy_publisher(self._publisher)
            self._publisher = None

    def _agree_on_type(self) -> None:
        """Use the type that the robot reads. If there are readers of both, go with the other publishers."""
        read = {each.topic_type for each in self._node.get_subscriptions_info_by_topic(self._full_name)}
        written = {each.topic_type for each in self._node.get_publishers_info_by_topic(self._full_name)}
        usable = read & TWISTS.keys()
        kinds = [TWISTS[name] for name in sorted(usable & written or usable)]
        if self._publisher is not None and self._publisher.msg_type not in kinds:
            self._drop_publisher()
        if self._publisher is None and kinds:
            quiet = PublisherEventCallbacks(use_default_callbacks=False)
            with suppress(RuntimeError):  # A simulator in this process is changing its type. `tend` tries again.
                self._publisher = self._node.create_publisher(kinds[0], self._topic, 1, event_callbacks=quiet)

    def _publish(self) -> None:
        if self._publisher is not None:
            kind, now = self._publisher.msg_type, self._heartbeat.now()
            self._publisher.publish(twist_message(kind, now, self._frame, **self.velocity._asdict()))
