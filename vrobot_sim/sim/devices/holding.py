"""What grippers and intakes have in common."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, TypeVar

from vrobot_sim.design.device import DeviceSpec, WiredSpec
from vrobot_sim.design.model import InvalidValueError, setting
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.units import Number, Quantity, Size
from vrobot_sim.design.values import Kind, ServoPort
from vrobot_sim.errors import suggest
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.devices.mount import Mount, box, first_of
from vrobot_sim.sim.pieces import Holder, LoosePiece
from vrobot_sim.sim.ports import Signal
from vrobot_sim.sim.readings import Ids
from vrobot_sim.sim.results import GripperReading


class HoldingSpec(WiredSpec):
    """A device that picks pieces up, carries them and puts them down."""

    port: ServoPort = setting("The port that drives it, by a level, a duty or a servo position. A drive may share it.")
    size: tuple[Size, Size, Size] = setting("Its reach: a box that is centred on its position.", [60, 60, 60])
    kinds: tuple[Kind, ...] | None = setting("The only kinds of piece that it picks up. By default all.", None)
    capacity: Annotated[int, Quantity(least=1, whole=True)] = setting("How many pieces it can hold.", 1)
    threshold: Number | None = setting("The servo position that parts its two ways. By default the middle, 90.", None)

    def check_against(self, robot: RobotSpec) -> None:
        super().check_against(robot)
        low, high = robot.servo_range
        if self.threshold is not None and not low < self.threshold < high:
            message = f"threshold ({self.threshold:g}) must lie inside the servo range, between {low:g} and {high:g}."
            raise InvalidValueError(message, "threshold")


class WatcherSpec(DeviceSpec):
    """A sensor that can show what a gripper or an intake holds."""

    gripper: str | None

    def check_against(self, robot: RobotSpec) -> None:
        super().check_against(robot)
        names = [device.name for device in robot.tree.devices if isinstance(device, HoldingSpec)]
        if self.gripper is not None and self.gripper not in names:
            hint = suggest(self.gripper, names)
            raise InvalidValueError(f"{self.gripper!r} is no gripper or intake of this robot. {hint}", "gripper")


_Spec = TypeVar("_Spec", bound=HoldingSpec)


class Holding(Device[_Spec]):
    """It acts at the end of the step after a write to its port, and then only for as long as it has work to do."""

    def __init__(self, spec: _Spec, mount: Mount) -> None:
        super().__init__(spec, mount)
        self._context, self._reach = mount._context, box(spec.size)
        self._threshold = sum(mount._rig.spec.servo_range) // 2 if spec.threshold is None else spec.threshold
        self._holder = Holder(mount._rig.name, spec.name, mount._body, mount._frame, self._wake)
        mount._wiring.follow(mount._port, self._wake)
        self._removed = False
        self._wake()

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("held", Ids, lambda: Ids(self.read().held))]

    def read(self) -> GripperReading:
        return GripperReading(held=tuple(piece.id for piece in self._held))

    def close(self) -> None:
        self._removed = True
        self._context.timers.cancel(self._act)

    @abstractmethod
    def operate(self, way: float) -> None:
        """Send its port what makes it take pieces at 1, and let them go at -1."""

    def _send(self, side: int) -> None:
        """Send its port the highest servo position (1), the lowest (-1) or its threshold (0)."""
        lowest, highest = self.mount._rig.spec.servo_range
        self.mount._port.write(Signal("servo", (lowest, self._threshold, highest)[side + 1]))

    @abstractmethod
    def _act(self) -> None:
        """Do what the ports ask for."""

    @property
    def _held(self) -> list[LoosePiece]:
        return self.mount._held_by(self.spec.name)

    def _wake(self) -> None:
        if not self._removed:
            self._context.timers.set(self._act, self._context.clock.steps + 1)

    def _take(self) -> None:
        """Pick up the nearest piece within reach, and try again after the next step. Rest while there is no room."""
        kinds, pieces = self.spec.kinds, self._context.pieces
        if len(self._held) >= self.spec.capacity:
            return
        if near := [piece for piece in self.mount._pieces(self._reach) if kinds is None or piece.spec.kind in kinds]:
            centre, reach = self.mount.pose[:2, 3], pieces.reach_of(self._holder)
            if near := [piece for piece in near if pieces.can_reach(reach, piece, piece.body.pose)]:
                pieces.pick_up(first_of({each: math.dist(each.body.pose[:2], centre) for each in near}), self._holder)
        self._wake()

    def _drop(self, piece: LoosePiece) -> None:
        self._context.pieces.release(piece, self._holder)
