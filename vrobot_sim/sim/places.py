"""Checks of the places that files and commands put things in."""

from collections.abc import Sequence

from vrobot_sim.design.files import Design
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.units import LENGTH
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.body import Body, Pose
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.fixtures import Fixture
from vrobot_sim.sim.free_space import is_free
from vrobot_sim.sim.stage import Stage

_FURTHEST = 1e6


def as_pose(given: Sequence[float]) -> Pose:
    """Check an x, a y and perhaps a yaw."""
    try:
        x, y, yaw = given if len(given) == 3 else (*given, 0.0)
    except (TypeError, ValueError):
        raise CommandError(f"A pose is x, y and yaw, in metres and radians, not {given!r}.") from None
    pose = Pose(finite(x, "x"), finite(y, "y"), finite(yaw, "yaw"))
    if max(abs(pose.x), abs(pose.y)) > _FURTHEST:
        raise CommandError(f"({pose.x:g}, {pose.y:g}) is too far away. x and y are metres, up to {_FURTHEST:g}.")
    return pose


def check_within_walls(context: Context, body: Body | Fixture) -> None:
    """Warn of a thing that was set down beyond the walls, which is what millimetres given for metres come to."""
    pose = body.pose
    if context.stage.scenery.floor.walls and not context.stage.is_on_floor(pose):
        context.warnings.once(
            ("beyond the walls", body.label),
            f"At ({pose.x:g}, {pose.y:g}) {body.label} is beyond the walls. A pose is in metres, from the centre.",
        )


def settle_on_map(context: Context, body: Body) -> bool:
    """Move a robot that starts where its map is not free to the nearest place that is. Return whether it moved."""
    stage, start = context.stage, body.pose
    if stage.scenery.map is None:
        return False
    obstruction = stage.obstruction(body, start)
    if not obstruction and is_free(stage.scenery.map.occupancy, start):
        return False
    clear = stage.nearest_clear_pose(body, start)
    if clear and (obstruction or is_free(stage.scenery.map.occupancy, clear)):
        stage.put(body, clear)
        where = (
            f"inside {obstruction}"
            if obstruction
            else "in unknown space"
            if stage.is_on_floor(start)
            else "off the map"
        )
        message = (
            f"At ({start.x:g}, {start.y:g}) {body.label} would be {where}. "
            f"It starts at ({clear.x:g}, {clear.y:g}), the nearest clear place."
        )
        context.warnings.once(message, message)
    return body.pose != start


def check_start(stage: Stage, body: Body, world: Design, place: KeyPath) -> None:
    """Refuse a world in which a body starts inside something."""
    if obstruction := stage.obstruction(body, body.pose):
        clear = stage.nearest_clear_pose(body, body.pose)
        hint = (
            f"A clear position nearby is [{LENGTH.from_si(clear.x):g}, {LENGTH.from_si(clear.y):g}]."
            if clear
            else "There is no clear place near it: make the footprint smaller, or the floor larger."
        )
        raise world.error(f"at its start {body.label} is inside {obstruction}. {hint}", *place)
