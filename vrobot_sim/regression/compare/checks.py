"""Comparing one field in many pairs of messages at once."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.regression.compare.fields import Field, Indices, Kind
from vrobot_sim.regression.compare.layout import Place, Rows
from vrobot_sim.regression.compare.measures import Mask, Values, measure
from vrobot_sim.regression.compare.results import Time
from vrobot_sim.regression.compare.tolerances import Tolerance
from vrobot_sim.sim.clock import NANOSECONDS

Offsets = NDArray[np.intp] | slice

# Only in an attribute's quotes may an address have spaces.
_FOLDERS = re.compile(r"""(?<=")file://[^"\n]*/|(?<=')file://[^'\n]*/|file://[^\s"'<>]*/""")


class Verdict(NamedTuple):
    """For each pair of messages."""

    failing: Mask
    errors: Values | None = None
    """The largest in each, if the field is a number."""


class Finding(NamedTuple):
    """Two values that differ."""

    field: str
    a: object
    b: object
    error: float | None = None
    indices: Indices = ()


class Check(Protocol):
    @property
    def field(self) -> Field: ...

    def judge(self, a: Rows, b: Rows) -> Verdict | None:
        """Return None if the field is equal throughout."""

    def explain(self, a: Rows, b: Rows) -> Finding:
        """Return the first value that fails in one pair of messages."""


@dataclass(frozen=True)
class NumberCheck:
    field: Field
    byte_orders: tuple[str, str]
    offsets: tuple[Offsets, Offsets]
    indices_of: Callable[[int], Indices]
    tolerance: Tolerance | None

    def judge(self, a: Rows, b: Rows) -> Verdict | None:
        if measured := measure(self.field.kind, self._values(a, 0), self._values(b, 1), self.tolerance):
            errors, failing = measured
            largest = None if self.field.kind is Kind.BOOL else errors.max(axis=1)
            return Verdict(np.asarray(failing.any(axis=1)), largest)
        return None

    def explain(self, a: Rows, b: Rows) -> Finding:
        values = self._values(a, 0), self._values(b, 1)
        measured = measure(self.field.kind, *values, self.tolerance)
        assert measured is not None
        column = int(measured[1][0].argmax())
        first, second = (self._plain(each[0, column]) for each in values)
        error = None if self.field.kind is Kind.BOOL else float(measured[0][0, column])
        return Finding(self.field.name(indices := self.indices_of(column)), first, second, error, indices)

    def _values(self, rows: Rows, side: int) -> Values:
        def read(dtype: str, shift: int = 0) -> Values:
            # A view in which a number starts at every byte, so that offsets can pick from it.
            shape = len(rows), rows.shape[1] - shift - int(dtype[1]) + 1
            everywhere: Values = np.ndarray(shape, self.byte_orders[side] + dtype, rows, shift, (rows.shape[1], 1))
            return everywhere[:, self.offsets[side]].astype(dtype, copy=False)

        if self.field.kind is Kind.TIME:
            return read("i4").astype(np.int64) * NANOSECONDS + read("u4", 4)
        if self.field.kind is Kind.ROTATION:
            return np.stack([read("f8", shift) for shift in range(0, 32, 8)], axis=-1)
        return np.minimum(read("u1"), 1) if self.field.kind is Kind.BOOL else read(self.field.dtype)

    def _plain(self, value: Values) -> object:
        if self.field.kind is Kind.TIME:
            return Time(int(value))
        if self.field.kind is Kind.ROTATION:
            return dict(zip("xyzw", value.tolist(), strict=True))
        if self.field.dtype == "f4":
            return float(str(value))  # the fewest digits that tell it from its neighbours
        return bool(value) if self.field.kind is Kind.BOOL else value.item()


class TextCheck:
    def __init__(self, field: Field, texts: list[tuple[Indices, Place, Place]], ignore_folders: bool) -> None:
        self.field, self._texts, self._ignore_folders = field, texts, ignore_folders
        self._same_sizes = all(a[1] == b[1] for _, a, b in texts)

    def judge(self, a: Rows, b: Rows) -> Verdict | None:
        failing = np.full(len(a), not self._same_sizes)
        for _, (start_a, size), (start_b, _) in self._texts if self._same_sizes else ():
            failing |= (a[:, start_a : start_a + size] != b[:, start_b : start_b + size]).any(axis=1)
        for row in np.flatnonzero(failing) if self._ignore_folders else ():
            failing[row] = self._first(a[row], b[row]) is not None
        return Verdict(failing) if failing.any() else None

    def explain(self, a: Rows, b: Rows) -> Finding:
        finding = self._first(a[0], b[0])
        assert finding is not None
        return finding

    def _first(self, a: Rows, b: Rows) -> Finding | None:
        for indices, place_a, place_b in self._texts:
            texts = [text_at(a, place_a), text_at(b, place_b)]
            if self._ignore_folders:
                texts = [_FOLDERS.sub("file://.../", text) for text in texts]
            if texts[0] != texts[1]:
                return Finding(self.field.name(indices), texts[0], texts[1], None, indices)
        return None


@dataclass(frozen=True)
class ShapeCheck:
    """Two layouts that disagree, so that every pair of messages which has them differs."""

    field: Field
    finding: Finding

    def judge(self, a: Rows, b: Rows) -> Verdict:  # noqa: ARG002
        return Verdict(np.ones(len(a), bool))

    def explain(self, a: Rows, b: Rows) -> Finding:  # noqa: ARG002
        return self.finding


def text_at(message: Rows, place: Place) -> str:
    return message[place[0] : sum(place)].tobytes().decode(errors="surrogateescape")
