"""Writes SI values as design data, in the shortest form that reads back as the same bits."""

from collections.abc import Iterable, Mapping
from typing import Any

from vrobot_sim.design.units import ANGLE, LENGTH, Dimension

Data = dict[str, Any]


def quantity(value: float, dimension: Dimension) -> float | str:
    if not abs(value) < 1e6:  # Too large for a bare number, and perhaps for validation, which will say so.
        return _in_si(value, dimension)
    bare = float(f"{dimension.from_si(value):.9g}")
    if dimension.to_si(bare) != value:
        return _in_si(value, dimension)
    return int(bare) if bare.is_integer() else bare


def _in_si(value: float, dimension: Dimension) -> str:
    return f"{float(value)!r} {next(unit for unit, ratio in dimension.units.items() if ratio == (1, 1))}"


def length(metres: float) -> float | str:
    return quantity(metres, LENGTH)


def angle(radians: float) -> float | str:
    return quantity(radians, ANGLE)


def placement(position: Iterable[float], rotation: Iterable[float], key: str = "position") -> Data:
    both = {key: list(map(length, position)), "rotation": list(map(angle, rotation))}
    return {name: values for name, values in both.items() if any(values)}


def given(values: Mapping[str, Any]) -> Data:
    """Leave out the keys that have no value."""
    return {key: value for key, value in values.items() if value is not None and value not in ({}, [])}
