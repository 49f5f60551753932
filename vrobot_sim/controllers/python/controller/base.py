"""What all devices, and all sensors, have in common."""

from __future__ import annotations

from typing import Any, ClassVar, NoReturn

from .link import Link, complain

NAN = float("nan")


class NoForcesError(NotImplementedError):
    """vrobot is kinematic."""


def needs_forces(name: str) -> Any:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise NoForcesError(f"{name} needs forces, and vrobot is kinematic: joints move as they are told.")

    return refuse


class SnakeCase:
    """Each getter has a twin in snake case. Those are no properties, so a subclass is free to use their names."""

    def __getattr__(self, name: str) -> Any:
        getter = getattr(type(self), "get" + name.title().replace("_", ""), None) if name.islower() else None
        if getter is None or name.startswith("_"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getter(self)


class Device(SnakeCase):
    _kind: ClassVar[str]
    _node_type: ClassVar[int]

    def __init__(self, name: str | int) -> None:
        self._link = link = Link.get()
        self._index = name if isinstance(name, int) else link.names.get(name, -1)
        if self._index < 0 or link.devices[self._index][0] != self._kind:
            fitting = ", ".join(each[1] for each in link.devices if each[0] == self._kind) or "none"
            raise ValueError(f"The robot has no {type(self).__name__} named {name!r}. It has: {fitting}.")
        _, self._name, *facts = link.devices[self._index]
        self._facts = [float(each) for each in facts]
        self._said: set[str] = set()

    def getName(self) -> str:
        return self._name

    def getModel(self) -> str:
        return ""

    def getNodeType(self) -> int:
        return self._node_type

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            complain(f"Warning: {self._name!r}: {text}")


class Sensor(Device):
    _periods: ClassVar[dict[int, float]] = {}
    """By device, since two objects may stand for one."""

    def __init__(self, name: str | int, sampling_period: float | None = None) -> None:
        """One that is made by its name is enabled at once."""
        super().__init__(name)
        if isinstance(name, str) or sampling_period is not None:
            self.enable(self._link.basic_time_step if sampling_period is None else sampling_period)

    def enable(self, p: float) -> None:
        if not 0 <= p < 1e9:
            complain(f"Error: {self._name!r} cannot be enabled with a period of {p} ms.")
            return
        self._periods[self._index] = p
        self._link.stored["enable", self._index] = (float(p),)

    def disable(self) -> None:
        self.enable(0)

    def getSamplingPeriod(self) -> int:
        return int(self._periods.get(self._index, 0))

    sampling_period = property(getSamplingPeriod, lambda self, p: self.enable(0 if p is None else p))

    def _sample(self, missing: Any) -> Any:
        if not self._periods.get(self._index):
            self._say_once("it is read while it is disabled. Call its enable(period) first.")
        return self._link.samples.get(self._index, missing)
