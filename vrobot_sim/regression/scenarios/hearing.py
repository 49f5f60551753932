"""Catching the warnings of one case."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from vrobot_sim.sim.checks import logger

_CHANGING_FILTERS = threading.Lock()


@contextmanager
def hearing(warnings: list[str]) -> Iterator[None]:
    """Put the warnings that this thread causes into a list, and not into the log. A worker may have several threads."""
    thread = threading.get_ident()

    def divert(record: logging.LogRecord) -> bool:
        if is_ours := record.thread == thread and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return not is_ours

    # The list is replaced and never changed, since another thread may be going through it.
    with _CHANGING_FILTERS:
        logger.filters = [divert, *logger.filters]
    try:
        yield
    finally:
        with _CHANGING_FILTERS:
            logger.filters = [each for each in logger.filters if each is not divert]
