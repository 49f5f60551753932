"""The values in a design that are not plain numbers: names, colours, axes and ports."""

import math
import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache, partial
from typing import Annotated

from PIL import ImageColor
from pydantic import PlainValidator, WithJsonSchema

from vrobot_sim.design.limits import LONGEST_NAME
from vrobot_sim.design.model import InvalidValueError, quote
from vrobot_sim.design.units import Quantity, tidy
from vrobot_sim.errors import suggest

MOST_BOARDS = 1_000_000
DIGITAL_PORTS = tuple(f"D{number}" for number in range(24))
ANALOG_PORTS = tuple(f"ADC{number}" for number in range(8))
_PORT = re.compile(r"(D|V|ADC)\s*([0-9]{1,4})")
_PORT_RANGES = {"D": "D0 to D23", "V": "V0 to V9999", "ADC": "ADC0 to ADC7"}

_AXES = {
    "+x": (1.0, 0.0, 0.0),
    "-x": (-1.0, 0.0, 0.0),
    "+y": (0.0, 1.0, 0.0),
    "-y": (0.0, -1.0, 0.0),
    "+z": (0.0, 0.0, 1.0),
    "-z": (0.0, 0.0, -1.0),
}


def parse_port(given: object, families: Sequence[str] = ("D", "V", "ADC")) -> str:
    """Return the usual spelling of a port's name, which must be of one of `families`."""
    match = _PORT.fullmatch(str(given).strip().upper())
    if match and match[1] in families:
        name = f"{match[1]}{int(match[2])}"
        if match[1] == "V" or name in DIGITAL_PORTS or name in ANALOG_PORTS:
            return name
    ranges = ", ".join(_PORT_RANGES[family] for family in families)
    raise InvalidValueError(f"{quote(given)} is not a port that can be used here. Choose from: {ranges}.")


def parse_name(given: object) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int):
        raise InvalidValueError(f"expected a name, not {quote(given)}.")
    if len(str(given)) > LONGEST_NAME:
        raise InvalidValueError(f"the name {quote(given)} is too long. The most is {LONGEST_NAME:,} characters.")
    name = unicodedata.normalize("NFC", str(given)).strip()
    if not name:
        raise InvalidValueError("a name cannot be empty.")
    if any(unicodedata.category(character) in {"Cc", "Cs"} for character in name):
        raise InvalidValueError(f"the name {name!r} has a control character in it. Remove it.")
    return name


@lru_cache
def _nearest_color(word: str) -> str:
    return "".join(f"Did you mean {name!r}? " for name in get_close_matches(word.casefold(), ImageColor.colormap, n=1))


def _parse_color(given: object) -> tuple[int, int, int]:
    if isinstance(given, list | tuple) and len(given) == 3:
        red, green, blue = (int(Quantity(least=0, most=255, whole=True).parse(level)) for level in given)
        return red, green, blue
    try:
        red, green, blue = ImageColor.getrgb(str(given).replace(" ", ""))[:3]
    except ValueError:
        raise InvalidValueError(
            f"{quote(given)} is not a colour. {_nearest_color(str(given))}"
            'Write "#2f6fed", [47, 111, 237] or a CSS name such as teal.'
        ) from None
    return _parse_color([red, green, blue])  # Pillow lets rgb(300, 0, 0) through.


def _parse_axis(given: object) -> tuple[float, float, float]:
    if isinstance(given, list | tuple) and len(given) == 3:
        x, y, z = (Quantity().parse(number) for number in given)
        length = math.hypot(x, y, z)
        if length == 0:
            raise InvalidValueError("an axis of [0, 0, 0] points nowhere. Write a direction, such as +z.")
        return x / length, y / length, z / length
    word = tidy(str(given)).replace(" ", "")
    axis = _AXES.get(word) or _AXES.get(f"+{word}")
    if axis is None:
        raise InvalidValueError(
            f"{quote(given)} is neither an axis nor a vector of three numbers. {suggest(word, _AXES)}"
        )
    return axis


def _port_of(*families: str) -> PlainValidator:
    return PlainValidator(lambda given: parse_port(given, families))


def _port_schema(*families: str) -> WithJsonSchema:
    return WithJsonSchema({"title": " or ".join(_PORT_RANGES[family] for family in families), "type": "string"})


def _word_or_three_schema(title: str, number: dict[str, object]) -> WithJsonSchema:
    return WithJsonSchema({"title": title, "type": ["string", "array"], "items": number, "minItems": 3, "maxItems": 3})


Name = Annotated[str, PlainValidator(parse_name), WithJsonSchema({"title": "name", "type": ["string", "integer"]})]
Kind = Annotated[str, PlainValidator(partial(parse_name)), WithJsonSchema({"title": "kind", "type": "string"})]
"""The kind of a piece. It is no `Name`, so that an assembly leaves it alone when it renames its own parts."""
Color = Annotated[
    tuple[int, int, int],
    PlainValidator(_parse_color),
    _word_or_three_schema("colour", {"type": "integer", "minimum": 0, "maximum": 255}),
]
Axis = Annotated[
    tuple[float, float, float], PlainValidator(_parse_axis), _word_or_three_schema("axis", {"type": "number"})
]
BoardNumber = Annotated[int, Quantity(least=0, most=MOST_BOARDS, whole=True)]
DigitalPort = Annotated[str, _port_of("D"), _port_schema("D")]
ServoPort = Annotated[str, _port_of("D", "V"), _port_schema("D", "V")]
AnalogPort = Annotated[str, _port_of("ADC"), _port_schema("ADC")]
