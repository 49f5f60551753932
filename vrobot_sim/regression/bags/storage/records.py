"""What a storage file yields, whatever its format, and how the parts of a bag are merged in order of time."""

import heapq
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Protocol

from vrobot_sim.errors import BagError

Record = tuple[str, int, bytes]
"""A message's topic, its log time in nanoseconds, and its CDR."""

BATCH_BYTES = 2**20
RECORD_BYTES = 200
"""About what Python needs for a record, besides its data."""

time_of = itemgetter(1)

_DURABILITY = re.compile(r"""durability['"]?\s*:\s*['"]?(\w+)""")


class StoredTopic(NamedTuple):
    name: str
    type_name: str
    qos: str = ""
    """The offered profiles, as YAML."""
    serialisation: str = "cdr"
    encoding: str = ""
    """That of the definition: `ros2msg` or `ros2idl`."""
    definition: str = ""

    @property
    def latched(self) -> bool:
        """As for rosbag2's player, every publisher must have been transient local."""
        durabilities = set(_DURABILITY.findall(self.qos))
        return bool(durabilities) and durabilities <= {"1", "transient_local"}


class Stretch(NamedTuple):
    """Some of a bag's messages, which are not read before they are due."""

    start_ns: int
    """None of them is earlier."""
    read: Callable[[Collection[str]], Iterator[list[Record]]]
    """Yields those of some topics, in order of time."""


class Storage(Protocol):
    """One file of a bag."""

    topics: list[StoredTopic]
    stretches: list[Stretch]
    counts: dict[str, int]
    """How many messages the file says that each topic has, if it says."""
    closed: bool
    """Whether the recorder finished it."""
    whole: bool
    """Whether its end is there."""


def damaged(path: Path, cause: object) -> BagError:
    return BagError(f"{path} is damaged: {str(cause).rstrip('.')}.")


def in_time_order(stretches: Iterable[Stretch], topics: Collection[str]) -> Iterator[list[Record]]:
    """Yield batches of messages. Those of one time keep the order of writing. Only stretches that overlap are held."""
    waiting: list[tuple[int, int, Iterator[list[Record]], list[Record], int]] = [
        (stretch.start_ns, order, stretch.read(topics), [], 0) for order, stretch in enumerate(stretches)
    ]
    heapq.heapify(waiting)
    while waiting:
        _, order, batches, batch, start = heapq.heappop(waiting)
        end = len(batch)
        if waiting and batch:
            next_ns, next_order = waiting[0][:2]
            end = (bisect_right if order < next_order else bisect_left)(batch, next_ns, start, key=time_of)
        if end > start:
            yield batch[start:end]
        if end == len(batch):
            batch, end = next(filter(None, batches), []), 0
        if batch:
            heapq.heappush(waiting, (batch[end][1], order, batches, batch, end))
