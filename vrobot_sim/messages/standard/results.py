"""The standard's result codes, and the errors that they stand for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrobot_sim.errors import UnknownNameError, VrobotError
from vrobot_sim.sim.entities.errors import UnsupportedError
from vrobot_sim.sim.jobs import ShuttingDownError

Fields = Mapping[str, Any]
Codes = Sequence[tuple[type[VrobotError], int]]
"""The first that fits an error counts."""

UNSUPPORTED, OK, NOT_FOUND, INCORRECT_STATE, FAILED = range(5)

_COMMON: Codes = (
    (UnsupportedError, UNSUPPORTED),
    (UnknownNameError, NOT_FOUND),
    (ShuttingDownError, INCORRECT_STATE),
    (VrobotError, FAILED),
)


def result(code: int = OK, *sentences: str) -> dict[str, Any]:
    text = " ".join(sentences).encode(errors="replace").decode()  # It may list files whose names are not UTF-8.
    return {"result": {"result": code, "error_message": text}}


def attempt(work: Callable[[], Fields], codes: Codes = ()) -> Fields:
    """Return a response, or the result for its error. `codes` are those that the service has of its own."""
    try:
        return work()
    except VrobotError as error:
        return result(next(code for kind, code in (*codes, *_COMMON) if isinstance(error, kind)), str(error))
