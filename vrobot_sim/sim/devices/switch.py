"""What buttons and contact switches have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar

from vrobot_sim.design.device import WiredSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Distance
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.ports import real_answer


class SwitchSpec(WiredSpec):
    """A device that is pressed or not."""

    pull_up: bool = setting("Its port is low while it is pressed, and high otherwise.", False)
    noise: Distance = setting("The standard deviation of the distance at which something presses it.", 0)

    answers = "digital"


_Spec = TypeVar("_Spec", bound=SwitchSpec)


class Switch(Device[_Spec]):
    held_down = False
    """Whether `set_button` presses it."""
    presses = 0
    """How often that has, so that a press between two steps is not missed."""

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("pressed", bool, self.read)]

    def read(self) -> bool:
        real = self._real_press()
        return self.held_down or (self._is_touched() if real is None else real)

    def answer(self) -> int:
        return int(self.read() != self.spec.pull_up)

    def reset(self) -> None:
        self.held_down, self.presses = False, 0

    def hold(self, down: bool) -> None:
        self.presses += down > self.held_down
        self.held_down = down

    def _real_press(self) -> bool | None:
        """Return whether a real board's switch is pressed, if there is one in its place."""
        level = real_answer(self.mount._wired, "digital")
        return None if level is None else bool(level) != self.spec.pull_up

    @abstractmethod
    def _is_touched(self) -> bool: ...
