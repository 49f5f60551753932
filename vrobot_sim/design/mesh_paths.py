"""Finds the files that designs and meshes name, even if the names were written on Windows."""

import os
import re
import unicodedata
from pathlib import Path

from vrobot_sim.design.mistakes import FileError, Mistake

ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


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


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one).casefold() == unicodedata.normalize("NFC", other).casefold()
