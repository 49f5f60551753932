"""An analog input, such as a knob: it reads what it was given."""

from collections.abc import Sequence
from typing import Annotated, Literal

from vrobot_sim.design.device import AdcSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Quantity
from vrobot_sim.sim.devices.base import AnalogSensor, Device, Output
from vrobot_sim.sim.devices.mount import Mount
from vrobot_sim.sim.results import FULL_ANALOG

Counts = Annotated[int, Quantity(least=0, most=FULL_ANALOG, whole=True)]
CountNoise = Annotated[float, Quantity(least=0)]


class AnalogSpec(AdcSpec):
    """An analog input, which reads the value that `set_analog` gave it."""

    type: Literal["analog"] = "analog"
    value: Counts = setting("What it reads until then, and after a reset.", 0)
    noise: CountNoise = setting("The standard deviation of what it reads, in counts.", 0)


class Analog(AnalogSensor, Device[AnalogSpec]):
    spec_type = AnalogSpec

    def __init__(self, spec: AnalogSpec, mount: Mount) -> None:
        super().__init__(spec, mount)
        self.reset()

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("analog", int, self.answer)]

    def read(self) -> int:
        return self.answer()

    def analog(self) -> float:
        return self._value + self.mount.noise(self.spec.noise)

    def set(self, value: float) -> None:
        self._value = self.mount._context.warnings.clamp(value, (0, FULL_ANALOG), f"The value of {self.spec.name!r}")

    def reset(self) -> None:
        self._value = self.spec.value
