"""Something that can be read from a simulation, and the bounds that it is to be within."""

from typing import Literal

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.units import FloorPosition
from vrobot_sim.design.values import BoardNumber, Name
from vrobot_sim.regression.scenarios.format.values import Amount, Text

Subject = Literal[
    "x",
    "y",
    "heading",
    "speed",
    "turn_speed",
    "distance_to",
    "clearance",
    "odometry_error",
    "joint",
    "distance",
    "analog",
    "button",
    "led",
    "device",
    "servo",
    "pwm",
    "digital",
    "adc",
    "ping",
]

_NEEDS = {
    "distance_to": "position",
    "joint": "part",
    **dict.fromkeys(("distance", "analog", "button", "led", "device"), "device"),
    **dict.fromkeys(("servo", "pwm", "digital", "adc", "ping"), "port"),
}


class Condition(Model):
    """A reading, and its bounds."""

    read: Subject = setting("What is read.")
    robot: Name | None = setting("Whose reading it is. By default the first robot's.", None)
    device: Name | None = setting("The device that is read.", None)
    field: Name | None = setting("One value of a device that gives several, as in angular_velocity.z.", None)
    part: Name | None = setting("The part whose joint is read.", None)
    port: Name | None = setting("The port that is read.", None)
    board: BoardNumber = setting("The port's board, as the robot's design numbers it.", 0)
    position: FloorPosition | None = setting("The place that distance_to measures to.", None)
    min: Amount | None = setting("The least that it may be.", None)
    max: Amount | None = setting("The most that it may be.", None)
    equals: Text | None = setting("What it must be: true, false, a word or a number.", None)
    within: Amount | None = setting("How far a number may be from `equals`.", None)

    @model_validator(mode="after")
    def _check_keys(self) -> "Condition":
        needed = _NEEDS.get(self.read)
        if needed and getattr(self, needed) is None:
            raise InvalidValueError(f"to read {self.read}, the key {needed!r} is needed. Add it.", "read")
        fitting = {needed, "board" if needed == "port" else None, "field" if self.read == "device" else None}
        for key in ("device", "field", "part", "port", "board", "position"):
            if key in self.model_fields_set and key not in fitting:
                raise InvalidValueError(f"{key} has no part in reading {self.read}. Remove it.", key)
        has_range = self.min is not None or self.max is not None
        if self.equals is None and not has_range:
            raise InvalidValueError("there are no bounds, so any reading would do. Add min, max or equals.")
        if self.equals is not None and has_range:
            raise InvalidValueError("give equals, or min and max, not both.", "equals")
        if self.within is not None and self.equals is None:
            raise InvalidValueError("within says how near to equals it must be. Add equals, or remove it.", "within")
        return self
