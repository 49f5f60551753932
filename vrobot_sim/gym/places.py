"""Random places that a robot can get to from its start."""

import math
from collections import deque
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.errors import CommandError
from vrobot_sim.kernels.contact import find_overlap
from vrobot_sim.sim.body import Pose, beside
from vrobot_sim.sim.free_space import is_free
from vrobot_sim.sim.rig import Rig

_MOST_CELLS = 50_000
_MOST_TRIES = 1000
_FINEST_STEP, _COARSEST_STEP = 0.02, 0.15
_WAYS = ((1, 0, 0.0), (0, 1, math.pi / 2), (-1, 0, math.pi), (0, -1, -math.pi / 2))


class Places:
    """Make it while the world is as it was loaded: what is added later must not shape the next episodes."""

    def __init__(self, rig: Rig) -> None:
        self._name, self._start, self._stage = rig.name, rig.start, rig.context.stage
        self._scene, self._scenery, self._index = self._stage.scene, self._stage.scenery, rig.body.index
        corners = rig.spec.footprint
        half_width = np.ptp(corners, axis=0).min() / 2 if corners else rig.spec.footprint_radius or math.inf
        self._step = float(np.clip(half_width, _FINEST_STEP, _COARSEST_STEP))
        """Footprints that are one step apart overlap, so no wall fits between them."""

    def draw(self, rig: Rig, random: np.random.Generator, at_least: float = 0.0) -> Pose:
        """Return a pose at which a robot would be inside nothing, at least so far from where it is."""
        here = rig.body.pose
        for _ in range(_MOST_TRIES):
            column, row = (self._cells[random.integers(len(self._cells))] + random.uniform(-0.5, 0.5, 2)).tolist()
            pose = self._pose(column, row, random.uniform(-math.pi, math.pi))
            is_far = math.dist(pose[:2], here[:2]) >= at_least
            if is_far and self._is_open(pose) and not self._stage.obstruction(rig.body, pose):
                return pose
        far = f" at least {at_least:g} m away" if at_least else ""
        raise CommandError(
            f"{self._name!r} can get to no clear place on the floor{far}. Give it more room, or give the place."
        )

    @cached_property
    def _cells(self) -> NDArray[np.int64]:
        """The cells of a grid about its start that it can drive to, the nearest first. What moves is not in its way."""
        reached, waiting = {(0, 0): None}, deque([(0, 0)])
        while waiting and len(reached) < _MOST_CELLS:
            column, row = waiting.popleft()
            for ahead, left, turn in _WAYS:
                if (cell := (column + ahead, row + left)) not in reached and self._is_open(self._pose(*cell, turn)):
                    reached[cell] = None
                    waiting.append(cell)
        return np.array(list(reached))

    def _pose(self, column: float, row: float, turn: float) -> Pose:
        x, y, yaw = beside(self._start, column * self._step, row * self._step)
        return Pose(x, y, math.remainder(yaw + turn, math.tau))

    def _is_open(self, pose: Pose) -> bool:
        floor, occupied = self._scenery.floor, self._scenery.map
        if not floor.holds(pose) or (occupied and not is_free(occupied.occupancy, pose)):
            return False
        return find_overlap(self._scene, self._index, *pose)[0] < 0
