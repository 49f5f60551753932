"""How far apart two arrays of values are. Equal values are 0 apart, and NaN equals NaN."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.regression.compare.fields import Kind
from vrobot_sim.regression.compare.tolerances import Tolerance, Unit
from vrobot_sim.sim.clock import NANOSECONDS

Values = NDArray[Any]
Mask = NDArray[np.bool_]

_MOST_OFF_UNIT_LENGTH = 0.01


def measure(kind: Kind, a: Values, b: Values, tolerance: Tolerance | None) -> tuple[Values, Mask] | None:
    """Return the errors and which of them are too large, or None if all values are equal.

    Times are in nanoseconds, and their errors in seconds. A rotation's four numbers lie along the last axis.
    """
    unequal = a != b
    if not unequal.any():
        return None
    with np.errstate(all="ignore"):
        if a.dtype.kind == "f":
            unequal &= ~(np.isnan(a) & np.isnan(b))
            errors = np.where(unequal, np.abs(np.subtract(a, b, dtype=np.float64)), 0.0)
            errors[np.isnan(errors)] = math.inf
        else:  # The difference may not fit a signed type, but it does fit the unsigned one.
            errors = (np.maximum(a, b) - np.minimum(a, b)).view(f"u{a.itemsize}")
        if kind is Kind.ROTATION:
            errors, unequal = _turns(a, b, errors.max(axis=-1)), unequal.any(axis=-1)
            errors[~unequal] = 0.0
        elif kind is Kind.TIME:
            errors = errors / NANOSECONDS
        elif kind is Kind.ANGLE or (tolerance and tolerance.unit is Unit.ANGLE):
            within_turn = errors % math.tau
            errors = np.where(np.isinf(errors), errors, np.minimum(within_turn, math.tau - within_turn))
        if tolerance is None:
            return errors, unequal
        allowed: Any = tolerance.absolute
        if tolerance.relative and kind in {Kind.FLOAT, Kind.INTEGER}:
            allowed += tolerance.relative * np.maximum(np.abs(a, dtype=np.float64), np.abs(b, dtype=np.float64))
        return errors, (errors > allowed) | np.isinf(errors)


def _turns(a: Values, b: Values, otherwise: Values) -> Values:
    """Return the angles between quaternions. One that is not of about unit length is no rotation, but four numbers."""
    length_a, length_b = _lengths(a), _lengths(b)
    a, b = a / length_a[..., None], b / length_b[..., None]
    apart, together = _lengths(a - b), _lengths(a + b)
    angles = 4 * np.arctan2(np.minimum(apart, together), np.maximum(apart, together))
    are_rotations = np.maximum(np.abs(length_a - 1), np.abs(length_b - 1)) <= _MOST_OFF_UNIT_LENGTH
    return np.where(are_rotations, angles, otherwise)


def _lengths(vectors: Values) -> Values:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))
