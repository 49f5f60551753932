"""The format of an arm's programs. It is our own, and not PolyScope's."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, TypeAdapter, ValidationError, model_validator

from vrobot_sim.design.model import InvalidValueError, Model, fold, quote, setting
from vrobot_sim.design.units import (
    ACCELERATION,
    SECONDS,
    SPEED,
    TURN_ACCELERATION,
    TURN_SPEED,
    Angle,
    Number,
    Position,
    Quantity,
    Rotation,
)
from vrobot_sim.design.values import Name
from vrobot_sim.errors import suggest
from vrobot_sim.sim.arm.state import LARGEST_VALUE, REGISTERS

FORMAT_VERSION = 1
MOST_STEPS = 1000
"""All are checked between two steps of the simulation, for which other clients wait."""

_Register = Annotated[int, Quantity(least=REGISTERS[0], most=REGISTERS[-1], whole=True)]
_Value = Annotated[int, Quantity(least=0, most=LARGEST_VALUE, whole=True)]
_Joints = tuple[Angle, Angle, Angle, Angle, Angle, Angle]


class _Settings(Model):
    """The settings of a step. One of them may stand for the whole, as in `goto: start`."""

    short: ClassVar[str | None] = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: object) -> object:
        return {cls.short: given} if cls.short and not isinstance(given, Mapping) else given


class Waypoint(_Settings):
    joints: _Joints | None = setting("The six angles.", None)
    position: Position | None = setting("Where the flange is, in the base frame.", None)
    rotation: Rotation | None = setting("Its roll, pitch and yaw. By default it keeps its rotation.", None)
    rotation_vector: tuple[Number, Number, Number] | None = setting("Or this, in radians as UR gives it.", None)
    shift: Position | None = setting("What is added to the position for each count in `shift_reg`.", None)
    shift_reg: _Register | None = setting("The register that counts the shifts.", None)

    @model_validator(mode="after")
    def _check(self) -> "Waypoint":
        of_a_pose = self.model_fields_set & {"position", "rotation", "rotation_vector", "shift", "shift_reg", "near"}
        if self.joints is not None and of_a_pose:
            raise InvalidValueError("a waypoint has joints or a pose, not both. Remove one.", min(of_a_pose))
        if self.joints is None and self.position is None:
            raise InvalidValueError("a waypoint needs six joints, or a position.")
        if self.rotation is not None and self.rotation_vector is not None:
            raise InvalidValueError("give a rotation or a rotation_vector, not both.", "rotation_vector")
        if self.rotation_vector is not None and math.hypot(*self.rotation_vector) > math.tau:
            raise InvalidValueError("this is in radians, and is more than a whole turn.", "rotation_vector")
        if (self.shift is None) != (self.shift_reg is None):
            raise InvalidValueError("shift and shift_reg go together. Give both or neither.")
        return self


class MoveJ(Waypoint):
    short = "joints"

    near: _Joints | None = setting("The solution nearest to these is taken. By default the present joints.", None)
    speed: Annotated[float, Quantity(TURN_SPEED, above=0, most=60)] = setting("That of the largest move.", 60)
    acceleration: Annotated[float, Quantity(TURN_ACCELERATION, above=0, most=120)] = setting("The same.", 120)


class MoveL(Waypoint):
    short = "position"

    speed: Annotated[float, Quantity(SPEED, above=0, most=1000)] = setting("That of the flange.", 250)
    acceleration: Annotated[float, Quantity(ACCELERATION, above=0, most=15_000)] = setting("The same.", 1200)


class RegisterValue(_Settings):
    reg: _Register = setting("The register.")
    value: _Value = setting("Its value.")


class Count(_Settings):
    short = "reg"

    reg: _Register = setting("The register that goes up by one.")
    modulo: Annotated[int, Quantity(least=1, most=LARGEST_VALUE + 1, whole=True)] = setting(
        "The count at which it is 0 again.", LARGEST_VALUE + 1
    )


class Goto(_Settings):
    short = "label"

    label: Name = setting("The step to go on at.")
    if_reg: _Register | None = setting("Go there only if this register has `value`.", None)
    value: _Value | None = setting("What it must have.", None)

    @model_validator(mode="after")
    def _check(self) -> "Goto":
        if (self.if_reg is None) != (self.value is None):
            raise InvalidValueError("if_reg and value go together. Give both or neither.")
        return self


def _closes(given: object) -> bool:
    if (word := fold(given)) in ("close", "closed", "open"):
        return word != "open"
    try:
        return TypeAdapter(bool).validate_python(given)
    except ValidationError:
        raise InvalidValueError(f"expected close or open, not {quote(given)}.") from None


class Step(Model):
    label: Name | None = setting("What `goto` calls this step.", None)
    movej: MoveJ | None = setting("Move all joints together.", None)
    movel: MoveL | None = setting("Move the flange along a straight line.", None)
    wait_reg: RegisterValue | None = setting("Wait until a register has a value.", None)
    set_reg: RegisterValue | None = setting("Give a register a value.", None)
    grip: Annotated[bool, BeforeValidator(_closes)] | None = setting("Close or open the gripper.", None)
    wait: Annotated[float, SECONDS] | None = setting("Wait for so many seconds.", None)
    count: Count | None = setting("Add one to a register.", None)
    goto: Goto | None = setting("Go on at a label.", None)

    @model_validator(mode="before")
    @classmethod
    def _place_a_waypoints_keys(cls, given: object) -> object:
        for key in given if isinstance(given, Mapping) else ():
            if fold(key) in MoveJ.model_fields:
                example = f"movej: {{joints: [...], {fold(key)}: ...}}"
                raise InvalidValueError(f"{key} goes inside the waypoint, as in {example}.", key)
        return given

    @model_validator(mode="after")
    def _check(self) -> "Step":
        kinds = [name for name in Step.model_fields if name != "label"]
        given = [name for name in kinds if name in self.model_fields_set]
        if len(given) > 1:
            raise InvalidValueError(f"this step has both {given[0]} and {given[1]}. Put '- ' before each.", given[1])
        if not given and self.label is None:
            raise InvalidValueError(f"this step does nothing. Give it one of these, with a value: {', '.join(kinds)}.")
        return self


def _check_length(steps: object) -> object:
    if isinstance(steps, list | tuple) and not 1 <= len(steps) <= MOST_STEPS:
        raise InvalidValueError(f"a program has from 1 to {MOST_STEPS:,} steps, not {len(steps):,}.")
    return steps


class Program(Model):
    vrobot: Annotated[int, Quantity(least=1, most=FORMAT_VERSION, whole=True)] = setting("The format's version.")
    steps: Annotated[tuple[Step, ...], BeforeValidator(_check_length)] = setting("What it does, in order.")

    @property
    def labels(self) -> dict[str, int]:
        return {step.label: index for index, step in reversed(list(enumerate(self.steps))) if step.label}

    @model_validator(mode="after")
    def _check(self) -> "Program":
        labels = self.labels
        for index, step in enumerate(self.steps):
            if step.label and labels[step.label] != index:
                raise InvalidValueError(f"the label {step.label!r} is used twice. Rename one.", "steps", index, "label")
            if step.goto and step.goto.label not in labels:
                hint = suggest(step.goto.label, reversed(labels))
                raise InvalidValueError(f"no step has the label {step.goto.label!r}. {hint}", "steps", index, "goto")
        return self
