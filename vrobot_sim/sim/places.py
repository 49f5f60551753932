"""Checks of the places that files and commands put things in."""

from collections.abc import Sequence

import numpy as np

from vrobot_sim.design.files import Design
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.units import LENGTH
from vrobot_sim.errors import CommandError
from vrobot_sim.kernels.mesh_contact import SILL
from vrobot_sim.sim.body import Body, Pose, offset_between, show_place
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.fixtures import Fixture
from vrobot_sim.sim.free_space import is_free
from vrobot_sim.sim.stage import Stage

_FURTHEST = 2e7
"""A map may be in UTM coordinates."""
_THICKEST_SLAB = 0.5


def as_pose(given: Sequence[float]) -> Pose:
    """Check an x, a y and perhaps a yaw."""
    try:
        x, y, yaw = given if len(given) == 3 else (*given, 0.0)
    except (TypeError, ValueError):
        raise CommandError(f"A pose is x, y and yaw, in metres and radians, not {given!r}.") from None
    pose = Pose(finite(x, "x"), finite(y, "y"), finite(yaw, "yaw"))
    if max(abs(pose.x), abs(pose.y)) > _FURTHEST:
        raise CommandError(f"{show_place(pose)} is too far away. x and y are metres, up to {_FURTHEST:g}.")
    return pose


def check_within_walls(context: Context, body: Body | Fixture) -> None:
    """Warn of a thing that was set down beyond the walls, which is what millimetres given for metres come to."""
    pose = body.pose
    if context.stage.scenery.floor.walls and not context.stage.is_on_floor(pose):
        context.warnings.once(
            ("beyond the walls", body.label),
            f"At {show_place(pose)} {body.label} is beyond the walls. A pose is in metres, from the centre.",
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
        not_free = "in unknown space" if stage.is_on_floor(start) else "off the map"
        where = f"inside {obstruction}" if obstruction else not_free
        message = (
            f"At {show_place(start)} {body.label} would be {where}. "
            f"It starts at {show_place(clear)}, the nearest clear place."
        )
        context.warnings.once(message, message)
    return body.pose != start


def check_start(stage: Stage, body: Body, world: Design, place: KeyPath) -> None:
    """Refuse a world in which a body starts inside something."""
    if obstruction := stage.obstruction(body, body.pose):
        clear = stage.nearest_clear_pose(body, body.pose)
        hint = (
            f"A clear position nearby is [{LENGTH.from_si(clear.x):.11g}, {LENGTH.from_si(clear.y):.11g}]."
            if clear
            else "There is no clear place near it: make the footprint smaller, or the floor larger."
        )
        if stage.outgrows_floor(body):
            across = 2 * body.record["footprint"]["bound"]
            hint = f"It is {across:.3g} m across. If its meshes were drawn in millimetres, give them a scale of 0.001."
        fixture = next((each for each in stage.scenery.obstacles.values() if each.label == obstruction), None)
        if fixture and (top := _slab_top(fixture, body.pose)):
            sunk = f"offset: [0, 0, {-LENGTH.from_si(top):.6g}]"
            hint = f"If that is a building's floor, {LENGTH.show(round(top, 6))} high, lower it, as by {sunk}. {hint}"
        raise world.error(f"at its start {body.label} is inside {obstruction}. {hint}", *place)


def _slab_top(fixture: Fixture, pose: Pose) -> float:
    """Return the height of a mesh's highest low and level triangle that lies over a place, or 0."""
    if fixture.triangles is None:
        return 0.0
    corners = fixture.triangles.corners
    heights = corners[:, :, 2]
    level = corners[(np.ptp(heights, axis=1) < 1e-6) & (heights[:, 0] > SILL) & (heights[:, 0] < _THICKEST_SLAB)]
    around = level[:, :, 0] + 1j * level[:, :, 1] - complex(*offset_between(fixture.pose, pose))
    turns = (around.conj() * np.roll(around, 1, axis=1)).imag
    return float(level[(turns >= 0).all(axis=1) | (turns <= 0).all(axis=1), 0, 2].max(initial=0.0))
