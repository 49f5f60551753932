"""Serialising a message with few calls of `struct`, several times as fast as rosbags does it field by field.

Each type gets a function that is written for it, as a dataclass gets its methods. It packs all the fields up to the
next list of messages or strings in one call. Their padding depends on where they start and on the lengths of their
strings and arrays, which seldom change in a stream, so the format for each such shape is worked out once.
"""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from rosbags.interfaces import Nodetype

LITTLE_ENDIAN = b"\0\1\0\0"
_CODES = {"bool": "?", "byte": "B", "char": "B", "float32": "f", "float64": "d"}
_CODES |= {f"int{bits}": code for bits, code in ((8, "b"), (16, "h"), (32, "i"), (64, "q"))}
_CODES |= {f"u{name}": code.upper() for name, code in _CODES.items() if name.startswith("int")}
_COUNT, _TEXT = "I", "s"
_MOST_SHAPES_REMEMBERED = 1024

Writer = Callable[[Any, int], bytes]
"""Takes a value and the number of bytes that come before it, not counting the header."""


class _Value(NamedTuple):
    """A number, the bytes of a string, or those of an array of numbers."""

    source: str
    code: str
    varies: bool = False


class _List(NamedTuple):
    source: str
    write_item: Writer


class _Packers(dict[tuple[int, ...], Callable[..., bytes]]):
    """Packs some values, by their shape: the offset within 8 bytes, and then the size of each that varies."""

    def __init__(self, values: Sequence[_Value]) -> None:
        super().__init__()
        self._values = values

    def __missing__(self, shape: tuple[int, ...]) -> Callable[..., bytes]:
        if len(self) > _MOST_SHAPES_REMEMBERED:
            self.clear()
        codes, offset, sizes = ["<"], shape[0], iter(shape[1:])
        for _, code, varies in self._values:
            width = struct.calcsize(f"<{code}")
            size = next(sizes) + (code == _TEXT) if varies else width  # struct fills in a string's closing zero
            padding = -offset % width if size else 0
            codes.append(f"{padding}x{size}s" if varies else f"{padding}x{code}")
            offset += padding + size
        self[shape] = pack = struct.Struct("".join(codes)).pack
        return pack


def writer(type_name: str, definitions: Mapping[str, Any]) -> Writer:
    """Return the function that writes one type. `definitions` are those of a rosbags type store."""
    return _compile(list(_parts("value", (Nodetype.NAME, type_name), definitions)))


def _parts(source: str, kind: Any, definitions: Mapping[str, Any]) -> Iterator[_Value | _List]:
    node, details = kind
    if node == Nodetype.NAME:
        for name, inner in definitions[details][1]:
            yield from _parts(f"{source}.{name}", inner, definitions)
    elif node == Nodetype.BASE and details[0] == "string":
        yield _Value(f"{source}.encode()", _TEXT, varies=True)
    elif node == Nodetype.BASE:
        yield _Value(source, _CODES[details[0]])
    else:
        item, _ = details
        if node == Nodetype.SEQUENCE:
            yield _Value(f"len({source})", _COUNT)
        if item[0] == Nodetype.BASE and (code := _CODES.get(item[1][0])):
            yield _Value(f"asarray({source}, type{ord(code)}).tobytes()", code, varies=True)
        else:
            yield _List(source, _compile(list(_parts("value", item, definitions))))


def _compile(parts: Sequence[_Value | _List]) -> Writer:
    names: dict[str, Any] = {"asarray": np.asarray} | {f"type{ord(it)}": np.dtype(f"<{it}") for it in _CODES.values()}
    lines, pending = ["def write(value, offset):", "data = b''"], []
    for number, part in enumerate([*parts, None]):
        if isinstance(part, _Value):
            pending.append(part)
            continue
        if pending:
            offset = "offset" if len(pending) == number else "(offset + len(data))"
            statements, names[f"packers{number}"] = _packing(pending, f"packers{number}", offset)
            lines, pending = lines + statements, []
        if part:
            names[f"write{number}"] = part.write_item
            lines += ["data = bytearray(data)", f"for item in {part.source}:"]
            lines += [f"    data += write{number}(item, offset + len(data))", "data = bytes(data)"]
    exec("\n    ".join([*lines, "return data"]), names)
    write: Writer = names["write"]
    return write


def _packing(values: Sequence[_Value], packers: str, offset: str) -> tuple[list[str], _Packers]:
    """Return the statements that add values to `data`, and the packers that they call by the given name."""
    statements, shape, packed = [], [f"{offset} & 7"], []
    for number, value in enumerate(values):
        if not value.varies:
            packed.append(value)
            continue
        statements.append(f"bytes{number} = {value.source}")
        shape.append(f"len(bytes{number})")
        packed += [_Value(f"len(bytes{number}) + 1", _COUNT)] if value.code == _TEXT else []
        packed.append(value._replace(source=f"bytes{number}"))
    call = f"data += {packers}[{', '.join(shape)},]({', '.join(value.source for value in packed)})"
    return [*statements, call], _Packers(packed)
