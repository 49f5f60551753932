"""How far two values may be apart, and which values a tolerance is for."""

import math
import re
from dataclasses import dataclass
from enum import Enum, auto

from vrobot_sim.design.units import ANGLE, LENGTH, tidy
from vrobot_sim.errors import suggest
from vrobot_sim.regression.compare.fields import Kind
from vrobot_sim.regression.compare.patterns import RuleError

_AMOUNT = re.compile(r"\+?((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)\s*([^\W\d]*|[°%])")


class Unit(Enum):
    NONE = auto()
    LENGTH = auto()
    ANGLE = auto()
    TIME = auto()
    SHARE = auto()


_UNITS = {
    "": (Unit.NONE, (1, 1)),
    **{name: (Unit.LENGTH, LENGTH.units[name]) for name in ("m", "cm", "mm")},
    **{name: (Unit.ANGLE, ratio) for name, ratio in ANGLE.units.items()},
    **{name: (Unit.TIME, (1, 1000**power)) for power, name in enumerate(("s", "ms", "us", "ns"))},
    "%": (Unit.SHARE, (1, 100)),
}

# For each unit: the kinds that it is for anywhere inside what a rule names, and those that the rule must name itself.
# So a tolerance for a whole pose or topic does not let a status, a count or a stamp slip through.
_KINDS = {
    Unit.NONE: ({Kind.FLOAT, Kind.ANGLE, Kind.ROTATION}, {Kind.INTEGER, Kind.TIME}),
    Unit.LENGTH: ({Kind.FLOAT}, set()),
    Unit.ANGLE: ({Kind.ANGLE, Kind.ROTATION}, {Kind.FLOAT}),
    Unit.TIME: ({Kind.TIME}, {Kind.FLOAT}),
    Unit.SHARE: ({Kind.FLOAT}, {Kind.INTEGER}),
}


@dataclass(frozen=True)
class Tolerance:
    absolute: float = 0.0
    relative: float = 0.0
    """A share of the larger value, which adds to `absolute`."""
    unit: Unit = Unit.NONE

    @classmethod
    def parse(cls, amount: str, rule: str) -> "Tolerance":
        found = _AMOUNT.fullmatch(tidy(amount))
        if not found or not math.isfinite(float(found[1])):
            hint = " Write decimals with a point." if re.search(r"\d,\d", amount) else ""
            raise RuleError(
                f"The tolerance {rule!r} does not end in a finite number of 0 or more.{hint} "
                "Write it as in 1e-6, /scan=2cm or /odom:orientation=0.5deg."
            )
        if found[2] not in _UNITS:
            raise RuleError(f"The tolerance {rule!r} has an unknown unit. {suggest(found[2], filter(None, _UNITS))}")
        unit, (multiplier, divisor) = _UNITS[found[2]]
        value = float(found[1]) * multiplier / divisor
        return cls(relative=value, unit=unit) if unit is Unit.SHARE else cls(value, unit=unit)

    def is_for(self, kind: Kind, is_named: bool) -> bool:
        anywhere, if_named = _KINDS[self.unit]
        return kind in anywhere or (is_named and kind in if_named)
