"""Numbers in a design: bare ones are millimetres and degrees, and any of them may carry its own unit."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from vrobot_sim.design.model import InvalidValueError, quote
from vrobot_sim.errors import suggest

_NUMBER_AND_UNIT = re.compile(r"([+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*((?:[^\W\d_]|[°%])\D*\d?)?")
_LARGEST, _AS_GOOD_AS_ZERO = 1e9, 1e-100
_FULL_WIDTH = re.compile("[\uff01-\uff5e]+")
_LOOK_ALIKES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MASCULINE ORDINAL INDICATOR}", "--°")

Ratio = tuple[float, float]
"""Multiply by the first and divide by the second to get SI, so that 85 mm is exactly the float 0.085."""


@dataclass(frozen=True, eq=False)
class Dimension:
    """A kind of quantity and its units. The first unit is that of a bare number."""

    name: str
    units: Mapping[str, Ratio]

    @property
    def bare_unit(self) -> str:
        return next(iter(self.units))

    def to_si(self, number: float, unit: str = "") -> float:
        unit = unit or self.bare_unit
        if unit not in self.units:
            unit = next((known for known in self.units if known.casefold() == unit.casefold()), unit)
        if unit not in self.units:
            hint = suggest(unit, self.units) if self.bare_unit else "It takes no unit."
            raise InvalidValueError(f"{unit!r} is not a unit of {self.name}. {hint}")
        multiplier, divisor = self.units[unit]
        return number * multiplier / divisor

    def from_si(self, value: float) -> float:
        multiplier, divisor = self.units[self.bare_unit]
        return value * divisor / multiplier

    def show(self, value: float) -> str:
        """Write an SI value in the unit of a bare number."""
        return f"{self.from_si(value):.10g} {self.bare_unit}".rstrip()


def _per(suffix: str, dimension: Dimension) -> dict[str, Ratio]:
    return {unit + suffix: ratio for unit, ratio in dimension.units.items()}


PLAIN = Dimension("this number", {"": (1, 1)})
LENGTH = Dimension("length", {"mm": (1, 1000), "cm": (1, 100), "m": (1, 1), "in": (254, 10000), "ft": (3048, 10000)})
ANGLE = Dimension("angle", {"deg": (math.pi, 180), "°": (math.pi, 180), "rad": (1, 1)})
SPEED = Dimension("speed", _per("/s", LENGTH) | dict(LENGTH.units))
TURN_SPEED = Dimension("turning speed", _per("/s", ANGLE) | {"rpm": (math.pi, 30)} | dict(ANGLE.units))
ACCELERATION = Dimension("acceleration", _per("/s²", LENGTH) | _per("/s2", LENGTH) | _per("/s^2", LENGTH))
TURN_ACCELERATION = Dimension("turning acceleration", _per("/s²", ANGLE) | _per("/s2", ANGLE) | _per("/s^2", ANGLE))
PERCENT = Dimension("share", {"%": (1, 100)})
FREQUENCY = Dimension("frequency", {"Hz": (1, 1), "kHz": (1000, 1)})


def split_number(given: object) -> tuple[float, str]:
    """Return a finite number and the unit written after it, which is empty for a bare number."""
    if isinstance(given, Real) and not isinstance(given, bool):
        # A whole number can be too large for a float.
        number, unit = math.inf if isinstance(given, int) and abs(given) > _LARGEST else float(given), ""
    elif isinstance(given, str) and (match := _NUMBER_AND_UNIT.fullmatch(tidy(given))):
        number, unit = float(match[1]), match[2] or ""
    elif isinstance(given, str) and re.search(r"\d,\d", given):
        raise InvalidValueError(
            f"{quote(given)} has a comma in it. Write decimals with a point, and thousands with nothing."
        )
    else:
        raise InvalidValueError(f"expected a finite number, not {quote(given)}.")
    if not abs(number) <= _LARGEST:
        raise InvalidValueError(f"expected a finite number of at most {_LARGEST:g}, not {quote(given)}.")
    return number * (abs(number) >= _AS_GOOD_AS_ZERO), unit  # Its square, or one over it, must be a number too.


def tidy(text: str) -> str:
    """Return typed text in lower case, with a plain minus and degree sign for their look-alikes."""
    if not text.isascii():
        # Only wide letters and digits are normalised: 10² must not become 102.
        text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text).translate(_LOOK_ALIKES)
    return text.strip().casefold()


@dataclass(frozen=True)
class Quantity:
    """Annotates a number with its dimension and its range. The range is in the unit of a bare number."""

    dimension: Dimension = PLAIN
    least: float | None = None
    most: float | None = None
    above: float | None = None
    whole: bool = False

    def parse(self, given: object) -> float:
        """Return the SI value of a number as a file has it."""
        to_si, show = self.dimension.to_si, self.dimension.show
        value = to_si(*split_number(given))
        if self.least is not None and value < to_si(self.least):
            raise InvalidValueError(f"{given} is too small. The least is {show(to_si(self.least))}.")
        if self.most is not None and value > to_si(self.most):
            raise InvalidValueError(f"{given} is too large. The most is {show(to_si(self.most))}.")
        if self.above is not None and value <= to_si(self.above):
            raise InvalidValueError(f"{given} is too small. It must be more than {show(to_si(self.above))}.")
        if self.whole and value != round(value):
            raise InvalidValueError(f"{given} is not a whole number. The nearest is {round(value)}.")
        return round(value) if self.whole else value

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self.parse)

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        facts = {
            "type": ["integer" if self.whole else "number", "string"],
            "minimum": self.least,
            "maximum": self.most,
            "exclusiveMinimum": self.above,
            "x-unit": self.dimension.bare_unit or None,
        }
        return {key: value for key, value in facts.items() if value is not None}


Number = Annotated[float, Quantity()]
Length = Annotated[float, Quantity(LENGTH)]
Distance = Annotated[float, Quantity(LENGTH, least=0)]
Size = Annotated[float, Quantity(LENGTH, above=0)]
Angle = Annotated[float, Quantity(ANGLE)]
Speed = Annotated[float, Quantity(SPEED, above=0)]
TurnSpeed = Annotated[float, Quantity(TURN_SPEED, above=0)]
RATE = Quantity(FREQUENCY, least=0.01, most=10_000)
Rate = Annotated[float, RATE]
SECONDS = Quantity(Dimension("time", {"s": (1, 1), "ms": (1, 1000), "min": (60, 1), "h": (3600, 1)}), least=0)

Position = tuple[Length, Length, Length]
FloorPosition = tuple[Length, Length]
Rotation = tuple[Angle, Angle, Angle]
"""Roll, pitch and yaw about the fixed X, Y and Z."""
