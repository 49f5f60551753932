"""How well a robot knows its own motion."""

from typing import Annotated, Literal

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.units import PERCENT, Quantity
from vrobot_sim.design.values import Name

_ScaleError = Annotated[float, Quantity(PERCENT, least=-50, most=50)]


class OdometrySpec(Model):
    """What `odom` and its transform report. `ground_truth` always stays true."""

    source: Literal["perfect", "wheels"] | None = setting(
        "From the wheels, it keeps counting against a wall. By default it is perfect, unless an error is set.", None
    )
    slip: Annotated[float, Quantity(PERCENT, least=0, most=100)] = setting(
        "The standard deviation of each wheel's random error over one metre. It grows with the root of distance.", 0
    )
    scale_error: _ScaleError = setting("How much it overrates the radius of every wheel.", 0)
    wheel_errors: dict[Name, _ScaleError] = setting("Further scale errors of single wheels, which bend the path.", {})

    @property
    def from_wheels(self) -> bool:
        return self.source == "wheels" or bool(self.slip or self.scale_error or self.wheel_errors)

    @model_validator(mode="after")
    def _check_source(self) -> "OdometrySpec":
        if self.source == "perfect" and self.from_wheels:
            raise InvalidValueError("perfect odometry has no errors. Write source: wheels, or remove them.", "source")
        return self
