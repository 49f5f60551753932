"""The table of what a simulation publishes: each topic's name, type, quality of service and schedule."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.messages.markers import MARKERS_TYPE
from vrobot_sim.messages.ports import PORTS_TYPE, ports_filler
from vrobot_sim.messages.state import (
    JOINT_STATE_TYPE,
    ODOMETRY_TYPE,
    ground_truth_filler,
    joint_states_filler,
    odometry_filler,
)
from vrobot_sim.messages.transforms import TF_TYPE, MovingTransforms, static_transforms
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.rig import Rig

CLOCK, PORTS = "/clock", "/ports"


class Topic(NamedTuple):
    """Every topic is reliable, which suits reliable and best-effort subscribers alike."""

    name: str
    """Relative for a robot's topics, so that they follow the node into a namespace."""
    type_name: str
    depth: int = 10
    latched: bool = False


MARKERS = Topic("/world/markers", MARKERS_TYPE, 20, latched=True)
"""Its messages build on each other, so its queue is deep enough to lose none in a short delay."""


class Stream(NamedTuple):
    """A topic whose message comes straight from the state."""

    topic: Topic
    fill: Callable[[], Message | None]
    """It returns None if there is nothing to say."""
    slower_by: int | None = None
    """If given, it is due at the state's rate divided by this. Else it is due at each stamp, or once if latched."""


def absolute_name(name: str) -> str:
    return f"/{name.removeprefix('/')}"


def robot_prefix(rig: Rig) -> str:
    """Return what the relative names of a robot's topics and services start with."""
    return f"{rig.namespace}/" if rig.namespace else ""


def world_streams(context: Context, markers: Callable[[], Message | None], stamp: Stamp) -> Sequence[Stream]:
    clock = message("rosgraph_msgs/msg/Clock", clock=stamp.time)
    return [
        Stream(Topic(CLOCK, clock.__msgtype__), lambda: clock),
        Stream(Topic(PORTS, PORTS_TYPE), ports_filler(context.boards, stamp), slower_by=2),
        Stream(MARKERS, markers, slower_by=5),
    ]


def robot_streams(rig: Rig, prefix: str, stamp: Stamp) -> Sequence[Stream]:
    """Return a robot's streams. tf comes first, so that it is there for the data with the same stamp."""
    text, imported = "std_msgs/msg/String", rig.spec.imported
    odometry = odometry_filler(rig, stamp)
    odometry_names = dict.fromkeys(("odom", *rig.spec.topics.get("odom", ())))
    return [
        Stream(Topic(f"{prefix}tf_static", TF_TYPE, 1, latched=True), lambda: static_transforms(rig, stamp)),
        Stream(Topic(f"{prefix}tf", TF_TYPE, 100), MovingTransforms(rig, stamp)),
        Stream(
            Topic(f"{prefix}robot_description", text, 1, latched=True),
            lambda: message(text, data=(imported and imported.description) or write_urdf(rig.spec)),
        ),
        Stream(Topic(f"{prefix}joint_states", JOINT_STATE_TYPE), joint_states_filler(rig, stamp)),
        *(Stream(Topic(f"{prefix}{name}", ODOMETRY_TYPE), odometry) for name in odometry_names),
        Stream(Topic(f"{prefix}ground_truth", ODOMETRY_TYPE), ground_truth_filler(rig, stamp)),
    ]
