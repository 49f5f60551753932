"""The arm's joints and tool, as the cell controller reads them over Modbus."""

import math
from collections import deque

from vrobot_sim.cell.machine import Registers
from vrobot_sim.cell.register_maps import signed
from vrobot_sim.sim.checks import logger

_JOINTS, _JOINT_SPEEDS, _REVOLUTIONS, _TOOL = 270, 280, 320, 400
_LOWEST_TOOL = 0.05
_WARNING_LINGERS = 3.0
_POINTS_KEPT, _BETWEEN_POINTS = 300, 0.004


class ArmWatch:
    """It reads only blocks that UR lists whole, since what a real robot answers across a gap is not known."""

    def __init__(self, registers: Registers) -> None:
        self._registers = registers
        self.joints: list[float] = []
        self.joint_speeds: list[float] = []
        self.tool_pose: list[float] = []
        self.tool_path: deque[list[float]] = deque(maxlen=_POINTS_KEPT)
        self.warning: str | None = None
        self._was_low_at = -math.inf

    def read_tool(self, now: float) -> None:
        x, y, z, *turn = self._six(_TOOL)
        position = [x / 10_000, y / 10_000, z / 10_000]
        self.tool_pose = [*position, *(part / 1000 for part in turn)]
        if not self.tool_path or math.dist(position, self.tool_path[-1]) >= _BETWEEN_POINTS:
            self.tool_path.append(position)
        if position[2] < _LOWEST_TOOL:
            is_new = self.warning is None
            self._was_low_at, self.warning = now, f"The tool has gone below {_LOWEST_TOOL * 1000:g} mm."
            if is_new:
                logger.warning("%s", self.warning)
        elif now - self._was_low_at > _WARNING_LINGERS:
            self.warning = None

    def read_joints(self) -> None:
        """Signed angles have no revolutions, and wrapped ones are never negative, so one sum decodes both."""
        revolutions, angles = self._six(_REVOLUTIONS), self._six(_JOINTS)
        if revolutions == self._six(_REVOLUTIONS):  # Otherwise a joint has wrapped between the reads.
            self.joints = [angle / 1000 + math.tau * turns for angle, turns in zip(angles, revolutions, strict=True)]
        self.joint_speeds = [speed / 1000 for speed in self._six(_JOINT_SPEEDS)]

    def _six(self, first: int) -> list[int]:
        return signed(self._registers.read(first, 6))
