"""Names for things that were given none, or one that is taken."""

from collections.abc import Collection, Sequence
from itertools import count


def free_name(wanted: str, taken: Collection[str | None]) -> str:
    """Return `rover`, or else `rover 2`, and so on."""
    return wanted if wanted not in taken else next(name for n in count(2) if (name := f"{wanted} {n}") not in taken)


def name_all(given: Sequence[str | None], word: str) -> list[str]:
    """Name the things that have no name after their places in the list: `obstacle 1`, and so on."""
    taken = set(given)
    return [name or free_name(f"{word} {number}", taken) for number, name in enumerate(given, start=1)]
