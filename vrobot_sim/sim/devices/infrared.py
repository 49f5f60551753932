"""An infrared distance sensor, whose voltage is linear in 1 / distance."""

import math
from collections.abc import Sequence
from typing import Literal

from vrobot_sim.design.device import AdcSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Size
from vrobot_sim.sim.devices.analog import Counts
from vrobot_sim.sim.devices.base import AnalogSensor, Output
from vrobot_sim.sim.devices.ranger import Ranger, RangerSpec
from vrobot_sim.sim.ports import real_answer


class InfraredSpec(AdcSpec, RangerSpec):
    """An infrared distance sensor. What its port reads is linear in 1 / distance."""

    type: Literal["infrared"] = "infrared"
    min_range: Size = setting("Its port reads `near_value` here, and nearer.", 100)
    max_range: Size = setting("Its port reads 0 here, and further.", 800)
    near_value: Counts = setting("The most that its port reads.", 4095)


class Infrared(AnalogSensor, Ranger[InfraredSpec]):
    spec_type = InfraredSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [*super().outputs, Output("analog", int, self.answer)]

    def analog(self) -> float:
        near, far = self.spec.min_range, self.spec.max_range
        return self.spec.near_value * (1 / max(self.distance(), near) - 1 / far) / (1 / near - 1 / far)

    def _real_distance(self) -> float | None:
        if (counts := real_answer(self.mount._wired, "adc")) is None:
            return None
        near, far, share = self.spec.min_range, self.spec.max_range, min(counts / max(self.spec.near_value, 1), 1.0)
        return max(1 / (share / near + (1 - share) / far), near) if counts else math.inf
