import json
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measuring import BenchmarkError, Row
from benchmarks.processes import vrobot
from benchmarks.scene import SPEED, TURN_RATE, make_scene
from benchmarks.with_vrobot import make_world

_ROBOTS = 100
_SECONDS = 20


def page(_repeats: int) -> Iterator[Row]:
    """100 rovers in `vrobot run`, with ROS and with the page open in Chromium."""
    import psutil
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise BenchmarkError("chromium is not on the PATH.")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        world = {"vrobot": 1, "world": make_world(make_scene(places=_ROBOTS), _ROBOTS, Path(folder))}
        (path := Path(folder, "world.json")).write_text(json.dumps(world))
        with vrobot("run", "rover", "--world", str(path), "--web-port", "0") as simulator:
            address = next(
                found[0] for line in simulator.stdout or () if (found := re.search(r"http\S+", line.decode()))
            )
            browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
            tab, frames, process = (
                browser.new_page(viewport={"width": 1366, "height": 768}),
                [],
                psutil.Process(simulator.pid),
            )

            def call(name: str, **arguments: object) -> Any:
                return tab.request.post(f"{address}api/calls/{name}", data=json.dumps(arguments)).json()["result"]

            def clocks() -> list[float]:
                simulated = call("get_world")["time_ns"] / 1e9
                return [time.monotonic(), simulated, sum(process.cpu_times()[:2]), len(frames)]

            def watch() -> tuple[str, float]:
                before = clocks()
                tab.wait_for_timeout(1000 * _SECONDS)
                wall, simulated, busy, shown = (now - then for now, then in zip(clocks(), before, strict=True))
                return f"{simulated / wall:.3f} x real time, {busy / wall:.0%} of a core", shown / wall

            for robot in call("get_robots")["robots"]:
                call("cmd_vel", robot=robot["name"], forward=SPEED, turn=TURN_RATE, timeout=0)
            unwatched, _ = watch()
            tab.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(len(text))))
            tab.goto(address)
            tab.get_by_text("Heading").wait_for()
            watched, frame_rate = watch()
            if not frame_rate:
                raise BenchmarkError("the page got no frames.")
    yield Row(
        f"{_ROBOTS} rovers with the page open", watched, f"With none: {unwatched}", f"{frame_rate:.1f} frames a second"
    )
