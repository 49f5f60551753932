"""Signals as the packets of a UDP connection."""

import json
import struct
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from vrobot_sim.errors import CommandError
from vrobot_sim.links.udp_file import SEQUENCE, SignalSpec, UdpSpec
from vrobot_sim.sim.signals.terminals import Value, checked

COUNTS = 2**32
"""A packet's count goes round after this many."""

Packet = tuple[int | None, dict[str, Value]]
"""Its count, if it has one, and its values."""


def _packing(signal: SignalSpec) -> np.dtype[np.generic]:
    return np.dtype(signal.packed_as or ("uint8" if signal.type == "boolean" else "float32"))


def _layout(spec: UdpSpec, signals: Sequence[SignalSpec]) -> struct.Struct:
    codes = "".join(_packing(each).char * (3 if each.type == "vector" else 1) for each in signals)
    return struct.Struct(("<" if spec.byte_order == "little" else ">") + "I" * spec.sequence + codes)


class Packets:
    def __init__(self, spec: UdpSpec) -> None:
        self._spec = spec
        self._received, self._sent = _layout(spec, spec.receive), _layout(spec, spec.send)

    def read(self, data: bytes) -> Packet:
        """Raises `ValueError`, which says what is wrong."""
        count, given = self._unpack(data) if self._spec.format == "packed" else _from_json(data)
        known = [signal for signal in self._spec.receive if signal.name in given]
        if self._spec.receive and not known:
            raise ValueError(f"it has none of: {', '.join(signal.name for signal in self._spec.receive)}")
        try:
            return count, {it.name: checked(it.type, given[it.name], it.name) for it in known}
        except CommandError as error:
            raise ValueError(str(error)[:200].rstrip(".")) from None

    def write(self, count: int, values: Mapping[str, Value]) -> bytes:
        """A signal that has no value yet is left out of JSON, and is zero when packed."""
        if self._spec.format == "json":
            return json.dumps({SEQUENCE: count % COUNTS, **values}).encode()
        numbers: list[float] = [count % COUNTS] * self._spec.sequence
        for signal in self._spec.send:
            parts, packing = np.atleast_1d(values.get(signal.name, signal.zero)).astype(float), _packing(signal)
            if packing.kind != "f":
                parts = np.rint(parts).clip(np.iinfo(packing.name).min, np.iinfo(packing.name).max).astype(np.int64)
            numbers += parts.tolist()
        return self._sent.pack(*numbers)

    def _unpack(self, data: bytes) -> tuple[int | None, Mapping[str, object]]:
        if len(data) != self._received.size:
            raise ValueError(f"it has {len(data)} bytes, and should have {self._received.size}")
        numbers, values = iter(self._received.unpack(data)), dict[str, object]()
        count = next(numbers) if self._spec.sequence else None
        for name, kind in ((signal.name, signal.type) for signal in self._spec.receive):
            values[name] = tuple(islice(numbers, 3)) if kind == "vector" else next(numbers)
            values[name] = bool(values[name]) if kind == "boolean" else values[name]
        return count, values


def _from_json(data: bytes) -> tuple[int | None, Mapping[str, object]]:
    try:
        given = json.loads(data.rstrip(b"\0"))  # C programs may send the end of their string too.
    except (ValueError, RecursionError):
        raise ValueError("it is no JSON") from None
    if not isinstance(given, dict):
        raise ValueError("it is no JSON object")
    if (count := given.get(SEQUENCE)) is not None and type(count) is not int:
        raise ValueError(f"its {SEQUENCE} is no whole number")
    return count, given
