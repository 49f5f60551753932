"""Whether a program under test has joined the ROS graph far enough for time to start."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSCompatibility, qos_check_compatible

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.regression.scenarios.format.program import Ready
from vrobot_sim.ros.spinning import TOPICS_OF_EVERY_NODE

_OF_EVERY_NODE = (*TOPICS_OF_EVERY_NODE, "/clock")


class Readiness:
    """Make it once the simulator is on the graph, and before the program starts."""

    def __init__(self, node: Node, ready: Ready, own_names: set[str]) -> None:
        self._node, self._ready, self._own_names = node, ready, own_names
        self._inputs = [each.topic_name for each in node.subscriptions]
        for key in ("publishes", "subscribes", "services"):
            for name in getattr(ready, key):
                try:
                    node.resolve_topic_name(name)
                except (RuntimeError, ValueError):
                    raise InvalidValueError(f"{name!r} is not a valid name in ROS.", "ready", key) from None

    def missing(self) -> list[str]:
        """Return what it has still to do."""
        node, ready = self._node, self._ready
        topics = [name for name, _ in node.get_topic_names_and_types() if name not in _OF_EVERY_NODE]
        unheard = filter(self._goes_unheard, self._inputs)
        missing = [*self._asked_for(), *(f"publish {topic} with a type that the simulator takes" for topic in unheard)]
        if not ready.model_fields_set and not any(map(self._is_shared, topics)) and not self._has_client():
            missing.append("use any topic or service of the simulator")
        return missing

    def _asked_for(self) -> Iterator[str]:
        node, ready = self._node, self._ready
        for verb, names, find in (
            ("publish", ready.publishes, node.get_publishers_info_by_topic),
            ("subscribe to", ready.subscribes, node.get_subscriptions_info_by_topic),
        ):
            yield from (f"{verb} {name}" for name in names if not self._split(find(node.resolve_topic_name(name)))[1])
        nodes = {f"{namespace.rstrip('/')}/{name}" for name, namespace in node.get_node_names_and_namespaces()}
        yield from (f"start the node {name}" for name in ready.nodes if f"/{name.lstrip('/')}" not in nodes)
        served = self._of_others(node.get_service_names_and_types_by_node) if ready.services else set()
        yield from (f"serve {name}" for name in ready.services if node.resolve_service_name(name) not in served)

    def _is_shared(self, topic: str) -> bool:
        node = self._node
        return all(
            self._split([*node.get_publishers_info_by_topic(topic), *node.get_subscriptions_info_by_topic(topic)])
        )

    def _goes_unheard(self, topic: str) -> bool:
        """The simulator takes a moment to follow the type and the reliability of a new publisher of cmd_vel."""
        listeners, _ = self._split(self._node.get_subscriptions_info_by_topic(topic))
        _, speakers = self._split(self._node.get_publishers_info_by_topic(topic))
        return bool(speakers) and not any(_hears(one, other) for one in listeners for other in speakers)

    def _has_client(self) -> bool:
        node = self._node
        own = {name for name, _ in node.get_service_names_and_types_by_node(node.get_name(), node.get_namespace())}
        return not own.isdisjoint(self._of_others(node.get_client_names_and_types_by_node))

    def _of_others(self, find: Any) -> set[str]:
        names: set[str] = set()
        for name, namespace in self._node.get_node_names_and_namespaces():
            with suppress(RuntimeError):  # It may just have left.
                names.update(each for each, _ in ([] if name in self._own_names else find(name, namespace)))
        return names

    def _split(self, endpoints: list[Any]) -> tuple[list[Any], list[Any]]:
        """Return the simulator's, and the rest."""
        own = [each for each in endpoints if each.node_name in self._own_names]
        return own, [each for each in endpoints if each.node_name not in self._own_names]


def _hears(listener: Any, speaker: Any) -> bool:
    fits = qos_check_compatible(speaker.qos_profile, listener.qos_profile)[0] != QoSCompatibility.ERROR
    return bool(fits and listener.topic_type == speaker.topic_type)
