"""One run of a program."""

from collections.abc import Callable, MutableMapping

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.arm.build import Build
from vrobot_sim.sim.arm.kinematics import Joints
from vrobot_sim.sim.arm.loading import Loaded
from vrobot_sim.sim.arm.motions import Motion
from vrobot_sim.sim.arm.program import MoveJ, MoveL, Step
from vrobot_sim.sim.arm.waypoints import plan

_MOST_JUMPS_AT_ONCE = 10
"""A loop in which no time passes goes on after the next step of the simulation."""


class Interpreter:
    """Steps that take no time happen in one instant, so no stop comes between them. Time that one step leaves over
    goes to the next, so a program takes what its motions and waits add up to."""

    def __init__(
        self, loaded: Loaded, build: Build, registers: MutableMapping[int, int], grip: Callable[[bool], None]
    ) -> None:
        self._loaded, self._steps, self._labels = loaded, loaded.program.steps, loaded.program.labels
        self._build, self._registers, self._grip = build, registers, grip
        self._index = self._jumps = 0
        self._motion: Motion | None = None
        self._waited = 0.0
        self._goal: Joints | None = None

    @property
    def has_ended(self) -> bool:
        return self._index == len(self._steps)

    def interrupt(self) -> None:
        """Forget the present motion. It starts again from rest, from wherever the arm is then."""
        self._motion = None

    def advance(self, seconds: float, speed: float, present: Callable[[], Joints]) -> Joints | None:
        """Run for a time, and return where the joints must be by then, if they move. Raises `CommandError`."""
        self._goal, self._jumps = None, 0
        left: float | None = seconds
        while left is not None and not self.has_ended and self._jumps < _MOST_JUMPS_AT_ONCE:
            step = self._steps[self._index]
            move = step.movej or step.movel
            left = self._move(move, left, speed, present) if move else self._carry_out(step, left)
            self._index += left is not None
        return self._goal

    def _move(self, move: MoveJ | MoveL, seconds: float, speed: float, present: Callable[[], Joints]) -> float | None:
        if self._motion is None:
            try:
                self._motion = Motion(plan(self._build, self._goal or present(), move, self._registers))
            except CommandError as error:
                raise CommandError(str(self._loaded.document.mistake(str(error), ("steps", self._index)))) from None
        left, self._goal = self._motion.advance(seconds, speed), self._motion.joints
        if left is not None:
            self._motion = None
        return left

    def _carry_out(self, step: Step, seconds: float) -> float | None:
        """Return the time that is left over, or None while the step lasts."""
        registers = self._registers
        if step.wait_reg:
            return seconds if registers[step.wait_reg.reg] == step.wait_reg.value else None
        if step.wait is not None:
            self._waited += seconds
            if (left := self._waited - step.wait) < 0:
                return None
            self._waited = 0.0
            return left
        if step.set_reg:
            registers[step.set_reg.reg] = step.set_reg.value
        elif step.count:
            registers[step.count.reg] = (registers[step.count.reg] + 1) % step.count.modulo
        elif step.grip is not None:
            self._grip(step.grip)
        elif step.goto and (step.goto.if_reg is None or registers[step.goto.if_reg] == step.goto.value):
            target = self._labels[step.goto.label]
            self._jumps += target <= self._index
            self._index = target - 1
        return seconds
