"""The inputs and outputs that an object has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from vrobot_sim.design.links import Triple
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.checks import finite, truth

Kind = Literal["number", "boolean", "vector"]
Value = float | bool | Triple
LARGEST = 1e15
"""No signal goes beyond it, so a loop with a gain cannot overflow."""


class Outlet(NamedTuple):
    kind: Kind
    read: Callable[[], Any]
    """It gives None while it is silent."""
    unit: str = ""


class Inlet(NamedTuple):
    kind: Kind
    write: Callable[[Any], object]
    unit: str = ""
    rest: Value | None = None
    """What it is given when its connection ends or falls silent, if it must not go on as it was."""


@dataclass
class Terminals:
    outputs: dict[str, Outlet] = field(default_factory=dict)
    inputs: dict[str, Inlet] = field(default_factory=dict)

    def add_output(self, name: str, outlet: Outlet) -> None:
        """A vector's three parts are outputs too."""
        self.outputs[name] = outlet
        for index, axis in enumerate("xyz" if outlet.kind == "vector" else ""):
            self.outputs[f"{name}_{axis}"] = Outlet("number", partial(_part, outlet.read, index), outlet.unit)


def _part(read: Callable[[], Sequence[float] | None], index: int) -> float | None:
    return None if (vector := read()) is None else vector[index]


class Address(NamedTuple):
    owner: str
    name: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}"


def checked(kind: Kind, value: Any, what: str) -> Value:
    """Return a value as signals hold it. Raises `CommandError`."""
    if kind == "boolean":
        return truth(value, what)
    if kind == "number":
        if isinstance(value, bool) or abs(number := finite(value, what)) > LARGEST:
            raise CommandError(f"{what} must be a number within ±{LARGEST:g}, not {value!r}.")
        return number
    if isinstance(value, str | dict) or not hasattr(value, "__len__") or len(value) != 3:
        raise CommandError(f"{what} must be three numbers, not {value!r}.")
    x, y, z = (checked("number", part, what) for part in value)
    return x, y, z  # type: ignore[return-value]


def check_channel_name(name: str) -> str:
    """It heads a column of a CSV file, where a spreadsheet would take some first characters for a formula's."""
    if not name or not name.isprintable() or "." in name or name[0] in "=+-@" or name.casefold() == "time":
        raise CommandError(f"{name!r} cannot name a channel. It has no dot, is not time, and starts with none of =+-@.")
    return name
