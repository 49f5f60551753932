"""The values that a type of message has. A time is one value, and so is a quaternion."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from rosbags.interfaces import Nodetype

from vrobot_sim.regression.bags.decoding import Definition, Structures

Indices = tuple[int, ...]
"""Which item of each array on the way to a value."""

SEQUENCE = -1
"""The count of an array whose length each message states."""


class Kind(Enum):
    FLOAT = "a floating-point number"
    ANGLE = "an angle"
    ROTATION = "a rotation"
    INTEGER = "a whole number"
    TIME = "a time"
    BOOL = "true or false"
    TEXT = "text"
    LENGTH = "a length of an array"


class Field(NamedTuple):
    names: tuple[str, ...]
    arrays: tuple[int, ...]
    """Which of the names are arrays."""
    kind: Kind
    dtype: str = ""

    def name(self, indices: Indices = ()) -> str:
        at = dict(zip(self.arrays, indices, strict=False))
        path = ".".join(f"{name}[{at[place]}]" if place in at else name for place, name in enumerate(self.names))
        return f"len({path})" if self.kind is Kind.LENGTH else path


class Member(NamedTuple):
    """A field as its type declares it: a value or more members, or an array of either."""

    value: Field | None
    members: tuple["Member", ...] = ()
    items: int | None = None
    length: Field | None = None
    """Stands for an array's length."""


_DTYPES = {"bool": "u1", "byte": "u1", "octet": "u1", "char": "u1", "float32": "f4", "float64": "f8"}
_DTYPES |= {f"{sign}int{8 * size}": f"{sign or 'i'}{size}" for sign in ("", "u") for size in (1, 2, 4, 8)}
_TIME = [("sec", "int32"), ("nanosec", "uint32")]
_COMPOUND = {
    "builtin_interfaces/msg/Time": (Kind.TIME, "i4", _TIME),
    "builtin_interfaces/msg/Duration": (Kind.TIME, "i4", _TIME),
    "geometry_msgs/msg/Quaternion": (Kind.ROTATION, "f8", [(axis, "float64") for axis in "xyzw"]),
}
_ANGLES = {("geometry_msgs/msg/Pose2D", "theta")}
_FILLER = "structure_needs_at_least_one_member"
"""The byte that stands for a message with no fields."""


def members_of(definition: Definition) -> tuple[Member, ...]:
    if compound := _compound(definition.structures, definition.type_name):
        return (Member(Field((compound[0].name.lower(),), (), *compound)),)
    return _members(definition.structures, definition.type_name, (), ())


def fields_in(members: tuple[Member, ...]) -> Iterator[Field]:
    for member in members:
        yield from filter(None, (member.length, member.value))
        yield from fields_in(member.members)


def _members(structures: Structures, type_name: str, outer: tuple[str, ...], arrays: Indices) -> tuple[Member, ...]:
    members = []
    for name, (node, details) in structures[type_name]:
        names, item = (*outer, name), (node, details)
        if name == _FILLER:
            members.append(Member(None))
        elif node in {Nodetype.ARRAY, Nodetype.SEQUENCE}:
            member = _item(structures, details[0], names, (*arrays, len(outer)))
            count = details[1] if node == Nodetype.ARRAY else SEQUENCE
            members.append(member._replace(items=count, length=Field(names, arrays, Kind.LENGTH)))
        elif (type_name, name) in _ANGLES and node == Nodetype.BASE and details[0] == "float64":
            members.append(Member(Field(names, arrays, Kind.ANGLE, "f8")))
        else:
            members.append(_item(structures, item, names, arrays))
    return tuple(members)


def _item(structures: Structures, item: Any, names: tuple[str, ...], arrays: Indices) -> Member:
    node, details = item
    if node == Nodetype.NAME:
        if compound := _compound(structures, details):
            return Member(Field(names, arrays, *compound))
        return Member(None, _members(structures, details, names, arrays))
    if details[0] == "string":
        return Member(Field(names, arrays, Kind.TEXT))
    kind = {"bool": Kind.BOOL, "float32": Kind.FLOAT, "float64": Kind.FLOAT}.get(details[0], Kind.INTEGER)
    return Member(Field(names, arrays, kind, _DTYPES[details[0]]))


def _compound(structures: Structures, type_name: str) -> tuple[Kind, str] | None:
    if type_name not in _COMPOUND:
        return None
    kind, dtype, usual = _COMPOUND[type_name]
    stated = [(name, node == Nodetype.BASE and details[0]) for name, (node, details) in structures[type_name]]
    return (kind, dtype) if stated == usual else None
