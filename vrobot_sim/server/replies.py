"""JSON in and out, and the code and status of each kind of error."""

import json
from typing import Any

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.errors import DesignError, UnknownNameError, VrobotError
from vrobot_sim.server.protocol import Failure
from vrobot_sim.sim.commands import WrongTypeError
from vrobot_sim.sim.jobs import ShuttingDownError

MOST_JSON_BYTES = 8 * 2**20
_CODES = (
    (WrongTypeError, "wrong_type"),
    (UnknownNameError, "unknown_name"),
    (DesignError, "bad_design"),
    (ShuttingDownError, "shutting_down"),
    (MachineAwayError, "unanswered"),
    (VrobotError, "refused"),
)
"""The first that fits counts."""
_STATUSES = {"needs_token": 401, "foreign_host": 403, "foreign_origin": 403, "unknown_name": 404, "not_found": 404}
_STATUSES |= {"changed_on_disk": 409, "needs_name": 409, "name_taken": 409, "too_large": 413, "shutting_down": 503}
_STATUSES |= {"too_many_clients": 503, "unanswered": 504}


class RefusalError(VrobotError):
    """An error with a code of its own."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def failure(error: VrobotError) -> Failure:
    code = error.code if isinstance(error, RefusalError) else next(c for kind, c in _CODES if isinstance(error, kind))
    return Failure(code=code, message=str(error))


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=lambda array: array.tolist())


def reply(value: object, status: int = 200) -> web.Response:
    return web.Response(text=to_json(value), status=status, content_type="application/json")


def refusal(error: VrobotError) -> web.Response:
    told = failure(error)
    return reply({"error": told}, _STATUSES.get(told["code"], 400))


def from_json(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text, parse_constant=_no_constant) if text.strip() else {}
        json.dumps(value, ensure_ascii=False).encode()  # An escape can make half a character, which no file can hold.
    except (ValueError, RecursionError) as error:
        raise RefusalError("bad_request", f"This is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise RefusalError("bad_request", 'Expected a JSON object, such as {"name": "value"}.')
    return value


def _no_constant(word: str) -> None:
    raise ValueError(f"{word} is no number")


async def read_body(request: web.Request, most: int) -> bytes:
    body = bytearray()
    while (request.content_length or 0) <= most and len(body) <= most:
        try:
            piece = await request.content.readany()
        except (web.RequestPayloadError, HttpProcessingError):
            raise RefusalError("bad_request", "The body is not as its headers say.") from None
        if not piece:
            return bytes(body)
        body += piece
    raise RefusalError("too_large", f"This is too large. The most is {most // 2**20} MB.")


async def read_json(request: web.Request) -> dict[str, Any]:
    return from_json(await read_body(request, MOST_JSON_BYTES))
