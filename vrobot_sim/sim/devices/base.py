"""What every device has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.readings import Reading
from vrobot_sim.sim.wiring import Wiring

_Spec = TypeVar("_Spec", bound=DeviceSpec)

Sample = Mapping[str, Reading]
"""Readings of one instant, by the names of their outputs."""


@dataclass(frozen=True)
class Mount:
    """Where a device is: its simulation, its robot and its frame."""

    context: Context
    robot: str
    body: Body
    frame: int
    wiring: Wiring
    joints: Mapping[str, Joint]
    """The robot's moving joints, by the names of their parts."""


@dataclass(frozen=True)
class Output:
    """One stream of a device. Its topic is `<device>/<name>`."""

    name: str
    reading: type[Reading]
    frame_offset: int = 0
    """0 for the device's own frame, 1 for the first of its extra frames, and so on."""
    first_is_bare: bool = False
    """The first device of a robot with this output leaves its own name out of the topic."""


class Device(ABC, Generic[_Spec]):
    """A device on a running robot. It measures only when asked, so one that nobody reads costs nothing."""

    spec_type: ClassVar[type[DeviceSpec]]

    def __init__(self, spec: _Spec, mount: Mount) -> None:
        self.spec = spec
        self.mount = mount
        self.noise_key = mount.context.noise_key(mount.robot, spec.name)

    @property
    @abstractmethod
    def rate(self) -> float:
        """Samples a second."""

    @property
    @abstractmethod
    def outputs(self) -> Sequence[Output]: ...

    @abstractmethod
    def sample(self, wanted: Collection[str]) -> Sample:
        """Measure the present state, for at least the outputs that are wanted."""

    def reset(self) -> None:
        """Forget what it was told or has kept, when its robot is reset."""

    def close(self) -> None:
        """Cancel its timers, when its robot is removed."""

    @classmethod
    def sample_all(cls, requests: Sequence[tuple[Any, Collection[str]]]) -> list[Sample]:
        """Sample several devices of this class. A class overrides it to serve them all with one kernel call."""
        return [device.sample(wanted) for device, wanted in requests]
