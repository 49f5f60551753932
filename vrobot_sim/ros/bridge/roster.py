"""Which robots the bridge serves, and which lidars are theirs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from rclpy.node import Node

Topics = Mapping[str, Sequence[str]]
"""The types of each topic on the graph."""

_TF, _SCAN = "tf2_msgs/msg/TFMessage", "sensor_msgs/msg/LaserScan"


class Member(NamedTuple):
    name: str
    prefix: str
    """Its namespace below the node's, with a slash at the end. Empty for the robot in the node's own."""
    no_echo: tuple[float, ...] = ()

    def topic(self, name: str) -> str:
        return name if name.startswith("/") else self.prefix + name

    def full_name(self, node: Node, name: str) -> str:
        """Return a topic's name on the graph, before any remapping."""
        return name if name.startswith("/") else _own_prefix(node) + self.prefix + name


Roster = Callable[[], Collection[Member]]


def _own_prefix(node: Node) -> str:
    return f"{node.get_namespace().rstrip('/')}/"


def _with_tf(node: Node, topics: Topics) -> list[str]:
    """Return the prefix of each namespace, from the node's own down, that has a topic tf."""
    own = _own_prefix(node)
    names = (name for name, types in topics.items() if name.endswith("/tf") and name.startswith(own) and _TF in types)
    return [name.removeprefix(own).removesuffix("tf") for name in sorted(names)]


def member_at(node: Node, prefix: str) -> Member:
    return Member((prefix or node.get_namespace()).strip("/") or "robot", prefix)


def members_on_graph(node: Node) -> list[Member]:
    """A robot is a namespace in which tf is published. The node's own gives way if another has its name."""
    found = (member_at(node, prefix) for prefix in _with_tf(node, dict(node.get_topic_names_and_types())))
    members = [member for member in found if node.count_publishers(member.full_name(node, "tf"))]
    prefixes = {member.prefix for member in members}
    return [each._replace(name="/") if not each.prefix and f"{each.name}/" in prefixes else each for each in members]


def lidars_on_graph(node: Node, topics: Topics, members: Collection[Member]) -> dict[Member, list[str]]:
    """Return the published LaserScan topics of some robots. One belongs to the nearest namespace that has tf."""
    own, by_prefix = _own_prefix(node), {member.prefix: member for member in members}
    prefixes = sorted({*_with_tf(node, topics), *by_prefix}, key=len, reverse=True)
    found = defaultdict(list)
    for topic, types in topics.items():
        if _SCAN in types and topic.startswith(own):
            name = topic.removeprefix(own)
            prefix = next(filter(name.startswith, prefixes), None)
            if prefix in by_prefix and node.count_publishers(topic):
                found[by_prefix[prefix]].append(name.removeprefix(prefix))
    for member in members:  # `scan` may be remapped to anywhere.
        if "scan" not in found[member] and node.count_publishers(node.resolve_topic_name(member.topic("scan"))):
            found[member].append("scan")
    return found
