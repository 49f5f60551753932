"""A condition's bounds, in the unit of what it reads."""

import math
from functools import partial
from typing import get_args

from pydantic import TypeAdapter, ValidationError

from vrobot_sim.design.model import InvalidValueError, fold, quote
from vrobot_sim.design.units import LENGTH, Quantity
from vrobot_sim.errors import suggest
from vrobot_sim.regression.scenarios.format.conditions import Condition
from vrobot_sim.regression.scenarios.judging.probes import Probe, Value, show_amount
from vrobot_sim.sim.results import Target

_ROUNDING = 1e-9
"""A robot that is driven 1 m has gone 1 m, though a sum of steps may fall short by a bit."""


class Exactly:
    """The one right value of a switch or a word."""

    def __init__(self, condition: Condition, probe: Probe, sample: bool | str) -> None:
        self._wanted: Value = fold(condition.equals)
        if condition.equals is None or condition.within is not None:
            example = "true" if isinstance(sample, bool) else sample
            raise InvalidValueError(f"{probe.what} is no number. Give it equals alone, as in 'equals: {example}'.")
        if isinstance(sample, bool):
            try:
                self._wanted = TypeAdapter(bool).validate_python(self._wanted)
            except ValidationError:
                raise InvalidValueError(f"expected true or false, not {quote(condition.equals)}.", "equals") from None
        elif fold(condition.field) == "target" and self._wanted not in get_args(Target):
            hint = suggest(condition.equals, get_args(Target))
            raise InvalidValueError(f"{quote(condition.equals)} is no target. {hint}", "equals")

    def hold(self, value: Value) -> bool:
        return self._wanted == (value if isinstance(value, bool) else fold(value))

    def miss(self, value: Value) -> float:
        return float(not self.hold(value))

    def show(self, value: Value) -> str:
        return fold(value) if isinstance(value, bool) else str(value)

    def __str__(self) -> str:
        return self.show(self._wanted)


class Between:
    """The range of a number. That of an angle runs anticlockwise from its least to its most."""

    def __init__(self, condition: Condition, probe: Probe) -> None:
        self._probe, show = probe, partial(show_amount, dimension=probe.dimension)
        if condition.equals is not None:
            middle, margin = self._amount(condition, "equals", 0.0), self._amount(condition, "within", 0.0)
            self._low, self._high = middle - margin, middle + margin
            self._text = f"within {show(margin)} of {show(middle)}" if margin else show(middle)
        else:
            self._low, self._high = self._amount(condition, "min", -math.inf), self._amount(condition, "max", math.inf)
            self._text = f"from {show(self._low)} to {show(self._high)}"
            if condition.min is None or condition.max is None:
                self._text = f"at least {show(self._low)}" if condition.max is None else f"at most {show(self._high)}"
        self._check()

    def hold(self, value: Value) -> bool:
        return self.miss(value) <= _ROUNDING

    def miss(self, value: Value) -> float:
        """Return how far outside it is. NaN is outside everything."""
        number = float(value)
        if self._probe.is_circular and math.isfinite(number):
            middle = (self._low + self._high) / 2
            number = middle + math.remainder(number - middle, math.tau)
        if self._low <= number <= self._high:
            return 0.0
        return math.inf if math.isnan(number) else self._low - number if number < self._low else number - self._high

    def show(self, value: Value) -> str:
        if value in (math.inf, -math.inf) and self._probe.dimension is LENGTH:
            return "nothing in range" if value == math.inf else "something too near to measure"
        ends = tuple(end for end in (self._low, self._high) if math.isfinite(end) and not self.hold(value))
        return show_amount(float(value), self._probe.dimension, ends)

    def __str__(self) -> str:
        return self._text

    def _amount(self, condition: Condition, key: str, default: float) -> float:
        try:
            return (
                default if (given := getattr(condition, key)) is None else Quantity(self._probe.dimension).parse(given)
            )
        except InvalidValueError as error:
            raise InvalidValueError(str(error), key) from None

    def _check(self) -> None:
        what, _, _, (least, most), is_circular = self._probe
        if is_circular and not self._high - self._low < math.tau:
            raise InvalidValueError(
                f"an angle goes round, so {what} is always {self}. Give a min and a max, less apart."
            )
        if self._low > self._high:
            hint = " An angle may go past 180, as from 170 to 190." if is_circular else ""
            raise InvalidValueError(f"nothing is {self}.{hint}")
        if self._low <= least and self._high >= most:
            raise InvalidValueError(f"{what} is always {self}, so this could never fail. Narrow the bounds.")
        if self._low > most + _ROUNDING or self._high < least - _ROUNDING:
            raise InvalidValueError(f"{what} is never {self}.")


Bounds = Exactly | Between


def make_bounds(condition: Condition, probe: Probe) -> Bounds:
    sample = probe.read()
    return Exactly(condition, probe, sample) if isinstance(sample, bool | str) else Between(condition, probe)
