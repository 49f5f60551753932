"""What buttons and contact switches have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar

from vrobot_sim.design.device import WiredSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Distance
from vrobot_sim.sim.devices.base import Device, Output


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
        return self.held_down or self._is_touched()

    def answer(self) -> int:
        return int(self.read() != self.spec.pull_up)

    def reset(self) -> None:
        self.held_down, self.presses = False, 0

    def hold(self, down: bool) -> None:
        self.presses += down > self.held_down
        self.held_down = down

    @abstractmethod
    def _is_touched(self) -> bool: ...
