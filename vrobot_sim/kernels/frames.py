"""Where a body's frames and solids are in the world. They are worked out only when something asks."""

import math

from vrobot_sim.kernels.compiling import helper, hot_kernel
from vrobot_sim.kernels.records import Floats, Record, Scene


@helper
def place_body(scene: Scene, index: int) -> None:
    """Bring the poses of a body's frames and solids up to date."""
    body = scene.bodies[index]
    if body["placed"]:
        return
    body["placed"] = True
    first = body["first_frame"]
    _place_base(body["footprint"], scene.frames[first]["origin"][2, 3], scene.frames[first]["pose"])
    for frame_index in range(first + 1, first + body["frame_count"]):
        frame = scene.frames[frame_index]
        _multiply(scene.frames[first + frame["parent"]]["pose"], frame["origin"], frame["pose"])
        if frame["joint"] >= 0:
            position = scene.joints[body["first_joint"] + frame["joint"]]["position"]
            if frame["slides"]:
                _slide(frame["pose"], frame["axis"], position)
            else:
                _turn(frame["pose"], frame["axis"], position)
    for solid_index in range(body["first_solid"], body["first_solid"] + body["solid_count"]):
        solid = scene.solids[solid_index]
        pose = scene.frames[first + solid["frame"]]["pose"]
        for row in range(3):
            for column in range(4):
                solid["pose"][row, column] = pose[row, column]


@helper
def placed_frame(scene: Scene, body: int, frame: int) -> Record:
    """Return one of a body's frames, with its pose up to date."""
    place_body(scene, body)
    return scene.frames[scene.bodies[body]["first_frame"] + frame]


@hot_kernel
def place_bodies(scene: Scene) -> None:
    for index in range(len(scene.bodies)):
        place_body(scene, index)


@hot_kernel
def copy_frame_pose(scene: Scene, body: int, frame: int, out: Floats) -> None:
    pose = placed_frame(scene, body, frame)["pose"]
    for row in range(3):
        for column in range(4):
            out[row, column] = pose[row, column]


@helper
def _place_base(footprint: Record, height: float, pose: Floats) -> None:
    cos, sin = footprint["cos"], footprint["sin"]
    pose[0, 0], pose[0, 1], pose[0, 2], pose[0, 3] = cos, -sin, 0.0, footprint["x"]
    pose[1, 0], pose[1, 1], pose[1, 2], pose[1, 3] = sin, cos, 0.0, footprint["y"]
    pose[2, 0], pose[2, 1], pose[2, 2], pose[2, 3] = 0.0, 0.0, 1.0, height


@helper
def _multiply(left: Floats, right: Floats, out: Floats) -> None:
    for row in range(3):
        x, y, z, shift = left[row, 0], left[row, 1], left[row, 2], left[row, 3]
        for column in range(4):
            out[row, column] = x * right[0, column] + y * right[1, column] + z * right[2, column]
        out[row, 3] += shift


@helper
def _slide(pose: Floats, axis: Floats, distance: float) -> None:
    for row in range(3):
        pose[row, 3] += distance * (pose[row, 0] * axis[0] + pose[row, 1] * axis[1] + pose[row, 2] * axis[2])


@helper
def _turn(pose: Floats, axis: Floats, angle: float) -> None:
    """Turn a pose about one of its own axes: Rodrigues' formula, applied to each row."""
    cos, sin = math.cos(angle), math.sin(angle)
    for row in range(3):
        x, y, z = pose[row, 0], pose[row, 1], pose[row, 2]
        along = (1 - cos) * (x * axis[0] + y * axis[1] + z * axis[2])
        pose[row, 0] = x * cos + (y * axis[2] - z * axis[1]) * sin + along * axis[0]
        pose[row, 1] = y * cos + (z * axis[0] - x * axis[2]) * sin + along * axis[1]
        pose[row, 2] = z * cos + (x * axis[1] - y * axis[0]) * sin + along * axis[2]
