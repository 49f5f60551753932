"""Putting a simulation's messages on the ROS graph."""

from typing import Any

from rclpy.event_handler import PublisherEventCallbacks
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from vrobot_sim.messages.feed import Feed, Messages
from vrobot_sim.messages.outputs import CLOCK, MARKERS, Topic
from vrobot_sim.ros.chores import Chore
from vrobot_sim.ros.spinning import interface

_MARKERS_SHARE_OF_TIME = 0.1
_BETWEEN_MARKERS = 0.08
"""Wall seconds. At any speed, changes to the markers must come no faster than a subscriber can take them all."""


def _qos(topic: Topic) -> QoSProfile:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
    return QoSProfile(depth=topic.depth, reliability=ReliabilityPolicy.RELIABLE, durability=durability)


class Publishers:
    """An observer that publishes each topic when it is due and has a subscriber.

    A robot's publishers come and go on the runner's thread. They have no callbacks, so the executor never sees them.
    """

    def __init__(self, node: Node, feed: Feed) -> None:
        self._node, self._feed = node, feed
        self._publishers: dict[Topic, Any] = {}
        self._audience: dict[str, int] = {}
        """How many subscribers there were at the last count, for each topic that had any."""
        self._census = Chore(self._count_audience)
        self._last_sent: dict[str, bytes] = {}
        self._marker_matches = self._marker_matches_greeted = 0
        self._marking = Chore(self._publish_markers, _MARKERS_SHARE_OF_TIME, _BETWEEN_MARKERS)
        self._match_topics()

    def follow_fleet(self) -> None:
        if self._feed.follow_fleet():
            self._match_topics()

    def next_due(self) -> int:
        self.follow_fleet()
        return self._feed.next_due()

    def observe(self) -> None:
        self._census.do_if_rested()
        self._publish(self._feed.due(self._is_wanted))
        self._marking.do_if_rested()

    def idle(self, changed: bool) -> None:
        """While time stands still, keep subscribers up to date with the present.

        A topic goes out if its message differs from its last one, or if it has a newcomer, and /clock always does.
        So a stamp can come twice. The state is looked at every time, because a pause can fall on a step that was not
        due, and its tf must go first. Sensors cost more, so they measure only for a newcomer or after a command.
        """
        self.follow_fleet()
        before = self._audience
        self._census.do()
        repeats = {name for name, count in self._audience.items() if count > before.get(name, 0)} | {CLOCK}

        def wanted(topic: Topic) -> bool:
            return self._is_wanted(topic) and (changed or topic.name in repeats or topic in self._feed.state_topics)

        self._publish(
            (topic, data)
            for topic, data in self._feed.present(wanted)
            if topic.name in repeats or data != self._last_sent.get(topic.name)
        )
        self._marking.do_if_rested()

    def _match_topics(self) -> None:
        """A topic that is still there keeps its publisher, so that a reset costs nobody a connection."""
        for topic in self._publishers.keys() - self._feed.topics:
            self._node.destroy_publisher(self._publishers.pop(topic))
            self._audience.pop(topic.name, None)
            self._last_sent.pop(topic.name, None)
        for topic in sorted(self._feed.topics - self._publishers.keys(), key=lambda topic: topic.name):
            on_match = self._note_marker_match if topic is MARKERS else None
            events = PublisherEventCallbacks(matched=on_match, use_default_callbacks=False)
            kind = interface(topic.type_name)
            self._publishers[topic] = self._node.create_publisher(kind, topic.name, _qos(topic), event_callbacks=events)
        self._publish(self._feed.latched())

    def _count_audience(self) -> None:
        counts = ((topic.name, publisher.get_subscription_count()) for topic, publisher in self._publishers.items())
        self._audience = {name: count for name, count in counts if count}

    def _note_marker_match(self, status: Any) -> None:
        """Called on the executor's thread. A count of subscribers would miss one that comes as another goes."""
        self._marker_matches = status.total_count

    def _is_wanted(self, topic: Topic) -> bool:
        """Markers are left out, because they go by the wall clock."""
        return topic.name in self._audience and topic is not MARKERS

    def _publish_markers(self) -> None:
        """Send what has changed, or the whole world if there is a newcomer."""
        if MARKERS.name not in self._audience:
            return
        if self._marker_matches_greeted != (matches := self._marker_matches):
            self._marker_matches_greeted = matches
            self._feed.markers.start_again()
        self._publish(self._feed.present(lambda topic: topic is MARKERS))

    def _publish(self, messages: Messages) -> None:
        for topic, data in messages:
            try:
                self._publishers[topic].publish(data)
            except rclpy_implementation.RCLError:  # Fast DDS 3 refuses a message while all of its buffers are in use.
                warning = f"A message on {topic.name} was dropped, because a subscriber is not keeping up."
                self._node.get_logger().warning(warning, once=True)
            else:
                self._last_sent[topic.name] = data
