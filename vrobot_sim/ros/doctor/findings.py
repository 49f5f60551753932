"""What the doctor reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_MOST_LISTED = 6


@dataclass(frozen=True)
class Problem:
    kind: str
    message: str
    cure: str
    nodes: Sequence[str] = ()
    topic: str | None = None
    frames: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    problems: list[Problem]
    notes: list[str]
    """What could not be checked, or may be meant."""
    nodes: list[str]


def listed(names: Iterable[str]) -> str:
    """Return names as a sentence has them, the first few of many."""
    words = list(names)
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def subject(names: Sequence[str], singular: str, plural: str) -> str:
    """Return names with the verb that fits their number."""
    return f"{listed(names)} {singular if len(names) == 1 else plural}"
