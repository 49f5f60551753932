"""A part: one joint, and perhaps a shape, a drive and a wheel."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, TypeAdapter, model_validator

from vrobot_sim.design.compound import BallJoint, CompoundJoint, PistonJoint
from vrobot_sim.design.drives import DriveSpec
from vrobot_sim.design.joints import ContinuousJoint, FixedJoint, MovingJoint, PrismaticJoint, RevoluteJoint
from vrobot_sim.design.limits import MOST_SHAPES, at_most
from vrobot_sim.design.model import ByType, InvalidValueError, Model, fold, setting
from vrobot_sim.design.names import ExactName
from vrobot_sim.design.shapes import Box, Mesh, Shape
from vrobot_sim.design.units import ANGLE, Position, Quantity, Size
from vrobot_sim.design.values import Name

JointSpec = Annotated[
    FixedJoint | RevoluteJoint | ContinuousJoint | PrismaticJoint | BallJoint | PistonJoint, ByType(default="fixed")
]


class Wheel(Model):
    """What makes a part roll the base along the floor."""

    type: Literal["plain", "mecanum", "omni"] = setting(
        "A plain wheel cannot slip sideways. The others have rollers, and an omni wheel may point any way.", "plain"
    )
    radius: Size | None = setting("The radius that it rolls at. By default half the shape's diameter.", None)
    roller_angle: Annotated[float, Quantity(ANGLE, least=-80, most=80)] | None = setting(
        "For a mecanum wheel: how far to the left of +X it pushes as it rolls forwards. By default -45 for the front "
        "left and rear right wheels, and 45 for the others.",
        None,
    )
    offset: Position = setting("Where the middle of its tread is, from the joint. It lies on the axle.", [0, 0, 0])
    max_tilt: Annotated[float, Quantity(ANGLE, least=0, most=30)] = setting(
        "How far its axle may be off true. It rolls as if it were true.", 1
    )

    @model_validator(mode="after")
    def _check_rollers(self) -> "Wheel":
        if self.roller_angle is not None and self.type != "mecanum":
            raise InvalidValueError("only a mecanum wheel has a roller_angle. Add type: mecanum.", "roller_angle")
        return self


def _wheel_or_flag(given: object) -> object:
    if fold(given) in ("plain", "mecanum", "omni"):
        raise InvalidValueError(f"a wheel's type is one of its settings. Write wheel: {{type: {fold(given)}}}.")
    if isinstance(given, bool | str):
        return {} if TypeAdapter(bool).validate_python(given) else None
    return given


class Part(Model):
    """One rigid piece of a robot."""

    name: Name = setting("What commands and other parts call it. In ROS it is written in snake case.")
    parent: Name | None = setting(
        "The part that it hangs from. By default the base, on the floor under the robot.", None
    )
    joint: JointSpec = setting("How it hangs from its parent.", {"type": "fixed"})
    shape: Shape | None = setting("What it looks like. Without one it is only a joint.", None)
    shapes: Annotated[tuple[Shape, ...], at_most(MOST_SHAPES, "shapes")] = setting(
        "Further shapes, for a part that one cannot draw.", []
    )
    drive: DriveSpec | None = setting("What moves its joint.", None)
    wheel: Annotated[Wheel | None, BeforeValidator(_wheel_or_flag, json_schema_input_type=bool | Wheel | None)] = (
        setting("Make it a drive wheel: true, or the wheel's settings.", None)
    )
    steers: bool | None = setting(
        "Whether its joint steers the robot. By default it does if it turns about the vertical and carries a wheel.",
        None,
    )
    frame: ExactName | None = setting(
        "Its name in tf, to the letter. With base_link or base_footprint it takes the place of that frame.", None
    )
    joint_name: ExactName | None = setting("Its joint's name in ROS, to the letter. By default the frame's.", None)

    @property
    def all_shapes(self) -> tuple[Shape, ...]:
        return self.shapes if self.shape is None else (self.shape, *self.shapes)

    @property
    def wheel_radius(self) -> float | None:
        if self.wheel is None:
            return None
        if self.wheel.radius is not None or self.shape is None or isinstance(self.shape, Box):
            return self.wheel.radius
        if isinstance(self.shape, Mesh):
            return self.shape.radius_about(self.joint.axis) if isinstance(self.joint, MovingJoint) else None
        return self.shape.diameter / 2

    @model_validator(mode="after")
    def _check_drive(self) -> "Part":
        if self.drive is None:
            return self
        if isinstance(self.joint, CompoundJoint):
            freedoms = list(self.joint.axes)
            raise InvalidValueError(
                f"a {self.joint.type} joint has a drive for each freedom: {', '.join(freedoms)}. "
                f"Move this one into the joint, as in {freedoms[0]}: {{drive: ...}}.",
                "drive",
            )
        if not isinstance(self.joint, MovingJoint):
            raise InvalidValueError(
                f"{self.name!r} has a drive, but its joint is fixed. "
                "Give the joint a type: revolute, continuous or prismatic.",
                "drive",
            )
        self.joint.check_drive(self.drive)
        return self

    @model_validator(mode="after")
    def _check_wheel(self) -> "Part":
        if self.wheel is None:
            return self
        if not isinstance(self.joint, MovingJoint) or self.joint.slides:
            raise InvalidValueError(
                f"the wheel {self.name!r} has a {self.joint.type} joint, which cannot roll. Make its type continuous.",
                "wheel",
            )
        if self.wheel_radius is None:
            raise InvalidValueError(
                f"the wheel {self.name!r} has no round shape to take its radius from. Write wheel: {{radius: 40}}.",
                "wheel",
            )
        return self
