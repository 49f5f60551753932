"""The routes by which the recorder's channels come and go as CSV."""

import asyncio
from copy import deepcopy

from aiohttp import web

from vrobot_sim.design.text import decode
from vrobot_sim.server.live import Live
from vrobot_sim.server.replies import read_body, reply
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.signals.csv_text import write_csv

_MOST_BYTES = 16 * 2**20


async def download(live: Live, _request: web.Request) -> web.Response:
    channels = await live.call(lambda: deepcopy(live.simulation._network.catalogue.tape.channels))
    headers = {"Content-Disposition": 'attachment; filename="signals.csv"'}
    return web.Response(text=await asyncio.to_thread(write_csv, channels), content_type="text/csv", headers=headers)


async def upload(live: Live, request: web.Request) -> web.Response:
    name = request.query.get("name", "the file")
    text = decode(await read_body(request, _MOST_BYTES), name)
    await live.call(lambda: live.run.runner.apply(Command("load_channels", {"text": text, "name": name})))
    return reply({})
