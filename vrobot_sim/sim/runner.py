"""The loop that runs a simulation against the wall clock, and the only way to it from other threads."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from vrobot_sim.errors import CommandError, VrobotError
from vrobot_sim.program import on_request_to_end
from vrobot_sim.sim.calls import TIME_CALLS
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.jobs import Jobs, ShuttingDownError
from vrobot_sim.sim.pacing import Pace, Speedometer
from vrobot_sim.sim.simulation import Simulation

_Result = TypeVar("_Result")

_LONGEST_WAIT = 0.1
_BETWEEN_JOBS, _NOTICEABLE_WAIT, _PATIENCE_BY_HAND = 0.005, 0.5, 3.0
"""Wall seconds, while a gate is shut."""
_LONGEST_BATCH = 0.01
"""Wall seconds that one run of steps should take at most, so that commands are served soon."""
_MOST_STEPS_BY_HAND = 100_000
"""All other jobs wait while a paused simulation is stepped, so a mistyped count must not keep them for hours."""


class Observer(Protocol):
    """Watches a simulation from the runner's thread. It must never wait for anything."""

    def next_due(self) -> int:
        """Return the next step, after the present one, that it wants to see."""

    def observe(self) -> None:
        """Look at the simulation, at the step at which the run starts and at each that it asked for."""

    def idle(self, changed: bool) -> None:
        """Called now and then while paused. `changed` is whether a command is new since the last call or step."""


class Gate(Protocol):
    """Stands for programs that time must wait for. It works on the runner's thread, after the observers."""

    def next_due(self) -> int:
        """Return the next step, after the present one, at which it has work."""

    def work(self, seconds: float) -> str | None:
        """Do what is due now, waiting so long at most. Return whom time must still wait for, if anyone."""


Witness = Callable[[Command, object], None]
"""Is told of each command that may have changed something, with its answer or the `VrobotError` that refused it."""


class Progress(NamedTuple):
    time: float
    real_time_factor: float | None
    paused: bool
    waiting_for: str | None = None
    """Who has kept time standing for long enough to be noticed."""


