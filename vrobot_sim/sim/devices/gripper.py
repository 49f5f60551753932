"""A gripper: it holds while it is closed, and lets go when it opens."""

from typing import Literal

from vrobot_sim.design.model import setting
from vrobot_sim.sim.devices.holding import Holding, HoldingSpec


class GripperSpec(HoldingSpec):
    """A gripper. A high level, any duty, or a servo position above the threshold closes it."""

    type: Literal["gripper"] = "gripper"
    invert: bool = setting("It is closed by a low level, or a servo position at or below the threshold.", False)


class Gripper(Holding[GripperSpec]):
    spec_type = GripperSpec

    def operate(self, way: float) -> None:
        self._send(1 if (way > 0) != self.spec.invert else -1)

    def _act(self) -> None:
        signal = self.mount._port.signal
        if signal.kind == "idle":  # as a released servo stays put, it keeps what it has
            return
        high = signal.value > self._threshold if signal.kind == "servo" else signal.high
        if high != self.spec.invert:
            self._take()
        else:
            for piece in self._held:
                self._drop(piece)
