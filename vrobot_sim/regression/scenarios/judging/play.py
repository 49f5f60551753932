"""A scenario together with the simulation that plays it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vrobot_sim.design.model import InvalidValueError, KeyPath
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.format.conditions import Condition
from vrobot_sim.regression.scenarios.format.values import show_time
from vrobot_sim.regression.scenarios.format.world_commands import AddRobot
from vrobot_sim.regression.scenarios.judging.bounds import Bounds, make_bounds
from vrobot_sim.regression.scenarios.judging.probes import Probe, make_probe
from vrobot_sim.regression.scenarios.judging.surroundings import Surroundings
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation


class Play:
    def __init__(self, scenario: Scenario, simulation: Simulation) -> None:
        self.scenario, self.simulation = scenario, simulation
        self.surroundings = Surroundings(simulation)
        self.steps_in = simulation._context.clock.steps_in
        self.last_step = self.steps_in(scenario.spec.duration)
        self._first_robot = simulation.robot.name

    def time(self, step: int) -> str:
        return show_time(step / self.simulation.rate)

    def robot_name(self, name: str | None, place: KeyPath) -> str:
        """Check the name of a robot that is there now or may come later. A program can add any."""
        spec = self.scenario.spec
        names = [*self.simulation.robots, *(cue.name for cue in spec.commands if isinstance(cue, AddRobot))]
        if name is not None and name not in names and spec.program is None:
            raise self.scenario.error(f"there is no robot named {name!r}. {suggest(name, names)}", *place, "robot")
        return name or self._first_robot

    @contextmanager
    def mistakes_at(self, place: KeyPath) -> Iterator[None]:
        try:
            yield
        except (InvalidValueError, CommandError) as error:
            raise self.scenario.error(str(error), *place, *getattr(error, "path", ())) from None


class Look(NamedTuple):
    """How something stood at one step."""

    holds: bool
    miss: float
    """How far it was from holding."""
    value: object = None


ABSENT = Look(False, float("inf"))


class Gauge:
    """A condition, on whichever robot has its name at the time."""

    def __init__(self, condition: Condition, play: Play, place: KeyPath) -> None:
        self._condition, self._play, self._place = condition, play, place
        self.robot = play.robot_name(condition.robot, place)
        self._rig: Rig | None = None
        self._fitted: tuple[Probe, Bounds] | None = None
        self._fit()

    def look(self) -> Look:
        if not self._fit() or self._fitted is None:
            return ABSENT
        probe, bounds = self._fitted
        value = probe.read()
        return Look(bounds.hold(value), bounds.miss(value), value)

    @property
    def wanted(self) -> str:
        whose = f" on {self.robot!r}" if self._condition.robot else ""
        if self._fitted is None:
            return f"to read {self._condition.read}{whose}"
        return f"{self._fitted[0].what}{whose} to be {self._fitted[1]}"

    def seen(self, look: Look) -> str:
        if self._fitted is None or not isinstance(look.value, bool | int | float | str):
            return f"no robot named {self.robot!r}"
        return self._fitted[1].show(look.value)

    def _fit(self) -> bool:
        play, rig = self._play, self._play.simulation._rigs.get(self.robot)
        if rig is not None and rig is not self._rig:
            with play.mistakes_at(self._place):
                probe = make_probe(self._condition, play.simulation.robots[self.robot], play.surroundings)
                self._rig, self._fitted = rig, (probe, make_bounds(self._condition, probe))
        return rig is not None
