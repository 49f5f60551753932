"""A subscription that hears publishers of either reliability."""

from collections.abc import Callable
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


class Listener:
    """It is reliable, except while its topic has a best-effort publisher, which it would not hear then."""

    def __init__(
        self, node: Node, kind: type, topic: str, hear: Callable[[Any], None], depth: int, latched: bool = False
    ) -> None:
        self._node, self._kind, self._topic, self._hear = node, kind, topic, hear
        self._full_name = node.resolve_topic_name(topic)
        durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
        self._qos = QoSProfile(depth=depth, durability=durability)
        self._subscription: Any = None
        self.follow_publishers()

    def follow_publishers(self) -> None:
        """Call it now and then. It costs a search of the graph."""
        offers = {each.qos_profile.reliability for each in self._node.get_publishers_info_by_topic(self._full_name)}
        best_effort = ReliabilityPolicy.BEST_EFFORT
        reliability = best_effort if best_effort in offers else ReliabilityPolicy.RELIABLE
        if self._subscription is None or reliability != self._qos.reliability:
            self.close()
            self._qos.reliability = reliability
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)  # rclpy would warn of what this mends.
            self._subscription = self._node.create_subscription(
                self._kind, self._topic, self._deliver, self._qos, event_callbacks=quiet
            )

    def close(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _deliver(self, message: Any) -> None:
        """Take all that waits. The executor takes one a turn, so a fast topic such as tf would fall behind the rest."""
        for left in reversed(range(self._qos.depth)):
            if self._subscription is None:
                return
            self._hear(message)
            if not left or (message := self._take()) is None:
                return

    def _take(self) -> Any:
        if self._subscription is None:
            return None
        with self._subscription.handle:
            taken = self._subscription.handle.take_message(self._kind, False)
        return taken and taken[0]
