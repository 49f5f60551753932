"""How far a robot or a piece is from a place that it is to reach."""

import math

from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.units import ANGLE, LENGTH
from vrobot_sim.errors import suggest
from vrobot_sim.regression.scenarios.format.expectations import Reach
from vrobot_sim.regression.scenarios.format.world_commands import AddPiece
from vrobot_sim.regression.scenarios.judging.play import ABSENT, Look, Play
from vrobot_sim.regression.scenarios.judging.probes import show_amount, show_position
from vrobot_sim.sim.body import Pose

_ROUNDING = 1e-9


class Goal:
    def __init__(self, reach: Reach, play: Play, place: KeyPath) -> None:
        self._reach, self._simulation = reach, play.simulation
        self.robot = play.robot_name(reach.robot, place)
        self._who = repr(self.robot) if reach.piece is None else f"piece {reach.piece}"
        spec, pieces = play.scenario.spec, play.simulation._context.pieces.by_id
        may_come = spec.program or any(isinstance(cue, AddPiece) for cue in spec.commands)
        if reach.piece is not None and reach.piece not in pieces and not may_come:
            cause = f"there is no piece {reach.piece}. {suggest('', map(str, pieces))}"
            raise play.scenario.error(cause, *place, "piece")

    def look(self) -> Look:
        if (pose := self._pose()) is None:
            return ABSENT
        reach = self._reach
        too_far = math.dist(pose[:2], reach.position) - reach.within
        off = 0.0 if reach.heading is None else abs(math.remainder(pose.yaw - reach.heading, math.tau))
        # Of two places that are near enough, the one that faces better is nearer; a turn is less than any distance.
        miss = too_far if too_far > _ROUNDING else off - math.tau
        return Look(max(too_far, off - reach.heading_within) <= _ROUNDING, miss, pose)

    @property
    def wanted(self) -> str:
        reach = self._reach
        text = f"{self._who} within {show_amount(reach.within, LENGTH)} of {show_position(*reach.position)}"
        if reach.heading is None:
            return text
        return (
            f"{text}, facing within {show_amount(reach.heading_within, ANGLE)} of {show_amount(reach.heading, ANGLE)}"
        )

    def seen(self, look: Look) -> str:
        if not isinstance(pose := look.value, Pose):
            return f"no {'robot named ' if self._reach.piece is None else ''}{self._who}"
        away = show_amount(math.dist(pose[:2], self._reach.position), LENGTH, (self._reach.within,))
        facing = "" if self._reach.heading is None else f", facing {show_amount(pose.yaw, ANGLE)}"
        return f"it {away} away, at {show_position(*pose[:2])}{facing}"

    def _pose(self) -> Pose | None:
        if self._reach.piece is None:
            rig = self._simulation._rigs.get(self.robot)
            return rig.body.pose if rig else None
        pieces = self._simulation._context.pieces
        piece = pieces.by_id.get(self._reach.piece)
        return pieces.place(piece)[0] if piece else None
