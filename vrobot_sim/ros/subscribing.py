"""Turning the messages that a simulation is sent into commands."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from vrobot_sim.messages.inputs import TWIST, TWIST_STAMPED, Input
from vrobot_sim.ros.runtime.environment import is_before_kilted
from vrobot_sim.ros.spinning import interface
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sim.commands import Command

_DEPTH = 100
_UNKNOWN_NODE = "_NODE_NAME_UNKNOWN_"


def usual_twist_type() -> str:
    """Return the type of `cmd_vel` that Nav2 uses in this distribution."""
    return TWIST if is_before_kilted(os.environ) else TWIST_STAMPED


class Subscriber:
    """Listens to one input in the way that its publishers speak.

    One process cannot subscribe to a topic with two types, and a reliable subscriber hears no best-effort publisher.
    So `follow_publishers` looks at who publishes, and subscribes anew when that calls for it.
    """

    def __init__(self, node: Node, source: Input, send: Callable[[Command], None]) -> None:
        self._node, self.source, self._send = node, source, send
        self._name = node.resolve_topic_name(source.name)
        self._sender = f"ROS, on {self._name}"
        self._warnings = Warnings()
        self._subscription: object = None
        # A robot that has only just left may still hold the topic with another type. `follow_publishers` tries again.
        with suppress(RuntimeError):
            self._subscribe(usual_twist_type() if TWIST in source.type_names else source.type_names[0], reliable=True)

    def close(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)

    def is_settled(self, graph_types: Mapping[str, Sequence[str]]) -> bool:
        """Return whether it listens, and with the only type that its topic has on the graph."""
        return self._subscription is not None and list(graph_types.get(self._name, ())) == [self._type_name]

    def follow_publishers(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self._name)
        nodes = {publisher.node_name for publisher in publishers} - {_UNKNOWN_NODE}
        self._sender = f"{nodes.pop() if len(nodes) == len(publishers) == 1 else 'ROS'}, on {self._name}"
        published = {publisher.topic_type for publisher in publishers}
        usable = published.intersection(self.source.type_names)
        type_name = usable.pop() if len(usable) == 1 else self._type_name
        if ignored := sorted(published - {type_name}):
            self._warnings.once(
                ("mixed types", type_name, *ignored),
                f"{self._name} is published as {' and '.join(ignored)}, which is ignored, because it is being read as "
                f"{type_name}. Make all its publishers use one type: {' or '.join(self.source.type_names)}.",
            )
        reliable = all(publisher.qos_profile.reliability != ReliabilityPolicy.BEST_EFFORT for publisher in publishers)
        if self._subscription is None:
            self._subscribe(type_name, reliable)
        elif type_name != self._type_name:
            # The executor keeps the old subscription alive until this callback is over, so the new one waits a turn.
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        elif reliable != self._reliable:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(type_name, reliable)

    def _hear(self, message: object) -> None:
        command = self.source.command(message)
        self._send(Command(command.name, command.arguments, self._sender))

    def _subscribe(self, type_name: str, reliable: bool) -> None:
        self._type_name, self._reliable = type_name, reliable
        self._subscription = self._node.create_subscription(
            interface(type_name),
            self.source.name,
            self._hear,
            QoSProfile(
                depth=_DEPTH, reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
            ),
            # rclpy would warn that a best-effort publisher will never be heard, just before we start to hear it.
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
        )
