"""The checks that compare messages of one layout with those of another. Fields are matched by name."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrobot_sim.regression.compare.checks import Check, Finding, NumberCheck, ShapeCheck, TextCheck
from vrobot_sim.regression.compare.fields import Field, Indices, Kind
from vrobot_sim.regression.compare.layout import NUMBERS, Layout, Place, Rows, size_of
from vrobot_sim.regression.compare.results import Remark
from vrobot_sim.regression.compare.rules import FieldRules
from vrobot_sim.regression.compare.tolerances import Tolerance

_SHORTEST_SLICE = 16
"""A shorter array is read with the other values of its field."""


class _Run(NamedTuple):
    """Numbers that lie side by side in both messages, and that the same rules cover."""

    indices: Indices
    """Those of the first."""
    offsets: tuple[int, int]
    size: int

    def indices_of(self, item: int) -> Indices:
        return (*self.indices[:-1], self.indices[-1] + item) if item else self.indices


class Plan:
    def __init__(self, a: Layout, b: Layout, rules_of: Callable[[Field], FieldRules], ignore_folders: bool) -> None:
        self._layouts, self._ignore_folders = (a, b), ignore_folders
        self._checks: list[Check] = []
        extents = []
        for field, places in a.places.items():
            others = b.places.get(field, {})
            shared = [(indices, place, others[indices]) for indices, place in places.items() if indices in others]
            for check in self._field_checks(field, shared, rules_of(field)):
                self._checks.append(check)
                (start, _), (last, count) = shared[0][1], shared[-1][1]
                extents.append((start, last + count * (size_of(field) if field.dtype else 1)))
        self._extents = np.array(extents, np.intp).reshape(-1, 2)

    def checks(self, a: Rows, b: Rows) -> list[Check]:
        """Return the checks that can find something in some messages. Most fields' bytes are usually equal."""
        if self._layouts[0] is not self._layouts[1]:
            return self._checks
        before = np.searchsorted(np.flatnonzero((a != b).any(axis=0)), self._extents)
        return [self._checks[index] for index in np.flatnonzero(before[:, 0] != before[:, 1])]

    def _field_checks(
        self, field: Field, shared: list[tuple[Indices, Place, Place]], rules: FieldRules
    ) -> Iterator[Check]:
        if field.kind not in {Kind.LENGTH, Kind.TEXT}:
            by_tolerance = defaultdict(list)
            for run in _runs(field, shared, rules):
                if not rules.ignores(run.indices):
                    by_tolerance[rules.tolerance(run.indices)].append(run)
            for tolerance, runs in by_tolerance.items():
                yield from self._number_checks(field, runs, tolerance)
            return
        kept = [each for each in shared if not rules.ignores(each[0])]
        if field.kind is Kind.TEXT and kept:
            yield TextCheck(field, kept, self._ignore_folders)
        elif unequal := [Finding(field.name(at), a[1], b[1], None, at) for at, a, b in kept if a[1] != b[1]]:
            yield ShapeCheck(field, unequal[0])

    def _number_checks(self, field: Field, runs: list[_Run], tolerance: Tolerance | None) -> Iterator[Check]:
        orders, size = (self._layouts[0].byte_order, self._layouts[1].byte_order), size_of(field)
        if items := [(run, item) for run in runs if run.size < _SHORTEST_SLICE for item in range(run.size)]:
            a, b = (np.array([run.offsets[side] + item * size for run, item in items]) for side in (0, 1))
            yield NumberCheck(field, orders, (a, b), [run.indices_of(at) for run, at in items].__getitem__, tolerance)
        for run in runs:
            if run.size >= _SHORTEST_SLICE:
                first, second = (slice(offset, offset + run.size * size, size) for offset in run.offsets)
                yield NumberCheck(field, orders, (first, second), run.indices_of, tolerance)


def _runs(field: Field, shared: list[tuple[Indices, Place, Place]], rules: FieldRules) -> Iterator[_Run]:
    if field.kind not in NUMBERS or len(field.names) - 1 not in field.arrays:
        yield from (_Run(indices, (a[0], b[0]), 1) for indices, a, b in shared)
        return
    depth, size = len(field.arrays) - 1, size_of(field)
    ranges = [match.items[depth] for match, _ in rules.matches if depth in match.items]
    edges = {edge for each in ranges for edge in (each.start, each.stop)}
    for indices, (offset_a, count_a), (offset_b, count_b) in shared:
        count = min(count_a, count_b)
        for start, stop in pairwise(sorted({0, count, *(edge for edge in edges if edge < count)})):
            yield _Run((*indices, start), (offset_a + start * size, offset_b + start * size), stop - start)


def unshared_fields(a: list[Field], b: list[Field], rules_of: Callable[[Field], FieldRules]) -> Iterator[Check]:
    """Yield a difference for each field that two definitions of one type disagree on."""
    by_name = [{field.name(): field for field in fields} for fields in (a, b)]
    for name, field in (by_name[0] | by_name[1]).items():
        first, second = (each.get(name) for each in by_name)
        if first != second and not rules_of(field).ignores():
            yield ShapeCheck(field, Finding(name, _declared(first), _declared(second)))


def _declared(field: Field | None) -> Remark:
    if field is None:
        return Remark("no such field")
    is_number = field.kind in {Kind.FLOAT, Kind.INTEGER}
    arrays = "[]" * len(field.arrays)
    return Remark(f"a field of type {np.dtype(field.dtype).name}{arrays}" if is_number else field.kind.value)
