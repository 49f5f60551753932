"""The receiving side of RTDE, the stream of a Universal Robots controller's state."""

import struct
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from vrobot_sim.cell.numbers import VERSION
from vrobot_sim.cell.rtde_fields import FIELDS, LAYOUTS, Field
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.streams import LimitError, Stream

_HEADER = struct.Struct(">Hc")
_RATE = struct.Struct(">d")
_HIGHEST_RATE, _FIRST_PROTOCOL_RATE = 500.0, 125.0
_MOST_FIELDS = 1000
"""So that a packet's size fits its header."""
_LONGEST_WAIT = 1.0
_YES, _NO, _RECIPE_ID = b"\x01", b"\x00", b"\x01"


class _Recipe(NamedTuple):
    period: float
    start: bytes
    layout: struct.Struct
    fields: Sequence[Field]

    def pack(self, state: ArmState) -> bytes:
        return self.start + self.layout.pack(*chain.from_iterable([field.read(state) for field in self.fields]))


def _names(data: bytes) -> list[str]:
    if len(names := data.decode(errors="replace").removesuffix(",").split(",")) > _MOST_FIELDS:
        raise LimitError(f"a recipe has {_MOST_FIELDS:,} fields at most")
    return names


class _Session:
    def __init__(self, read_arm: Callable[[], ArmState], client: Stream) -> None:
        self._read_arm, self._client = read_arm, client
        self._has_recipe_ids = False
        """As from version 2 of the protocol, which a client must ask for."""
        self._recipe: _Recipe | None = None
        self._due: float | None = None

    def run(self) -> None:
        while True:
            if self._recipe is None or self._due is None:
                self._answer()
            elif (left := self._due - time.monotonic()) <= 0:
                self._send(b"U", self._recipe.pack(self._read_arm()))
                self._due = max(self._due + self._recipe.period, time.monotonic())
                if self._client.has_data(0):
                    self._answer()
            elif self._client.has_data(min(left, _LONGEST_WAIT)):
                self._answer()

    def _answer(self) -> None:
        size, kind = _HEADER.unpack(self._client.read(_HEADER.size))
        if size < _HEADER.size:
            raise ConnectionError
        payload = self._client.read(size - _HEADER.size)
        if kind in _REQUESTS:  # The others, such as a text message, get no reply from a robot either.
            self._send(kind, _REQUESTS[kind](self, payload))

    def _send(self, kind: bytes, payload: bytes) -> None:
        self._client.send(_HEADER.pack(_HEADER.size + len(payload), kind) + payload)

    def _agree_on_protocol(self, payload: bytes) -> bytes:
        if payload not in (b"\x00\x01", b"\x00\x02"):
            return _NO
        self._has_recipe_ids = payload[1] == 2
        return _YES

    def _set_up_outputs(self, payload: bytes) -> bytes:
        rate, self._recipe, self._due = _FIRST_PROTOCOL_RATE, None, None
        if self._has_recipe_ids:
            rate, payload = _RATE.unpack_from(payload)[0], payload[_RATE.size :]
        found = [FIELDS.get(name.strip()) for name in _names(payload)]
        if len(fields := [field for field in found if field]) == len(found) and rate > 0:
            layout = struct.Struct(">" + "".join(LAYOUTS[field.type_name] for field in fields))
            self._recipe = _Recipe(1 / min(rate, _HIGHEST_RATE), _RECIPE_ID * self._has_recipe_ids, layout, fields)
        return self._types([field.type_name if field else "NOT_FOUND" for field in found], self._recipe is not None)

    def _refuse_inputs(self, payload: bytes) -> bytes:
        return self._types(["NOT_FOUND"] * len(_names(payload)), is_valid=False)

    def _types(self, names: Sequence[str], is_valid: bool) -> bytes:
        return (_RECIPE_ID if is_valid else _NO) * self._has_recipe_ids + ",".join(names).encode()

    def _start(self, _payload: bytes) -> bytes:
        self._due = time.monotonic()
        return _YES if self._recipe else _NO

    def _pause(self, _payload: bytes) -> bytes:
        self._due = None
        return _YES


_REQUESTS: Mapping[bytes, Callable[[_Session, bytes], bytes]] = {
    b"V": _Session._agree_on_protocol,
    b"v": lambda _, __: struct.pack(">4I", *VERSION),
    b"O": _Session._set_up_outputs,
    b"I": _Session._refuse_inputs,
    b"S": _Session._start,
    b"P": _Session._pause,
}


def talk(read_arm: Callable[[], ArmState], client: Stream) -> None:
    """The protocol has no word for a packet that is cut short or an arm that has gone, so it hangs up."""
    try:
        _Session(read_arm, client).run()
    except (struct.error, VrobotError):
        return
