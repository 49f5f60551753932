"""The scenery and the bodies together, as the one scene that the kernels work on."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vrobot_sim.design.links import Transform
from vrobot_sim.kernels import records
from vrobot_sim.kernels.contact import find_overlap
from vrobot_sim.kernels.frames import copy_frame_pose
from vrobot_sim.kernels.grid import refile_bodies
from vrobot_sim.kernels.records import Scene
from vrobot_sim.sim.body import Body, Pose
from vrobot_sim.sim.geometry import join, place_outline
from vrobot_sim.sim.scenery import Scenery

_SEARCH_STEP = 0.05
_SEARCH_RINGS = 100


class Stage:
    """Holds the scene, and answers questions about places in it."""

    def __init__(self, scenery: Scenery, bodies: Sequence[Body]) -> None:
        self.scenery = scenery
        self.bodies = list(bodies)
        self.scene = self._assemble()

    def _assemble(self) -> Scene:
        """Join all the arrays, and give each body views of its share. Their state comes along."""
        scenery, bodies = self.scenery, self.bodies
        table = np.array([body.record for body in bodies], records.BODY)
        joints, table["first_joint"] = join([body.joints for body in bodies], records.JOINT)
        frames, table["first_frame"] = join([body.frames for body in bodies], records.FRAME)
        solids, starts = join([scenery.solids, *(body.solids for body in bodies)], records.SOLID)
        table["first_solid"] = starts[1:]
        corners, starts = join([scenery.corners, *(body.corners for body in bodies)], records.CORNER)
        table["footprint"]["first_corner"] = starts[1:]
        for index, (body, record) in enumerate(zip(bodies, table, strict=True)):
            record["joint_count"], record["frame_count"] = len(body.joints), len(body.frames)
            record["solid_count"] = len(body.solids)
            body.index, body.record = index, record
            body.joints = joints[record["first_joint"] :][: len(body.joints)]
            body.frames = frames[record["first_frame"] :][: len(body.frames)]
            body.solids = solids[record["first_solid"] :][: len(body.solids)]

        grid, cells = scenery.grid.copy(), scenery.cells.copy()
        grid["fixed_solids"] = len(scenery.solids)
        grid["body_reach"] = np.max([table["reach"], table["footprint"]["bound"]], initial=0.0)
        cells["first_body"] = table["cell"] = -1
        refile_bodies(grid, cells, table, 0, len(table))
        found = np.zeros(len(solids) + len(scenery.outlines) + len(table) + 1, np.int64)
        return Scene(grid, cells, scenery.entries, solids, scenery.outlines, corners, table, joints, frames, found)

    def put(self, body: Body, pose: Pose) -> None:
        """Set a body down, standing still."""
        yaw = math.remainder(pose.yaw, math.tau)
        place_outline(body.record["footprint"], pose.x, pose.y, yaw)
        body.record["yaw"], body.record["twist"] = yaw, 0.0
        body.record["placed"] = body.record["blocked"] = False
        refile_bodies(self.scene.grid, self.scene.cells, self.scene.bodies, body.index, body.index + 1)

    def frame_pose(self, body: Body, frame: int) -> Transform:
        world_from_frame = np.eye(4)
        copy_frame_pose(self.scene, body.index, frame, world_from_frame)
        return world_from_frame

    def obstruction(self, body: Body, pose: Pose) -> str | None:
        """Name what a body's footprint would be inside of at a pose."""
        outline, other = find_overlap(self.scene, body.index, *pose)
        if outline >= 0:
            return self.scenery.fixtures[outline].label
        return self.bodies[other].label if other >= 0 else None

    def nearest_clear_pose(self, body: Body, pose: Pose) -> Pose | None:
        """Search outwards from a pose for one on the floor where a body is inside nothing."""
        half_x, half_y, _ = self.scenery.solids[0]["half"]
        on_floor = (near for near in _spiral(pose) if abs(near.x) <= half_x and abs(near.y) <= half_y)
        return next((near for near in on_floor if self.obstruction(body, near) is None), None)


def _spiral(centre: Pose) -> Iterator[Pose]:
    for ring in range(1, _SEARCH_RINGS + 1):
        for point in range(8 * ring):
            angle, radius = math.tau * point / (8 * ring), ring * _SEARCH_STEP
            x, y = centre.x + radius * math.cos(angle), centre.y + radius * math.sin(angle)
            yield Pose(round(x, 3) + 0.0, round(y, 3) + 0.0, centre.yaw)
