"""Times two pieces of work against each other on a machine whose speed wanders."""

import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class BenchmarkError(Exception):
    """A case cannot run, or its two sides did not do the same work."""


class Row(NamedTuple):
    """A line of the table."""

    work: str
    ours: str
    against: str = ""
    ratio: str = ""


class Race(NamedTuple):
    """The median CPU seconds of two pieces of work, and the second over the first in each repeat."""

    first: float
    second: float
    ratios: Sequence[float]

    def ratio(self, meaning: str) -> str:
        return f"{median(self.ratios):.2f} {meaning} ({min(self.ratios):.2f} to {max(self.ratios):.2f})"


def _seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


def race(
    first: Callable[[], object],
    second: Callable[[], object],
    repeats: int,
    clock: Callable[[], float] = time.process_time,
) -> Race:
    """Warm both up, then time them in turns, so that both meet the same load."""
    first()
    second()
    pairs = [(_seconds(first, clock), _seconds(second, clock)) for _ in range(repeats)]
    return Race(median(a for a, _ in pairs), median(b for _, b in pairs), [b / a for a, b in pairs])


def require_agreement(
    what: str, pairs: Sequence[tuple[ArrayLike, ArrayLike]], tolerance: float, share: float = 1.0
) -> None:
    """Fail unless at least a share of our values are within a tolerance of theirs, and most are numbers to compare."""
    ours, theirs = np.array(pairs).swapaxes(0, 1)
    if np.isfinite(ours).mean() < 0.5:
        raise BenchmarkError(f"most {what} are not finite, so comparing them shows nothing.")
    agreeing = np.isclose(ours, theirs, rtol=0, atol=tolerance).mean()
    if agreeing < share:
        raise BenchmarkError(f"only {agreeing:.2%} of the {what} agree to {tolerance}; {share:.2%} must.")
