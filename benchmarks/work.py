"""The work that is timed. Each piece visits all of the scene's places, so that no lucky view decides."""

from benchmarks import scene as s
from benchmarks.with_mujoco import Mujoco, MujocoWithCamera
from benchmarks.with_vrobot import Vrobot

SECONDS_AT_EACH_PLACE = 10
_HEADINGS = (0.0, 1.5, 3.0, 4.5)


def views(scene: s.Scene) -> list[s.Place]:
    return [place._replace(heading=place.heading + turn) for place in scene.places for turn in _HEADINGS]


def drive_everywhere(engine: Vrobot | Mujoco) -> None:
    for place in engine.scene.places:
        engine.put(place)
        engine.drive(SECONDS_AT_EACH_PLACE * s.SWEEP_RATE)


def look_everywhere(engine: Vrobot | MujocoWithCamera) -> None:
    for view in views(engine.scene):
        engine.put(view)
        engine.draw()


def real_time_factor(scene: s.Scene, cpu_seconds: float) -> str:
    """Describe the time that `drive_everywhere` took."""
    return f"{SECONDS_AT_EACH_PLACE * len(scene.places) / cpu_seconds:,.0f} x real time"


def frame_time(scene: s.Scene, cpu_seconds: float) -> str:
    """Describe the time that `look_everywhere` took."""
    return f"{1000 * cpu_seconds / len(views(scene)):.2f} ms"
