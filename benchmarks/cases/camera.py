from collections.abc import Iterator

from benchmarks.checks import check_depths
from benchmarks.measuring import Row, race
from benchmarks.scene import HEIGHT, WIDTH, make_scene
from benchmarks.with_mujoco import MujocoWithCamera
from benchmarks.with_vrobot import Vrobot
from benchmarks.work import frame_time, look_everywhere


def camera(repeats: int) -> Iterator[Row]:
    """A colour and depth frame, beside MuJoCo."""
    scene = make_scene()
    ours, theirs = Vrobot(scene), MujocoWithCamera(scene)
    check_depths(ours, theirs)
    result = race(lambda: look_everywhere(ours), lambda: look_everywhere(theirs), repeats)
    yield Row(
        f"Colour and depth at {WIDTH}x{HEIGHT}",
        frame_time(scene, result.first),
        f"MuJoCo: {frame_time(scene, result.second)}",
        result.ratio("times as fast"),
    )
