"""Names for things that were given none, or one that is taken."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count


def free_names(wanted: str, taken: Collection[str | None]) -> Iterator[str]:
    """Yield those of `rover`, `rover 2` and so on that are not taken by then."""
    return (name for name in chain([wanted], (f"{wanted} {n}" for n in count(2))) if name not in taken)


def free_name(wanted: str, taken: Collection[str | None]) -> str:
    return next(free_names(wanted, taken))


def name_all(given: Sequence[str | None], word: str) -> list[str]:
    """Name the things that have no name after their places in the list: `obstacle 1`, and so on."""
    taken = set(given)
    return [name or free_name(f"{word} {number}", taken) for number, name in enumerate(given, start=1)]
