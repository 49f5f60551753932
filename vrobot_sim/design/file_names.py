"""Finds the files that designs and meshes name, even if the names were written on Windows."""

import os
import re
import unicodedata
from pathlib import Path

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.errors import suggest

ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
FILE_ADDRESS = re.compile(r"^file:(//(localhost(?=/))?)?", re.IGNORECASE)


def find_ignoring_case(path: Path) -> Path:
    """Return the path as the disk spells it. What is not there in any letter case stays as it was given."""
    if os.path.exists(path):
        return path
    found = Path()
    for step in path.parts:
        alike = [] if os.path.exists(found / step) else [name for name in names_in(found) if _same(name, step)]
        if alike[1:]:
            cause = f"there is no {step!r}, and {' and '.join(alike)} differ from it only in letter case. Name one."
            raise FileError(Mistake(cause, str(path)))
        found /= alike[0] if alike else step
    return found


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def with_suggestion(cause: str, name: str, folder: Path, endings: tuple[str, ...]) -> str:
    """Follow the words about a missing file with the files of its kind that a folder has, if any."""
    beside = [each for each in names_in(folder) if each.lower().endswith(endings)]
    return f"{cause} {suggest(name, beside)}" if beside else cause


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one).casefold() == unicodedata.normalize("NFC", other).casefold()
