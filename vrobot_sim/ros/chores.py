"""Looking at the graph costs more the larger it is, so it is done as often as can be afforded."""

import time
from collections.abc import Callable

_SHARE_OF_TIME = 0.02
_LONGEST_REST = 2.0


class Chore:
    """Work that should be done often, but take only a small share of the time."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._rested_at = 0.0

    def do_if_rested(self) -> None:
        if time.monotonic() >= self._rested_at:
            self.do()

    def do(self) -> None:
        began = time.thread_time()  # Waiting for the processor is no cost of the work.
        self._work()
        self._rested_at = time.monotonic() + min((time.thread_time() - began) / _SHARE_OF_TIME, _LONGEST_REST)
