"""A connection from one signal to another."""

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.units import Number
from vrobot_sim.design.values import Name


class ConnectionSpec(Model):
    """It gives an input the value of an output, times the gain, plus the offset, within the limits."""

    output: Name = setting("Where the value comes from, as in `Sonar.range`.")
    input: Name = setting("Where it goes, as in `Pan.position`.")
    gain: Number = setting("What the value is multiplied by.", 1)
    offset: Number = setting("What is then added.", 0)
    min: Number | None = setting("The least that the input is given.", None)
    max: Number | None = setting("The most.", None)

    @property
    def is_plain(self) -> bool:
        return (self.gain, self.offset, self.min, self.max) == (1, 0, None, None)

    @model_validator(mode="after")
    def _check_limits(self) -> "ConnectionSpec":
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InvalidValueError(f"min ({self.min:g}) is above max ({self.max:g}).", "max")
        return self
