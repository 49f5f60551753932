from collections.abc import Iterator

from benchmarks.checks import check_fleet
from benchmarks.measuring import Row, race
from benchmarks.scene import SWEEP_RATE, make_scene
from benchmarks.with_mujoco import Mujoco
from benchmarks.with_vrobot import Vrobot

_ROBOTS = 100
_SECONDS = 5


def fleet(repeats: int) -> Iterator[Row]:
    """100 robots with lidars, beside MuJoCo."""
    scene = make_scene(places=_ROBOTS)
    ours, theirs = Vrobot(scene, _ROBOTS), Mujoco(scene, _ROBOTS)
    check_fleet(ours, theirs)
    result = race(lambda: ours.drive(_SECONDS * SWEEP_RATE), lambda: theirs.drive(_SECONDS * SWEEP_RATE), repeats)
    yield Row(
        f"{_ROBOTS} robots with lidars, every sweep read",
        f"{_SECONDS / result.first:.1f} x real time",
        f"MuJoCo: {_SECONDS / result.second:.1f} x real time",
        result.ratio("times as fast"),
    )
