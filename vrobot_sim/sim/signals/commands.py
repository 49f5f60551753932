"""The commands for signals."""

from collections.abc import Callable, Mapping
from typing import Any

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.signals.catalogue import RECORDER
from vrobot_sim.sim.signals.sources import Source
from vrobot_sim.sim.signals.terminals import Kind
from vrobot_sim.sim.simulation import Simulation


def _operate_recorder(simulation: Simulation, operation: str) -> None:
    recorder = simulation.signals.recorder
    operations = {"record": recorder.record, "play": recorder.play, "loop": lambda: recorder.play(True)}
    action: Any = look_up(operations | {"stop": recorder.stop}, operation, "operation")
    action()
    network = simulation._network
    if operation in ("play", "loop") and all(output.owner != RECORDER for output, _ in network.connections):
        simulation._context.warnings.once(
            "unheard",
            "The recorder plays, but no channel is connected to anything. Connect `recorder.NAME` to an input.",
        )


def _add_source(simulation: Simulation, name: str, outputs: Mapping[str, Kind], inputs: Mapping[str, Kind]) -> None:
    network = simulation._network
    if network.catalogue.index()(network.address(f"{name}.").owner) is not None:
        raise CommandError(f"There is an object named {name!r} already. Choose another name.")
    network.catalogue.sources[name] = Source(outputs, inputs)
    network.refresh()


def _feed_source(simulation: Simulation, name: str, values: Mapping[str, object]) -> None:
    look_up(simulation._network.catalogue.sources, name, "source of signals").feed(values)


SIGNAL_ACTIONS: Mapping[str, Callable[..., object]] = {
    "connect": lambda simulation, **settings: simulation.signals.connect(**settings),
    "disconnect": lambda simulation, output, input: simulation.signals.disconnect(output, input),  # noqa: A006
    "get_signal": lambda simulation, output: simulation.signals.read(output),
    "set_signal": lambda simulation, input, value: simulation.signals.write(input, value),  # noqa: A006
    "operate_recorder": _operate_recorder,
    "remove_channel": lambda simulation, name: simulation.signals.recorder.remove_channel(name),
    "load_channels": lambda simulation, text, name: simulation.signals.recorder._load(text, name),
    "set_gamepad": lambda simulation, values: _feed_source(simulation, "gamepad", values),
    "add_source": _add_source,
    "feed_source": _feed_source,
}
