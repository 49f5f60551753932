"""The objects that only hold values: the switch box, the gamepad, and a device outside."""

from collections.abc import Mapping
from functools import partial

from vrobot_sim.errors import UnknownNameError, suggest
from vrobot_sim.sim.signals.terminals import Inlet, Kind, Outlet, Terminals, Value, checked

_STICKS = "left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"
_BUTTONS = "a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start", "up", "down", "left", "right"
GAMEPAD: Mapping[str, Kind] = {**dict.fromkeys(_STICKS, "number"), **dict.fromkeys(_BUTTONS, "boolean")}


class SwitchBox:
    """A channel is a lamp while something is connected to it, and otherwise a switch."""

    def __init__(self) -> None:
        self.levels: dict[str, bool] = {}

    def terminals(self) -> Terminals:
        levels = self.levels
        return Terminals(
            {name: Outlet("boolean", partial(levels.get, name)) for name in levels},
            {name: Inlet("boolean", partial(levels.__setitem__, name), rest=False) for name in levels},
        )


class Source:
    """Its outputs are what it was last fed, and silent before that. Its inputs are kept for whoever feeds it."""

    def __init__(self, outputs: Mapping[str, Kind], inputs: Mapping[str, Kind]) -> None:
        self._outputs, self._inputs = outputs, inputs
        self._fed: dict[str, Value] = {}
        self.given: dict[str, Value] = {}

    def feed(self, values: Mapping[str, object]) -> None:
        """Those that are left out fall silent."""
        if unknown := [name for name in values if name not in self._outputs]:
            raise UnknownNameError(f"There is no signal named {unknown[0]!r}. {suggest(unknown[0], self._outputs)}")
        self._fed = {name: checked(self._outputs[name], value, name) for name, value in values.items()}

    def terminals(self) -> Terminals:
        inputs = {name: Inlet(kind, partial(self.given.__setitem__, name)) for name, kind in self._inputs.items()}
        terminals = Terminals(inputs=inputs)
        for name, kind in self._outputs.items():
            terminals.add_output(name, Outlet(kind, partial(self._read, name)))
        return terminals

    def _read(self, name: str) -> Value | None:
        return self._fed.get(name)
