"""The terminal that commands write to, and vrobot's log on it."""

import logging
import sys

from rich.console import Console

from vrobot_sim.sim.checks import logger

console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


class _ToConsole(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            print(f"Warning: {record.getMessage()}", file=sys.stderr)  # a live line on the terminal stays below it
        else:
            console.print(record.getMessage())


_HANDLER = _ToConsole()


def show_log(level: int = logging.INFO) -> None:
    _HANDLER.setLevel(level)
    logger.addHandler(_HANDLER)
    logger.setLevel(logging.INFO)
