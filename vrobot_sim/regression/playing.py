"""Applying commands at steps that are known beforehand."""

from collections.abc import Iterator

from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner

Cue = tuple[int, Command | None]
"""A count of steps taken, and what to do then. A cue with no command only keeps the run going until its step."""


class _Player:
    def __init__(self, runner: Runner, cues: Iterator[Cue]) -> None:
        self._runner, self._cues = runner, cues
        self._next = next(cues, None)

    def next_due(self) -> int:
        assert self._next is not None
        return self._runner.simulation.step_count + self._next[0] - self._runner.steps_taken

    def observe(self) -> None:
        while self._next is not None and self._next[0] <= self._runner.steps_taken:
            if (command := self._next[1]) is not None:
                self._runner.apply_or_warn(command)
            self._next = next(self._cues, None)
        if self._next is None:
            self._runner.stop()

    def idle(self, changed: bool) -> None:
        pass


def play(runner: Runner, cues: Iterator[Cue]) -> None:
    """Run until the last cue. As in a live run, a step's commands come after its messages."""
    runner.observers.append(_Player(runner, cues))
    runner.run()
