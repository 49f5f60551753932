"""Contact and clearance. Every step is judged, but a gap is measured only when it could have closed."""

import math
from typing import NamedTuple

from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.units import LENGTH
from vrobot_sim.errors import suggest
from vrobot_sim.regression.scenarios.format.expectations import Clearance, NoContact
from vrobot_sim.regression.scenarios.judging.checks import Check
from vrobot_sim.regression.scenarios.judging.play import Play
from vrobot_sim.regression.scenarios.judging.probes import show_amount, show_position
from vrobot_sim.regression.scenarios.judging.surroundings import TOUCH
from vrobot_sim.regression.scenarios.judging.things import NOTHING, is_among
from vrobot_sim.sim.rig import Rig

_ROUNDING = 1e-9


class _Measured(NamedTuple):
    gap: float
    travel: float
    revision: int


class KeepingApart(Check):
    def __init__(self, expected: NoContact | Clearance, play: Play, place: KeyPath) -> None:
        super().__init__(expected, play, place)
        self._ignored, self._min = expected.ignore, expected.min if isinstance(expected, Clearance) else None
        self._only = expected.robot and play.robot_name(expected.robot, place)
        self._measured: dict[Rig, _Measured] = {}
        self._least, self._least_at = NOTHING, 0
        self._saw_a_robot = False

    @property
    def _wanted(self) -> str:
        return "no contact" if self._min is None else f"a clearance of {show_amount(self._min, LENGTH)}"

    def _look(self, step: int) -> None:
        for name, rig in self._play.simulation._rigs.items():
            if self._only in (None, name) and self.verdict is None and self._may_have_closed(rig):
                self._measure(step, rig)

    def _may_have_closed(self, rig: Rig) -> bool:
        surroundings, last = self._play.surroundings, self._measured.get(rig)
        if last is None or last.revision != surroundings.revision:
            return True
        at_least = last.gap - (surroundings.travel - last.travel)
        is_record = self._min is not None and at_least < self._least.metres - _ROUNDING
        return is_record or at_least <= TOUCH + surroundings.last_travel

    def _measure(self, step: int, rig: Rig) -> None:
        surroundings, body = self._play.surroundings, rig.body
        gap = surroundings.gap(body, self._ignored) if body.record["footprint"]["bound"] else NOTHING
        self._measured[rig] = _Measured(gap.metres, surroundings.travel, surroundings.revision)
        self._saw_a_robot |= bool(body.record["footprint"]["bound"])
        if gap.metres < self._least.metres - _ROUNDING:
            self._least, self._least_at = gap, step
        # A touch in the course of the step that leads up to a window is none of its business.
        is_near = step > self._first and gap.metres <= TOUCH + surroundings.last_travel
        touched = gap.to if gap.metres <= TOUCH else is_near and surroundings.touched(body, self._ignored)
        if touched:
            seen = f"touch {touched}"
        elif self._min is not None and gap.metres < self._min - _ROUNDING:
            seen = f"{show_amount(gap.metres, LENGTH, (self._min,))} from {gap.to}"
        else:
            return
        self.robot = rig.name
        self._fail(step, f"{rig.name!r} {seen}, at {show_position(*body.pose[:2])}")

    def _close(self, step: int) -> None:
        if self._only and not any(rig.name == self._only for rig in self._measured):
            self._fail(step, f"no robot named {self._only!r}")
            return
        if not math.isfinite(self._least.metres):
            cause = "there is nothing to touch" if self._saw_a_robot else "no robot has a footprint"
            raise self._play.scenario.error(f"{cause}, so this could never fail.", *self._place)
        if self._min is None:
            self._decide(True, step, f"Nothing was touched until {self._play.time(step)}.")
        else:
            least, then = show_amount(self._least.metres, LENGTH), self._play.time(self._least_at)
            self._decide(True, step, f"The least clearance was {least}, to {self._least.to} at {then}.", least)

    def check_names(self, more_may_come: bool) -> list[str]:
        """Refuse to ignore what the run never had. If it might have come after an early end, return a note."""
        words, notes = list(self._play.surroundings.words), []
        for word in self._ignored:
            if not is_among(words, [word]):
                cause = f"nothing in this run is called {word!r}. {suggest(word, words)}"
                if not more_may_come:
                    raise self._play.scenario.error(cause, *self._place, "ignore")
                notes.append(str(self._play.scenario.place(cause, *self._place, "ignore")))
        return notes
