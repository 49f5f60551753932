"""Reads single keys from a terminal."""

import os
import re
import select
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress

END_OF_INPUT = "\x04"

_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*|O)?\Z")
_ARROW = re.compile(r"\x1b(?:\[[0-9;]*|O)([A-D])")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


class Keyboard:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unfinished = ""

    def keys(self) -> list[str]:
        """Return what was typed since the last call: characters in lower case, and "up", "down", "left" or "right"."""
        if not select.select([self._descriptor], [], [], 0)[0]:
            return []
        try:
            text = self._unfinished + (os.read(self._descriptor, 1024).decode("latin-1") or END_OF_INPUT)
        except OSError:  # The terminal was closed.
            return [END_OF_INPUT]
        cut = unfinished.start() if (unfinished := _UNFINISHED.search(text)) else len(text)
        self._unfinished = text[cut:]
        return [_ARROWS[arrow[1]] if (arrow := _ARROW.match(key)) else key.lower() for key in _KEY.findall(text[:cut])]


@contextmanager
def open_keyboard() -> Iterator[Keyboard]:
    """Take keys unechoed and at once. Ctrl-C, Ctrl-S and Ctrl-Z are plain keys too, and freeze nothing."""
    descriptor = sys.stdin.fileno()
    before, raw = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
    raw[0] &= ~termios.IXON
    raw[3] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
    raw[6][termios.VMIN], raw[6][termios.VTIME] = 1, 0
    try:
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, raw)
        yield Keyboard(descriptor)
    finally:
        with suppress(termios.error):  # The terminal was closed.
            termios.tcsetattr(descriptor, termios.TCSAFLUSH, before)
