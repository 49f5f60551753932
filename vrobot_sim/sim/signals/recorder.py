"""The recorder of signals."""

from collections.abc import Collection
from functools import partial
from typing import Literal

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.signals.channels import MOST_SAMPLES, Channel
from vrobot_sim.sim.signals.terminals import Inlet, Outlet, Terminals, Value

State = Literal["stopped", "recording", "playing"]


class Tape:
    """While it records, the channels that have nothing connected to them play along."""

    def __init__(self, context: Context) -> None:
        self.channels: dict[str, Channel] = {}
        self.state: State = "stopped"
        self.loops = False
        self._context = context
        self._steps = 0
        self._recorded: Collection[str] = ()
        self._given: dict[str, Value] = {}

    @property
    def time(self) -> float:
        return self._steps / self._context.clock.rate

    @property
    def length(self) -> float:
        return max((channel.times[-1] for channel in self.channels.values() if channel.times), default=0.0)

    def record(self, names: Collection[str]) -> None:
        if not names:
            raise CommandError("Nothing is connected to the recorder. Connect an output to `recorder.NAME` first.")
        for name in names:
            self.channels[name].clear()
        self.state, self._steps, self._recorded, self._given = "recording", 0, names, {}

    def play(self, loops: bool) -> None:
        if not any(channel.times for channel in self.channels.values()):
            raise CommandError("The recorder is empty. Record something, or load a CSV file.")
        self.state, self._steps, self._recorded, self.loops = "playing", 0, (), loops

    def stop(self) -> None:
        self.state, self._recorded = "stopped", ()

    def before_signals(self) -> None:
        """A playback ends on the first step that has reached its last sample."""
        if self.state == "playing" and self._steps and (self._steps - 1) / self._context.clock.rate >= self.length:
            self.state, self._steps = ("playing", 0) if self.loops else ("stopped", self._steps - 1)

    def after_signals(self) -> None:
        for name in self._recorded:
            if name in self._given and name in self.channels:
                self.channels[name].append(self.time, self._given[name])
        self._steps += self.state != "stopped"
        if self.state == "recording" and self._steps >= MOST_SAMPLES:
            self._context.warnings.once("recorder", f"The recorder has stopped: it holds {MOST_SAMPLES:,} steps.")
            self.stop()

    def terminals(self) -> Terminals:
        terminals = Terminals()
        for name, channel in self.channels.items():
            terminals.inputs[name] = Inlet(channel.kind, partial(self._give, name))
            terminals.add_output(name, Outlet(channel.kind, partial(self._read, name)))
        return terminals

    def _give(self, name: str, value: Value) -> None:
        self._given[name] = value

    def _read(self, name: str) -> Value | None:
        return None if self.state == "stopped" or name in self._recorded else self.channels[name].at(self.time)
