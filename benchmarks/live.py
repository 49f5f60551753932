"""`vrobot run` as its clients meet it: through HTTP, and through a ROS 2 subscriber in another process."""

import json
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from benchmarks.measuring import BenchmarkError
from benchmarks.processes import vrobot
from benchmarks.scene import SPEED, TURN_RATE, make_scene
from benchmarks.with_vrobot import make_world

_LISTENER = str(Path(__file__).with_name("topic_listener.py"))
_PATIENCE_S = 120


class Load(NamedTuple):
    real_time_factor: float
    share_of_core: float
    wall_seconds: float

    def __str__(self) -> str:
        return f"{self.real_time_factor:.2f} x real time, on {self.share_of_core:.1%} of a core"


class Live:
    """A running simulator."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = psutil.Process(process.pid)
        found = (re.search(r"http\S+", line.decode()) for line in process.stdout or ())
        if not (address := next(filter(None, found), None)):
            raise BenchmarkError("`vrobot run` did not start.")
        self.address = address[0]
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, name: str, /, **arguments: object) -> Any:
        body, kind = json.dumps(arguments).encode(), {"Content-Type": "application/json"}
        with self._opener.open(urllib.request.Request(f"{self.address}api/calls/{name}", body, kind)) as reply:
            return json.load(reply)["result"]

    def watch(self, wait: Callable[[], object]) -> Load:
        before = self._clocks()
        wait()
        wall, simulated, busy = (now - then for now, then in zip(self._clocks(), before, strict=True))
        return Load(simulated / wall, busy / wall, wall)

    def _clocks(self) -> tuple[float, float, float]:
        simulated = self.call("get_world")["time_ns"] / 1e9
        return time.monotonic(), simulated, sum(self.process.cpu_times()[:2])


@contextmanager
def circling_rovers(robots: int, *arguments: str) -> Iterator[Live]:
    """Run rovers in the usual scene, with ROS."""
    with TemporaryDirectory() as folder:
        world = {"vrobot": 1, "world": make_world(make_scene(places=robots), robots, Path(folder))}
        (path := Path(folder, "world.json")).write_text(json.dumps(world))
        with vrobot("run", "rover", "--world", str(path), "--web-port", "0", *arguments) as process:
            live = Live(process)
            for robot in live.call("get_robots")["robots"]:
                live.call("cmd_vel", robot=robot["name"], forward=SPEED, turn=TURN_RATE, timeout=0)
            yield live


@contextmanager
def subscribed(live: Live) -> Iterator[Callable[[], Counter[str]]]:
    """Subscribe to each robot's scan, odometry and tf. Once all come, yield a function that counts them by topic."""
    namespaces = [robot["ros_namespace"] for robot in live.call("get_robots")["robots"]]
    with vrobot("exec", sys.executable, _LISTENER, *namespaces) as listener:

        def counts() -> Counter[str]:
            listener.stdin.write(b"\n")
            if not (line := next((line for line in listener.stdout if line.startswith(b"counts ")), None)):
                raise BenchmarkError("the subscriber has ended.")
            return Counter(json.loads(line.removeprefix(b"counts ")))

        give_up = time.monotonic() + _PATIENCE_S
        while len(counts()) < 3 * len(namespaces):
            if time.monotonic() > give_up:
                raise BenchmarkError("some topics never came.")
            time.sleep(0.2)
        yield counts


@contextmanager
def chromium_tab() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise BenchmarkError("chromium is not on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        yield browser.new_page(viewport={"width": 1366, "height": 768})
