from collections.abc import Iterator

from benchmarks.checks import check_depths, check_driving
from benchmarks.measuring import Row, race
from benchmarks.scene import make_statue_scene
from benchmarks.with_mujoco import MujocoWithCamera
from benchmarks.with_vrobot import Vrobot
from benchmarks.work import drive_everywhere, real_time_factor


def _look_at_the_statue(engine: Vrobot | MujocoWithCamera) -> None:
    for place in engine.scene.places:
        engine.put(place)
        engine.draw()


def mesh(repeats: int) -> Iterator[Row]:
    """The lidar and the camera with a mesh of 100,000 triangles, beside MuJoCo."""
    scene = make_statue_scene()
    ours, theirs = Vrobot(scene), MujocoWithCamera(scene)
    check_driving(ours, theirs)
    check_depths(ours, theirs)
    result = race(lambda: drive_everywhere(ours), lambda: drive_everywhere(theirs), repeats)
    speeds = real_time_factor(scene, result.first), f"MuJoCo: {real_time_factor(scene, result.second)}"
    yield Row("Lidar, with 100,000 triangles", *speeds, result.ratio("times as fast"))
    result = race(lambda: _look_at_the_statue(ours), lambda: _look_at_the_statue(theirs), repeats)
    first, second = (f"{1000 * seconds / len(scene.places):.2f} ms" for seconds in result[:2])
    yield Row("Camera, facing 100,000 triangles", first, f"MuJoCo: {second}", result.ratio("times as fast"))
