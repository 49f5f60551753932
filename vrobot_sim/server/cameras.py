"""Each camera as a JPEG, and as an MJPEG stream."""

import asyncio
import io
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web
from PIL import Image

from vrobot_sim.errors import VrobotError
from vrobot_sim.server.live import Live
from vrobot_sim.sim.devices.camera import Camera

_QUALITY = 90
_FASTEST = 60.0
_BOUNDARY = "frame"


async def _picture(live: Live, query: Mapping[str, str]) -> tuple[bytes, float]:
    """Return what a camera sees now, and its rate."""

    def look() -> tuple[Image.Image, float]:
        robot = live.simulation.robots[query["robot"]] if "robot" in query else live.simulation.robot
        camera = robot._rig.device(query.get("device"), Camera, "camera")
        return Image.fromarray(camera.read()), camera.rate

    image, rate = await live.watch(look)
    await asyncio.to_thread(image.save, file := io.BytesIO(), "JPEG", quality=_QUALITY)
    return file.getvalue(), rate


async def still(live: Live, request: web.Request) -> web.Response:
    jpeg, _ = await _picture(live, request.query)
    return web.Response(body=jpeg, content_type="image/jpeg")


async def stream(live: Live, request: web.Request) -> web.StreamResponse:
    """It goes at the camera's rate on the wall clock, and on while paused, since a reader takes silence for an end."""
    jpeg, rate = await _picture(live, request.query)
    response = web.StreamResponse(headers={"Content-Type": f"multipart/x-mixed-replace; boundary={_BOUNDARY}"})
    await response.prepare(request)
    with suppress(VrobotError, ConnectionError):  # The camera or the reader has gone.
        while True:
            pause = asyncio.create_task(asyncio.sleep(1 / min(max(rate, 1.0), _FASTEST)))
            head = f"--{_BOUNDARY}\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            await response.write(head.encode() + jpeg + b"\r\n")
            await pause
            jpeg, rate = await _picture(live, request.query)
    return response
