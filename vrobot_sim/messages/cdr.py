"""Serialising a message with one call of `struct`, nearly twice as fast as rosbags does it field by field.

A message is flattened into its values. The lengths of its strings and sequences are its shape, which decides the
padding, and a stream's shape seldom changes. So the format for each shape is worked out once.
"""

import struct
from collections.abc import Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from rosbags.interfaces import Nodetype

_LITTLE_ENDIAN = b"\0\1\0\0"
_CODES = {"bool": "?", "byte": "B", "char": "B", "float32": "f", "float64": "d"}
_CODES |= {f"int{bits}": code for bits, code in ((8, "b"), (16, "h"), (32, "i"), (64, "q"))}
_CODES |= {f"u{name}": code.upper() for name, code in _CODES.items() if name.startswith("int")}
_COUNT = "I"
_MOST_VALUES_REMEMBERED = 2000

_Shape = tuple[Any, ...]


class _Field(NamedTuple):
    """A number, a string, or many of anything."""

    path: str
    item: "str | Layout"
    """The code of a number, `s` for a string, or the layout of a message."""
    many: bool = False
    counted: bool = False
    """Whether its length is written before it."""


class Layout:
    """How one type is written. `definitions` are those of a rosbags type store."""

    def __init__(self, type_name: str, definitions: Mapping[str, Any]) -> None:
        self._fields = list(_fields(type_name, "", definitions))
        # What is counted is fetched twice, to have a place for its count.
        paths = [field.path for field in self._fields for _ in range(1 + field.counted)]
        self._fetch = attrgetter(*paths, "__class__")  # with one more, so that there always is a tuple
        places = {path: place for place, path in enumerate(paths)}
        self._varying = [(places[each.path], *each[1:]) for each in reversed(self._fields) if each.many or each.counted]
        self._remembered = lru_cache(maxsize=256)(self._packer)

    def encode(self, message: object) -> bytes:
        values, shape = self._flatten(message)
        packer = self._remembered if len(values) < _MOST_VALUES_REMEMBERED else self._packer
        return packer(shape).pack(_LITTLE_ENDIAN, *values)

    def _flatten(self, message: object) -> tuple[list[Any], _Shape]:
        """It goes from the last field to the first, so that what a sequence adds moves no place that is still due."""
        *values, _ = self._fetch(message)
        shape: list[Any] = []
        for place, item, many, counted in self._varying:
            value = values[place]
            if not many:
                text = values[place] = value.encode()
                values[place - 1] = size = len(text) + 1
                shape.append(size)
                continue
            if counted:
                values[place - 1] = len(value)
            if isinstance(item, Layout):
                flat = [item._flatten(each) for each in value]
                values[place : place + 1] = [each for inner, _ in flat for each in inner]
                shape.append(tuple([inner for _, inner in flat]))
            elif item == "s":
                texts = [each.encode() for each in value]
                values[place : place + 1] = [each for text in texts for each in (len(text) + 1, text)]
                shape.append(tuple([len(text) + 1 for text in texts]))
            else:
                values[place] = np.asarray(value, f"<{item}").tobytes()
                shape.append(len(value))
        return values, tuple(shape)

    def _packer(self, shape: _Shape) -> struct.Struct:
        codes, offset = ["<4s"], 0
        for code, alignment, size in self._pieces(shape):
            padding = -offset % alignment
            codes.append(f"{padding}x{code}" if padding else code)
            offset += padding + size
        return struct.Struct("".join(codes))

    def _pieces(self, shape: _Shape) -> Iterator[tuple[str, int, int]]:
        """Yield each value's code, alignment and size."""
        lengths = reversed(shape)
        for _, item, many, counted in self._fields:
            if counted:
                yield _COUNT, 4, 4
            if isinstance(item, Layout):
                for inner in next(lengths):
                    yield from item._pieces(inner)
            elif item == "s":
                for size in next(lengths) if many else [next(lengths)]:
                    yield from [(_COUNT, 4, 4)] if many else []
                    yield f"{size}s", 1, size
            elif many:
                width = struct.calcsize(f"<{item}")
                size = width * next(lengths)
                yield f"{size}s", width if size else 1, size
            else:
                yield item, (width := struct.calcsize(f"<{item}")), width


def _fields(type_name: str, prefix: str, definitions: Mapping[str, Any]) -> Iterator[_Field]:
    for name, (node, details) in definitions[type_name][1]:
        if node == Nodetype.NAME:
            yield from _fields(details, f"{prefix}{name}.", definitions)
        elif node == Nodetype.BASE:
            yield _Field(prefix + name, _CODES.get(details[0], "s"), counted=details[0] == "string")
        else:
            (item_node, item), _ = details
            kind = Layout(item, definitions) if item_node == Nodetype.NAME else _CODES.get(item[0], "s")
            yield _Field(prefix + name, kind, many=True, counted=node == Nodetype.SEQUENCE)
