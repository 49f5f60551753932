"""A pseudo-terminal, which programs open as they would a board's serial port."""

import math
import os
import select
import threading
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from vrobot_sim.errors import VrobotError

_BETWEEN_LOOKS = 0.02
_BEFORE_GREETING = 0.5
"""A serial library throws away what is waiting, just after it has opened the port."""


class Terminal:
    """Our end. It raises `OSError` while no program has the other open."""

    def __init__(self, descriptor: int) -> None:
        self.is_closing = False
        self._descriptor, self._poll = descriptor, select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def has_data(self, seconds: float) -> bool:
        events = dict(self._poll.poll(min(max(seconds, 0), _BETWEEN_LOOKS) * 1000)).get(self._descriptor, 0)
        if self.is_closing or (events & select.POLLHUP and not events & select.POLLIN):
            raise ConnectionError
        return bool(events)

    def read_some(self) -> bytes:
        return os.read(self._descriptor, 4096)

    def send(self, data: bytes) -> None:
        """As on a serial line, what the program is too slow to read is lost."""
        with suppress(BlockingIOError):
            os.write(self._descriptor, data)


@contextmanager
def serving_terminal(talk: Callable[[Terminal], None], greeting: bytes) -> Iterator[str]:
    """Yield its path. `talk` is called for each program that opens it and says something. A silent one is greeted."""
    try:
        ours, theirs = os.openpty()
    except OSError as error:
        raise VrobotError(f"No pseudo-terminal can be opened: {error.strerror}. Give a TCP port instead.") from None
    tty.setraw(theirs)
    path, terminal = os.ttyname(theirs), Terminal(ours)
    os.close(theirs)
    os.set_blocking(ours, False)

    def serve() -> None:
        while not terminal.is_closing:
            try:
                greet_at = time.monotonic() + _BEFORE_GREETING
                while not terminal.has_data(_BETWEEN_LOOKS):
                    if time.monotonic() >= greet_at:
                        terminal.send(greeting)
                        greet_at = math.inf
                talk(terminal)
            except OSError:
                time.sleep(_BETWEEN_LOOKS)

    (thread := threading.Thread(target=serve, name="terminal", daemon=True)).start()
    try:
        yield path
    finally:
        terminal.is_closing = True
        thread.join()
        os.close(ours)
