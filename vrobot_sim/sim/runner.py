"""The loop that runs a simulation against the wall clock, and the only way to it from other threads."""

import math
import queue
import signal
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple, Protocol, TypeVar

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.pacing import Pace, Speedometer
from vrobot_sim.sim.simulation import Simulation

_Result = TypeVar("_Result")

_LONGEST_WAIT = 0.1
_LONGEST_BATCH = 0.01
"""Wall seconds that one run of steps should take at most, so that commands are served soon."""
_MOST_WAITING_JOBS = 10_000


class Observer(Protocol):
    """Watches a simulation from the runner's thread. It must never wait for anything."""

    def next_due(self) -> int:
        """Return the next step, after the present one, that it wants to see."""

    def observe(self) -> None:
        """Look at the simulation, at the step at which the run starts and at each that it asked for."""

    def idle(self) -> None:
        """Do what is needed now and then while the simulation is paused."""


class Progress(NamedTuple):
    time: float
    real_time_factor: float | None
    paused: bool


class Runner:
    """Paces a simulation: in real time, at a multiple of it, flat out, or paused.

    `send`, `call`, `stop` and `progress` are for any thread. All else belongs to the thread that runs it.
    """

    def __init__(self, simulation: Simulation, speed: float = 1.0, paused: bool = False) -> None:
        self.simulation = simulation
        self.observers: list[Observer] = []
        self.progress = Progress(simulation.time, None, paused)
        self._paused = paused
        self._pace = Pace(simulation.rate, speed, simulation.step_count)
        self._speedometer = Speedometer()
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._batch = 1
        self._stopped = False
        self._failure: BaseException | None = None

    def send(self, command: Command) -> None:
        """Have a command applied before the next step. If it is refused, that is logged once."""
        if self._jobs.qsize() < _MOST_WAITING_JOBS:
            self._jobs.put(lambda: self._apply_or_warn(command))

    def call(self, function: Callable[[], _Result]) -> Future[_Result]:
        """Have a function called between two steps, in turn with the commands."""
        future: Future[_Result] = Future()

        def job() -> None:
            try:
                future.set_result(function())
            except CommandError as error:
                future.set_exception(error)

        self._jobs.put(job)
        return future

    def stop(self, failure: BaseException | None = None) -> None:
        """End the run soon. `run` raises the failure, if there is one."""
        self._failure, self._stopped = self._failure or failure, True
        self._jobs.put(lambda: None)

    def stop_on_signals(self) -> None:
        """Let Ctrl-C, a closed terminal and a request to terminate each end the run cleanly."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores it on purpose
                signal.signal(number, lambda *_: self.stop())

    def apply(self, command: Command) -> object:
        return command.apply(self.simulation)

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        self._pace.restart(self.simulation.step_count)

    def run(self, duration: float | None = None) -> None:
        """Run until it is stopped, or for a number of simulated seconds."""
        simulation = self.simulation
        steps_left = math.inf if duration is None else simulation._context.clock.steps_in(duration)
        for observer in self.observers:
            observer.observe()
        self._pace.restart(simulation.step_count)
        while steps_left > 0 and not self._stopped:
            steps = self._rest() if self._paused else self._advance(int(min(steps_left, self._batch)))
            steps_left -= steps
            self._speedometer.count(steps / simulation.rate)
            self.progress = Progress(simulation.time, self._speedometer.factor, self._paused)
        if self._failure is not None:
            raise self._failure

    def _rest(self) -> int:
        self._serve(self._wait(_LONGEST_WAIT))
        if self._paused:
            for observer in self.observers:
                observer.idle()
        return 0

    def _advance(self, most_steps: int) -> int:
        """Wait for the next step that anyone wants, or for a job. Catch up with the wall clock, and then serve jobs."""
        start = self.simulation.step_count
        dues = [observer.next_due() for observer in self.observers]
        goal = min([start + most_steps, *dues])
        job = self._wait(min(self._pace.seconds_until(goal), _LONGEST_WAIT))
        end = self._pace.allow(start, goal)
        self._step(end - start)
        for observer, due in zip(self.observers, dues, strict=True):
            if due == end:
                observer.observe()
        self._serve(job)
        return end - start

    def _step(self, steps: int) -> None:
        began = time.monotonic()
        self.simulation.step(steps)
        if time.monotonic() - began > _LONGEST_BATCH:
            self._batch = max(steps // 2, 1)
        elif steps == self._batch:
            self._batch *= 2

    def _wait(self, seconds: float) -> Callable[[], object] | None:
        if seconds > 0:
            with suppress(queue.Empty):
                return self._jobs.get(timeout=seconds)
        return None

    def _serve(self, first: Callable[[], object] | None) -> None:
        """Do the jobs that are waiting now. Later ones wait, so that a flood cannot stop time."""
        if first is not None:
            first()
        for _ in range(self._jobs.qsize()):
            self._jobs.get_nowait()()

    def _apply_or_warn(self, command: Command) -> None:
        try:
            self.apply(command)
        except CommandError as error:
            self.simulation._context.warnings.once(str(error), f"Ignored a {command.name} message: {error}")
