"""What the sensors that measure one distance have in common."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, TypeVar

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import ANGLE, Distance, Quantity
from vrobot_sim.sim.devices.base import Device, DistanceSensor, Output, Sample
from vrobot_sim.sim.readings import Range, Reading
from vrobot_sim.sim.results import RangeReading

Cone = Annotated[float, Quantity(ANGLE, least=0, most=180)]


class RangerSpec(RangingSpec):
    """A sensor of the distance to the nearest thing in front of it."""

    min_range: Distance = setting("Its Range message says -inf for anything nearer.", 0)
    cone: Cone = setting("The whole angle within which it sees. 0 is one ray.", 0)
    noise: Distance = setting("The standard deviation of the distance.", 0)
    no_echo: Distance | None = setting("The distance that it reads with nothing in range. By default +inf.", None)


_Spec = TypeVar("_Spec", bound=RangerSpec)


class Ranger(Device[_Spec], DistanceSensor):
    _ultrasound: ClassVar[bool] = False

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("range", Range), Output("target", str)]

    def sample(self, wanted: Collection[str]) -> Sample:
        seen = self.read()
        sample: dict[str, Reading] = {"range": self._range(seen), "target": seen.target}
        return sample | {name: self._outputs[name].take() for name in wanted if name not in sample}

    def read(self) -> RangeReading:
        echo, no_echo = self._echo(), self.spec.no_echo
        return replace(echo, distance=no_echo) if echo.target == "nothing" and no_echo is not None else echo

    def distance(self) -> float:
        return self._echo().distance

    def _echo(self) -> RangeReading:
        spec = self.spec
        echo = self.mount.cast_cone(spec.max_range, spec.cone)
        if spec.noise and echo.target != "nothing":
            return replace(echo, distance=min(max(echo.distance + self.mount.noise(spec.noise), 0.0), spec.max_range))
        return echo

    def _range(self, seen: RangeReading) -> Range:
        spec = self.spec
        return Range(
            distance=-math.inf if seen.target != "nothing" and seen.distance < spec.min_range else seen.distance,
            min_range=spec.min_range,
            max_range=spec.max_range,
            cone=spec.cone,
            noise=spec.noise,
            ultrasound=self._ultrasound,
        )
