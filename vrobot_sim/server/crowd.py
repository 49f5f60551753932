"""How many clients the server takes, so that they leave the run its memory and its file descriptors."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aiohttp import web

from vrobot_sim.server.designer.uploads import MOST_UPLOAD_BYTES
from vrobot_sim.server.replies import RefusalError

_MOST_AT_ONCE, _MOST_CONNECTIONS = 256, 320
_MOST_BODY_BYTES = 4 * MOST_UPLOAD_BYTES


def _size(request: web.Request) -> int:
    """A body that does not say its length may be of the largest."""
    return min(request.content_length or request.body_exists * MOST_UPLOAD_BYTES, MOST_UPLOAD_BYTES)


class Crowd:
    def __init__(self) -> None:
        self._serving: dict[Any, web.Request] = {}

    @contextmanager
    def admitting(self, request: web.Request) -> Iterator[None]:
        if len(self._serving) >= _MOST_AT_ONCE:
            raise RefusalError("too_many_clients", f"The most is {_MOST_AT_ONCE} requests and streams at once.")
        if request.body_exists and sum(map(_size, [request, *self._serving.values()])) > _MOST_BODY_BYTES:
            raise RefusalError("too_many_clients", f"The most is {_MOST_BODY_BYTES >> 20} MB of uploads at once.")
        self._serving[task := asyncio.current_task()] = request
        try:
            yield
        finally:
            del self._serving[task]

    def connect(self, server: web.Server) -> asyncio.Protocol:
        """A newcomer takes the place of the oldest connection that has no request being served."""
        if len(transports := [it.transport for it in server.connections if it.transport]) >= _MOST_CONNECTIONS:
            busy = {request.transport for request in self._serving.values()}
            for transport in [it for it in transports if it not in busy][: len(transports) + 1 - _MOST_CONNECTIONS]:
                transport.abort()
        return server()

    def dismiss(self) -> None:
        for task in self._serving:
            task.cancel()
