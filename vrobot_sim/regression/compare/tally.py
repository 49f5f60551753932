"""Adds up what is found on one topic."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.regression.bags.storage.records import Record, time_of
from vrobot_sim.regression.compare.checks import Finding, Verdict
from vrobot_sim.regression.compare.contents import Contents, Outcome
from vrobot_sim.regression.compare.fields import Kind
from vrobot_sim.regression.compare.history import History
from vrobot_sim.regression.compare.measures import Mask, measure
from vrobot_sim.regression.compare.patterns import LOG_TIME
from vrobot_sim.regression.compare.results import Difference, FieldResult, Remark, Time, TopicResult
from vrobot_sim.regression.compare.sides import Sides
from vrobot_sim.regression.compare.tolerances import Tolerance

Times = NDArray[np.int64]


class Tally:
    def __init__(self, result: TopicResult, sides: Sides, contents: Contents, timing: Tolerance | None) -> None:
        """`timing` is how far apart the log times of a pair may be, if that matters."""
        self.result, self._sides, self.contents, self._timing = result, sides, contents, timing

    def pairs(self, a: Sequence[Record], b: Sequence[Record]) -> None:
        result = self.result
        times_a, times_b = (
            (np.fromiter(map(time_of, records), np.uint64, len(records)) - np.uint64(side.start_ns)).view(np.int64)
            for records, side in zip((a, b), self._sides, strict=True)
        )
        failing = np.zeros(len(a), bool)
        differing: dict[str, Mask] = {}
        for outcome in chain(self._log_times(times_a, times_b), self.contents.outcomes(a, b)):
            self._note_errors(outcome, times_a)
            if (own := outcome.verdict.failing).any():
                failing[pairs := outcome.pairs[own]] = True
                differing.setdefault(outcome.field, np.zeros(len(a), bool))[pairs] = True
                if self._is_first(int(times_a[pairs[0]])):
                    self._note_first((a[pairs[0]], b[pairs[0]]), *outcome.explain(int(own.argmax())))
        for name, mask in differing.items():
            result.fields[name].differing += int(mask.sum())
        result.paired += len(a)
        result.differing += int(failing.sum())
        result.lag_ns = int(times_b[-1] - times_a[-1])
        if result.history:
            result.history.add(times_a, 0.0)

    def unpaired(self, side: int, first: Record, count: int, about: str) -> None:
        self.result.unpaired[side] += count
        if self._is_first(first[1] - self._sides[side].start_ns):
            there = Remark("a message")
            absent = Remark("no message" if self.result.types[1 - side] is not None else "no such topic")
            finding = Finding("", absent, there) if side else Finding("", there, absent)
            self._note_first((None, first) if side else (first, None), finding, about)

    def _log_times(self, a: Times, b: Times) -> list[Outcome]:
        if self._timing is None or not (measured := measure(Kind.TIME, a, b, self._timing)):
            return []
        errors, failing = measured

        def explain(pair: int) -> tuple[Finding, str]:
            return Finding(LOG_TIME, Time(int(a[pair])), Time(int(b[pair])), float(errors[pair])), ""

        return [Outcome(LOG_TIME, np.arange(len(a)), Verdict(failing, errors), explain)]

    def _note_errors(self, outcome: Outcome, times: Times) -> None:
        field, errors = self.result.fields.setdefault(outcome.field, FieldResult()), outcome.verdict.errors
        if errors is not None:
            field.largest_error = max(field.largest_error or 0.0, float(errors.max()))
            if self.result.history:
                field.history = field.history or History()
                field.history.add(times[outcome.pairs], errors)

    def _is_first(self, elapsed_ns: int) -> bool:
        return self.result.first is None or elapsed_ns < self.result.first.elapsed_ns

    def _note_first(self, pair: tuple[Record | None, Record | None], finding: Finding, about: str) -> None:
        times = [(side, record[1]) for side, record in zip(self._sides, pair, strict=True) if record]
        step = next((side.step_at(time_ns) for side, time_ns in times if side.run), None)
        side, time_ns = times[0]
        self.result.first = Difference(time_ns, time_ns - side.start_ns, step, self.result.name, *finding[:4], about)
