"""The routes, and the handlers of those that have no file of their own."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from aiohttp import WSCloseCode, web

from vrobot_sim.server import cameras, cell, recordings
from vrobot_sim.server.calls import check_arguments, list_calls, perform
from vrobot_sim.server.designer import routes as designer
from vrobot_sim.server.live import Live
from vrobot_sim.server.page import BUNDLE, NO_BUNDLE
from vrobot_sim.server.replies import MOST_JSON_BYTES, RefusalError, read_json, reply
from vrobot_sim.server.session import Session
from vrobot_sim.server.signals import describe_signals
from vrobot_sim.server.state import Wish

_Handler = Callable[[Live, web.Request], Awaitable[web.StreamResponse]]

_BETWEEN_PINGS = 60
PATIENCE_AT_THE_END = 0.05
ASSETS = ("/app.js", "/app.css", "/icon.svg", "/licences.txt")
"""They are the same for everyone, so they need no token."""


async def _file(live: Live, request: web.Request) -> web.StreamResponse:
    page = "cell.html" if request.path == "/" and live.run.cell is not None else "index.html"
    path = BUNDLE / (request.path[1:] if request.path in ASSETS else page)
    if not path.exists():
        raise RefusalError("not_found", NO_BUNDLE)
    return web.FileResponse(path)


async def _scene(live: Live, _request: web.Request) -> web.Response:
    scene, _ = await live.frame(Wish(beams=False, panel=False))
    return reply(scene)


async def _state(live: Live, request: web.Request) -> web.Response:
    robot = request.query.get("robot")
    name = None if robot is None else await live.call(lambda: live.simulation.robots[robot].name)
    _, state = await live.frame(Wish(name))
    return reply(state)


async def _signals(live: Live, request: web.Request) -> web.Response:
    return reply(await live.watch(partial(describe_signals, live.run, request.query.get("matching", ""))))


async def _geometry(live: Live, request: web.Request) -> web.Response:
    if (content := await asyncio.to_thread(live.geometry.content, request.match_info["name"])) is None:
        raise RefusalError("not_found", "No mesh or map has that name. Ask for the scene again.")
    return web.Response(body=content, headers={"Cache-Control": "private, max-age=31536000, immutable"})


async def _calls(_live: Live, _request: web.Request) -> web.Response:
    return reply(list_calls())


async def _call(live: Live, request: web.Request) -> web.Response:
    name = request.match_info["name"]
    result, warnings = await perform(live, name, check_arguments(name, await read_json(request)), "a script, over HTTP")
    return reply({"result": result, "warnings": warnings})


class _Socket(web.WebSocketResponse):
    async def close(self, *, code: int = WSCloseCode.OK, message: bytes = b"", **options: Any) -> bool:
        """aiohttp gives no reason."""
        if code == WSCloseCode.MESSAGE_TOO_BIG:
            message = f"The most is {MOST_JSON_BYTES >> 20} MB in a message.".encode()
        return await super().close(code=code, message=message, **options)


async def _socket(live: Live, request: web.Request) -> web.StreamResponse:
    socket = _Socket(
        heartbeat=_BETWEEN_PINGS,
        max_msg_size=MOST_JSON_BYTES,
        compress=False,
        autoping=False,
        timeout=PATIENCE_AT_THE_END,
    )
    await socket.prepare(request)
    await Session(live, socket, "the page" if "page" in request.query else "a script, over the WebSocket").run()
    return socket


ROUTES: Mapping[tuple[str, str], _Handler] = {
    **{("GET", path): _file for path in ("/", "/window", "/embed", *ASSETS)},
    ("GET", "/api/scene"): _scene,
    ("GET", "/api/state"): _state,
    ("GET", "/api/geometry/{name}"): _geometry,
    ("GET", "/api/calls"): _calls,
    ("POST", "/api/calls/{name}"): _call,
    ("GET", "/api/cell"): cell.report,
    ("POST", "/api/cell"): cell.order,
    ("GET", "/api/signals"): _signals,
    ("GET", "/api/signals.csv"): recordings.download,
    ("POST", "/api/signals.csv"): recordings.upload,
    ("GET", "/api/ws"): _socket,
    ("GET", "/api/camera.jpg"): cameras.still,
    ("GET", "/api/camera.mjpeg"): cameras.stream,
    ("GET", "/api/design"): designer.open_design,
    ("GET", "/api/design/catalogue"): designer.catalogue,
    ("POST", "/api/design/check"): designer.check,
    ("POST", "/api/design/save"): designer.save,
    ("POST", "/api/design/download"): designer.download,
    ("POST", "/api/design/meshes"): designer.upload,
}
