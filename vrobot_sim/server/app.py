"""The routes, and the loop that serves them."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from aiohttp import WSCloseCode, web
from aiohttp.http_exceptions import HttpProcessingError

from vrobot_sim.errors import VrobotError
from vrobot_sim.server import cameras, cell, recordings
from vrobot_sim.server.calls import check_arguments, list_calls, perform
from vrobot_sim.server.crowd import Crowd
from vrobot_sim.server.designer import routes as designer
from vrobot_sim.server.guard import Guard
from vrobot_sim.server.live import Live
from vrobot_sim.server.page import BUNDLE, NO_BUNDLE, Run
from vrobot_sim.server.replies import MOST_JSON_BYTES, RefusalError, read_json, refusal, reply
from vrobot_sim.server.session import Session
from vrobot_sim.server.signals import describe_signals
from vrobot_sim.server.state import Wish

_Handler = Callable[[Live, web.Request], Awaitable[web.StreamResponse]]

_BETWEEN_PINGS = 60
_PATIENCE_AT_THE_END = 0.05
_ASSETS = ("/app.js", "/app.css", "/icon.svg", "/licences.txt")
"""They are the same for everyone, so they need no token."""
_POLICY = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'none'"


async def _file(live: Live, request: web.Request) -> web.StreamResponse:
    page = "cell.html" if request.path == "/" and live.run.cell is not None else "index.html"
    path = BUNDLE / (request.path[1:] if request.path in _ASSETS else page)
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
        timeout=_PATIENCE_AT_THE_END,
    )
    await socket.prepare(request)
    await Session(live, socket, "the page" if "page" in request.query else "a script, over the WebSocket").run()
    return socket


ROUTES: Mapping[tuple[str, str], _Handler] = {
    **{("GET", path): _file for path in ("/", "/window", "/embed", *_ASSETS)},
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


def _make_app(live: Live, guard: Guard, crowd: Crowd) -> web.Application:
    @web.middleware
    async def guarded(
        request: web.Request, handler: Callable[..., Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            guard.check(request, needs_token=request.path not in _ASSETS)
            with crowd.admitting(request):
                return await handler(request)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
            return refusal(
                RefusalError("not_found", f"There is no {request.method} {request.path}. docs/api.md lists the routes.")
            )
        except VrobotError as error:
            return refusal(error)
        except (FileNotFoundError, PermissionError) as error:
            return refusal(RefusalError("refused", f"{error.filename or 'The working folder'}: {error.strerror}."))

    app = web.Application(middlewares=[guarded])
    app.on_response_prepare.append(_add_headers)
    for (method, path), handler in ROUTES.items():
        app.router.add_route(method, path, partial(handler, live))
    return app


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    """Only /embed may be framed by another site, since it has nothing that a click could change."""
    response.headers["Content-Security-Policy"] = _POLICY + (
        "" if request.path == "/embed" else "; frame-ancestors 'self'"
    )
    response.headers["X-Content-Type-Options"], response.headers["Referrer-Policy"] = "nosniff", "same-origin"
    response.headers.setdefault("Cache-Control", "no-store" if request.path.startswith("/api/") else "no-cache")


def serve(run: Run, guard: Guard, listener: socket.socket, ending: socket.socket) -> None:
    """Serve until `ending` becomes readable."""
    asyncio.run(_serve(run, guard, listener, ending))


async def _serve(run: Run, guard: Guard, listener: socket.socket, ending: socket.socket) -> None:
    log = logging.getLogger("vrobot_server")
    log.addFilter(_is_our_fault)
    crowd, loop = Crowd(), asyncio.get_running_loop()
    app = _make_app(Live(run), guard, crowd)
    runner = web.AppRunner(
        app, access_log=None, logger=log, shutdown_timeout=_PATIENCE_AT_THE_END, auto_decompress=False
    )
    await runner.setup()
    assert runner.server is not None
    server = await loop.create_server(partial(crowd.connect, runner.server), sock=listener, backlog=128)
    ending.setblocking(False)
    await loop.sock_recv(ending, 1)
    server.close()
    crowd.dismiss()
    await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for every client that hangs up, or that speaks no HTTP."""
    theirs = HttpProcessingError, web.RequestPayloadError, ConnectionError
    return not (record.exc_info and isinstance(record.exc_info[1], theirs))
