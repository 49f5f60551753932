from collections.abc import Iterator
from functools import partial

from benchmarks.checks import check_depths, check_driving
from benchmarks.measuring import Row, race
from benchmarks.scene import make_scene
from benchmarks.with_mujoco import MujocoWithCamera
from benchmarks.with_vrobot import Vrobot
from benchmarks.work import drive_everywhere, frame_time, look_everywhere, real_time_factor


def large(repeats: int) -> Iterator[Row]:
    """The lidar and the camera among 10,000 obstacles, against 100."""
    few, many = Vrobot(make_scene(100)), Vrobot(make_scene(10_000))
    peer = MujocoWithCamera(many.scene)
    check_driving(many, peer)
    check_depths(many, peer)
    for name, work, describe in ("Lidar", drive_everywhere, real_time_factor), ("Camera", look_everywhere, frame_time):
        result = race(partial(work, few), partial(work, many), repeats)
        yield Row(
            f"{name}, 10,000 obstacles",
            describe(many.scene, result.second),
            f"100 obstacles: {describe(few.scene, result.first)}",
            result.ratio("times the cost"),
        )
