"""What was seen of a graph: who is on it, what they sent, and what they said of their parameters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

CLOCK = "/clock"
TF_TYPE = "tf2_msgs/msg/TFMessage"
ODOMETRY_TYPE = "nav_msgs/msg/Odometry"
SCAN_TYPE = "sensor_msgs/msg/LaserScan"
UNKNOWN_NODE = "an unnamed node"

_PARTICIPANT_BYTES = 12
_HELPERS = re.compile(
    r"_.*|transform_listener_impl_.*|launch_ros_\d+|.*_rclcpp_node|rviz_navigation_dialog_action_client"
    r"|rosbag2_recorder|rqt_gui_.*|vrobot_[a-z]+_\d+"
)


@dataclass(frozen=True)
class Endpoint:
    """A publisher or a subscription."""

    node: str
    topic: str
    type_name: str
    gid: bytes
    qos: Any = field(compare=False)

    @property
    def process(self) -> bytes:
        """DDS gives the endpoints of one ROS context the same start of their ids."""
        return self.gid[:_PARTICIPANT_BYTES]


@dataclass
class Odometry:
    """What one publisher of odometry has sent."""

    frame: str
    child_frame: str
    pose: tuple[float, ...]
    moves: int = 0
    """How many of its messages had another pose than the one before."""
    has_twist: bool = False


@dataclass
class Evidence:
    nodes: list[str] = field(default_factory=list)
    publishers: dict[str, list[Endpoint]] = field(default_factory=dict)
    subscriptions: dict[str, list[Endpoint]] = field(default_factory=dict)
    services: set[str] = field(default_factory=set)
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)
    """`use_sim_time` and the parameters that name frames, by node."""
    unanswered: list[str] = field(default_factory=list)
    times: dict[bytes, set[int]] = field(default_factory=lambda: defaultdict(set))
    """What each publisher of the clock has said, in nanoseconds."""
    transforms: dict[tuple[str, bytes], dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """The parent of each frame, by topic and publisher."""
    joints: dict[tuple[str, bytes], set[str]] = field(default_factory=lambda: defaultdict(set))
    odometry: dict[tuple[str, bytes], Odometry] = field(default_factory=dict)
    sensor_frames: dict[tuple[str, bytes], str] = field(default_factory=dict)

    @property
    def time_stands_still(self) -> bool:
        """Nodes then send nothing, so that silence proves nothing."""
        return bool(self.publishers.get(CLOCK)) and not any(len(times) > 1 for times in self.times.values())

    def all_subscriptions(self) -> Iterator[Endpoint]:
        return (each for endpoints in self.subscriptions.values() for each in endpoints)

    def all_endpoints(self) -> Iterator[Endpoint]:
        yield from (each for endpoints in self.publishers.values() for each in endpoints)
        yield from self.all_subscriptions()

    def sender(self, topic: str, gid: bytes) -> Endpoint:
        """Return a message's publisher. Cyclone DDS marks messages with other ids than it shows on the graph."""
        publishers = self.publishers.get(topic, [])
        known = next((each for each in publishers if each.gid == gid), None)
        return known or Endpoint(publishers[0].node if len(publishers) == 1 else UNKNOWN_NODE, topic, "", gid, None)


def is_helper(node: str) -> bool:
    """Return whether a tool or a library made a node for itself, so that its parameters are nobody's choice."""
    return bool(_HELPERS.fullmatch(base_name(node)))


def nodes_of(endpoints: Iterable[Endpoint]) -> list[str]:
    return sorted({each.node for each in endpoints})


def namespace_of(name: str) -> str:
    """Return what a node's or topic's name starts with, up to and with its last slash."""
    return name[: name.rfind("/") + 1]


def base_name(name: str) -> str:
    return name.rpartition("/")[2]
