"""Reads two bags side by side, in flat memory however unlike they are.

A message waits until the other bag has been read far enough. If too many wait, because a topic is much denser or later
in one bag, then that topic is put off, and the bags are read again for it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from vrobot_sim.regression.bags.storage.records import RECORD_BYTES, Record
from vrobot_sim.regression.compare.lanes import Lane, first_child_frame
from vrobot_sim.regression.compare.sides import Sides

Key = tuple[str, str]
"""A lane's topic, and its frame if it is a part of tf."""

_STEP_BYTES = 3 * 2**20
"""How much is read at a time. A step is up to three times that for a fleet, so that each topic gets a fair batch."""
_LANES_IN_A_STEP = 100
_MOST_WAITING_BYTES = 24 * 2**20


class Streams:
    def __init__(self, sides: Sides, new_lane: Callable[[str, str], Lane], by_frame: Collection[str]) -> None:
        self._sides, self._new_lane, self._by_frame = sides, new_lane, by_frame
        self._lanes: dict[Key, Lane] = {}
        self._active: dict[Key, Lane] = {}

    def pair(self, topics: Collection[str]) -> list[Lane]:
        put_off = self._read(topics)
        while put_off:
            self._active = put_off
            put_off = self._read({topic for topic, _ in put_off})
        return list(self._lanes.values())

    def _read(self, topics: Collection[str]) -> dict[Key, Lane]:
        """Read both bags to their ends, and return the lanes that were put off."""
        readers, ended = [side.bag.batches(topics) for side in self._sides], [False, False]
        put_off = {}
        while not all(ended):
            in_a, in_b = (sum(lane.waiting_bytes[side] for lane in self._active.values()) for side in (0, 1))
            side = int(ended[0] or (not ended[1] and in_a > in_b))
            most = _STEP_BYTES * min(1 + len(self._active) // _LANES_IN_A_STEP, 3)
            by_topic, ended[side] = _step(readers[side], most)
            touched = list(self._deal(side, by_topic))
            for lane in self._active.values() if ended[side] else touched:
                lane.settle(ended)
            # One lane alone never needs to be put off, since the next step reads the side that it waits for.
            sizes = sorted((size, key) for key, lane in self._active.items() if (size := sum(lane.waiting_bytes)))
            while len(sizes) > 1 and sum(size for size, _ in sizes) > _MOST_WAITING_BYTES:
                _, key = sizes.pop()
                put_off[key] = self._active.pop(key)
                put_off[key].put_off()
        return put_off

    def _deal(self, side: int, by_topic: dict[str, list[Record]]) -> Iterator[Lane]:
        for topic, records in by_topic.items():
            parts = defaultdict(list) if topic in self._by_frame else {"": records}
            for record in records if topic in self._by_frame else ():
                parts[first_child_frame(record[2])].append(record)
            for frame, part in parts.items():
                if (key := (topic, frame)) not in self._lanes:
                    self._lanes[key] = self._active[key] = self._new_lane(*key)
                if key in self._active:
                    self._active[key].add(side, part)
                    yield self._active[key]


def _step(reader: Iterator[list[Record]], most_bytes: int) -> tuple[dict[str, list[Record]], bool]:
    """Return the next messages by topic, and whether they are the last."""
    by_topic, size = defaultdict(list), 0
    for batch in reader:
        size += RECORD_BYTES * len(batch)
        for record in batch:
            by_topic[record[0]].append(record)
            size += len(record[2])
        if size >= most_bytes:
            return by_topic, False
    return by_topic, True
