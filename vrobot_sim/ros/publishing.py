"""Putting a simulation's messages on the ROS graph."""

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from vrobot_sim.messages.feed import Feed, Messages
from vrobot_sim.messages.outputs import CLOCK, Topic
from vrobot_sim.ros.spinning import interface


def _qos(topic: Topic) -> QoSProfile:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
    return QoSProfile(depth=topic.depth, reliability=ReliabilityPolicy.RELIABLE, durability=durability)


class Publishers:
    """An observer that publishes each topic when it is due and has a subscriber."""

    def __init__(self, node: Node, feed: Feed) -> None:
        self._feed = feed
        self._publishers = {
            topic.name: node.create_publisher(interface(topic.type_name), topic.name, _qos(topic))
            for topic in feed.topics
        }
        self._audience = dict.fromkeys(self._publishers, 0)
        self._last_sent: dict[str, bytes] = {}
        self._publish(feed.latched())

    def next_due(self) -> int:
        return self._feed.next_due()

    def observe(self) -> None:
        self._publish(self._feed.due(self._has_subscriber))

    def idle(self, changed: bool) -> None:
        """While time stands still, keep subscribers up to date with the present.

        A topic goes out if its message differs from its last one, or if it has a newcomer, and /clock always does.
        So a stamp can come twice. The state is looked at every time, because a pause can fall on a step that was not
        due, and its tf must go first. Sensors cost more, so they measure only for a newcomer or after a command.
        """
        repeats = {topic.name for topic in self._feed.topics if self._has_newcomer(topic)} | {CLOCK}

        def wanted(topic: Topic) -> bool:
            may_go = changed or topic.name in repeats or topic in self._feed.state_topics
            return may_go and self._audience[topic.name] > 0

        self._publish(
            (topic, data)
            for topic, data in self._feed.present(wanted)
            if topic.name in repeats or data != self._last_sent.get(topic.name)
        )

    def _has_subscriber(self, topic: Topic) -> bool:
        self._audience[topic.name] = self._publishers[topic.name].get_subscription_count()
        return self._audience[topic.name] > 0

    def _has_newcomer(self, topic: Topic) -> bool:
        before = self._audience[topic.name]
        return self._has_subscriber(topic) and self._audience[topic.name] > before

    def _publish(self, messages: Messages) -> None:
        for topic, data in messages:
            self._publishers[topic.name].publish(data)
            self._last_sent[topic.name] = data
