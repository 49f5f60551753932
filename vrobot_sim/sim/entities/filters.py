"""Picking entities by name, by tags and by place."""

import re
import warnings
from collections.abc import Callable, Sequence

import numpy as np

from vrobot_sim.errors import CommandError
from vrobot_sim.kernels.records import Floats
from vrobot_sim.sim.body import offset_between
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.entities.entity import Entity, turned

Filter = Callable[[Entity], bool]

_ESCAPE_OR_BRACKETS = re.compile(r"\\.|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]", re.DOTALL)
_CLASS_OR_SPECIAL = re.compile(r"\[:(\w+):\]|[\\\[\]&~|]")
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


def named(pattern: str) -> Filter:
    """Pass the names in which a POSIX extended regular expression is found. Python's differ only within brackets."""

    def member(found: re.Match[str]) -> str:
        if found[1] and found[1] not in _CLASSES:
            raise re.error(f"there is no class {found[0]}")
        return _CLASSES[found[1]] if found[1] else re.escape(found[0])

    def brackets(found: re.Match[str]) -> str:
        return found[0] if found[2] is None else f"[{found[1]}{_CLASS_OR_SPECIAL.sub(member, found[2])}]"

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            expression = re.compile(_ESCAPE_OR_BRACKETS.sub(brackets, pattern))
    except (re.error, OverflowError, RecursionError) as error:
        raise CommandError(f"The filter {pattern!r} is not a regular expression: {error}.") from None
    return lambda entity: expression.search(entity.name) is not None


def tagged(tags: Sequence[str], with_all: bool) -> Filter:
    return lambda entity: (all if with_all else any)(tag in entity.tags for tag in tags)


def in_sphere(centre: Sequence[float], radius: float) -> Filter:
    """Pass the entities whose bounds touch a sphere in the world."""
    x, y, z = (finite(value, "The sphere's centre") for value in centre)
    if not radius >= 0:
        raise CommandError(f"The sphere's radius must be 0 or more, not {radius!r}.")

    def touches(entity: Entity) -> bool:
        pose = entity.pose
        own = np.array([*offset_between(pose, pose._replace(x=x, y=y)), z - entity.z])
        return bool(np.hypot.reduce(own - np.clip(own, *entity.bounds)) <= radius)

    return touches


def in_box(corner: Sequence[float], opposite: Sequence[float]) -> Filter:
    """Pass the entities whose bounds touch a box that lies along the world's axes."""
    ends = np.array([[finite(value, "A corner of the box") for value in point] for point in (corner, opposite)])
    box = np.sort(np.clip(ends, -1e9, 1e9), axis=0)

    def touches(entity: Entity) -> bool:
        """Two upright boxes are apart only if they are so along the axes of one of them."""
        (x, y, yaw), own = entity.pose, entity.bounds
        around = box - (x, y, entity.z)
        return _overlap(_turned_box(own, yaw), around) and _overlap(own, _turned_box(around, -yaw))

    return touches


def _turned_box(box: Floats, yaw: float) -> Floats:
    corners = np.array([turned((x, y, z), yaw) for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _overlap(one: Floats, other: Floats) -> bool:
    return bool((one[0] <= other[1]).all() and (other[0] <= one[1]).all())
