"""From a program's waypoint to the path that leads there."""

import math
from collections.abc import Mapping

from transforms3d.euler import euler2mat

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.arm.build import Build
from vrobot_sim.sim.arm.kinematics import BASE, Frame, Joints, Vector, turned
from vrobot_sim.sim.arm.motions import Path, joint_path, tool_path
from vrobot_sim.sim.arm.program import MoveJ, MoveL, Waypoint

_IN_MILLIMETRES = "A bare number is millimetres: for metres write the unit, as in 0.4 m."
_SURELY_MEANT_AS_METRES = 0.005


def plan(build: Build, start: Joints, move: MoveJ | MoveL, registers: Mapping[int, int]) -> Path:
    """Raises `CommandError` if the arm cannot go there."""
    flange = _flange(build, move, build.kinematics.forward(start), registers.get(move.shift_reg or 0, 0))
    if isinstance(move, MoveL):
        return tool_path(build, start, flange, move.speed, move.acceleration)
    end = move.joints or _solve(build, flange, move.near or start)
    return joint_path(build, start, end, move.speed, move.acceleration)


def check(build: Build, waypoint: Waypoint) -> None:
    """Raise `CommandError` if the arm cannot be there, wherever it comes from."""
    for number, (angle, (low, high)) in enumerate(zip(waypoint.joints or (), build.limits, strict=False), 1):
        if not low <= angle <= high:
            limits = f"{math.degrees(low):g} to {math.degrees(high):g}"
            raise CommandError(f"joint {number} goes from {limits} degrees, and not to {math.degrees(angle):g}.")
    if waypoint.rotation or waypoint.rotation_vector:
        _solve(build, _flange(build, waypoint, BASE, 0), (0.0,) * 6)
    elif waypoint.position:
        (d1, a2, a3, d4, d5, d6), (x, y, z) = map(abs, build.kinematics), waypoint.position
        if math.hypot(x, y, z - d1) > math.hypot(a2 + a3 + d5, d4) + d6 or math.hypot(x, y) < d4 - d6:
            raise _out_of_reach(waypoint.position)


def _flange(build: Build, waypoint: Waypoint, present: Frame, count: int) -> Frame:
    if waypoint.position is None:
        assert waypoint.joints is not None
        return build.kinematics.forward(waypoint.joints)
    x, y, z = (at + count * by for at, by in zip(waypoint.position, waypoint.shift or (0, 0, 0), strict=True))
    if waypoint.rotation_vector is not None:
        return turned(BASE, waypoint.rotation_vector, (x, y, z))
    if waypoint.rotation is not None:
        x_axis, y_axis, z_axis = map(tuple, euler2mat(*waypoint.rotation, "sxyz").T.tolist())
        return Frame(x_axis, y_axis, z_axis, (x, y, z))
    return present._replace(position=(x, y, z))


def _solve(build: Build, flange: Frame, near: Joints) -> Joints:
    if (joints := build.nearest(flange, near)) is None:
        raise _out_of_reach(flange.position)
    return joints


def _out_of_reach(position: Vector) -> CommandError:
    place = ", ".join(f"{part * 1000:.6g}" for part in position)
    hint = f" {_IN_MILLIMETRES}" if math.hypot(*position) < _SURELY_MEANT_AS_METRES else ""
    return CommandError(f"the arm cannot reach ({place}) mm with that rotation.{hint}")


def looks_like_radians(waypoint: Waypoint) -> bool:
    """Return whether its angles are all of a few degrees, and one is near a quarter or half turn in radians."""
    degrees = [abs(math.degrees(angle)) for angle in waypoint.joints or waypoint.rotation or ()]
    is_telling = any(abs(each - turn) < 0.01 for each in degrees for turn in (math.pi / 2, math.pi))
    return is_telling and max(degrees) <= math.tau
