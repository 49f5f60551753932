"""A simulation's signals, as programs see them."""

import os
from pathlib import Path

from vrobot_sim.design.connections import ConnectionSpec
from vrobot_sim.design.files import read_item
from vrobot_sim.design.saving import save
from vrobot_sim.design.text import read_text
from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.signals.catalogue import RECORDER
from vrobot_sim.sim.signals.csv_text import read_csv, write_csv
from vrobot_sim.sim.signals.network import Network
from vrobot_sim.sim.signals.terminals import Value, checked


class Recorder:
    """Get it from `Signals.recorder`. A channel is made by connecting to `recorder.NAME`, or by loading a file."""

    def __init__(self, network: Network) -> None:
        self._network, self._tape = network, network.catalogue.tape

    @property
    def state(self) -> str:
        """`stopped`, `recording` or `playing`."""
        return self._tape.state

    def record(self) -> None:
        """Record anew each channel that has something connected to it. The others play along."""
        self._tape.record(self._network.channels_fed(RECORDER))
        self._network.refresh()

    def play(self, loop: bool = False) -> None:
        self._tape.play(bool(loop))
        self._network.refresh()

    def stop(self) -> None:
        self._tape.stop()

    def remove_channel(self, name: str) -> None:
        """Forget a channel's samples, and end its connections."""
        look_up(self._tape.channels, name, "channel").clear()
        connections = self._network.connections.items()
        self._network._remove([each for ends, each in connections if (RECORDER, name.strip()) in ends])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all channels as CSV."""
        save({Path(path): write_csv(self._tape.channels).encode()})

    def load(self, path: str | os.PathLike[str]) -> None:
        """Read channels from CSV. They take the place of those with the same names."""
        self._load(read_text(Path(path)), os.fspath(path))

    def _load(self, text: str, label: str) -> None:
        self._tape.channels |= read_csv(text, label)
        self._tape.stop()
        self._network.refresh()


class Signals:
    """Get it from `Simulation.signals`. A signal is named `object.signal`, and is in millimetres and degrees."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.recorder = Recorder(network)

    def connect(
        self,
        output: str,
        input: str,  # noqa: A002
        gain: float = 1.0,
        offset: float = 0.0,
        min: float | None = None,  # noqa: A002
        max: float | None = None,  # noqa: A002
    ) -> None:
        """After each step, give an input the output's value times `gain` plus `offset`, within the limits."""
        given = {"output": output, "input": input, "gain": gain, "offset": offset, "min": min, "max": max}
        self._network.connect(read_item(ConnectionSpec, given, "the connection"))

    def disconnect(self, output: str, input: str) -> None:  # noqa: A002
        self._network.disconnect(output, input)

    @property
    def connections(self) -> list[tuple[str, str]]:
        """Each one's output and input, by their full names."""
        return [(str(output), str(target)) for output, target in self._network.connections]

    def read(self, output: str) -> Value | None:
        """Return an output's present value, or None while it is silent."""
        value: Value | None = self._network.outlet(output).read()
        return value

    def write(self, input: str, value: object) -> None:  # noqa: A002
        """Give an input a value once, as to throw a switch of the switch box."""
        inlet = self._network.inlet(input)
        inlet.write(checked(inlet.kind, value, input))
