"""An LED: an output whose brightness follows its port."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from vrobot_sim.design.device import DigitalSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.values import Color
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.devices.mount import Mount
from vrobot_sim.sim.ports import FULL_DUTY, Signal, level


class LedSpec(DigitalSpec):
    """An LED, which is lit while its port is high."""

    type: Literal["led"] = "led"
    pwm: bool = setting("Its brightness is the port's duty, and not just on or off.", False)
    colors: Annotated[tuple[Color, ...], Field(min_length=1)] = setting(
        "It glows in the first, unless a controller program chooses another by its number.", ["#d8ff3e"]
    )
    rgb: bool = setting("A controller program sets its colour, as 0xRRGGBB.", False)


class Led(Device[LedSpec]):
    spec_type = LedSpec

    def __init__(self, spec: LedSpec, mount: Mount) -> None:
        super().__init__(spec, mount)
        self.reset()

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("brightness", float, self.read)]

    def read(self) -> float:
        return self.mount.duty / FULL_DUTY if self.spec.pwm else float(self.mount.duty > 0)

    def reset(self) -> None:
        self.color = self.spec.colors[0]

    def set(self, value: int) -> None:
        """Take what Webots' `LED.set` does: 0xRRGGBB, a brightness up to 255, or a colour's number. 0 is off."""
        spec = self.spec
        most = 0xFFFFFF if spec.rgb else 255 if spec.pwm else len(spec.colors)
        if not 0 <= value <= most:
            raise CommandError(f"The LED {spec.name!r} takes 0 to {most}. For more, give it `colors`, `pwm` or `rgb`.")
        if value and spec.rgb:
            self.color = value >> 16, value >> 8 & 0xFF, value & 0xFF
        elif value and not spec.pwm:
            self.color = spec.colors[value - 1]
        is_dimmed = spec.pwm and not spec.rgb
        self.mount._port.write(Signal("pwm", FULL_DUTY * value / most) if is_dimmed else level(value > 0))
