"""Lists a running simulator's topics, and measures their rates."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from vrobot_sim.ros.client import Client, RemoteRobot
from vrobot_sim.ros.spinning import TOPICS_OF_EVERY_NODE, interface

_OF_NO_ROBOT = ("/clock", "/digital", "/ports", "/pwm", "/servo", "/world/markers")

_MOST_ROUNDS = 3


@dataclass(frozen=True)
class TopicReport:
    name: str
    types: list[str]
    direction: str
    """As the simulator sees it: "in", "out", or "other" for a topic that it does not use."""
    latched: bool
    rate: float | None
    """Messages in a second of the wall clock. None if the type is not installed here."""


class _Meter:
    """Counts one topic's messages without decoding them."""

    def __init__(self, client: Client, topic: str, publishers: list[Any]) -> None:
        self._one_publisher = len(publishers) == 1
        self._arrivals: list[dict[str, int]] = []
        self._measurable = True
        if not publishers:
            return
        try:
            kind = interface(publishers[0].topic_type)
        except (ImportError, AttributeError, ValueError):
            self._measurable = False
            return
        reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in publishers)
        qos = QoSProfile(
            depth=10, reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        )
        client.node.create_subscription(kind, topic, lambda _, info: self._arrivals.append(info), qos, raw=True)

    def restart(self) -> None:
        self._arrivals.clear()

    def rate(self, seconds: float) -> float | None:
        if not self._measurable:
            return None
        if len(self._arrivals) < 2:
            return len(self._arrivals) / seconds
        first, last = self._arrivals[0], self._arrivals[-1]
        periods = len(self._arrivals) - 1
        if self._one_publisher and last.get("publication_sequence_number"):  # This counts what was dropped here too.
            periods = last["publication_sequence_number"] - first["publication_sequence_number"]
        span = (last["source_timestamp"] - first["source_timestamp"]) / 1e9
        return periods / span if span > seconds / 4 else (periods + 1) / seconds


def survey(client: Client, robot: str | None, seconds: float) -> list[TopicReport]:
    """Report on every topic, leaving out those of other robots if one is named."""
    chosen = None if robot is None else client.robot(robot)
    client.learn_topics()
    for _ in range(_MOST_ROUNDS):
        reports, known = _measure(client, chosen, seconds)
        if client.topics().keys() <= known:  # On a busy machine, DDS may tell of a topic seconds after the rest.
            break
    return reports


def _measure(client: Client, chosen: RemoteRobot | None, seconds: float) -> tuple[list[TopicReport], Set[str]]:
    known = client.topics()
    topics = {
        topic: types
        for topic, types in sorted(known.items())
        if topic not in TOPICS_OF_EVERY_NODE
        and (chosen is None or topic in _OF_NO_ROBOT or client.owner(topic) in (chosen, None))
    }
    publishers = {topic: client.node.get_publishers_info_by_topic(topic) for topic in topics}
    directions = {topic: _direction(client, topic, publishers[topic]) for topic in topics}
    meters = {topic: _Meter(client, topic, publishers[topic]) for topic in topics}
    client.spin(0.7)  # Publishers have to notice the subscriptions, and a paused simulator then greets each one.
    for meter in meters.values():
        meter.restart()
    client.spin(seconds)
    client.check_running()
    return [
        TopicReport(topic, types, directions[topic], _is_latched(publishers[topic]), meters[topic].rate(seconds))
        for topic, types in topics.items()
    ], known.keys()


def _direction(client: Client, topic: str, publishers: list[Any]) -> str:
    if any(map(client.is_simulator, publishers)):
        return "out"
    return "in" if any(map(client.is_simulator, client.node.get_subscriptions_info_by_topic(topic))) else "other"


def _is_latched(publishers: list[Any]) -> bool:
    return any(each.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in publishers)
