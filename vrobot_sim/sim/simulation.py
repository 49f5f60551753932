"""The simulation: the one owner of time."""

from collections.abc import Mapping
from types import MappingProxyType

from vrobot_sim.design.files import Design, Source, read_design
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.units import LENGTH, RATE
from vrobot_sim.errors import CommandError, DesignError, UnknownNameError
from vrobot_sim.kernels.motion import advance
from vrobot_sim.sim.board import Board
from vrobot_sim.sim.body import Pose, robot_body
from vrobot_sim.sim.checks import finite, whole
from vrobot_sim.sim.clock import NANOSECONDS, Clock
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.robot import Robot
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.stage import Stage

_DEFAULT_WORLD = "room"
_MOST_STEPS_IN_ONE_CALL = 10_000  # Ctrl-C is noticed only between kernel calls.


class Simulation:
    """A world with a robot in it. Make one with `Simulation.load`. It moves only when it is stepped."""

    def __init__(self, robot: Design, world: Design, seed: int, rate: float | None) -> None:
        assert robot.robot is not None
        assert world.world is not None
        self._world, spec = world.world, robot.robot
        body = robot_body(spec, f"the robot {spec.name!r}")
        stage = Stage(Scenery(self._world.floor, self._world.obstacles), [body])
        self._context = Context(Clock(rate or self._world.rate), stage, seed)
        rig = Rig(spec.name, spec, body, Pose(*self._world.start.position, self._world.start.heading), self._context)
        _check_start(rig, world)
        self._rigs = {rig.name: rig}
        self._robots = {rig.name: Robot(rig)}
        self._overshoot, self._run_ended_at = 0.0, 0
        self.reset()

    @classmethod
    def load(
        cls, robot: Source = "rover", world: Source | None = None, *, seed: int = 0, rate: float | None = None
    ) -> "Simulation":
        """Load a robot and a world. Each is a template's name, a file's path, or a mapping shaped like a file.

        Without `world` it is the one in the robot's file, or else `room`. `rate` overrides its steps a second.
        """
        try:
            rate = None if rate is None else RATE.parse(rate)
        except InvalidValueError as error:
            raise DesignError(f"rate: {error}") from None
        robot_design = read_design(robot, device_specs(), "robot")
        if world is None and robot_design.world is not None:
            world_design = robot_design
        else:
            world_design = read_design(_DEFAULT_WORLD if world is None else world, device_specs(), "world")
        return cls(robot_design, world_design, whole(seed, "seed"), rate)

    @property
    def robots(self) -> Mapping[str, Robot]:
        """The robots, by name."""
        return MappingProxyType(self._robots)

    @property
    def robot(self) -> Robot:
        """The only robot."""
        return next(iter(self._robots.values()))

    def board(self, number: int = 0) -> Board:
        boards = self._context.boards
        if whole(number, "A board's number") not in boards:
            raise UnknownNameError(f"No robot uses board {number}. Choose from: {', '.join(map(str, sorted(boards)))}.")
        return boards[number]

    @property
    def rate(self) -> float:
        """Steps a second."""
        return self._context.clock.rate

    @property
    def step_count(self) -> int:
        return self._context.clock.steps

    @property
    def time_ns(self) -> int:
        return self._context.clock.time_ns

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self.time_ns / NANOSECONDS

    def step(self, steps: int = 1) -> None:
        """Advance a whole number of fixed steps."""
        clock, timers = self._context.clock, self._context.timers
        end = clock.steps + (steps if type(steps) is int and steps >= 0 else whole(steps, "steps"))
        while clock.steps < end:
            stop = timers.next_step(min(end, clock.steps + _MOST_STEPS_IN_ONE_CALL))
            advance(self._context.stage.scene, stop - clock.steps, clock.period)
            clock.steps = stop
            if timers.deadlines:
                timers.fire(stop)

    def run(self, seconds: float) -> None:
        """Advance to the first step that is at least this many simulated seconds on.

        What one call overshoots by is taken off the next, so that thirty runs of 1/30 s are one second.
        """
        if (seconds := finite(seconds, "seconds")) < 0:
            raise CommandError(f"Time cannot run backwards: seconds must be 0 or more, not {seconds!r}.")
        clock = self._context.clock
        seconds -= self._overshoot if clock.steps == self._run_ended_at else 0.0
        steps = clock.steps_in(seconds)
        self.step(steps)
        self._overshoot, self._run_ended_at = steps * clock.period - seconds, clock.steps

    def reset(self, *, time: bool = False) -> None:
        """Put everything back as it was loaded. Time keeps rising, unless `time` is true."""
        self._context.timers.deadlines.clear()
        self._overshoot = 0.0
        for board in self._context.boards.values():
            board._reset()
        for robot in self._robots.values():
            robot.reset()
        if time:
            self._context.clock.steps = 0


def _check_start(rig: Rig, world: Design) -> None:
    stage = rig.context.stage
    if obstruction := stage.obstruction(rig.body, rig.start):
        clear = stage.nearest_clear_pose(rig.body, rig.start)
        hint = (
            f"The nearest clear position is [{LENGTH.from_si(clear.x):g}, {LENGTH.from_si(clear.y):g}]."
            if clear
            else "There is no clear place near it: make the footprint smaller, or the floor larger."
        )
        raise world.error(f"at its start {rig.name!r} is inside {obstruction}. {hint}", "world", "start")
