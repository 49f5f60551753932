"""What happens to a bad argument: one that means nothing is an error, and one out of range is clamped."""

import logging
import math
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from vrobot_sim.errors import CommandError, UnknownNameError, suggest

_Thing = TypeVar("_Thing")
_MOST_IN_A_FAMILY = 1000
_quiet = ContextVar("quiet", default=False)

logger = logging.getLogger("vrobot")
logger.propagate = True  # Once `launch` is imported, new loggers keep their records to themselves.


def finite(value: float, what: str) -> float:
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise CommandError(f"{what} must be a finite number, not {value!r}.")


def whole(value: int, what: str) -> int:
    if finite(value, what) < 0 or value != int(value):
        raise CommandError(f"{what} must be a whole number, 0 or more, not {value!r}.")
    return int(value)


def as_designed(name: object) -> str:
    """Return a name as a design keeps it, so that whatever was written there finds it."""
    return unicodedata.normalize("NFC", str(name)).strip()


def look_up(things: Mapping[str, _Thing], name: str, what: str) -> _Thing:
    try:
        return things[as_designed(name)]
    except KeyError:
        raise UnknownNameError(f"There is no {what} named {name!r}. {suggest(name, things)}") from None


@contextmanager
def quietly() -> Iterator[None]:
    """Log no warnings from this thread meanwhile, as for a simulation that is loaded only to see whether it can be."""
    before = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(before)


class Warnings:
    """Logs each kind of trouble once, however often it comes.

    A kind that is a tuple belongs to the family that its first item names, and all other kinds make one family.
    Each family has a cap of its own, so that a flood of one trouble hides no other.
    """

    def __init__(self) -> None:
        self._families: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._heard: list[str] | None = None

    @contextmanager
    def copied_to(self, heard: list[str]) -> Iterator[None]:
        """Add each warning to a list meanwhile, whether or not it was logged before."""
        self._heard = heard
        try:
            yield
        finally:
            self._heard = None

    def once(self, kind: Hashable, message: str) -> None:
        if self._heard is not None:
            self._heard.append(message)
        seen = self._families[kind[:1] if isinstance(kind, tuple) else None]
        if kind in seen or len(seen) >= _MOST_IN_A_FAMILY or _quiet.get():
            return
        seen.add(kind)
        logger.warning("%s%s", message, " No more like this are shown." if len(seen) == _MOST_IN_A_FAMILY else "")

    def clamp(self, value: float, limits: tuple[float, float], what: str) -> float:
        value = finite(value, what)
        low, high = limits
        clamped = min(max(value, low), high)
        if clamped != value:
            message = f"{what} must be from {low:g} to {high:g}, so {value:g} was taken as {clamped:g}."
            self.once(("clamped", what), message)
        return clamped


def truth(value: object, what: str) -> bool:
    if not np.isscalar(value) or value not in (True, False):
        raise CommandError(f"{what} must be True or False, not {value!r}.")
    return bool(value)
