"""Publishers and subscribers that share a topic, and still do not connect."""

from collections import defaultdict
from collections.abc import Iterator

from rclpy.qos import DurabilityPolicy, QoSCompatibility, ReliabilityPolicy, qos_check_compatible

from vrobot_sim.ros.doctor.evidence import Endpoint, Evidence, nodes_of
from vrobot_sim.ros.doctor.findings import Problem, listed, subject

_TWISTS = {"geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"}

_Obstacle = tuple[str, str, str]
"""The kind of problem, why the two do not connect, and the cure."""


def problems(evidence: Evidence) -> Iterator[Problem]:
    for topic, publishers in sorted(evidence.publishers.items()):
        subscribers: dict[str, list[Endpoint]] = defaultdict(list)
        for subscription in evidence.subscriptions.get(topic, []):
            subscribers[subscription.node].append(subscription)
        pairs: dict[_Obstacle, list[tuple[Endpoint, Endpoint]]] = defaultdict(list)
        for publisher in publishers:
            for subscriptions in subscribers.values():  # A node may subscribe in several ways, to suit any publisher.
                obstacles = [found for each in subscriptions if (found := _obstacle(publisher, each))]
                if len(obstacles) == len(subscriptions):
                    pairs[obstacles[0]].append((publisher, subscriptions[0]))
        for (kind, reason, cure), ends in pairs.items():
            senders, receivers = (nodes_of(side) for side in zip(*ends, strict=True))
            message = f"{subject(receivers, 'gets', 'get')} nothing from {listed(senders)} on {topic}: {reason}."
            yield Problem(kind, message, cure, [*senders, *receivers], topic)


def _obstacle(publisher: Endpoint, subscription: Endpoint) -> _Obstacle | None:
    if publisher.type_name != subscription.type_name:
        cure = "Use one type on both sides, or remap one of them to another topic."
        if {publisher.type_name, subscription.type_name} == _TWISTS:
            cure = (
                "Use one type throughout. Each of Nav2's nodes has the parameter enable_stamped_cmd_vel, and "
                "teleop_twist_keyboard has stamped."
            )
        return "type_mismatch", f"it is published as {publisher.type_name} and read as {subscription.type_name}", cure
    offered, asked = publisher.qos, subscription.qos
    if (offered.reliability, asked.reliability) == (ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE):
        cure = "Subscribe as best effort (the sensor data profile), or publish as reliable."
        return "qos_mismatch", "the publisher is best effort, and the subscriber asks for reliable", cure
    if (offered.durability, asked.durability) == (DurabilityPolicy.VOLATILE, DurabilityPolicy.TRANSIENT_LOCAL):
        cure = "Subscribe as volatile, or publish as transient local."
        return "qos_mismatch", "the publisher is volatile, and the subscriber asks for transient local", cure
    verdict, reason = qos_check_compatible(offered, asked)
    if verdict == QoSCompatibility.ERROR:
        reason = reason.replace("ERROR: ", "").strip("; ")
        return "qos_mismatch", reason[:1].lower() + reason[1:], "Ask for no more than the publisher offers."
    return None
