"""What the sensors that measure one distance have in common."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, ClassVar, TypeVar

from pydantic import BeforeValidator, model_validator

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.model import InvalidValueError, setting
from vrobot_sim.design.units import ANGLE, Distance, Number, Quantity
from vrobot_sim.sim.devices.base import Device, DistanceSensor, Output, Sample
from vrobot_sim.sim.readings import Range, Reading
from vrobot_sim.sim.results import RangeReading

Cone = Annotated[float, Quantity(ANGLE, least=0, most=180)]


def _with_noise(row: object) -> object:
    return [*row, 0] if isinstance(row, list | tuple) and len(row) == 2 else row


_Row = Annotated[tuple[Distance, Number, Annotated[float, Quantity(least=0, most=1)]], BeforeValidator(_with_noise)]


class RangerSpec(RangingSpec):
    """A sensor of the distance to the nearest thing in front of it."""

    min_range: Distance = setting("Its Range message says -inf for anything nearer.", 0)
    cone: Cone = setting("The whole angle within which it sees. 0 is one ray.", 0)
    noise: Distance = setting("The standard deviation of the distance.", 0)
    no_echo: Distance | None = setting("The distance that it reads with nothing in range. By default +inf.", None)
    lookup_table: tuple[_Row, ...] | None = setting(
        "What a controller program reads: rows of distance, value and relative noise, joined by straight lines. "
        "By default 0 at no distance, and 1000 at max_range.",
        None,
    )

    @property
    def table(self) -> tuple[_Row, ...]:
        return self.lookup_table or ((0.0, 0.0, 0.0), (self.max_range, 1000.0, 0.0))

    @model_validator(mode="after")
    def _check_table(self) -> "RangerSpec":
        distances = [row[0] for row in self.table]
        if len(distances) < 2 or self.lookup_table == () or any(near >= far for near, far in pairwise(distances)):
            raise InvalidValueError("a lookup table has two rows or more, whose distances rise.", "lookup_table")
        if distances[-1] > self.max_range:
            raise InvalidValueError("the lookup table goes further than max_range. Raise that.", "lookup_table")
        return self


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

    def look_up(self) -> float:
        """Return its table's value for the distance. Outside the table it is that of the nearer row."""
        distance, rows = self.distance(), self.spec.table
        after = min(max(bisect_left(rows, (distance,)), 1), len(rows) - 1)
        (near, first, first_noise), (far, second, second_noise) = rows[after - 1], rows[after]
        share = min(max((distance - near) / (far - near), 0.0), 1.0)
        value, noise = first + share * (second - first), first_noise + share * (second_noise - first_noise)
        return value + (self.mount.noise(abs(value) * noise, channel=1) if self._real_distance() is None else 0.0)

    def _real_distance(self) -> float | None:
        """Return what a real board's sensor measures in its place, if one does. inf is nothing in range."""
        return None

    def _echo(self) -> RangeReading:
        if (real := self._real_distance()) is not None:
            return RangeReading(distance=real, target="obstacle" if real < math.inf else "nothing")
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
