"""Tells which keys and items of a file's content are still there after an edit."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from vrobot_sim.design.model import fold

_FURTHEST = 20

fold_key = lru_cache(maxsize=4096)(fold)


def essence(value: Any) -> Hashable:
    """Return what is equal for two values that mean the same."""
    if isinstance(value, dict):
        return frozenset([(fold_key(key), essence(item)) for key, item in value.items() if item is not None])
    return tuple(map(essence, value)) if isinstance(value, list) else value


def match_keys(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Return the new index for each old one that stays. The very same spelling goes first."""
    exact, present = {key: index for index, key in enumerate(new)}, set(old)
    folded = {fold_key(key): index for key, index in exact.items() if key not in present}
    found = ((at, exact[key] if key in exact else folded.pop(fold_key(key), None)) for at, key in enumerate(old))
    return {at: index for at, index in found if index is not None}


def match_items(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """Return the new index for each old one that stays: by its name, as it is, or as the most alike in its place."""
    if len(old) == len(new) and not any(isinstance(item, dict) for item in old):
        return {index: index for index in range(len(old))}
    before, after = list(map(_identity, old)), list(map(_identity, new))
    # Equal ends are set aside, since the search is slow among many items that are the same.
    head = _equal_start(before, after)
    tail = _equal_start(before[head:][::-1], after[head:][::-1])
    pairs = {index: index for index in range(head)} | {len(old) - back: len(new) - back for back in range(1, tail + 1)}
    matcher = SequenceMatcher(None, before[head : len(old) - tail], after[head : len(new) - tail])
    for tag, *ends in matcher.get_opcodes():
        olds, news = range(head + ends[0], head + ends[1]), range(head + ends[2], head + ends[3])
        if tag == "equal":
            pairs.update(zip(olds, news, strict=True))
        elif len(olds) <= len(news):
            pairs.update(_alike(old, olds, new, news))
        else:
            pairs.update((at, index) for index, at in _alike(new, news, old, olds))
    return pairs


def _identity(item: Any) -> Hashable:
    names = [it for key, it in item.items() if fold_key(key) == "name" and it] if isinstance(item, dict) else []
    return essence(names or item)


def _equal_start(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _alike(few: Sequence[Any], of_few: range, many: Sequence[Any], of_many: range) -> Iterator[tuple[int, int]]:
    first = of_many.start
    for index in of_few:
        choices = range(first, min(of_many.stop - (of_few.stop - 1 - index), first + _FURTHEST))
        likeness = {choice: _likeness(few[index], many[choice]) for choice in choices}
        if likeness[best := max(likeness, key=likeness.__getitem__)] >= 0.5:
            yield index, best
            first = best + 1


def _likeness(one: Any, other: Any) -> float:
    a, b = essence(one), essence(other)
    if isinstance(a, frozenset) and isinstance(b, frozenset):
        return len(a & b) / max(1, min(len(a), len(b)))
    return 1 if a == b else 0.5 if type(a) is type(b) else 0
