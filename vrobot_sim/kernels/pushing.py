"""Moving a footprint that may have pieces in its way. They slide without turning, and push each other."""

import math

from vrobot_sim.kernels.compiling import helper, inlined
from vrobot_sim.kernels.contact import follow, look_ahead, move_to, within
from vrobot_sim.kernels.grid import around, find_bodies
from vrobot_sim.kernels.outlines import Twist, placed, separation
from vrobot_sim.kernels.records import ACTOR, PIECE, Scene

_STRIDE = 0.125
"""The share of a piece's radius that a footprint moves by before the piece gives way."""
_HALVINGS = 12
_MOST_STRIDES = 100_000
_TOUCH = 1e-9
_FRICTION = math.sin(math.radians(10)) ** 2
"""A piece that is pushed within 10° of straight at a wall does not slide along it."""


@inlined
def travel(scene: Scene, index: int, twist: Twist) -> float:
    """Move a body as far along a twist as it can go, and return that fraction of it."""
    free, _, _, smallest_piece = look_ahead(scene, index, twist, 0)
    if smallest_piece == math.inf:
        follow(scene, index, twist, free)
        return free
    return _push_along(scene, index, twist, free, smallest_piece)


@helper
def _push_along(scene: Scene, index: int, twist: Twist, free: float, smallest_piece: float) -> float:
    body = scene.bodies[index]
    length = math.sqrt(twist[0] ** 2 + twist[1] ** 2) + abs(twist[2]) * body["footprint"]["bound"]
    stride = max(min(_STRIDE * smallest_piece / length, free), free / _MOST_STRIDES)
    done, halvings = 0.0, 0
    while done < free and halvings < _HALVINGS:
        x, y, yaw = body["footprint"]["x"], body["footprint"]["y"], body["yaw"]
        end = min(done + stride, free)
        follow(scene, index, twist, end - done)
        if _make_way(scene, index) or body["category"] == ACTOR:  # An actor steps over a piece that is jammed.
            done = end
        else:
            move_to(scene, index, x, y, yaw)
            stride, halvings = stride / 2, halvings + 1
    return done


@helper
def _make_way(scene: Scene, pusher: int) -> bool:
    """Push every piece out of a footprint, and out of each other. If one is jammed, put them all back."""
    scene.pushed[0] = pusher
    turn, count, jammed = 0, 1, False
    while turn < count and not jammed:
        count, jammed = _push_from(scene, scene.pushed[turn], count)
        turn += 1
    if jammed:
        for turn in range(1, count):
            piece = scene.bodies[scene.pushed[turn]]
            move_to(scene, scene.pushed[turn], piece["saved"][0], piece["saved"][1], piece["yaw"])
    return not jammed


@helper
def _push_from(scene: Scene, index: int, count: int) -> tuple[int, bool]:
    """Push pieces out of one body, and list them in `scene.pushed`. Return its new length, and whether one jammed."""
    footprint = scene.bodies[index]["footprint"]
    end = find_bodies(scene, around(footprint["x"], footprint["y"], footprint["bound"]), 0, index)
    for found in range(end):
        other = scene.found[found]
        piece = scene.bodies[other]
        outline = piece["footprint"]
        if piece["category"] != PIECE or not within(outline, footprint["x"], footprint["y"], footprint["bound"]):
            continue
        gap, away_x, away_y = separation(scene.corners, placed(footprint), placed(outline))
        if gap >= -_TOUCH:
            continue
        if count == len(scene.pushed):
            return count, True
        if not _listed(scene, other, count):
            piece["saved"][0], piece["saved"][1] = outline["x"], outline["y"]
        scene.pushed[count] = other
        count += 1
        if not _slide(scene, other, away_x, away_y, -gap, end):
            return count, True
    return count, False


@helper
def _listed(scene: Scene, index: int, count: int) -> bool:
    listed = False
    for turn in range(count):
        listed |= scene.pushed[turn] == index
    return listed


@helper
def _slide(scene: Scene, index: int, away_x: float, away_y: float, distance: float, at: int) -> bool:
    """Move a piece a distance further along a direction: straight, or else along what it runs into."""
    fraction, wall_x, wall_y = _shift(scene, index, away_x * distance, away_y * distance, at)
    if fraction == 1:
        return True
    into = away_x * wall_x + away_y * wall_y
    if 1 - into**2 < _FRICTION:
        return False
    length = distance * (1 - fraction) / (1 - into**2)
    return _shift(scene, index, (away_x - into * wall_x) * length, (away_y - into * wall_y) * length, at)[0] == 1


@helper
def _shift(scene: Scene, index: int, x: float, y: float, at: int) -> tuple[float, float, float]:
    """Move a body by a vector of the world until it is stopped. Return the fraction, and the way to what stopped it."""
    footprint = scene.bodies[index]["footprint"]
    twist = (footprint["cos"] * x + footprint["sin"] * y, footprint["cos"] * y - footprint["sin"] * x, 0.0)
    fraction, towards_x, towards_y, _ = look_ahead(scene, index, twist, at)
    follow(scene, index, twist, fraction)
    return fraction, towards_x, towards_y
