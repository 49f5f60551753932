"""The loop that serves the routes, and what it does around each request."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from vrobot_sim.errors import VrobotError
from vrobot_sim.server.crowd import Crowd
from vrobot_sim.server.guard import Guard
from vrobot_sim.server.live import Live
from vrobot_sim.server.page import Run
from vrobot_sim.server.replies import RefusalError, refusal
from vrobot_sim.server.routes import ASSETS, PATIENCE_AT_THE_END, ROUTES

_POLICY = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'none'"


def _make_app(live: Live, guard: Guard, crowd: Crowd) -> web.Application:
    @web.middleware
    async def guarded(
        request: web.Request, handler: Callable[..., Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            guard.check(request, needs_token=request.path not in ASSETS)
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
        app, access_log=None, logger=log, shutdown_timeout=PATIENCE_AT_THE_END, auto_decompress=False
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
