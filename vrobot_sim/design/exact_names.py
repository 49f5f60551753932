"""Checks the frames, joint names and topics that a design gives to the letter."""

from collections.abc import Iterator, Mapping, Sequence

from vrobot_sim.design.joints import FixedJoint
from vrobot_sim.design.links import BASE_FOOTPRINT, OUTSIDE_FRAMES
from vrobot_sim.design.model import InvalidValueError, KeyPath
from vrobot_sim.design.names import ROBOT_TOPICS
from vrobot_sim.design.parts import Part
from vrobot_sim.design.tree import Tree
from vrobot_sim.errors import suggest

_Topics = Mapping[str, Sequence[str]]
_WITH_FURTHER_NAMES = ("cmd_vel", "odom")


def check_exact_names(tree: Tree, robot_topics: _Topics) -> None:
    for key in ("frame", "joint_name"):
        owners: dict[str, str] = {}
        for index, part in enumerate(tree.parts):
            if (name := getattr(part, key)) and owners.setdefault(name, part.name) != part.name:
                cause = f"{owners[name]!r} has the {key} {name!r} already. Choose another."
                raise InvalidValueError(cause, "parts", index, key)
    frames = {"parts": [part.frame for part in tree.parts], "devices": [device.frame for device in tree.devices]}
    for group, names in frames.items():
        for index, frame in enumerate(names):
            if frame in OUTSIDE_FRAMES:
                cause = f"{frame!r} is a frame that the robot moves in. Choose another."
                raise InvalidValueError(cause, group, index, "frame")
    for index, part in enumerate(tree.parts):
        if part.frame == BASE_FOOTPRINT and not _is_over_the_base(part):
            cause = f"{BASE_FOOTPRINT} is the root, so its part has no parent, and a fixed joint at [0, 0, height]."
            raise InvalidValueError(cause, "parts", index, "frame")
    _check_topics(tree, robot_topics)


def _is_over_the_base(part: Part) -> bool:
    joint = part.joint
    return part.parent is None and isinstance(joint, FixedJoint) and not any((*joint.position[:2], *joint.rotation))


def _check_topics(tree: Tree, robot_topics: _Topics) -> None:
    for usual in robot_topics:
        if usual not in _WITH_FURTHER_NAMES:
            hint = suggest(usual, _WITH_FURTHER_NAMES)
            raise InvalidValueError(f"{usual!r} cannot have further names here. {hint}", "topics", usual)
    taken = set(ROBOT_TOPICS)
    for name, path in _further_names(tree, robot_topics):
        if name in taken and path != ("topics", name):
            raise InvalidValueError(f"the topic {name!r} is in use already. Choose another.", *path)
        taken.add(name)


def _further_names(tree: Tree, robot_topics: _Topics) -> Iterator[tuple[str, KeyPath]]:
    owners: list[tuple[_Topics, KeyPath]] = [(robot_topics, ())]
    owners += [(device.topics, ("devices", index)) for index, device in enumerate(tree.devices)]
    for topics, path in owners:
        for usual, names in topics.items():
            yield from ((name, (*path, "topics", usual)) for name in names)
