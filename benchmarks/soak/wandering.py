"""Driving the soaks' robots at random through the HTTP API, and watching the simulator's health."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks.live import Live
from benchmarks.measuring import BenchmarkError
from benchmarks.soak.yard import judge_places

_BETWEEN_TURNS, _BETWEEN_RESETS = 4, 300
"""Simulated seconds."""
_MOST_GROWTH_MB = 10


def wander(live: Live, robots: Sequence[str], seconds: float, between_looks: Callable[[], object]) -> Iterator[str]:
    chance, places, people, megabytes = random.Random(0), [], [], []
    now = turn_at = resets = 0
    while now < seconds:
        world = live.call("get_world")
        now = world["time_ns"] / 1e9
        places.append([(each["x"], each["y"]) for each in world["robots"]])
        people.append([(each["x"], each["y"]) for each in world["actors"]])
        megabytes.append(live.process.memory_info().rss / 1e6)
        if now >= (resets + 1) * _BETWEEN_RESETS:
            live.call("reset_simulation")
            resets += 1
        if now >= turn_at:
            turn_at = now + _BETWEEN_TURNS
            for name in robots:
                live.call(
                    "cmd_vel", robot=name, forward=chance.uniform(-0.3, 0.5), turn=chance.gauss(0, 0.7), timeout=0
                )
        between_looks()
    yield f"{now / 60:,.0f} simulated minutes, with {resets} resets"
    yield f"Robots and people, as asked: {judge_places(places, people)}"
    tenths = [np.median(tenth) for tenth in np.array_split(megabytes, 10)]
    yield f"Memory in each tenth of the run: {', '.join(f'{each:.1f}' for each in tenths)} MB"
    if max(tenths[1:]) - tenths[1] > _MOST_GROWTH_MB:
        raise BenchmarkError(f"memory grew by more than {_MOST_GROWTH_MB} MB after the first fifth of the run.")
