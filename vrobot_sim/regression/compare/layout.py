"""Where each value lies in a message's CDR.

Messages whose arrays and strings have the same lengths share a layout, and most of a topic's do. So one message is
walked, and thousands are then read as the rows of one array.
"""

import struct
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.regression.compare.fields import SEQUENCE, Field, Indices, Kind, Member

Rows = NDArray[np.uint8]
"""Messages of one size, one in each row."""

Place = tuple[int, int]
"""An offset, and a count: of the numbers in an array, of a text's bytes, or of an array's items."""

HEADER_BYTES = 4
NUMBERS = {Kind.FLOAT, Kind.ANGLE, Kind.INTEGER, Kind.BOOL}
"""The kinds whose array is one place."""

_MOST_PADDING, _SLACK_PER_EMPTY_ARRAY = 3, 8
"""At a message's end. rclpy also reserves room to align an empty array, and leaves whatever was in memory there."""
_PARTS = {Kind.TIME: 2, Kind.ROTATION: 4}


class MisfitError(Exception):
    """A message is not what its type says."""


def as_rows(messages: Sequence[bytes]) -> Rows:
    return np.frombuffer(b"".join(messages), np.uint8).reshape(len(messages), len(messages[0]))


def size_of(field: Field) -> int:
    return int(field.dtype[1]) * _PARTS.get(field.kind, 1)


class Layout:
    def __init__(self, members: tuple[Member, ...], data: bytes) -> None:
        if data[:2] not in {b"\0\0", b"\0\1"}:
            raise MisfitError
        self.byte_order = "><"[data[1]]
        self.places: dict[Field, dict[Indices, Place]] = defaultdict(dict)
        self._data, self._offset, self._lengths = data, HEADER_BYTES, list[int]()
        self._walk(members, ())
        empty = sum(not it[1] for field, own in self.places.items() if field.kind is Kind.LENGTH for it in own.values())
        if not 0 <= len(data) - self._offset <= _MOST_PADDING + empty * _SLACK_PER_EMPTY_ARRAY:
            raise MisfitError
        self._telling = np.append(np.array(self._lengths, np.intp)[:, None] + np.arange(4), (0, 1))
        self._expected = np.frombuffer(data, np.uint8)[self._telling]
        self.weight = sum(map(len, self.places.values()))
        del self._data, self._lengths

    def fits(self, rows: Rows) -> NDArray[np.bool_]:
        """Return which of some messages, of this one's size, have its byte order and its lengths."""
        return np.asarray((rows[:, self._telling] == self._expected).all(axis=1))

    def _walk(self, members: tuple[Member, ...], indices: Indices) -> None:
        for value, inner, stated, length in members:
            if stated is None or length is None:
                self._item(value, inner, indices)
                continue
            count = self._length() if stated == SEQUENCE else stated
            self.places[length][indices] = self._offset, count
            if value is None or value.kind not in NUMBERS:
                for index in range(count):
                    self._item(value, inner, (*indices, index))
            elif count:
                self._numbers(value, indices, count)

    def _item(self, value: Field | None, members: tuple[Member, ...], indices: Indices) -> None:
        if value is None:
            self._walk(members, indices)
            self._offset += not members
        elif value.kind is Kind.TEXT:
            size = self._length()
            self.places[value][indices] = self._offset, max(size - 1, 0)
            self._offset += size
        else:
            self._numbers(value, indices, 1)

    def _numbers(self, field: Field, indices: Indices, count: int) -> None:
        self._offset += (HEADER_BYTES - self._offset) % int(field.dtype[1])
        self.places[field][indices] = self._offset, count
        self._offset += count * size_of(field)

    def _length(self) -> int:
        self._offset += -self._offset % 4 + 4
        if self._offset > len(self._data):
            raise MisfitError
        self._lengths.append(self._offset - 4)
        length: int = struct.unpack_from(f"{self.byte_order}I", self._data, self._offset - 4)[0]
        if length > len(self._data) - self._offset:
            raise MisfitError
        return length
