"""What has happened, whether or not a page was open: the log, and who last drove each board."""

import logging
import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Literal, NamedTuple

from vrobot_sim.errors import VrobotError
from vrobot_sim.server.protocol import LogLine
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.commands import Command

_LINES_KEPT = 200
_PORT_COMMANDS = frozenset({"servo", "pwm", "digital"})
_ROBOT_COMMANDS = frozenset({"cmd_vel", "joint_commands", "set_motors"})


class Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._lines: deque[LogLine] = deque(maxlen=_LINES_KEPT)
        self._numbers = count(1)

    def emit(self, record: logging.LogRecord) -> None:
        level: Literal["info", "warning"] = "warning" if record.levelno >= logging.WARNING else "info"
        line = LogLine(number=next(self._numbers), clock=record.created, level=level, text=record.getMessage())
        self._lines.append(line)

    def after(self, number: int) -> list[LogLine]:
        return [line for line in self._lines.copy() if line["number"] > number]


@contextmanager
def keeping_log() -> Iterator[Log]:
    logger.addHandler(log := Log())
    try:
        yield log
    finally:
        logger.removeHandler(log)


class Driver(NamedTuple):
    name: str = ""
    at: float = -math.inf
    """On the monotonic clock."""


class Drivers:
    """Witnesses every command, so it does no more than note it."""

    def __init__(self) -> None:
        self._latest: dict[str | int, Driver] = {}
        """By a board's number or a robot's name."""

    def witness(self, command: Command, outcome: object) -> None:
        key = "board" if command.name in _PORT_COMMANDS else "robot" if command.name in _ROBOT_COMMANDS else None
        if key and not isinstance(outcome, VrobotError):
            self._latest[command.arguments[key]] = Driver(command.sender or "a program", time.monotonic())

    def of(self, board: int, robots: list[str]) -> Driver:
        """Return who last wrote to a board, or commanded one of the robots on it."""
        keys: list[str | int] = [board, *robots]
        return max((self._latest.get(key, Driver()) for key in keys), key=lambda driver: driver.at)
