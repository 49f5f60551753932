"""Saves a map in Nav2's format."""

import io
import json
import os
import re
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vrobot_sim.design.occupancy import FREE, OCCUPIED, UNKNOWN, Occupancy
from vrobot_sim.design.saving import save
from vrobot_sim.errors import DesignError, suggest

ImageFormat = Literal["pgm", "png"]


_PILLOW_FORMATS = {"pgm": "PPM", "png": "PNG"}
_GREYS = {OCCUPIED: 0, FREE: 254, UNKNOWN: 205}


def map_files(
    occupancy: Occupancy, path: str | os.PathLike[str], image_format: ImageFormat = "pgm"
) -> dict[Path, bytes]:
    """Return the content of a map's image, and then that of its YAML file at `path`. The two share a stem."""
    if image_format not in _PILLOW_FORMATS:
        raise DesignError(f"A map cannot be saved as {image_format!r}. {suggest(image_format, _PILLOW_FORMATS)}")
    path = Path(path)
    if (image_path := path.with_suffix(f".{image_format}")) == path:
        raise DesignError(f"{path} is the name of the map's image. Name its YAML file: {path.with_suffix('.yaml')}")
    greys, mode = _greys(occupancy.cells[::-1])
    image = io.BytesIO()
    Image.fromarray(greys).save(image, _PILLOW_FORMATS[image_format])
    name = image_path.name
    keys = {
        "image": name if re.fullmatch(r"\w[\w.-]*", name) else json.dumps(name, ensure_ascii=False),
        "mode": mode,
        "resolution": _number(occupancy.resolution),
        "origin": f"[{', '.join(map(_number, occupancy.origin))}]",
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,  # Under 0.25, which Nav2 long wrote, the unknown grey would come back as free.
    }
    text = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return {image_path: image.getvalue(), path: text.encode(errors="surrogateescape")}


def write_map(occupancy: Occupancy, path: str | os.PathLike[str], image_format: ImageFormat = "pgm") -> Path:
    """Write `map_files`, over any that are there, and return the image's path."""
    files = map_files(occupancy, path, image_format)
    save(files)
    return next(iter(files))


def _greys(cells: NDArray[np.int8]) -> tuple[NDArray[np.uint8], str]:
    """Only the mode `raw` keeps the values between free and occupied."""
    if ((cells > FREE) & (cells < OCCUPIED)).any():
        return cells.astype(np.uint8), "raw"
    grey_of = np.zeros(256, np.uint8)
    grey_of[list(_GREYS)] = list(_GREYS.values())
    return grey_of[cells], "trinary"


def _number(value: float) -> str:
    """Some YAML readers take 1e-05 for text."""
    return np.format_float_positional(value + 0.0, trim="0")
