"""The definition of a topic's type: the one that its bag stores, or else a standard one."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from vrobot_sim.errors import BagError
from vrobot_sim.messages.types import Message, definition
from vrobot_sim.paths import share_dir
from vrobot_sim.regression.bags.storage.records import StoredTopic

Structures = dict[str, list[tuple[str, Any]]]
"""The fields of a type and of those inside it, as rosbags describes them."""

_DISTRIBUTIONS = (Stores.ROS2_JAZZY, Stores.ROS2_HUMBLE, Stores.ROS2_FOXY, Stores.LATEST)
_IDL_HEADING = re.compile(r"^={80}\nIDL: .*\n", re.MULTILINE)
_IDL_INCLUDE = re.compile(r"^\s*#include.*$", re.MULTILINE)
_UNREADABLE = {"wstring", "wchar", "float128", "fixed"}
"""Their size in CDR depends on who wrote them."""


class UndefinedError(BagError):
    """A topic, or one of its messages, can be had only as bytes. Its text is a clause that says why."""


class Definition:
    def __init__(self, type_name: str, store: Typestore) -> None:
        self.type_name, self._store = type_name, store
        self.structures: Structures = {}
        self._gather(type_name, ())

    def _gather(self, name: str, outer: tuple[str, ...]) -> None:
        if name in outer:
            raise UndefinedError(f"the definition of {name} contains itself")
        if name not in self._store.fielddefs:
            raise UndefinedError(f"the definition of {self.type_name} lacks that of {name}")
        self.structures[name] = list(self._store.fielddefs[name][1])
        kind: Any
        for _, kind in self.structures[name]:
            node, details = kind[1][0] if kind[0] in {Nodetype.ARRAY, Nodetype.SEQUENCE} else kind
            if node == Nodetype.NAME:
                self._gather(details, (*outer, name))
            elif details[0] in _UNREADABLE:
                raise UndefinedError(f"{name} has a {details[0]} field, which cannot be decoded")

    def decode(self, data: bytes) -> Message:
        return self.decode_start(data)[0]

    def decode_start(self, data: bytes) -> tuple[Message, int]:
        """Return a message, and how many bytes follow it. rclpy may leave more than `deserialize_cdr` accepts."""
        try:
            compiled = self._store.get_msgdef(self.type_name)
            read = {b"\0\0": compiled.deserialize_cdr_be, b"\0\1": compiled.deserialize_cdr_le}[data[:2]]
            message, end = read(data[4:], 0, compiled.cls, self._store)
            return message, len(data) - 4 - end
        except Exception:  # noqa: BLE001 (which one depends on the bytes, and on the version of rosbags)
            raise UndefinedError(f"a message does not fit the definition of {self.type_name}") from None


def define(topic: StoredTopic, sample: Callable[[], bytes | None]) -> Definition:
    """Some standard types have changed over the years, so a `sample` message chooses among those."""
    if topic.serialisation != "cdr":
        raise UndefinedError(f"its messages are {topic.serialisation!r}, not CDR")
    if is_stored(topic):
        return _parsed(topic.type_name, topic.encoding, topic.definition)
    known, data, loose_fits = False, None, []
    for candidate in _standard(topic.type_name):
        known, data = True, data or sample()
        with suppress(UndefinedError):
            if data is None or candidate.decode_start(data)[1] < 4:
                return candidate
            loose_fits.append(candidate)
    if loose_fits:
        return loose_fits[0]
    unfit = ", and its messages do not fit the standard one" if known else ""
    raise UndefinedError(f"the bag has no definition of {topic.type_name or 'its type'}{unfit}")


def is_stored(topic: StoredTopic) -> bool:
    return topic.encoding in {"ros2msg", "ros2idl"} and bool(topic.definition.strip())


@lru_cache(maxsize=256)
def _parsed(type_name: str, encoding: str, text: str) -> Definition:
    """Each type has a store to itself, so that two bags may mean different things by one name."""
    text, store = text.replace("\r\n", "\n"), get_typestore(Stores.EMPTY)
    types: dict[str, Any] = {}
    try:
        if encoding == "ros2idl":
            for part in filter(str.strip, _IDL_HEADING.split(text)):
                types |= get_types_from_idl(_IDL_INCLUDE.sub("", part))
        else:
            types = get_types_from_msg(text, type_name)
            type_name = next(iter(types))  # A bag may leave out the /msg/.
        store.register(types)
    except Exception:  # noqa: BLE001 (rosbags compiles the definition, which can fail in any way)
        raise UndefinedError(f"the bag's definition of {type_name} cannot be read") from None
    return Definition(type_name, store)


def _standard(type_name: str) -> Iterator[Definition]:
    package, _, name = type_name.replace("/msg/", "/").partition("/")
    type_name = f"{package}/msg/{name}"
    if package == "vrobot_msgs" and name.isidentifier() and (share_dir() / f"{type_name}.msg").is_file():
        yield _parsed(type_name, "ros2msg", definition(type_name)[0])
    for store in map(_distribution, _DISTRIBUTIONS):
        if type_name in store.fielddefs:
            yield Definition(type_name, store)


@cache
def _distribution(name: Stores) -> Typestore:
    return get_typestore(name)
