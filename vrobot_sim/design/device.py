"""The settings that every device has. Each type of device adds its own, beside its code in `sim/devices`."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import PlainValidator, ValidationInfo, model_validator

from vrobot_sim.design.model import InvalidValueError, Model, choose_by_type, setting
from vrobot_sim.design.units import LENGTH, Position, Rotation
from vrobot_sim.design.values import Name


class DeviceSpec(Model):
    """A sensor or indicator. It moves with its part and looks along its own +X."""

    name: Name = setting("What commands call it. In ROS it is written in snake case.")
    type: str
    part: Name | None = setting("The part that carries it. By default the base.", None)
    position: Position = setting("Where it is, measured from the part's joint.", [0, 0, 0])
    rotation: Rotation = setting("How it is turned.", [0, 0, 0])

    extra_frames: ClassVar[Mapping[str, Rotation]] = {}
    """Further frames at the same place: the ending of each name, and its rotation in radians."""


DeviceSpecs = Mapping[str, type[DeviceSpec]]
"""The types of device that a design may use. Pass it as `context={"devices": ...}` when validating."""


def _choose_device(given: object, info: ValidationInfo) -> Model:
    return choose_by_type(given, (info.context or {}).get("devices", {}), info)


AnyDevice = Annotated[DeviceSpec, PlainValidator(_choose_device, json_schema_input_type=DeviceSpec)]


class RangingSpec(DeviceSpec):
    """A device that measures distances. Each type gives its ranges their defaults and help."""

    min_range: float
    max_range: float

    @model_validator(mode="after")
    def _check_ranges(self) -> "RangingSpec":
        if self.min_range >= self.max_range:
            near, far = LENGTH.show(self.min_range), LENGTH.show(self.max_range)
            raise InvalidValueError(
                f"min_range ({near}) is not below max_range ({far}). A bare number is millimetres: for metres write "
                "the unit, as in 12 m.",
                "max_range",
            )
        return self
