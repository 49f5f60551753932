"""An arm's power, its safety stops, and the playing of its program."""

from collections.abc import Callable, Sequence
from typing import get_args

from vrobot_sim.design.model import fold
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.sim.arm.build import Build
from vrobot_sim.sim.arm.interpreter import Interpreter
from vrobot_sim.sim.arm.kinematics import Joints
from vrobot_sim.sim.arm.loading import Loaded, load_program
from vrobot_sim.sim.arm.state import (
    LARGEST_VALUE,
    REGISTERS,
    SPEED_REGISTER,
    UNLOCK_DELAY,
    Operation,
    ProgramState,
    RobotMode,
    Safety,
)
from vrobot_sim.sim.checks import logger, whole
from vrobot_sim.sim.clock import Clock

_POWERING, _BRAKE_RELEASING = 2.0, 1.5
_OPERATIONS = {fold(each): each for each in get_args(Operation)}


class Controller:
    """It counts time in its own steps, so a reset of the clock does not disturb it."""

    def __init__(self, build: Build, clock: Clock, grip: Callable[[bool], None] | None) -> None:
        self._build, self._clock, self._grip = build, clock, grip
        self.mode: RobotMode = "POWER_OFF"
        self.loaded: Loaded | None = None
        self.registers = dict.fromkeys(REGISTERS, 0) | {SPEED_REGISTER: 100}
        self._releases_brakes = False
        self._steps = self._next_mode_at = 0
        self._unlocks_at: int | None = None
        self._door_is_open = False
        self._run: Interpreter | None = None
        self.program_state: ProgramState = "STOPPED"

    @property
    def safety(self) -> Safety:
        if self._unlocks_at is not None:
            return "PROTECTIVE_STOP"
        return "SAFEGUARD_STOP" if self._door_is_open else "NORMAL"

    @property
    def speed(self) -> float:
        return min(self.registers[SPEED_REGISTER], 100) / 100

    def load(self, name: str, text: str) -> None:
        if self.program_state == "PLAYING":
            raise CommandError("A program is playing. Stop it before loading another.")
        self.loaded = load_program(name, text, self._build, self._grip is not None)
        for hint in self.loaded.hints:
            logger.warning("%s", hint)
        self._stop()

    def set_registers(self, first: int, values: Sequence[int]) -> None:
        first, numbers = whole(first, "A register's address"), [whole(each, "A register's value") for each in values]
        if first not in REGISTERS or first + len(numbers) > REGISTERS.stop:
            raise CommandError(f"The registers that can be written are {REGISTERS[0]} to {REGISTERS[-1]}.")
        if max(numbers, default=0) > LARGEST_VALUE:
            raise CommandError(f"A register holds from 0 to {LARGEST_VALUE}, not {max(numbers)}.")
        self.registers.update(enumerate(numbers, first))

    def operate(self, operation: str) -> None:
        if (known := _OPERATIONS.get(fold(operation))) is None:
            raise CommandError(f"There is no operation {operation!r}. {suggest(operation, _OPERATIONS.values())}")
        getattr(self, f"_{fold(known)}")()

    def collide(self) -> None:
        if self.mode == "RUNNING" and self._unlocks_at is None:
            self._unlocks_at = self._after(UNLOCK_DELAY)
            self._interrupt()

    def see_door(self, is_open: bool) -> None:
        self._door_is_open = is_open
        if is_open:
            self._interrupt()

    def count_step(self) -> None:
        self._steps += 1
        if self._steps != self._next_mode_at:
            return
        if self.mode == "POWER_ON":
            self.mode, self._next_mode_at = "IDLE", self._after(_BRAKE_RELEASING)
        elif self.mode == "IDLE" and self._releases_brakes:
            self.mode = "RUNNING"

    def advance(self, present: Callable[[], Joints]) -> Joints | None:
        """Return where the joints must be after the next step, if the program moves them."""
        if self._run is None or self.program_state != "PLAYING":
            return None
        if self._run.has_ended:  # only now are the joints where its last motion sent them
            self._stop()
            return None
        try:
            return self._run.advance(self._clock.period, self.speed, present)
        except CommandError as error:
            logger.warning("The program has stopped. %s", error)
            self._stop()
            return None

    def _after(self, seconds: float) -> int:
        return self._steps + self._clock.steps_in(seconds)

    def _power_on(self) -> None:
        if self.mode == "POWER_OFF":
            self.mode, self._next_mode_at = "POWER_ON", self._after(_POWERING)

    def _brake_release(self) -> None:
        self._power_on()
        if self.mode == "IDLE" and not self._releases_brakes:
            self._next_mode_at = self._after(_BRAKE_RELEASING)
        self._releases_brakes = True

    def _power_off(self) -> None:
        self.mode, self._releases_brakes = "POWER_OFF", False
        self._stop()

    def _restart_safety(self) -> None:
        self._power_off()
        self._unlocks_at = None

    def _unlock_protective_stop(self) -> None:
        if self._unlocks_at is not None and self._steps < self._unlocks_at:
            raise CommandError(f"A protective stop cannot be unlocked until {UNLOCK_DELAY:g} s after it.")
        self._unlocks_at = None

    def _play(self) -> None:
        if self.mode != "RUNNING":
            raise CommandError(f"The arm is in {self.mode}, and must be RUNNING. Power it on and release the brakes.")
        if self.safety != "NORMAL":
            raise CommandError(f"The arm is in {self.safety}, and must be NORMAL.")
        if self.loaded is None:
            raise CommandError("No program is loaded.")
        self._run = self._run or Interpreter(self.loaded, self._build, self.registers, self._grip or (lambda _: None))
        self.program_state = "PLAYING"

    def _pause(self) -> None:
        if self.program_state == "STOPPED":
            raise CommandError("No program is playing.")
        self._interrupt()

    def _interrupt(self) -> None:
        if self._run is not None:
            self._run.interrupt()
            self.program_state = "PAUSED"

    def _stop(self) -> None:
        self._run, self.program_state = None, "STOPPED"
