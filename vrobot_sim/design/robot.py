"""A robot: a tree of parts on a base, and the devices that they carry."""

from functools import cached_property
from typing import Annotated

from pydantic import model_validator

from vrobot_sim.design.device import AnyDevice
from vrobot_sim.design.drives import ContinuousServoSpec
from vrobot_sim.design.footprint import Polygon
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import Link, build_links, parents_first
from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.odometry import OdometrySpec
from vrobot_sim.design.parts import Part
from vrobot_sim.design.units import ACCELERATION, TURN_ACCELERATION, Distance, Quantity
from vrobot_sim.design.values import Name
from vrobot_sim.design.wheels import Wheelbase, WheelError, find_wheelbase
from vrobot_sim.errors import suggest

_ServoPosition = Annotated[float, Quantity(above=0)]


class RobotSpec(Model):
    """A robot."""

    name: Name = setting("What the robot is called.", "robot")
    footprint_radius: Distance = setting("The circle that obstacles stop. 0: it passes through everything.", 120)
    footprint: Polygon | None = setting("The [x, y] corners of a convex polygon, to use in place of the circle.", None)
    max_acceleration: Annotated[float, Quantity(ACCELERATION, above=0)] | None = setting(
        "How quickly its wheels can change its speed. By default at once.", None
    )
    max_turn_acceleration: Annotated[float, Quantity(TURN_ACCELERATION, above=0)] | None = setting(
        "How quickly they can change its rate of turn. By default at once.", None
    )
    odometry: OdometrySpec = setting("How well it knows its own motion.", {})
    servo_range: tuple[_ServoPosition, _ServoPosition] = setting("The lowest and highest servo position.", [1, 180])
    parts: tuple[Part, ...] = setting("What it is made of.", [])
    devices: tuple[AnyDevice, ...] = setting("Its sensors and indicators.", [])

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return build_links(self.parts, self.devices)

    @cached_property
    def wheelbase(self) -> Wheelbase:
        return find_wheelbase(self.links)

    @model_validator(mode="after")
    def _check(self) -> "RobotSpec":
        self._check_names()
        self._check_tree()
        self._check_servo_range()
        self._check_mimics()
        self._check_wheels()
        if self.footprint is not None and "footprint_radius" in self.model_fields_set:
            raise InvalidValueError("a robot has a footprint or a footprint_radius, not both. Remove one.", "footprint")
        return self

    def _check_wheels(self) -> None:
        try:
            wheels = [str(self.links[index].design_name) for index in self.wheelbase.links]
        except WheelError as error:
            index = [part.name for part in self.parts].index(error.part)
            raise InvalidValueError(str(error), "parts", index, *error.path) from None
        for name in self.odometry.wheel_errors:
            if name not in wheels:
                hint = suggest(name, wheels)
                raise InvalidValueError(f"{name!r} is not a drive wheel. {hint}", "odometry", "wheel_errors", name)

    def _check_mimics(self) -> None:
        joints = {part.name: part.joint for part in self.parts if isinstance(part.joint, MovingJoint)}
        leaders = {name: joint.mimic.part for name, joint in joints.items() if joint.mimic}
        for index, part in enumerate(self.parts):
            path, chain = ("parts", index, "joint", "mimic", "part"), [part.name]
            if part.name in leaders and (leader := leaders[part.name]) not in joints:
                hint = suggest(leader, [name for name in joints if name != part.name])
                raise InvalidValueError(f"{part.name!r} mimics {leader!r}, which is no moving joint. {hint}", *path)
            while chain[-1] in leaders:
                chain.append(leaders[chain[-1]])
                if chain[-1] in chain[:-1]:
                    raise InvalidValueError(f"the joints mimic each other in a cycle: {' -> '.join(chain)}.", *path)

    def _check_names(self) -> None:
        named = [("parts", index, part.name) for index, part in enumerate(self.parts)]
        named += [("devices", index, device.name) for index, device in enumerate(self.devices)]
        taken: dict[str, str] = {}
        for group, index, name in named:
            if name in taken:
                raise InvalidValueError(
                    f"the name {name!r} is a duplicate: one of the {taken[name]} has it already. "
                    f"Parts and devices each need their own, such as {name + ' 2'!r}.",
                    *(group, index, "name"),
                )
            taken[name] = group

    def _check_tree(self) -> None:
        parts = {part.name: part for part in self.parts}
        mounts = [("parts", index, "parent", part.name, part.parent) for index, part in enumerate(self.parts)]
        mounts += [("devices", index, "part", device.name, device.part) for index, device in enumerate(self.devices)]
        for group, index, key, name, carrier in mounts:
            if carrier is not None and carrier not in parts:
                hint = suggest(carrier, [other for other in parts if other != name])
                raise InvalidValueError(
                    f"{name!r} hangs from {carrier!r}, which is not a part. {hint}", group, index, key
                )
        reached = {part.name for part in parents_first(self.parts)}
        if stranded := [name for name in parts if name not in reached]:
            chain = [stranded[0]]
            while chain[-1] not in chain[:-1]:
                chain.append(str(parts[chain[-1]].parent))
            cycle = chain[chain.index(chain[-1]) :]
            raise InvalidValueError(
                f"the parts hang from each other in a cycle: {' -> '.join(cycle)}. "
                f"Give {cycle[0]!r} another parent, or none to put it on the base.",
                *("parts", list(parts).index(cycle[0]), "parent"),
            )

    def _check_servo_range(self) -> None:
        low, high = self.servo_range
        if high - low < 3:
            raise InvalidValueError(
                f"the servo range must rise by 3 or more, as [1, 180] does, and not go from {low:g} to {high:g}.",
                "servo_range",
            )
        for index, part in enumerate(self.parts):
            drive = part.drive
            if isinstance(drive, ContinuousServoSpec) and drive.stop is not None and not low < drive.stop < high:
                raise InvalidValueError(
                    f"stop ({drive.stop:g}) must lie inside the servo range, between {low:g} and {high:g}.",
                    *("parts", index, "drive", "stop"),
                )
