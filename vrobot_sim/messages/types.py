"""Making and serialising ROS messages. The standard types used here are the same in Jazzy and Kilted."""

from functools import cache
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from vrobot_sim.messages.cdr import LITTLE_ENDIAN, Writer, writer
from vrobot_sim.paths import share_dir
from vrobot_sim.sim.clock import NANOSECONDS

Message = Any
"""An instance of one of rosbags' message classes, which have the fields of rclpy's."""

_NUMPY_NAMES = {"byte": "uint8", "char": "uint8"}


@cache
def _store() -> Typestore:
    """Return the standard types, and those of vrobot_msgs from the files that ROS builds them from."""
    store = get_typestore(Stores.ROS2_JAZZY)
    own: dict[str, Any] = {}
    for path in sorted((share_dir() / "vrobot_msgs" / "msg").glob("*.msg")):
        own |= get_types_from_msg(path.read_text(encoding="utf-8"), f"vrobot_msgs/msg/{path.stem}")
    store.register(own)
    return store


def message(type_name: str, /, **fields: Any) -> Message:
    """Return a message in which every field that is not given is zero or empty, and every rotation is none."""
    if type_name == "geometry_msgs/msg/Quaternion":
        fields.setdefault("w", 1.0)
    store = _store()
    if len(fields) < len(definitions := store.fielddefs[type_name][1]):
        fields |= {name: _blank(kind) for name, kind in definitions if name not in fields}
    return store.types[type_name](**fields)


def message_class(type_name: str) -> Any:
    """Return a type's class, which takes every field and is quicker than `message`."""
    return _store().types[type_name]


def _blank(kind: Any) -> Any:
    node, details = kind
    if node == Nodetype.NAME:
        return message(details)
    if node == Nodetype.BASE:
        return "" if details[0] == "string" else 0
    (item_node, item_details), length = details
    length = length if node == Nodetype.ARRAY else 0
    if item_node == Nodetype.BASE and item_details[0] != "string":
        return np.zeros(length, _NUMPY_NAMES.get(item_details[0], item_details[0]))
    return [_blank((item_node, item_details)) for _ in range(length)]


def encode(filled: Message) -> bytes:
    """Return a message as CDR."""
    return LITTLE_ENDIAN + _writer(filled.__msgtype__)(filled, 0)


@cache
def _writer(type_name: str) -> Writer:
    return writer(type_name, _store().fielddefs)


def definition(type_name: str) -> tuple[str, str]:
    """Return a type's text with those of the types inside it, as a bag stores them, and its hash."""
    return _store().generate_msgdef(type_name, ros_version=2)[0], _store().hash_rihs01(type_name)


class Stamp:
    """The time that many headers share, so that setting it once stamps them all."""

    def __init__(self) -> None:
        self.time = message("builtin_interfaces/msg/Time")

    def set(self, time_ns: int) -> None:
        self.time.sec, self.time.nanosec = divmod(time_ns, NANOSECONDS)

    def header(self, frame: str) -> Message:
        return message("std_msgs/msg/Header", stamp=self.time, frame_id=frame)
