"""An LED: an output whose brightness follows its port."""

from collections.abc import Sequence
from typing import Literal

from vrobot_sim.design.device import DigitalSpec
from vrobot_sim.design.model import setting
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.ports import FULL_DUTY


class LedSpec(DigitalSpec):
    """An LED, which is lit while its port is high."""

    type: Literal["led"] = "led"
    pwm: bool = setting("Its brightness is the port's duty, and not just on or off.", False)


class Led(Device[LedSpec]):
    spec_type = LedSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("brightness", float, self.read)]

    def read(self) -> float:
        return self.mount.duty / FULL_DUTY if self.spec.pwm else float(self.mount.duty > 0)
