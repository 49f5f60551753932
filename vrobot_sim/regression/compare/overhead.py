"""The picture of both bags' paths over the world."""

import base64
from io import BytesIO

import numpy as np

from vrobot_sim.regression.compare.backdrop import Backdrop, Points, View, find_backdrop
from vrobot_sim.regression.compare.markup import Markup, polyline, tag
from vrobot_sim.regression.compare.plots import round_step
from vrobot_sim.regression.compare.sides import Sides
from vrobot_sim.regression.compare.tracks import Track, in_frame

Tracks = list[dict[str, Track]]
"""For each side, by topic."""

_WIDTH, _TALLEST, _SHORTEST, _MARGIN = 960, 620, 260, 36  # pixels
_LEAST_SPAN_M = 0.5
_MOST_WORLD_PER_PATH = 8
"""A world is cropped to so many times the size of the paths, or to `_LEAST_CROP_M`."""
_LEAST_CROP_M = 10.0


def overhead(sides: Sides, tracks: Tracks, first_ns: int | None) -> Markup:
    backdrop, tracks, remark = _placed(sides, tracks)
    view = _view(np.vstack([track.points[:, :2] for own in tracks for track in own.values()]), backdrop)
    parts = [_image(backdrop, view)] if backdrop else []
    several = len(tracks[0] | tracks[1]) > 1
    for side, own, letter in zip(sides, tracks, "ab", strict=True):
        for track in own.values():
            pixels = view.pixels(track.points)
            parts.append(polyline(pixels, f"path {letter}", tag("title", f"{side.label}: {track.topic}")))
            parts.append(polyline(pixels[-1:], f"end {letter}"))
    for track in (tracks[1] | tracks[0]).values():
        pixels = view.pixels(track.points)
        if first_ns is not None:
            x, y = (float(np.interp(first_ns, track.elapsed_ns, along)) for along in pixels.T)
            parts.append(tag("circle", cx=x, cy=y, r=8, class_="first"))
        if several:
            name = track.topic.rpartition("/")[0].lstrip("/") or track.topic
            parts.append(tag("text", name, x=float(pixels[0, 0]), y=float(pixels[0, 1]) - 12, class_="name"))
    bar_m = round_step(_WIDTH / 6 / view.pixels_per_metre)
    right, level = _MARGIN + bar_m * view.pixels_per_metre, view.height - _MARGIN // 2
    parts += [
        polyline([(_MARGIN, level), (right, level)], "bar"),
        tag("text", f"{bar_m:g} m", x=right + 8, y=level + 4),
    ]
    picture = tag("svg", *parts, viewBox=f"0 0 {view.width} {view.height}", role="img", aria_label="The paths")
    keys = [tag("span", side.label, class_=f"key {letter}") for side, letter in zip(sides, "ab", strict=True)]
    sources = ", ".join(sorted({topic.rpartition("/")[2] for own in tracks for topic in own}))
    ring = ", and a ring is where the first difference was" if first_ns is not None else ""
    caption = f"From {sources}, {remark}. A dot is the end of a path{ring}. +X is to the right and +Y is up."
    return tag("figure", picture, tag("figcaption", *keys, caption), id="paths")


def _placed(sides: Sides, tracks: Tracks) -> tuple[Backdrop | None, Tracks, str]:
    """Paths are never drawn over a world whose frame they cannot be put in."""
    remark = "with no world, since neither bag holds one"
    for backdrop in filter(None, map(find_backdrop, sides)):
        placed = [
            {topic: moved for topic, track in own.items() if (moved := in_frame(side, track, backdrop.frame))}
            for side, own in zip(sides, tracks, strict=True)
        ]
        if list(map(len, placed)) == list(map(len, tracks)):
            return backdrop, placed, f"over {backdrop.source}"
        remark = f"with no world, since no transform leads to its frame {backdrop.frame!r}"
    return None, tracks, remark


def _view(path: Points, backdrop: Backdrop | None) -> View:
    low, high = path.min(axis=0), path.max(axis=0)
    if backdrop:
        reach = max(_MOST_WORLD_PER_PATH * float((high - low).max()), _LEAST_CROP_M)
        everything = np.vstack([backdrop.extent(), low, high])
        size = np.minimum(np.ptp(everything, axis=0), reach)
        low = np.clip((low + high - size) / 2, everything.min(axis=0), everything.max(axis=0) - size)
        high = low + size
    span_x, span_y = np.maximum(high - low, _LEAST_SPAN_M).tolist()
    scale = min((_WIDTH - 2 * _MARGIN) / span_x, (_TALLEST - 2 * _MARGIN) / span_y)
    height = max(round(span_y * scale) + 2 * _MARGIN, _SHORTEST)
    x, y = ((low + high) / 2).tolist()
    return View(x - _WIDTH / 2 / scale, y + height / 2 / scale, scale, _WIDTH, height)


def _image(backdrop: Backdrop, view: View) -> Markup:
    file = BytesIO()
    backdrop.picture(view).save(file, "PNG")
    address = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return tag("image", href=address, width=view.width, height=view.height)
