"""Designs as the page edits them: keys in their usual spelling, and every value as text."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from vrobot_sim.design.model import fold
from vrobot_sim.server.replies import RefusalError

_NAMED_BY_USERS = frozenset({"meshes", "topics", "wheel_errors", "ports", "xacro_args"})
"""The mappings whose keys are not ours."""
_DEEPEST = 40


def _in_full(value: Any, key: str) -> Any:
    """Write out the short forms that the page has no fields for."""
    match key, value:
        case "controller", str():
            return {"program": value}
        case "args", str():
            with suppress(ValueError):
                return shlex.split(value)
        case "lookup_table", list():
            return [[*row, 0] if isinstance(row, list) and len(row) == 2 else row for row in value]
    return value


def usual_spelling(value: Any, parent: str = "", depth: int = 0) -> Any:
    """A key with nothing after it keeps its default, so it is left out."""
    if depth > _DEEPEST:
        raise RefusalError("bad_request", f"This is nested more than {_DEEPEST} deep.")
    value = _in_full(value, parent)
    if isinstance(value, Mapping):
        keys = {key: key if parent in _NAMED_BY_USERS else fold(key) for key, item in value.items() if item is not None}
        return {usual: usual_spelling(value[key], usual, depth + 1) for key, usual in keys.items()}
    if isinstance(value, list | tuple):
        return [usual_spelling(item, "", depth + 1) for item in value]
    return value if value is None else str(value).lower() if isinstance(value, bool) else str(value)
