"""Plots of an error over time."""

import math

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.regression.compare.markup import Markup, polyline, tag

Floats = NDArray[np.float64]

_WIDTH, _HEIGHT = 460, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 440, 16, 146
_TINY, _HUGE = 1e-300, 1e300


def round_step(most: float) -> float:
    """Return the largest of 1, 2, 5, 10, 20... or of their tenths and so on, that is no more than `most`."""
    decade = 10.0 ** math.floor(math.log10(most))
    return decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= most)


def plot(title: str, times: Floats, errors: Floats, end: float, first: float | None, unbounded: Floats) -> Markup:
    """Times are in seconds. `first` is that of the first difference, and `unbounded` those of infinite errors."""
    errors = np.minimum(errors, _HUGE)
    largest = max(float(errors.max(initial=0.0)), 0.0) or 1.0
    step = round_step(max(largest, _TINY) / 2)
    steps = max(math.ceil(largest / step), 1)

    def x(seconds: float | Floats) -> Floats:
        return np.asarray(_LEFT + (_RIGHT - _LEFT) * np.minimum(seconds, end) / end)

    def y(error: float | Floats) -> Floats:
        return np.asarray(_BOTTOM - (_BOTTOM - _TOP) * (error / (steps * step)))

    parts = []
    for level in step * np.arange(steps + 1):
        parts.append(polyline([(_LEFT, y(level)), (_RIGHT, y(level))], "rule"))
        parts.append(tag("text", f"{level:.3g}", x=_LEFT - 6, y=float(y(level)) + 4, text_anchor="end"))
    for seconds in np.arange(0, end * 1.0001, round_step(end / 3)):
        parts.append(polyline([(x(seconds), _BOTTOM), (x(seconds), _BOTTOM + 4)], "rule"))
        parts.append(tag("text", f"{seconds:.4g} s", x=float(x(seconds)), y=_BOTTOM + 17, text_anchor="middle"))
    if first is not None:
        parts.append(polyline([(x(first), _TOP), (x(first), _BOTTOM)], "first"))
    if len(unbounded):
        marks = "".join(f"M{at:.1f} 3v8" for at in x(unbounded))
        parts.append(tag("path", tag("title", "NaN or infinity against another value"), d=marks, class_="unbounded"))
    if len(times):
        parts.append(polyline(np.column_stack([x(times), y(errors)]), "error"))
    picture = tag("svg", *parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label="The error over time")
    return tag("figure", tag("figcaption", title), picture, class_="plot")
