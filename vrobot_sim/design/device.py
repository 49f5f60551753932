"""The settings that every device has. Each type of device adds its own, beside its code in `sim/devices`."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import PlainValidator, ValidationInfo, model_validator

from vrobot_sim.design.model import InvalidValueError, Model, choose_by_type, setting
from vrobot_sim.design.names import ExactName, Topics
from vrobot_sim.design.units import LENGTH, Position, Rate, Rotation
from vrobot_sim.design.values import AnalogPort, BoardNumber, DigitalPort, Name
from vrobot_sim.errors import suggest

if TYPE_CHECKING:
    from vrobot_sim.design.robot import RobotSpec


class DeviceSpec(Model):
    """A sensor or indicator. It moves with its part and looks along its own +X."""

    name: Name = setting("What commands call it. In ROS it is written in snake case.")
    type: str
    part: Name | None = setting("The part that carries it. By default the base.", None)
    position: Position = setting("Where it is, measured from the part's joint.", [0, 0, 0])
    rotation: Rotation = setting("How it is turned.", [0, 0, 0])
    rate: Rate = setting("Messages a second on its topics.", 25)
    frame: ExactName | None = setting("The frame in its messages: that of a part, or a name for its own.", None)
    topics: Topics = setting("Further names for its topics, by their endings, as in {scan: base_scan}.", {})

    extra_frames: ClassVar[Mapping[str, Rotation]] = {}
    """Further frames at the same place: the ending of each name, and its rotation in radians."""

    def check_against(self, robot: "RobotSpec") -> None:
        """Raise `InvalidValueError` if it does not fit the rest of its robot. An override calls this one too."""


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


class WiredSpec(DeviceSpec):
    """A device on a port. Each type says which ports it can use."""

    board: BoardNumber = setting("The board that its port is on.", 0)
    port: str | None

    answers: ClassVar[Literal["digital", "adc", "ping"] | None] = None
    """The read of its port that it answers, if any."""

    def check_against(self, robot: "RobotSpec") -> None:
        super().check_against(robot)
        if self.answers is None or self.port is None:
            return
        wired = (device for device in robot.tree.devices if isinstance(device, WiredSpec))
        first = next(it for it in wired if (it.board, it.port, it.answers) == (self.board, self.port, self.answers))
        if first.name != self.name:
            raise InvalidValueError(
                f"{first.name!r} answers on {self.port} already, so {self.name!r} would never be read. "
                "Choose another port.",
                "port",
            )


class DigitalSpec(WiredSpec):
    """A device on a D port."""

    port: DigitalPort = setting("The port that it is wired to.")


class AdcSpec(WiredSpec):
    """A device that answers `get_adc`."""

    port: AnalogPort = setting("The port that it is wired to.")

    answers = "adc"


class JointSensorSpec(DeviceSpec):
    """A device that measures the joint of its part."""

    needs_limits: ClassVar[bool] = False

    def check_against(self, robot: "RobotSpec") -> None:
        super().check_against(robot)
        if problem := robot.tree.several_freedoms(self.part or ""):
            raise InvalidValueError(problem, "part")
        joints = robot.tree.moving_joints

        def fits(name: str | None) -> bool:
            return name in joints and (math.isfinite(joints[name].limits[0]) or not self.needs_limits)

        if not fits(self.part):
            fitting = filter(fits, joints)
            kinds = "revolute or prismatic" if self.needs_limits else "revolute, continuous or prismatic"
            problem = "it has no part" if self.part is None else f"{self.part!r} has none"
            raise InvalidValueError(
                f"{self.name!r} measures the {kinds} joint of its part, but {problem}. {suggest('', fitting)}",
                *(() if self.part is None else ("part",)),
            )
