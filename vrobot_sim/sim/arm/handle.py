"""A robot's arm controller, as programs see it."""

import os
from collections.abc import Callable, Sequence

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.arm.kinematics import BASE, rotation_vector, turned
from vrobot_sim.sim.arm.loading import read_program
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.devices.ur_controller import UrController


class Arm:
    """Get one from `Robot.arm`. A pose is the flange's position and rotation vector, in the controller's base frame."""

    def __init__(self, find: Callable[[], UrController]) -> None:
        self._find = find

    @property
    def state(self) -> ArmState:
        return self._find().read()

    def operate(self, operation: str) -> None:
        """Do as the dashboard's `power on`, `brake release`, `play`, `pause`, `stop` and the like do."""
        self._find().operate(operation)

    def load_program(self, name: str | os.PathLike[str], text: str | None = None) -> None:
        """Load a program from its text, or else from the file or the shipped program that has this name."""
        name = os.fspath(name)
        self._find().controller.load(name, read_program(name) if text is None else text)

    def set_registers(self, first: int, values: Sequence[int]) -> None:
        """Write general-purpose registers, which are 128 to 255."""
        self._find().controller.set_registers(first, values)

    def set_outputs(self, mask: int, levels: int) -> None:
        """Set the digital outputs whose bits are in `mask`. Bit 0 is D8."""
        self._find().set_outputs(mask, levels)

    def forward_kinematics(self, joints: Sequence[float]) -> tuple[float, ...]:
        """Return the pose that six joint angles give."""
        flange = self._find().build.kinematics.forward(_six(joints, "The joints"))
        return *flange.position, *rotation_vector(flange)

    def inverse_kinematics(self, pose: Sequence[float]) -> list[tuple[float, ...]]:
        """Return the joint angles, from -π to π, of every way to reach a pose: eight at most, and none out of reach."""
        x, y, z, *turn = _six(pose, "A pose")
        return self._find().build.kinematics.inverse(turned(BASE, turn, (x, y, z)))


def _six(values: Sequence[float], what: str) -> list[float]:
    if not hasattr(values, "__len__") or len(values) != 6:
        raise CommandError(f"{what} must be six numbers, not {values!r}.")
    return [finite(value, f"Each number of {what.lower()}") for value in values]
