"""One client of the WebSocket. It gets a frame only when it asks for one, so a slow client costs less, not more."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web
from pydantic import TypeAdapter, ValidationError

from vrobot_sim.errors import VrobotError, suggest
from vrobot_sim.server import protocol
from vrobot_sim.server.calls import check_arguments, perform
from vrobot_sim.server.live import Live
from vrobot_sim.server.replies import RefusalError, failure, from_json, to_json
from vrobot_sim.server.state import Wish

_BETWEEN_FRAMES = 1 / 30
_BETWEEN_SAME_FRAMES = 0.1
_LONGEST_SILENCE = 0.6
"""Wall seconds after which what a client holds is let go."""
_TYPES = ("next", "call", "hold")
_RELEASES: Mapping[str, Mapping[str, object]] = {
    "cmd_vel": {"forward": 0.0, "sideways": 0.0, "turn": 0.0},
    "set_button": {"pressed": False},
    "set_gamepad": {"values": {}},
}
"""The calls that can be held, and the arguments that let go of each."""
_WISH = TypeAdapter(Wish)

_Held = tuple[str, object, object]
"""A call's name, robot and device."""


class Session:
    def __init__(self, live: Live, socket: web.WebSocketResponse, sender: str) -> None:
        self._live, self._socket, self._sender = live, socket, sender
        self._wish, self._asked = Wish(), asyncio.Event()
        self._held: dict[_Held, tuple[dict[str, Any], asyncio.TimerHandle]] = {}
        self._releasing: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        frames = asyncio.create_task(self._send_frames_or_hang_up())
        try:
            async for message in self._socket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    await self._answer(message.data)
                elif message.type == WSMsgType.PING:
                    with suppress(ConnectionError):
                        await self._socket.pong(message.data)
                await asyncio.sleep(0)  # A flood of messages that wait for nothing would keep all other clients out.
        finally:
            frames.cancel()
            for key in list(self._held):
                self._let_go(key)

    async def _answer(self, text: str | bytes) -> None:
        answer = protocol.Answer(type="answer", id=None, result=None, warnings=[], error=None)
        try:
            request = from_json(text)
            answer["id"] = request.get("id") if isinstance(request.get("id"), str | int) else None
            answer["result"], answer["warnings"] = await self._serve(request)
        except VrobotError as error:
            answer["error"] = failure(error)
        if answer["id"] is not None or answer["error"]:
            with suppress(ConnectionError):
                await self._socket.send_str(to_json(answer))

    async def _serve(self, request: Mapping[str, Any]) -> tuple[Any, list[str]]:
        if (kind := request.get("type")) not in _TYPES:
            raise RefusalError("bad_request", f"There is no type {kind!r}. {suggest(kind, _TYPES)}")
        if kind == "next":
            self._wish = _read_wish(request)
            self._asked.set()
            return None, []
        name: Any = request.get("name")
        arguments = check_arguments(name, request.get("arguments", {}))
        key = name, arguments.get("robot"), arguments.get("device")
        _, timer = self._held.pop(key, (None, None))
        if timer is not None:
            timer.cancel()
        if kind == "call":
            return await perform(self._live, name, arguments, self._sender)
        if name not in _RELEASES:
            raise RefusalError("bad_request", f"{name} cannot be held. {suggest('', _RELEASES)}")
        arguments |= {"timeout": 0.0} if name == "cmd_vel" else {}  # Simulated time may pass at any speed.
        self._held[key] = arguments, asyncio.get_running_loop().call_later(_LONGEST_SILENCE, self._let_go, key)
        return await perform(self._live, name, arguments, self._sender)

    def _let_go(self, key: _Held) -> None:
        arguments, timer = self._held.pop(key)
        timer.cancel()

        async def release() -> None:
            with suppress(VrobotError):  # The robot has gone, or the run is over.
                await perform(self._live, key[0], {**arguments, **_RELEASES[key[0]]}, self._sender)

        self._releasing.add(task := asyncio.create_task(release()))
        task.add_done_callback(self._releasing.discard)

    async def _send_frames_or_hang_up(self) -> None:
        """A client that got no more frames would show a frozen picture, and never know."""
        try:
            await self._send_frames()
        except (VrobotError, ConnectionError):
            pass
        except Exception:
            logging.getLogger("vrobot_server").exception("A frame could not be sent.")
        await self._socket.close()

    async def _send_frames(self) -> None:
        sent_scene, sent_state, logged = None, "", 0
        while await self._asked.wait():
            pause = asyncio.create_task(asyncio.sleep(_BETWEEN_FRAMES))
            scene, state = await self._live.frame(self._wish, logged)
            if (text := to_json(state)) == sent_state and scene is sent_scene:
                await asyncio.sleep(_BETWEEN_SAME_FRAMES)
                continue
            self._asked.clear()
            if scene is not sent_scene:
                await self._socket.send_str(to_json(scene))
            await self._socket.send_str(text)
            sent_scene, sent_state, logged = scene, text, state["log"][-1]["number"] if state["log"] else logged
            await pause


def _read_wish(request: Mapping[str, Any]) -> Wish:
    try:
        return _WISH.validate_python({key: request[key] for key in Wish._fields if key in request})
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusalError("bad_request", f"next: {first['loc'][0]}: {first['msg'].lower()}.") from None
