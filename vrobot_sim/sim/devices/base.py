"""What every device has in common, and the abilities that the control commands ask for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, TypeVar, get_args

from vrobot_sim.design.device import DeviceSpec, WiredSpec
from vrobot_sim.design.names import ros_name
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.devices.mount import Mount
from vrobot_sim.sim.ports import real_answer
from vrobot_sim.sim.readings import PLAIN_TYPES, Reading
from vrobot_sim.sim.results import FULL_ANALOG

_Spec = TypeVar("_Spec", bound=DeviceSpec)

Sample = Mapping[str, Reading]
"""Readings of one instant, by the names of their outputs."""


@dataclass(frozen=True)
class Output:
    """One stream of a device: the topic `<device>/<name>`, the type of its values, and the function that gives one."""

    name: str
    reading: type[Reading]
    measure: Callable[[], Any] | None = None
    """None only if the device overrides `sample`."""
    _: KW_ONLY
    frame_offset: int = 0
    """0 for the device's own frame, 1 for the first of its extra frames, and so on."""
    first_is_bare: bool = False
    """The first device of a robot with this output leaves its own name out of the topic."""

    def __post_init__(self) -> None:
        if self.reading not in (*PLAIN_TYPES, *get_args(Reading)):
            raise DesignError(f"The output {self.name!r} must be of bool, int, float or str, not {self.reading!r}.")
        if any(word != ros_name(word) for word in self.name.split("/")):
            raise DesignError(f"The output {self.name!r} needs a name that suits a topic, as {ros_name(self.name)!r}.")

    def take(self) -> Reading:
        assert self.measure is not None
        value = self.measure()
        reading: Reading = self.reading(value) if self.reading in PLAIN_TYPES else value  # type: ignore[call-arg]
        return reading


class Device(ABC, Generic[_Spec]):
    """A device on a running robot. It measures only when asked, so one that nobody reads costs nothing."""

    spec_type: ClassVar[type[DeviceSpec]]

    def __init__(self, spec: _Spec, mount: Mount) -> None:
        self.spec = spec
        self.mount = mount
        self._outputs: dict[str, Output] = {}
        """By name. The rig fills it in once the device is whole."""
        if isinstance(spec, WiredSpec) and spec.answers and spec.port:
            mount._wiring.answer(mount._port, spec.answers, self.answer)

    @abstractmethod
    def read(self) -> object:
        """Measure the present state, for `Robot.read`. This must change nothing."""

    @property
    def outputs(self) -> Sequence[Output]:
        """Its topics."""
        return ()

    def answer(self) -> int:
        """Return what its port reads, if its settings say that it answers one."""
        raise NotImplementedError

    def reset(self) -> None:
        """Forget what it was told or has kept, when its robot is reset."""

    def close(self) -> None:
        """Let go of what it holds on to, when its robot is removed."""

    def _reseed(self) -> None:
        """Take up the simulation's seed, which has changed."""
        self.mount._reseed()

    @property
    def rate(self) -> float:
        """Samples a second."""
        return self.spec.rate

    def serves(self, kind: Any) -> bool:
        """Return whether the commands for a class of device work on this one."""
        return isinstance(self, kind)

    def sample(self, wanted: Collection[str]) -> Sample:
        """Measure the present state, for at least the outputs that are wanted."""
        return {name: self._outputs[name].take() for name in wanted}

    @classmethod
    def sample_all(cls, requests: Sequence[tuple[Any, Collection[str]]]) -> Iterable[Sample]:
        """Sample several devices of this class. A class overrides it to serve them all with one kernel call."""
        return (device.sample(wanted) for device, wanted in requests)  # One at a time, since pictures are large.


class AnalogSensor(ABC):
    """A device that `get_analog` serves, and that answers `get_adc` if it has a port. List it before `Device`."""

    mount: Mount

    @abstractmethod
    def analog(self) -> float:
        """Return its level in counts, which need be neither whole nor within range."""

    def answer(self) -> int:
        real = real_answer(self.mount._wired, "adc")
        return round(min(max(self.analog(), 0), FULL_ANALOG)) if real is None else real


class DistanceSensor(ABC):
    """A device that `get_distance` serves."""

    @abstractmethod
    def distance(self) -> float:
        """Return the metres to the nearest thing, or inf for nothing in range."""
