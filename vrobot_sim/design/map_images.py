"""Reads a map's image as grey levels."""

import re
import warnings
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from vrobot_sim.design.confinement import about_to_read
from vrobot_sim.design.model import InvalidValueError

MOST_CELLS = 100_000_000

_FORMATS = ("PNG", "BMP", "PPM", "JPEG", "GIF", "TIFF")
_LONGEST_HEADER = 2**16
_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_NETPBM = re.compile(rb"(?:\xef\xbb\xbf)?P([2356])" + (_GAP + rb"(\d{1,12})") * 3 + rb"(?:#[^\r\n]*)?\s")
_LUMA = np.array([299, 587, 114], np.uint32)  # Rec. 601, in thousandths
_PNG_DEPTH_AT = 24
_ROWS_AT_ONCE, _PIXELS_AT_ONCE = 256, 2**20
_CUT_SHORT = "is cut short or damaged. Copy or save it again"


class Shades(NamedTuple):
    """An image, top row first."""

    grey: NDArray[np.uint8]
    see_through: NDArray[np.bool_] | None = None
    """The pixels that are not fully opaque, if there can be any."""


def read_shades(path: Path) -> Shades:
    """Read an image by its content, whatever its name ends in. Raises `InvalidValueError`."""
    about_to_read(path)
    try:
        with path.open("rb") as file:
            start = file.read(_LONGEST_HEADER)
            if start.startswith(b"version https://git-lfs"):
                raise InvalidValueError("is only a Git LFS pointer. Fetch the image with 'git lfs pull'")
            # Pillow reads these a pixel at a time, unless they are binary with 255 levels.
            if header := _NETPBM.match(start):
                return _read_netpbm(file, header)
            return _read_with_pillow(file, start)
    except InvalidValueError as error:
        cause = str(error)
    except Image.DecompressionBombError:
        cause = f"has too many pixels. The most is {MOST_CELLS:,}: crop it, or use larger cells"
    except UnidentifiedImageError:
        cause = "is not a PGM, PNG, BMP, JPEG, GIF or TIFF image, or its header is damaged" if start else "is empty"
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        reason = getattr(error, "strerror", None)
        cause = f"cannot be read: {reason.lower()}" if reason else _CUT_SHORT
    raise InvalidValueError(f"the image {str(path)!r} {cause}.")


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_CELLS:
        advice = f". The most is {MOST_CELLS:,}: crop it, or use larger cells" if width * height else ""
        raise InvalidValueError(f"has {width:,} x {height:,} pixels{advice}")


def _read_netpbm(file: BinaryIO, header: re.Match[bytes]) -> Shades:
    kind, width, height, white = map(int, header.groups())
    _check_size(width, height)
    if not 0 < white < 2**16:
        raise InvalidValueError(f"gives {white} as its greatest level, which must be from 1 to 65535")
    count = width * height * (3 if kind in {3, 6} else 1)
    file.seek(header.end())
    if kind in {2, 3}:
        levels = _text_levels(file.read())[:count]
    else:
        dtype = np.dtype("u1" if white < 256 else ">u2")
        content = file.read(count * dtype.itemsize + 2)
        if header[0].endswith(b"\r") and content.startswith(b"\n") and len(content) > count * dtype.itemsize:
            content = content[1:]  # A header that was written on Windows ends in two characters.
        levels = np.frombuffer(content, dtype, min(count, len(content) // dtype.itemsize))
    if len(levels) < count:
        raise InvalidValueError(f"has {width:,} x {height:,} pixels by its header, but {_CUT_SHORT}")
    if levels.min() < 0 or levels.max() > white:
        raise InvalidValueError(f"has levels outside the 0 to {white} that its header gives")
    return Shades(_grey(levels.reshape(height, width, -1), white))


def _text_levels(text: bytes) -> NDArray[np.integer]:
    text = re.sub(rb"#[^\r\n]*", b"", text).strip(b" \t\r\n\x1a")
    if stray := text.translate(None, b"0123456789 \t\r\n\v\f"):
        raise InvalidValueError(f"has {chr(stray[0])!r} among its levels, which must be whole numbers")
    return np.fromstring(text, np.int64, sep=" ")


def _read_with_pillow(file: BinaryIO, start: bytes) -> Shades:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its limit on size is a little below ours.
        image = Image.open(file, formats=_FORMATS)
        _check_size(*image.size)
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, and not scale it.
            levels, clear = np.asarray(image).clip(0, 2**16 - 1), image.info.get("transparency")
            return Shades(_grey(levels[..., None], 2**16 - 1), None if clear is None else levels == clear)
        if image.format == "PNG" and image.mode == "L":  # It scales 2-bit and 4-bit greys, but not the transparent one.
            white = 2 ** start[_PNG_DEPTH_AT] - 1
            if image.info.get("transparency", 256) <= white:
                image.info["transparency"] *= 255 // white
        mode = ("L" if image.mode in {"1", "L", "LA"} else "RGB") + ("A" if image.has_transparency_data else "")
        grey = np.empty(image.size[::-1], np.uint8)
        see_through = np.empty(grey.shape, np.bool_) if mode.endswith("A") else None
        rows = max(_PIXELS_AT_ONCE // image.width, 1)
        for first in range(0, image.height, rows):
            strip = image.crop((0, first, image.width, min(first + rows, image.height)))
            pixels = np.atleast_3d(np.asarray(strip.convert(mode)))
            if see_through is not None:
                pixels, see_through[first : first + rows] = pixels[..., :-1], pixels[..., -1] < 255
            grey[first : first + rows] = _grey(pixels, 255)
    return Shades(grey, see_through)


def _grey(levels: NDArray[np.integer], white: int) -> NDArray[np.uint8]:
    """Turn (rows, columns, 1 or 3) levels into 8-bit grey by way of 16 bits, and round down, as Nav2's library does."""
    if levels.shape[2] == 1 and white == 255:
        return levels[..., 0].astype(np.uint8)
    widened = np.floor(np.arange(white + 1) * (2**16 - 1) / white + 0.5).astype(np.uint32)
    grey = np.empty(levels.shape[:2], np.uint8)
    for first in range(0, len(grey), _ROWS_AT_ONCE):
        rows = widened[levels[first : first + _ROWS_AT_ONCE]]
        wide = rows[..., 0] if levels.shape[2] == 1 else (rows @ _LUMA + 500) // 1000
        grey[first : first + _ROWS_AT_ONCE] = wide // 257
    return grey
