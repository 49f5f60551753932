"""An expectation as a run goes on: its window, and its verdict once there is one."""

import math
from abc import ABC, abstractmethod

from vrobot_sim.design.model import KeyPath
from vrobot_sim.regression.scenarios.format.expectations import Timed
from vrobot_sim.regression.scenarios.format.values import END
from vrobot_sim.regression.scenarios.judging.goals import Goal
from vrobot_sim.regression.scenarios.judging.play import Gauge, Look, Play
from vrobot_sim.regression.scenarios.outcomes import Verdict

_STEP_TOLERANCE = 1e-6


class Check(ABC):
    def __init__(self, expected: Timed, play: Play, place: KeyPath) -> None:
        self._expected, self._play, self._place = expected, play, place
        self._first = play.steps_in(expected.since if expected.at in (None, END) else expected.closes)
        self._last: int | None = None
        """None is the run's last step."""
        if expected.closes < END:
            self._last = max(math.floor(expected.closes * play.simulation.rate + _STEP_TOLERANCE), self._first)
        if self._last == 0 and expected.at is None and not expected.is_awaited:
            cause = f"the window closes before the first step, at {play.time(1)}, so it is empty. Make it longer."
            raise play.scenario.error(cause, *place, "until")
        self.verdict: Verdict | None = None
        self.robot: str | None = None
        """The one to show in a picture."""

    def is_awaited(self, step: int) -> bool:
        """Return whether a run that may end early has to go on for it."""
        is_open = self._expected.is_awaited or self._last is not None or step < self._first
        return self.verdict is None and is_open

    def look(self, step: int) -> None:
        if self.verdict is None and step >= self._first and self._expected.at != END:
            self._look(step)
            if self.verdict is None and step == self._last:
                self._close(step)

    def finish(self, step: int) -> None:
        if self.verdict is None and self._expected.at == END:
            self._look(step)
        if self.verdict is not None:
            return
        needed = self._first if self._expected.is_awaited or self._last is None else self._last
        if step < needed:
            cause = f"Wanted {self._wanted} at {self._play.time(needed)}, but the run ended at {self._play.time(step)}."
            self._decide(False, step, cause)
        else:
            self._close(step)

    @property
    @abstractmethod
    def _wanted(self) -> str: ...

    @abstractmethod
    def _look(self, step: int) -> None:
        """Judge a step in its window."""

    @abstractmethod
    def _close(self, step: int) -> None:
        """Decide, now that the window is over and nothing has decided it."""

    def _fail(self, step: int, seen: str) -> None:
        self._decide(False, step, f"At {self._play.time(step)}, wanted {self._wanted}, but saw {seen}.")

    def _decide(self, passed: bool, step: int, text: str, figure: str = "") -> None:
        name, place = self._expected.name, self._play.scenario.place("", *self._place)
        self.verdict = Verdict(name, passed, text, step / self._play.simulation.rate, figure, place.line)


class _OfOneThing(Check):
    def __init__(self, expected: Timed, subject: Gauge | Goal, play: Play, place: KeyPath) -> None:
        super().__init__(expected, play, place)
        self._subject, self.robot = subject, subject.robot
        self._kept: tuple[Look, int] | None = None

    @property
    def _wanted(self) -> str:
        return self._subject.wanted


class Always(_OfOneThing):
    def _look(self, step: int) -> None:
        self._kept = look, _ = self._subject.look(), step
        if not look.holds:
            self._fail(step, self._subject.seen(look))

    def _close(self, step: int) -> None:
        assert self._kept is not None
        seen, time = self._subject.seen(self._kept[0]), self._play.time(step)
        if self._expected.at is None:
            self._decide(True, step, f"Wanted {self._wanted}, and so it was until {time}.")
        else:
            figure = seen if isinstance(self._subject, Gauge) else ""
            self._decide(True, step, f"At {time}, wanted {self._wanted}, and saw {seen}.", figure)


class Sometime(_OfOneThing):
    def _look(self, step: int) -> None:
        look = self._subject.look()
        if look.holds and step == 0:
            cause = "this is so at the start already, and could never fail. Add since, or use at."
            raise self._play.scenario.error(cause, *self._place)
        if look.holds:
            time = self._play.time(step)
            self._decide(True, step, f"At {time}, wanted {self._wanted}, and saw {self._subject.seen(look)}.", time)
        elif self._kept is None or look.miss < self._kept[0].miss:
            self._kept = look, step

    def _close(self, step: int) -> None:
        assert self._kept is not None
        (best, then), time = self._kept, self._play.time
        seen = f"at best saw {self._subject.seen(best)}, at {time(then)}"
        self._decide(False, step, f"By {time(step)}, wanted {self._wanted}, but {seen}.")
