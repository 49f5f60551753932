"""The routes of the arm cell. Its controller has all the rules, and its refusals are passed on word for word."""

import asyncio

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from vrobot_sim.cell.report import Cell
from vrobot_sim.server.live import Live
from vrobot_sim.server.replies import RefusalError, read_json, reply

_PATIENCE = 10.0
"""Wall seconds. A pause or a stop waits in the cell for a robot that is away."""
_ACCEPTED = 'The cell takes one of "command", "speed" and "feeder", which has "running" and "period".'


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Feeder(_Strict):
    running: bool | None = None
    period: float | None = None


class _Order(_Strict):
    command: str | None = None
    feeder: _Feeder | None = None
    speed: int | None = None


def _cell_of(live: Live) -> Cell:
    if live.run.cell is None:
        raise RefusalError("not_found", "This simulator has no cell controller. `vrobot cell` runs one.")
    return live.run.cell


async def report(live: Live, _request: web.Request) -> web.Response:
    return reply(await live.watch(_cell_of(live).report))


async def order(live: Live, request: web.Request) -> web.Response:
    cell, given = _cell_of(live), _read_order(await read_json(request))
    if given.command is not None:
        return reply({"reply": await _ask(cell, given.command)})
    if given.feeder is not None:
        cell.set_feeder(given.feeder.running, given.feeder.period)
    if given.speed is not None:
        cell.set_speed(given.speed)
    return reply({"reply": None})


def _read_order(body: object) -> _Order:
    """It has one thing only, so that a refusal never leaves half of it done."""
    try:
        given = _Order.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        causes = {"extra_forbidden": "this cannot be set", "model_type": "input should be an object"}
        cause = causes.get(first["type"], first["msg"].lower())
        raise RefusalError("bad_request", f"{'.'.join(map(str, first['loc']))}: {cause}. {_ACCEPTED}") from None
    if len(given.model_dump(exclude_none=True)) != 1:
        raise RefusalError("bad_request", f"Set one thing at a time. {_ACCEPTED}")
    return given


async def _ask(cell: Cell, line: str) -> str:
    try:
        return await asyncio.wait_for(asyncio.wrap_future(cell.command(line)), _PATIENCE)
    except asyncio.TimeoutError:
        raise RefusalError("unanswered", f"The robot has not answered {line!r} yet. The cell keeps trying.") from None
