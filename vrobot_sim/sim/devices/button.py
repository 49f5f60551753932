"""A button, which may also be a bumper."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from vrobot_sim.design.device import DigitalSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Distance
from vrobot_sim.sim.devices.base import DistanceSensor, Output
from vrobot_sim.sim.devices.switch import Switch, SwitchSpec
from vrobot_sim.sim.readings import Range


class ButtonSpec(DigitalSpec, SwitchSpec):
    """A button. Its port is high while it is pressed."""

    type: Literal["button"] = "button"
    bumper_range: Distance = setting("It presses itself when something is this near in front. 0: it never does.", 0)


class Button(Switch[ButtonSpec], DistanceSensor):
    spec_type = ButtonSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [*super().outputs, Output("range", Range, self._range)] if self.spec.bumper_range else super().outputs

    def serves(self, kind: Any) -> bool:
        return self.spec.bumper_range > 0 if kind is DistanceSensor else super().serves(kind)

    def distance(self) -> float:
        if (real := self._real_press()) is not None:
            return 0.0 if real else math.inf
        reach, error = self.spec.bumper_range, self.mount.noise(self.spec.noise)
        return max(self.mount.cast_ray(reach - error).distance + error, 0.0) if error <= reach else math.inf

    def _is_touched(self) -> bool:
        return self.spec.bumper_range > 0 and self.distance() < math.inf

    def _range(self) -> Range:
        spec = self.spec
        return Range(distance=self.distance(), min_range=0.0, max_range=spec.bumper_range, cone=0.0, noise=spec.noise)
