"""An intake: it takes pieces in while it runs, keeps them while it stands, and puts them out in reverse."""

from typing import Annotated, Literal

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, setting
from vrobot_sim.design.units import SECONDS
from vrobot_sim.design.values import DigitalPort
from vrobot_sim.sim.devices.holding import Holding, HoldingSpec
from vrobot_sim.sim.devices.mount import Mount

_DEAD_BAND = 2.0
"""That of a continuous servo."""


class IntakeSpec(HoldingSpec):
    """An intake. A high level, any duty, or a servo position above the threshold takes in, and one below puts out."""

    type: Literal["intake"] = "intake"
    reverse_port: DigitalPort | None = setting("It puts out while this port is high, whatever `port` is sent.", None)
    invert: bool = setting("A servo position below the threshold takes in, and one above puts out.", False)
    interval: Annotated[float, SECONDS] = setting("The least time between two pieces that it puts out.", 0.25)

    @model_validator(mode="after")
    def _check_ports_differ(self) -> "IntakeSpec":
        if self.reverse_port == self.port:
            raise InvalidValueError(f"{self.port} is already this intake's port. Choose another.", "reverse_port")
        return self


class Intake(Holding[IntakeSpec]):
    spec_type = IntakeSpec

    def __init__(self, spec: IntakeSpec, mount: Mount) -> None:
        super().__init__(spec, mount)
        self._next_out = 0
        """The earliest step at which it can put a piece out."""
        self._reverse = mount._wiring.port(spec.board, spec.reverse_port) if spec.reverse_port else None
        if self._reverse:
            mount._wiring.follow(self._reverse, self._wake)

    def reset(self) -> None:
        self._next_out = 0

    def operate(self, way: float) -> None:
        self._send(round(-way if self.spec.invert else way))

    def _act(self) -> None:
        way, clock = self._way(), self._context.clock
        if way > 0:
            self._take()
        elif way < 0 and (held := self._held):
            if clock.steps >= self._next_out:
                self._drop(held[-1])
                self._next_out = clock.steps + max(clock.steps_in(self.spec.interval), 1)
            self._context.timers.set(self._act, self._next_out)

    def _way(self) -> float:
        """Return more than 0 for in, less for out, and 0 while it stands."""
        if self._reverse and self._reverse.signal.high:
            return -1.0
        signal = self.mount._port.signal
        if signal.kind != "servo":
            return signal.duty
        offset = signal.value - self._threshold
        if abs(offset) <= _DEAD_BAND and not signal.exact:
            return 0.0
        return -offset if self.spec.invert else offset
