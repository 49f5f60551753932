"""Builds HTML and SVG, in which all text is escaped unless it was built here."""

from collections.abc import Iterable
from html import escape

import numpy as np

from vrobot_sim.regression.compare.wording import printable

_LONGEST_TEXT = 1000


class Markup(str):
    __slots__ = ()


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """In an attribute's name `_` is `-`, except that `class_` is `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(f"{value:.1f}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{written}>{joined(*children)}</{name}>")


def joined(*children: str) -> Markup:
    return Markup("".join(child if isinstance(child, Markup) else _text(child) for child in children))


def polyline(pixels: Iterable[object], class_: str, *children: str) -> Markup:
    points = np.asarray(pixels).tolist()
    # A line of one point is drawn as a dot, by its round ends.
    written = " ".join(f"{x:.1f},{y:.1f}" for x, y in (points if len(points) > 1 else 2 * points))
    return tag("polyline", *children, points=written, class_=class_)


def _text(text: str) -> str:
    return escape(printable(text[:_LONGEST_TEXT]) + "..." * (len(text) > _LONGEST_TEXT))
