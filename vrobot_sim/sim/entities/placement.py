"""From a pose in space, in any frame, to a place on the floor."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypedDict

from vrobot_sim.design.links import WORLD
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.sim.body import Pose, beside
from vrobot_sim.sim.checks import as_designed
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.entities.entity import Entity
from vrobot_sim.sim.entities.errors import BadPoseError
from vrobot_sim.sim.places import as_pose

_MOST_TILT = math.radians(2)


class Placement(TypedDict):
    frame: str
    """Empty or `world`, or an entity's name."""
    position: Sequence[float]
    xyzw: Sequence[float]


def frame_pose(frame: str, known: Mapping[str, Entity]) -> Pose:
    if (name := as_designed(frame)) in ("", WORLD, f"/{WORLD}"):
        return Pose(0.0, 0.0, 0.0)
    if name not in known:
        raise BadPoseError(f"There is no frame {frame!r}. {suggest(frame, [WORLD, *known])}")
    return known[name].pose


def floor_pose(placement: Placement, known: Mapping[str, Entity]) -> Pose:
    """Everything stands on the floor, so the height is left out."""
    (x, y, z), xyzw = placement["position"], placement["xyzw"]
    if not all(map(math.isfinite, (x, y, z, length := math.hypot(*xyzw)))) or length < 1e-6:
        raise BadPoseError(f"The position {[x, y, z]} with the quaternion {list(xyzw)} is not a pose.")
    if (tilt := 2 * math.asin(min(math.hypot(*xyzw[:2]) / length, 1.0))) > _MOST_TILT:
        raise BadPoseError(f"The orientation is tilted by {math.degrees(tilt):.0f}°. Things stand upright here.")
    return compose(frame_pose(placement["frame"], known), Pose(x, y, 2 * math.atan2(xyzw[2], xyzw[3])))


def compose(origin: Pose, offset: Pose) -> Pose:
    return beside(origin, offset.x, offset.y)._replace(yaw=math.remainder(origin.yaw + offset.yaw, math.tau))


@contextmanager
def setting_down(context: Context, pose: Pose) -> Iterator[None]:
    """Refuse a place beyond the walls. Whatever is refused within is blamed on the pose too."""
    try:
        as_pose(pose)
        if context.stage.scenery.floor.walls and not context.stage.is_on_floor(pose):
            raise CommandError(f"({pose.x:g}, {pose.y:g}) is beyond the walls. A pose is in metres, from the centre.")
        yield
    except CommandError as error:
        raise BadPoseError(str(error)) from None
