"""The kinds of value that only scenarios have: times, lists that may be one item, and what is checked later."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WrapValidator

from vrobot_sim.design.model import InvalidValueError, fold, quote
from vrobot_sim.design.units import SECONDS, Dimension, Quantity, split_number
from vrobot_sim.design.values import Name

END = math.inf
"""The time that a file calls `end`: the run's last step, whenever that is."""
DUTY = Dimension("duty", {"%": (1, 1)})


def _time_or_end(given: object) -> float:
    return END if fold(given) == "end" else SECONDS.parse(given)


def _as_list(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


def _amount(given: object) -> object:
    split_number(given)
    return given


def _text(given: object) -> str:
    if given is None or isinstance(given, Mapping | list | tuple):
        raise InvalidValueError(f"expected a word or a number, not {quote(given)}. Put it in quotes.")
    if "\0" in (text := str(given)):
        raise InvalidValueError(f"{quote(text)} has a null character in it. Remove it.")
    return text


def _checked_only(given: object, validate: Callable[[object], object]) -> object:
    validate(given)
    return given


def show_time(seconds: float) -> str:
    return f"{round(seconds, 6):.10g} s"


ONE_OR_MORE = BeforeValidator(_as_list)
AS_WRITTEN = WrapValidator(_checked_only)
"""Checks a value as its type, but keeps it as the file has it."""

Time = Annotated[float, SECONDS]
Span = Annotated[float, Quantity(SECONDS.dimension, above=0)]
TimeOrEnd = Annotated[float, PlainValidator(_time_or_end)]
Whole = Annotated[int, Quantity(least=0, whole=True)]
Text = Annotated[str, PlainValidator(_text)]
Texts = Annotated[tuple[Text, ...], ONE_OR_MORE]
Names = Annotated[tuple[Name, ...], ONE_OR_MORE]
Amount = Annotated[Any, PlainValidator(_amount)]
"""A number as it was written. Its unit is known only with the robot, whose joint may turn or slide."""