class Runner:
    """Paces a simulation: in real time, at a multiple of it, flat out, or paused.

    `send`, `call`, `stop`, `progress` and `is_over` are for any thread, and `ask` for any other.
    All else belongs to the thread that runs it.
    """

    def __init__(self, simulation: Simulation, speed: float = 1.0, paused: bool = False) -> None:
        self.simulation = simulation
        self.observers: list[Observer] = []
        self.witnesses: list[Witness] = []
        self.gate: Gate | None = None
        self.progress = Progress(simulation.time, None, paused)
        self.steps_taken = 0
        """A reset of time leaves this count alone."""
        self.is_over = False
        self._paused, self._speed = paused, speed
        self._real_time_reason = ""
        self._pace = Pace(simulation.rate, speed, simulation.step_count)
        self._speedometer = Speedometer()
        self._jobs = Jobs()
        self._changed = False
        self._batch = 1
        self._steps_left = math.inf
        self._held_since: float | None = None
        self._shown_at = 0.0
        self._stopped = False
        self._failure: BaseException | None = None

    def send(self, command: Command) -> None:
        """Have a command applied before the next step. If it is refused, that is logged once.

        While too many are waiting, so does the sender.
        """
        self._jobs.send(lambda: self.apply_or_warn(command))

    def call(self, function: Callable[[], _Result]) -> Future[_Result]:
        """Have a function called between two steps, in turn with the commands.

        The future gets its result or its error, or a `CommandError` if the run ends first. An error that is no
        `VrobotError` also ends the run.
        """
        return self._jobs.call(function)

    def ask(self, command: Command) -> tuple[Any, list[str]]:
        """Have a command applied, wait for it, and return its answer and its warnings. Raises `VrobotError`."""
        return self.call(partial(self.carry_out, command)).result()

    def stop(self, failure: BaseException | None = None) -> None:
        """End the run soon. `run` raises the failure, if there is one."""
        self._failure, self._stopped = self._failure or failure, True
        self._jobs.wake()

    def close(self) -> None:
        """Take no more commands or calls, and free whoever waits for one. The end of `run` does this."""
        self.is_over = True
        self._jobs.close()

    def stop_on_signals(self) -> None:
        on_request_to_end(self.stop)

    def apply(self, command: Command) -> object:
        self._changed |= not command.only_asks
        before = self.simulation.step_count
        try:
            answer = command.apply(self.simulation)
        except VrobotError as error:
            self._tell_witnesses(command, error)
            raise
        self._tell_witnesses(command, answer)
        if self.simulation.step_count < before:
            self._restart_timing()
        return answer

    def carry_out(self, command: Command) -> tuple[Any, list[str]]:
        """Apply a command, or one of the calls about time, and return its answer and its warnings."""
        if command.name in TIME_CALLS:
            return getattr(self, command.name)(**command.arguments), []
        warnings: list[str] = []
        with self.simulation._context.warnings.copied_to(warnings):
            return self.apply(command), warnings

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def speed(self) -> float:
        return self._speed

    def pause(self) -> None:
        self._paused = True
        self._restart_timing()

    def resume(self) -> None:
        self._paused = False
        self._restart_timing()

    def set_speed(self, speed: float) -> None:
        """Go on at a multiple of real time. An infinite one is flat out."""
        if not speed > 0:
            raise CommandError(f"The speed must be above 0, not {speed:g}. To stop time, pause it.")
        self._check_real_time(speed)
        self._speed, self._pace = speed, Pace(self.simulation.rate, speed, self.simulation.step_count)
        self._speedometer.restart()

    def keep_real_time(self, reason: str) -> None:
        """Refuse any speed but 1, now and from now on."""
        self._real_time_reason = reason
        self._check_real_time(self._speed)

    def step(self, steps: int = 1, after_each: Callable[[], None] | None = None) -> int:
        """Advance while paused, flat out and as observers ask, and return the time in nanoseconds."""
        if not self._paused:
            raise CommandError("Time is running, so there is nothing to step. Pause it first.")
        if not 0 <= steps <= _MOST_STEPS_BY_HAND:
            raise CommandError(f"One call takes from 0 to {_MOST_STEPS_BY_HAND:,} steps, not {steps:,}.")
        self._show_pause()
        end = self.steps_taken + min(steps, self._steps_left)
        while self.steps_taken < end:
            if self._stopped:
                raise ShuttingDownError
            self._pass_gate_by_hand()
            start, dues = self.simulation.step_count, self._dues()
            self._step_to(
                min([start + int(end - self.steps_taken), start + (1 if after_each else self._batch), *dues]), dues
            )
            if after_each:
                after_each()
        return self.simulation.time_ns

    def run(self, duration: float | None = None) -> None:
        """Run until it is stopped, or for a number of simulated seconds. A runner runs once."""
        self._jobs.server = threading.current_thread()
        with closing(self):
            self._loop(duration)
        if self._failure is not None:
            raise self._failure

    def _check_real_time(self, speed: float) -> None:
        if self._real_time_reason and speed != 1:
            given = "max" if math.isinf(speed) else f"{speed:g}"
            raise CommandError(f"The speed must be 1, not {given}: {self._real_time_reason}.")

    def _tell_witnesses(self, command: Command, outcome: object) -> None:
        if not command.only_asks:
            for witness in self.witnesses:
                witness(command, outcome)

    def _restart_timing(self) -> None:
        self._pace.restart(self.simulation.step_count)
        self._speedometer.restart()

    def _loop(self, duration: float | None) -> None:
        simulation = self.simulation
        if duration is not None:
            self._steps_left = simulation._context.clock.steps_in(duration)
        for observer in self.observers:
            observer.observe()
        self._restart_timing()
        while self._steps_left > 0 and not self._stopped:
            if self.gate is not None and self._is_held_by(self.gate):
                continue
            steps = self._rest() if self._paused else self._advance(int(min(self._steps_left, self._batch)))
            self._speedometer.count(steps / simulation.rate)
            self.progress = Progress(simulation.time, self._speedometer.factor, self._paused)

    def _is_held_by(self, gate: Gate) -> bool:
        """Meanwhile it serves jobs. After a while it tells the observers that time stands still."""
        if (awaited := gate.work(_BETWEEN_JOBS)) is None or self._stopped:
            self._held_since = None
            return self._stopped
        self._jobs.serve(None)
        now = time.monotonic()
        self._held_since = self._held_since or now
        if now - self._held_since >= _NOTICEABLE_WAIT and now - self._shown_at >= _LONGEST_WAIT:
            self.progress, self._shown_at = Progress(self.simulation.time, None, self._paused, awaited), now
            self._show_pause()
        return True

    def _pass_gate_by_hand(self) -> None:
        give_up = time.monotonic() + _PATIENCE_BY_HAND
        while self.gate is not None and (awaited := self.gate.work(_LONGEST_WAIT)):
            if self._stopped:
                raise ShuttingDownError
            if time.monotonic() > give_up:
                raise CommandError(f"Time stands at {self.simulation.time:g} s, waiting for {awaited}.")

    def _rest(self) -> int:
        self._jobs.serve(self._jobs.wait(_LONGEST_WAIT))
        if self._paused:
            self._show_pause()
        return 0

    def _show_pause(self) -> None:
        for observer in self.observers:
            observer.idle(self._changed)
        self._changed = False

    def _advance(self, most_steps: int) -> int:
        """Wait for the next step that anyone wants, or for a job. Catch up with the wall clock, and then serve jobs."""
        start, dues = self.simulation.step_count, self._dues()
        goal = min([start + most_steps, *dues])
        job = self._jobs.wait(min(self._pace.seconds_until(goal), _LONGEST_WAIT))
        end = self._pace.allow(start, goal)
        self._step_to(end, dues)
        self._jobs.serve(job)
        return end - start

    def _dues(self) -> list[int]:
        """The gate's comes last."""
        dues = [observer.next_due() for observer in self.observers]
        return dues if self.gate is None else [*dues, self.gate.next_due()]

    def _step_to(self, end: int, dues: list[int]) -> None:
        self._step(end - self.simulation.step_count)
        for observer, due in zip(self.observers, dues, strict=False):
            if due == end:
                observer.observe()

    def _step(self, steps: int) -> None:
        began = time.monotonic()
        self.simulation.step(steps)
        self._steps_left -= steps
        self.steps_taken += steps
        self._changed = self._changed and steps == 0
        if time.monotonic() - began > _LONGEST_BATCH:
            self._batch = max(steps // 2, 1)
        elif steps == self._batch:
            self._batch *= 2

    def apply_or_warn(self, command: Command) -> None:
        try:
            self.apply(command)
        except VrobotError as error:
            family = f"Ignored a {command.name} message"
            self.simulation._context.warnings.once((family, str(error)), f"{family}: {error}")
