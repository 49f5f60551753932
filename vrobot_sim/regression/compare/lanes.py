"""Which message of one bag goes with which of the other."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from vrobot_sim.regression.bags.storage.records import RECORD_BYTES, Record
from vrobot_sim.regression.compare.tally import Tally
from vrobot_sim.sim.clock import NANOSECONDS

_TF_STAMP, _TF_PARENT = 8, 16
"""Offsets in a TFMessage, of its first transform's stamp and frame."""


class Pairing(NamedTuple):
    times_of: Callable[[int, list[Record]], list[int]] | None = None
    """Takes a side and its messages. Without it the first goes with the first, and so on."""
    window_ns: int = 0
    excuses_start: bool = False
    """Whether what comes before the first pair is left out."""


class Lane:
    """A series of messages in both bags: a topic, or those on tf of one publisher."""

    def __init__(self, tally: Tally, pairing: Pairing, about: str = "") -> None:
        self.tally, self._pairing, self._about = tally, pairing, about
        self.waiting: tuple[list[Record], list[Record]] = [], []
        self.waiting_bytes = [0, 0]
        self.last_pair_ns: tuple[int, int] | None = None
        self._taken, self._to_skip = [0, 0], [0, 0]
        self._alone: dict[int, tuple[Record, int]] = {}
        """By side, the first message since the last pair that found no partner, and how many did not."""

    def add(self, side: int, records: list[Record]) -> None:
        skipped = min(self._to_skip[side], len(records))
        self._to_skip[side] -= skipped
        self.waiting[side].extend(records[skipped:])

    def put_off(self) -> None:
        """Let go of the messages that wait. The bags will be read again from their starts."""
        self.waiting, self.waiting_bytes, self._to_skip = ([], []), [0, 0], list(self._taken)

    def settle(self, ended: list[bool]) -> None:
        """Pair what can be paired, and give up on what never can."""
        taken = self._pair() if all(self.waiting) else (0, 0)
        for side, (records, count) in enumerate(zip(self.waiting, taken, strict=True)):
            self._taken[side] += count
            del records[:count]
            if records and (ended[1 - side] or self.tally.result.types[1 - side] is None):
                self._leave_alone(side, records[0], len(records))
                self._taken[side] += len(records)
                records.clear()
            self.waiting_bytes[side] = sum(len(data) for _, _, data in records) + RECORD_BYTES * len(records)

    def finish(self, ends_ns: tuple[int, int] | None) -> None:
        """Count the messages after the last pair. Those that begin only after their bag's `ends_ns` are left out."""
        self._count_alone(lambda side, first: ends_ns is not None and first[1] >= ends_ns[side])

    def _pair(self) -> tuple[int, int]:
        """Return how many messages of each side are dealt with."""
        (a, b), times_of = self.waiting, self._pairing.times_of
        count = min(len(a), len(b))
        times = (times_of(0, a), times_of(1, b)) if times_of else ([], [])
        if times[0][:count] == times[1][:count]:
            self._note_pair(a[count - 1], b[count - 1])
            self.tally.pairs(a[:count], b[:count])
            return count, count
        at_a = at_b = 0
        pairs = []
        while at_a < len(a) and at_b < len(b):
            lead = times[1][at_b] - times[0][at_a]
            if abs(lead) <= self._pairing.window_ns:
                pairs.append((a[at_a], b[at_b]))
                self._note_pair(*pairs[-1])
                at_a, at_b = at_a + 1, at_b + 1
            elif lead > 0:
                self._leave_alone(0, a[at_a], 1)
                at_a += 1
            else:
                self._leave_alone(1, b[at_b], 1)
                at_b += 1
        if pairs:
            self.tally.pairs(*zip(*pairs, strict=True))
        return at_a, at_b

    def _note_pair(self, a: Record, b: Record) -> None:
        if self._alone:
            self._count_alone(lambda _side, _first: self._pairing.excuses_start and self.last_pair_ns is None)
        self.last_pair_ns = a[1], b[1]

    def _leave_alone(self, side: int, first: Record, count: int) -> None:
        first, before = self._alone.get(side, (first, 0))
        self._alone[side] = first, before + count

    def _count_alone(self, is_excused: Callable[[int, Record], bool]) -> None:
        for side, (first, count) in sorted(self._alone.items()):
            if is_excused(side, first):
                self.tally.result.left_out[side] += count
            else:
                self.tally.unpaired(side, first, count, self._about)
        self._alone.clear()


def stamps(is_tf: bool, _side: int, records: list[Record]) -> list[int]:
    """Return the times with which messages begin. One that is too short to have any counts as 0."""
    offset = _TF_STAMP if is_tf else 4
    parts = (
        struct.unpack_from("<iI" if data[1] else ">iI", data, offset) if len(data) >= offset + 8 else (0, 0)
        for _, _, data in records
    )
    return [seconds * NANOSECONDS + rest for seconds, rest in parts]


def first_child_frame(data: bytes) -> str:
    """This tells tf's publishers apart, whose messages reach a recorder in no fixed order."""
    order = "<I" if data[1:2] == b"\1" else ">I"
    try:
        at = _TF_PARENT + 4 + struct.unpack_from(order, data, _TF_PARENT)[0]
        at += -at % 4
        return data[at + 4 : at + 3 + struct.unpack_from(order, data, at)[0]].decode(errors="replace")
    except struct.error:
        return ""
