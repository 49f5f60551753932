"""Work that costs more the larger the graph or the world is, and so is done as often as can be afforded."""

import time
from collections.abc import Callable

_LONGEST_REST = 2.0


class Chore:
    """Work that should be done often, but take only a share of the wall clock's time."""

    def __init__(self, work: Callable[[], None], share: float = 0.02, shortest_rest: float = 0.0) -> None:
        self._work, self._share, self._shortest_rest = work, share, shortest_rest
        self._rested_at = 0.0

    def do_if_rested(self) -> None:
        if time.monotonic() >= self._rested_at:
            self.do()

    def do(self) -> None:
        began = time.thread_time()  # Waiting for the processor is no cost of the work.
        self._work()
        rest = (time.thread_time() - began) / self._share
        self._rested_at = time.monotonic() + min(max(rest, self._shortest_rest), _LONGEST_REST)
