import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

from benchmarks.measuring import Row, race
from benchmarks.scene import STEPS_PER_SWEEP, make_scene
from benchmarks.with_vrobot import Vrobot
from benchmarks.work import frame_time, look_everywhere

_ROBOTS, _SWEEPS = 1000, 20


def threads(repeats: int) -> Iterator[Row]:
    """The camera and a large fleet on two threads against one, on the wall clock."""
    camera, fleet = Vrobot(make_scene()), Vrobot(make_scene(_ROBOTS, _ROBOTS), _ROBOTS).simulation

    def drive() -> None:
        for _ in range(_SWEEPS):
            fleet.step(STEPS_PER_SWEEP)
            fleet.get_lidar_scans()

    for name, work, describe in (
        ("Colour and depth", partial(look_everywhere, camera), partial(frame_time, camera.scene)),
        (f"{_ROBOTS:,} robots", drive, lambda took: f"{_SWEEPS * STEPS_PER_SWEEP / fleet.rate / took:.1f} x real time"),
    ):
        result = race(partial(_on, 2, work), partial(_on, 1, work), repeats, time.perf_counter)
        ratio = result.ratio("times as fast")
        yield Row(f"{name}, on two threads", describe(result.first), f"One: {describe(result.second)}", ratio)


def _on(count: int, work: Callable[[], None]) -> None:
    with patch.dict(os.environ, VROBOT_THREADS=str(count)):
        work()
