"""Making and serialising ROS messages. The standard types used here are the same in Jazzy and Kilted."""

from dataclasses import make_dataclass
from functools import cache
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype

from vrobot_sim.messages.cdr import LITTLE_ENDIAN, Writer, writer
from vrobot_sim.messages.definitions import definitions
from vrobot_sim.sim.clock import NANOSECONDS

Message = Any
"""An instance of a class that is like one of rosbags', and has the fields and constants of rclpy's."""

_NUMPY_NAMES = {"byte": "uint8", "char": "uint8"}


def message(type_name: str, /, **fields: Any) -> Message:
    """Return a message in which every field that is not given is zero or empty, and every rotation is none."""
    if type_name == "geometry_msgs/msg/Quaternion":
        fields.setdefault("w", 1.0)
    if len(fields) < len(kinds := definitions()[type_name][1]):
        fields |= {name: _blank(kind) for name, kind in kinds if name not in fields}
    return message_class(type_name)(**fields)


@cache
def message_class(type_name: str) -> Any:
    """Return a type's class, which takes every field and is quicker than `message`."""
    constants, kinds = definitions()[type_name]
    shared = {name: value for name, _, value in constants} | {"__msgtype__": type_name}
    return make_dataclass(type_name.replace("/", "__"), [name for name, _ in kinds], namespace=shared, slots=True)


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
    return writer(type_name, definitions())


def definition(type_name: str) -> tuple[str, str]:
    """Return a type's text with those of the types inside it, as a bag stores them, and its hash."""
    from rosbags.typesys.store import Typestore

    store = Typestore()
    store.fielddefs.update(definitions())
    return store.generate_msgdef(type_name, ros_version=2)[0], store.hash_rihs01(type_name)


class Stamp:
    """The time that many headers share, so that setting it once stamps them all."""

    def __init__(self) -> None:
        self.time = message("builtin_interfaces/msg/Time")

    def set(self, time_ns: int) -> None:
        self.time.sec, self.time.nanosec = divmod(time_ns, NANOSECONDS)

    def header(self, frame: str) -> Message:
        return message("std_msgs/msg/Header", stamp=self.time, frame_id=frame)
