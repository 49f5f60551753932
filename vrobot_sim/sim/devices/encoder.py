"""An encoder, which counts the ticks of a joint."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from vrobot_sim.design.device import JointSensorSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Quantity, Rate
from vrobot_sim.sim.devices.analog import CountNoise
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.results import EncoderReading

_Ticks = Annotated[float, Quantity(above=0)]


class EncoderSpec(JointSensorSpec):
    """An encoder. It reads the nearest whole tick, counted from the zero of its part's joint."""

    type: Literal["encoder"] = "encoder"
    rate: Rate = setting("Messages a second on its topics.", 50)
    ticks_per_turn: _Ticks = setting("On a joint that turns. It may have a fraction, as behind a gearbox.", 1024)
    ticks_per_metre: _Ticks = setting("On a joint that slides.", 10_000)
    invert: bool = setting("Count the other way.", False)
    noise: CountNoise = setting("The standard deviation of the count, in ticks.", 0)


class Encoder(Device[EncoderSpec]):
    spec_type = EncoderSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [
            Output("ticks", int, lambda: self.read().ticks),
            Output("ticks_per_second", float, lambda: self.read().ticks_per_second),
        ]

    def read(self) -> EncoderReading:
        spec, mount = self.spec, self.mount
        scale = spec.ticks_per_metre if mount._joint.spec.slides else spec.ticks_per_turn / math.tau
        scale = -scale if spec.invert else scale
        ticks = round(scale * mount.joint_position + mount.noise(spec.noise))
        return EncoderReading(ticks=ticks, ticks_per_second=scale * mount.joint_velocity + 0.0)
