"""How a part hangs from its parent."""

import math
from typing import ClassVar, Literal

from pydantic import model_validator

from vrobot_sim.design.drives import DriveSpec, JointValue, ServoSpec
from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.units import (
    ANGLE,
    LENGTH,
    Angle,
    Dimension,
    Length,
    Number,
    Position,
    Rotation,
    Speed,
    TurnSpeed,
)
from vrobot_sim.design.values import Axis, Name


class PlacedJoint(Model):
    """What every joint has."""

    type: str
    position: Position = setting("Where the joint is, measured from the parent's joint.", [0, 0, 0])
    rotation: Rotation = setting("How the joint is turned, with all that hangs from it.", [0, 0, 0])


class AxialJoint(PlacedJoint):
    """A joint that has one axis."""

    axis: Axis = setting("What it turns about or slides along: +x, -x, +y, -y, +z, -z or a vector.", "+z")


class FixedJoint(PlacedJoint):
    """A joint that does not move."""

    type: Literal["fixed"] = "fixed"


class Mimic(Model):
    """Makes a joint follow another: multiplier x that joint + offset, each in its own degrees or millimetres."""

    part: Name = setting("The part whose joint it follows.")
    multiplier: Number = setting("What the other joint's position is multiplied by.", 1)
    offset: JointValue = setting("What is added then.", 0)


class Freedom(Model):
    """One way in which a joint can move."""

    home: float | None
    top_speed: float
    mimic: Mimic | None = setting("Follow another joint, within this one's limits, in place of a drive.", None)

    dimension: ClassVar[Dimension] = ANGLE

    @property
    def slides(self) -> bool:
        return self.dimension is LENGTH

    @property
    def limits(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def limit(self, position: float) -> float:
        low, high = self.limits
        return min(max(position, low), high)

    def mimicry(self, leader: "Freedom") -> tuple[float, float]:
        """Return the multiplier and the offset with which it follows its leader, in SI units."""
        assert self.mimic is not None
        scale = self.dimension.to_si(1) / leader.dimension.to_si(1)
        return self.mimic.multiplier * scale, self.dimension.to_si(*self.mimic.offset)

    @property
    def home_position(self) -> float:
        return self.limit(0.0) if self.home is None else self.home

    def check_drive(self, drive: DriveSpec | None) -> None:
        if drive is not None and self.mimic is not None:
            raise InvalidValueError("a joint that mimics another cannot have a drive too. Remove one.", "drive")
        if isinstance(drive, ServoSpec):
            for _, value in drive.calibration or ():
                self._check_unit(value, "drive", "calibration")

    def _check_unit(self, value: JointValue, *path: str) -> None:
        try:
            self.dimension.to_si(*value)
        except InvalidValueError as error:
            raise InvalidValueError(str(error), *path) from None

    @model_validator(mode="after")
    def _check_mimic(self) -> "Freedom":
        if self.mimic is not None:
            self._check_unit(self.mimic.offset, "mimic", "offset")
            if self.home is not None:
                cause = "a joint that mimics another starts where that one puts it."
                raise InvalidValueError(f"{cause} Remove home, or give the mimic an offset.", "home")
        return self


class _Limited(Freedom):
    min: float
    max: float

    @property
    def limits(self) -> tuple[float, float]:
        return self.min, self.max

    @model_validator(mode="after")
    def _check_limits(self) -> "_Limited":
        low, high = self.dimension.show(self.min), self.dimension.show(self.max)
        if self.min > self.max:
            raise InvalidValueError(f"min ({low}) is above max ({high}). Swap them, or make min at most {high}.", "min")
        if not self.min <= self.home_position <= self.max:
            home = self.dimension.show(self.home_position)
            raise InvalidValueError(f"home ({home}) is outside the limits. Choose from {low} to {high}.", "home")
        return self


_HOME = "Where it starts, and stays if nothing drives it. By default 0, or the limit nearest to 0."


class Turn(_Limited):
    """Turning between two limits."""

    min: Angle = setting("The lowest angle.", -90)
    max: Angle = setting("The highest angle.", 90)
    home: Angle | None = setting(_HOME, None)
    top_speed: TurnSpeed = setting("The fastest that it turns.", 360)


class Slide(_Limited):
    """Sliding between two limits."""

    min: Length = setting("The lowest position.", -90)
    max: Length = setting("The highest position.", 90)
    home: Length | None = setting(_HOME, None)
    top_speed: Speed = setting("The fastest that it slides.", 100)

    dimension = LENGTH


class MovingJoint(Freedom, AxialJoint):
    """A joint with one freedom."""

    command: Literal["position", "velocity"] | None = setting(
        "Which it takes from joint_commands when both are sent. By default a motor, and a continuous joint with no "
        "drive, take the velocity.",
        None,
    )


class RevoluteJoint(Turn, MovingJoint):
    """A joint that turns between two limits."""

    type: Literal["revolute"] = "revolute"


class ContinuousJoint(MovingJoint):
    """A joint that turns without end."""

    type: Literal["continuous"] = "continuous"
    home: Angle | None = setting("Where it starts, and stays if nothing drives it. By default 0.", None)
    top_speed: TurnSpeed = setting("The fastest that it turns.", 360)


class PrismaticJoint(Slide, MovingJoint):
    """A joint that slides between two limits."""

    type: Literal["prismatic"] = "prismatic"
