from collections.abc import Iterator

from benchmarks.checks import check_driving
from benchmarks.measuring import Row, race
from benchmarks.scene import make_scene
from benchmarks.with_mujoco import Mujoco
from benchmarks.with_vrobot import Vrobot
from benchmarks.work import drive_everywhere, real_time_factor


def lidar(repeats: int) -> Iterator[Row]:
    """One robot with a lidar, beside MuJoCo."""
    scene = make_scene()
    ours, theirs = Vrobot(scene), Mujoco(scene)
    check_driving(ours, theirs)
    result = race(lambda: drive_everywhere(ours), lambda: drive_everywhere(theirs), repeats)
    yield Row(
        "1 robot with lidar, every sweep read",
        real_time_factor(scene, result.first),
        f"MuJoCo: {real_time_factor(scene, result.second)}",
        result.ratio("times as fast"),
    )
