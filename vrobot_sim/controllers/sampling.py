"""When a controller's sensors sample. Of those in one step of the controller, only the last is ever seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vrobot_sim.controllers.devices import Offered
from vrobot_sim.controllers.wire import line

_ROUNDING = 1e-6


class _Enabled(NamedTuple):
    since: int
    period: float
    """In steps of the simulation."""


class Sampling:
    def __init__(self, offered: Sequence[Offered]) -> None:
        self.offered = offered
        self._enabled: dict[int, _Enabled] = {}
        self._planned: dict[int, list[int]] = {}
        """The sensors that are to sample at each step."""
        self._taken: list[bytes] = []

    def enable(self, index: int, period: float, now: int) -> None:
        """A period of 0 disables it. One that is enabled again at its own period carries on."""
        if not period:
            self._enabled.pop(index, None)
        elif index not in self._enabled or self._enabled[index].period != period:
            self._enabled[index] = _Enabled(now, period)

    def plan(self, after: int, end: int, now: int) -> None:
        """Sample k is taken at the first step at or after k periods. One that is overdue is taken now."""
        for index, (since, period) in self._enabled.items():
            count = math.floor((end - since + _ROUNDING) / period)
            if count and (due := since + math.ceil(count * period - _ROUNDING)) > after:
                self._planned.setdefault(min(max(due, now), end), []).append(index)

    def next_due(self, at_most: int) -> int:
        return min(self._planned, default=at_most)

    def take(self, now: int) -> None:
        for index in self._planned.pop(now, ()):
            measure = self.offered[index].sample
            assert measure is not None
            if isinstance(sample := measure(), bytes):
                self._taken += line("bytes", index, len(sample)), sample
            else:
                self._taken.append(line("value", index, *sample))

    def hand_over(self) -> bytes:
        taken, self._taken = self._taken, []
        return b"".join(taken)
