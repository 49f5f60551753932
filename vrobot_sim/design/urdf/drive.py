"""Decides which wheels are driven, which joints steer, and which way is forwards."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.limits import MOST_WHEELS
from vrobot_sim.design.urdf.interfaces import Interface
from vrobot_sim.design.urdf.rolling import MOST_TILT, Wheel, WheelFinder, is_caster, words_of
from vrobot_sim.design.urdf.skeleton import Joint, Skeleton
from vrobot_sim.design.urdf.source import Source
from vrobot_sim.design.urdf.stated_drive import StatedDrive
from vrobot_sim.design.wheels import MOST_KINGPIN_TILT

_APART = 0.002
_LEFT, _RIGHT = re.compile(r"left|_(l|[fr]l|l[fr])_"), re.compile(r"right|_(r|[fr]r|r[fb])_")


@dataclass
class Drive:
    wheels: list[Wheel] = field(default_factory=list)
    """All that roll with the base, which casters do not."""
    driven: list[Wheel] = field(default_factory=list)
    wheel_type: str = "plain"
    steering: list[Joint] = field(default_factory=list)
    not_steering: list[Joint] = field(default_factory=list)
    """Joints that would pass for steering."""
    heading: float = 0.0
    """The bearing of its front, in the frame in which the wheels were measured."""

    def place(self, point: NDArray[np.float64]) -> complex:
        """Return how far ahead and to the left a point or a direction is."""
        return complex(point[0], point[1]) * complex(math.cos(self.heading), -math.sin(self.heading))

    @property
    def spread(self) -> complex:
        """The distance from the first driven wheel to the last, and from the leftmost to the rightmost."""
        places = np.array([self.place(wheel.centre) for wheel in self.driven])
        return complex(np.ptp(places.real), np.ptp(places.imag))

    @property
    def kind(self) -> str:
        if self.steering:
            return "car-like"
        if self.wheel_type != "plain":
            return self.wheel_type
        return "skid" if self.spread.real > _APART else "differential"


class DriveFinder:
    def __init__(
        self,
        source: Source,
        skeleton: Skeleton,
        finder: WheelFinder,
        stated: StatedDrive | None,
        interfaces: Mapping[str, Interface],
    ) -> None:
        self._source, self._skeleton, self._finder, self._stated = source, skeleton, finder, stated
        self._commands = {name: interface.command for name, interface in interfaces.items()}
        self._named = stated.wheels if stated else {}

    def find(self, may_reverse: bool) -> Drive:
        found = self._finder.find(self._stated, {name for name, it in self._commands.items() if it == "velocity"})
        if len(found) > MOST_WHEELS:
            raise self._source.error(self._source.root, f"it has more than {MOST_WHEELS:,} wheels. Use fewer.")
        swivels = {wheel: self._swivels_above(wheel) for wheel in found}
        under_all = [joint for joint in next(iter(swivels.values()), []) if all(joint in it for it in swivels.values())]
        under_all = under_all if found[1:] else []
        swivels = {wheel: [joint for joint in joints if joint not in under_all] for wheel, joints in swivels.items()}
        wheels = [wheel for wheel in found if not self._is_caster(wheel, swivels[wheel])]
        if casters := [wheel.joint.name for wheel in found if wheel not in wheels]:
            self._source.notes.add("guessed", "Casters, which neither drive nor steer: {}.", *casters)
        driven, basis = self._driven(wheels)
        if not driven:
            return Drive()
        drive = Drive(wheels, driven, not_steering=under_all)
        self._orient(drive, may_reverse)
        if not drive.driven:
            return Drive()
        self._steer(drive, list(dict.fromkeys(joint for wheel in drive.wheels for joint in swivels[wheel][:1])))
        drive.not_steering += [
            joint for wheel in drive.wheels for joint in swivels[wheel] if joint not in drive.steering
        ]
        if drive.wheel_type == "plain" and not drive.steering and self._is_mecanum(drive):
            drive.wheel_type = "mecanum"
        drive.driven.sort(
            key=lambda wheel: (-round(drive.place(wheel.centre).real, 2), -drive.place(wheel.centre).imag)
        )
        self._report(drive, basis)
        return drive

    def _swivels(self, joint: Joint) -> bool:
        return joint.turns and abs(self._finder.axis_of(joint)[2]) >= math.cos(MOST_KINGPIN_TILT)

    def _swivels_above(self, wheel: Wheel) -> list[Joint]:
        return [joint for joint in self._skeleton.chain(wheel.joint.parent) if self._swivels(joint)]

    def _is_said_to_steer(self, joint: Joint) -> bool:
        return (
            joint.name in (self._stated.steering if self._stated else ())
            or self._commands.get(joint.name) == "position"
        )

    def _is_caster(self, wheel: Wheel, swivels: Sequence[Joint]) -> bool:
        if wheel.joint.name in self._named or any(map(self._is_said_to_steer, swivels)):
            return False
        if self._commands.get(wheel.joint.name) == "velocity":
            return False
        if any(map(is_caster, (wheel.joint, *swivels))):
            return True
        if swivels and self._stated and self._stated.kind != "car":
            return True
        return any(joint.travel > 6 and "steer" not in words_of(joint) and not joint.mimic for joint in swivels)

    def _driven(self, wheels: Sequence[Wheel]) -> tuple[list[Wheel], str | None]:
        """Return the driven wheels, and what in the file says that they are."""
        free = [wheel for wheel in wheels if wheel.joint.mimic is None]
        named = [wheel for wheel in free if wheel.joint.name in self._named]
        if self._stated and (lost := self._named.keys() - {wheel.joint.name for wheel in wheels}):
            cause = f"These are named by {self._stated.source}, but are no joints that can roll: {{}}."
            self._source.notes.add("warning", cause, *sorted(lost))
            named = named if named[1:] else []
        if self._stated and (named or not self._named):
            return named or free, self._stated.source
        if commanded := [wheel for wheel in free if self._commands.get(wheel.joint.name) == "velocity"]:
            return commanded, "its velocity interfaces"
        return free, None

    def _orient(self, drive: Drive, may_reverse: bool) -> None:
        axles = [complex(*wheel.axle[:2]) for wheel in drive.driven]
        left = axles[0] / abs(axles[0])
        if len(axles) >= 3 and any(abs((axle / left).imag) > math.sin(2 * MOST_TILT) for axle in axles):
            drive.wheel_type, drive.wheels = "omni", list(drive.driven)
            return
        # Each wheel votes twice for which end of the axle is the left: by its name, and by the way that it turns.
        middle = np.mean([complex(*wheel.centre[:2]) for wheel in drive.driven])
        by_name = sum(self._side(it) * ((complex(*it.centre[:2]) - middle) / left).real for it in drive.driven)
        by_turn = sum(math.copysign(1, (axle / left).real) for axle in axles)
        left = sum(axle * math.copysign(1, (axle / left).real) for axle in axles)
        if abs(left.real / abs(left)) < math.sin(MOST_TILT):
            way = math.copysign(1, left.imag)
            drive.heading = math.pi if may_reverse and by_name * way < 0 and by_turn * way == -len(axles) else 0.0
        else:
            left *= math.copysign(1, by_name or by_turn)
            heading = math.atan2(-left.real, left.imag)
            square = round(heading / (math.pi / 2)) * math.pi / 2
            drive.heading = square if abs(heading - square) < math.radians(1) else heading
        askew = [wheel for wheel in drive.wheels if abs(drive.place(wheel.axle).real) > math.sin(MOST_TILT)]
        if askew:
            cause = "These wheels point another way than the rest, and are not driven: {}."
            self._source.notes.add("warning", cause, *(wheel.joint.name for wheel in askew))
            drive.wheels, drive.driven = (
                [it for it in each if it not in askew] for each in (drive.wheels, drive.driven)
            )

    def _side(self, wheel: Wheel) -> int:
        words = words_of(wheel.joint)
        return self._named.get(wheel.joint.name) or bool(_LEFT.search(words)) - bool(_RIGHT.search(words))

    def _steer(self, drive: Drive, pivots: Sequence[Joint]) -> None:
        pivots = pivots or self._pivots_without_wheels(drive)
        above = {wheel: set(self._skeleton.chain(wheel.joint.parent)) for wheel in drive.wheels}
        fixed = [drive.place(wheel.centre).real for wheel in drive.wheels if not above[wheel].intersection(pivots)]
        if fixed and all(abs(drive.place(self._finder.place_of(it)).real - np.mean(fixed)) > _APART for it in pivots):
            drive.steering = sorted(pivots, key=lambda joint: -drive.place(self._finder.place_of(joint)).imag)
        elif pivots:
            cause = "vrobot steers only against a fixed axle, so it turns by skidding and these stay straight: {}."
            self._source.notes.add("warning", cause, *(joint.name for joint in pivots))

    def _pivots_without_wheels(self, drive: Drive) -> list[Joint]:
        """A bicycle model may draw its front wheel on the steering joint itself."""
        floor = drive.driven[0].bottom + drive.driven[0].radius / 4
        return [
            joint
            for joint in self._skeleton.above.values()
            if self._swivels(joint) and self._is_said_to_steer(joint) and not joint.mimic
            if (self._stated and joint.name in self._stated.steering) or self._finder.lowest([joint.child]) < floor
        ]

    def _is_mecanum(self, drive: Drive) -> bool:
        if len(drive.driven) < 4 or min(drive.spread.real, drive.spread.imag) < _APART:
            return False
        if self._stated:
            return self._stated.kind == "sideways"
        meshes = (mesh for wheel in drive.driven for mesh in self._skeleton.links[wheel.joint.child].iter("mesh"))
        names = [self._source.root.get("name", ""), *(mesh.get("filename", "").rpartition("/")[2] for mesh in meshes)]
        words = " ".join(names + [words_of(wheel.joint) for wheel in drive.driven]).casefold()
        return "mecanum" in words or "omni" in words or all(wheel.has_rollers for wheel in drive.driven)

    def _report(self, drive: Drive, basis: str | None) -> None:
        notes, stated = self._source.notes, self._stated
        names = ", ".join(wheel.joint.name for wheel in drive.driven)
        names += f", steered by {', '.join(joint.name for joint in drive.steering)}" if drive.steering else ""
        kind = drive.kind.capitalize()
        notes.add("read" if basis else "guessed", f"{kind} drive, from {basis or 'the wheels'}: {names}.")
        if stated and stated.kind == "sideways" and drive.wheel_type == "plain":
            notes.add("warning", f"It cannot move sideways as with {stated.source}: its wheels do not allow that.")
        if stated and stated.separation and abs(stated.separation - drive.spread.imag) > 0.02 * stated.separation:
            cause = f"The wheel separation of {stated.separation:g} m in {stated.source}"
            notes.add("ignored", f"{cause}: the wheels are {drive.spread.imag:.4g} m apart.")
