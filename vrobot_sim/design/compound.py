"""Joints with several freedoms. Each stands for a chain of simple joints."""

from abc import abstractmethod
from typing import ClassVar, Literal

from pydantic import model_validator

from vrobot_sim.design.drives import DriveSpec
from vrobot_sim.design.joints import (
    AxialJoint,
    Freedom,
    MovingJoint,
    PlacedJoint,
    PrismaticJoint,
    RevoluteJoint,
    Slide,
    Turn,
)
from vrobot_sim.design.model import setting
from vrobot_sim.design.values import Axis


class DrivenFreedom(Freedom):
    """A freedom of a compound joint. It holds its own drive, because the part has room for only one."""

    drive: DriveSpec | None = setting("What moves it.", None)

    simple_type: ClassVar[type[MovingJoint]]

    def as_joint(self, axis: Axis, place: PlacedJoint) -> MovingJoint:
        settings = {key: value for key, value in self if key != "drive"}
        return self.simple_type.model_construct(position=place.position, rotation=place.rotation, axis=axis, **settings)

    @model_validator(mode="after")
    def _check_drive(self) -> "DrivenFreedom":
        self.check_drive(self.drive)
        return self


class DrivenTurn(Turn, DrivenFreedom):
    """One turn of a ball or piston joint."""

    simple_type = RevoluteJoint


class DrivenSlide(Slide, DrivenFreedom):
    """The slide of a piston joint."""

    simple_type = PrismaticJoint


class CompoundJoint(PlacedJoint):
    """A joint whose freedoms are keys of its own."""

    @property
    @abstractmethod
    def axes(self) -> dict[str, Axis]:
        """The axis of each freedom, by its key, in the order of the chain from the parent."""


class BallJoint(CompoundJoint):
    """Three turns about one point: roll, then pitch, then yaw, about the joint's fixed X, Y and Z."""

    type: Literal["ball"] = "ball"
    roll: DrivenTurn = setting("The turn about X. Commands call it `<part> roll`.", {})
    pitch: DrivenTurn = setting("The turn about Y. Commands call it `<part> pitch`.", {})
    yaw: DrivenTurn = setting("The turn about Z. Commands call it `<part> yaw`.", {})

    @property
    def axes(self) -> dict[str, Axis]:
        # Turns about fixed axes are the same turns about moving axes, in the reverse order.
        return {"yaw": (0.0, 0.0, 1.0), "pitch": (0.0, 1.0, 0.0), "roll": (1.0, 0.0, 0.0)}


class PistonJoint(CompoundJoint, AxialJoint):
    """A joint that slides along an axis and turns about it."""

    type: Literal["piston"] = "piston"
    slide: DrivenSlide = setting("The slide. Commands call it `<part> slide`.", {})
    turn: DrivenTurn = setting("The turn. Commands call it `<part> turn`.", {})

    @property
    def axes(self) -> dict[str, Axis]:
        return {"slide": self.axis, "turn": self.axis}
