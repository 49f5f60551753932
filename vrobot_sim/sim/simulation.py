"""The simulation: the one owner of time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.controller import CONTROLLER_RATE
from vrobot_sim.design.files import Design, Source, read_design
from vrobot_sim.design.hints import mesh_hints
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.units import RATE
from vrobot_sim.design.urdf.options import PackagePaths, UrdfOptions, XacroArgs
from vrobot_sim.design.values import parse_name
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.errors import CommandError, DesignError, UnknownNameError
from vrobot_sim.kernels.motion import advance
from vrobot_sim.sim.board import Board
from vrobot_sim.sim.checks import finite, whole
from vrobot_sim.sim.clock import NANOSECONDS, Clock
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.fleet import Fleet
from vrobot_sim.sim.fleet_scanner import FleetScanner
from vrobot_sim.sim.lineup import Entrant, line_up, start_pose
from vrobot_sim.sim.naming import free_name
from vrobot_sim.sim.places import as_pose, check_start, check_within_walls
from vrobot_sim.sim.robot import Robot, Robots
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.signals.handle import Signals
from vrobot_sim.sim.signals.network import Network
from vrobot_sim.sim.stage import Stage
from vrobot_sim.sim.world import World

_DEFAULT_WORLD = "room"
_MOST_STEPS_IN_ONE_CALL = 10_000  # Ctrl-C is noticed only between kernel calls.


def read_designs(robot: Source, world: Source | None, options: UrdfOptions) -> tuple[Design, Design]:
    robot_design = read_design(robot, device_specs(), "robot", options)
    if world is None and robot_design.world is not None:
        return robot_design, robot_design
    return robot_design, read_design(_DEFAULT_WORLD if world is None else world, device_specs(), "world", options)


def usual_rate(world: WorldSpec, has_controller: bool) -> float:
    return CONTROLLER_RATE if has_controller and "rate" not in world.model_fields_set else world.rate


class Simulation:
    """A world with robots in it. Make one with `Simulation.load`. It moves only when it is stepped."""

    def __init__(self, robot: Design, world: Design, seed: int, rate: float | None, urdf_options: UrdfOptions) -> None:
        assert world.world is not None
        spec = world.world
        stage = Stage(Scenery.of(spec))
        lineup = line_up(robot, world, urdf_options)
        has_controller = any(entrant.spec.controller for entrant in lineup)
        self._context = Context(Clock(rate or usual_rate(spec, has_controller)), stage, seed)
        self._world, self._start = World(spec, self._context), start_pose(spec.start)
        self._designs, self._package_paths = (robot, world), urdf_options.package_paths
        self._fleet = Fleet(self._context, lineup)
        self._warn_about((robot, world), self._fleet.lineup, urdf_options)
        self._rigs = self._fleet.rigs
        self._robots, self._scanner = Robots(self._rigs), FleetScanner(self._fleet, self._context)
        self._overshoot, self._run_ended_at = 0.0, 0
        self._network = Network(self._context, self._fleet, self._world)
        self._signals = Signals(self._network)
        self._renew()
        self._fleet.settle(world)
        self._network.follow_designs(world, is_strict=True)
        for index, piece in reversed(list(enumerate(self._context.pieces.by_id.values()))):
            check_start(stage, piece.body, world, ("world", "pieces", index, "position"))

    @classmethod
    def load(
        cls,
        robot: Source = "rover",
        world: Source | None = None,
        *,
        seed: int = 0,
        rate: float | None = None,
        xacro_args: XacroArgs = None,
        package_paths: PackagePaths = None,
    ) -> "Simulation":
        """Load a robot and a world. Each is a template's name, a file's path, or a mapping shaped like a file.

        Without `world` it is the one in the robot's file, or else `room`. `rate` overrides its steps a second.
        A robot may be a URDF or xacro file, and `package_paths` are folders with the packages that it names.
        """
        try:
            rate = None if rate is None else RATE.parse(rate)
        except InvalidValueError as error:
            raise DesignError(f"rate: {error}") from None
        options = UrdfOptions.parse(xacro_args, package_paths)
        return cls(*read_designs(robot, world, options), whole(seed, "seed"), rate, options)

    def _warn_about(self, designs: Sequence[Design], entrants: Sequence[Entrant], options: UrdfOptions) -> None:
        imports = [entrant.spec.imported for entrant in entrants if entrant.spec.imported]
        messages = [f"{each.path.name}: {text}" for each in imports for text in each.texts("warning")]
        messages += [str(hint) for design in designs for hint in mesh_hints(design)]
        messages += [str(hint) for it in designs if it.world and it.world.map for hint in it.world.map.hints]
        if options.xacro_args and not imports:
            messages.append("The xacro arguments are not used, because no robot comes from a URDF.")
        for message in messages:
            self._context.warnings.once(("design", message), message)

    @property
    def robots(self) -> Mapping[str, Robot]:
        """The robots, by name, the earliest first."""
        return self._robots

    @property
    def robot(self) -> Robot:
        """The only robot, or the earliest of several."""
        if not self._rigs:
            raise UnknownNameError("There is no robot: the last one has been removed.")
        return self._robots[next(iter(self._rigs))]

    @property
    def world(self) -> World:
        """The obstacles, pieces and actors."""
        return self._world

    @property
    def signals(self) -> Signals:
        """The connections between joints, ports, devices and poses, and their recorder."""
        return self._signals

    def get_lidar_scans(self, device: str | None = None) -> dict[str, NDArray[np.float64]]:
        """Return `get_lidar_scan` of each robot that has such a lidar, by name. A large fleet uses several threads."""
        return self._scanner.scans(device)

    def board(self, number: int = 0) -> Board:
        return self._context.boards.find(number)

    def add_robot(
        self,
        design: Source,
        name: str | None = None,
        pose: Sequence[float] | None = None,
        *,
        first_board: int | None = None,
        xacro_args: XacroArgs = None,
        package_paths: PackagePaths = None,
    ) -> Robot:
        """Add a robot from a template, a file or a mapping. By default it has its design's name and the world's start.

        `first_board` is added to its design's board numbers. By default it is one above the highest in use.
        A URDF's packages are also looked for where `load` was told to look.
        """
        given = UrdfOptions.parse(xacro_args, package_paths)
        options = UrdfOptions(given.xacro_args, given.package_paths + self._package_paths)
        loaded = read_design(design, device_specs(), "robot", options)
        if loaded.robot is None:
            raise loaded.error("it lists robots, but has no robot of its own.")
        try:
            name = free_name(loaded.robot.name, self._rigs) if name is None else parse_name(name)
        except InvalidValueError as error:
            raise CommandError(f"name: {error}") from None
        first_board = None if first_board is None else whole(first_board, "first_board")
        entrant = Entrant(name, loaded, self._start if pose is None else as_pose(pose), first_board)
        self._fleet.add(entrant, may_move=pose is None)
        self._network.follow_designs(self._designs[1])
        self._warn_about([replace(loaded, world=None)], [entrant], options)
        check_within_walls(self._context, self._rigs[name].body)
        return self._robots[name]

    def remove_robot(self, name: str) -> None:
        """Remove a robot. The pieces that it holds are left on the floor."""
        self._fleet.remove(name)
        self._network.follow_designs(self._designs[1])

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
            advance(self._context.stage.scene, clock.steps, stop, clock.period)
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
        if time:
            self._context.clock.steps = 0
        self._renew()
        self._network.reset(self._designs[1])

    def _renew(self) -> None:
        self._context.timers.deadlines.clear()
        self._overshoot = 0.0
        self._fleet.renew()
        self._world._renew([rig.body for rig in self._rigs.values()])
        for board in self._context.boards.in_use:
            board._reset()
        for rig in self._rigs.values():
            rig.reset(rig.start)
