"""Finds the wheels that a URDF's robot stands on, by their geometry."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.links import Transform
from vrobot_sim.design.names import ros_name
from vrobot_sim.design.urdf.geometry import Geometry
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.skeleton import Joint, Skeleton
from vrobot_sim.design.urdf.stated_drive import StatedDrive
from vrobot_sim.design.visuals import Points, move

MOST_TILT = math.radians(15)

_USUAL_RADIUS = 0.05
_LEAST_ROLLERS = 4
_WHEEL_WORDS = ("wheel", "tire", "tyre")


@dataclass(frozen=True, eq=False)
class Wheel:
    joint: Joint
    centre: NDArray[np.float64]
    axle: NDArray[np.float64]
    radius: float
    offset: float
    """How far along the axle its centre is from its joint."""
    has_rollers: bool

    @property
    def bottom(self) -> float:
        return float(self.centre[2] - self.radius)


def words_of(joint: Joint) -> str:
    return f"_{ros_name(joint.name)}_{ros_name(joint.child)}_"


def is_caster(joint: Joint) -> bool:
    return any(word in words_of(joint) for word in ("caster", "castor", "swivel"))


class WheelFinder:
    """It measures in a frame whose +Z is up."""

    def __init__(self, skeleton: Skeleton, geometry: Geometry, level_from_root: Transform, notes: Notes) -> None:
        self._skeleton, self._geometry, self._notes = skeleton, geometry, notes
        self.level_from_root = level_from_root

    def place_of(self, joint: Joint) -> NDArray[np.float64]:
        return np.asarray((self.level_from_root @ self._skeleton.poses[joint.child])[:3, 3])

    def axis_of(self, joint: Joint) -> NDArray[np.float64]:
        return self.level_from_root[:3, :3] @ self._skeleton.axis_of(joint)

    def lowest(self, links: list[str]) -> float:
        return float(self._points(links)[:, 2].min(initial=math.inf))

    def find(self, stated: StatedDrive | None, spun: Container[str]) -> list[Wheel]:
        """Return the wheels that reach the floor, and those that the URDF says are driven.

        `spun` has the joints that are commanded by their velocity.
        """
        named = stated.wheels if stated else {}
        found = list(self._candidates(stated))
        chosen = [wheel for wheel in found if wheel.joint.name in named]
        plain = [wheel for wheel in found if not is_caster(wheel.joint)]
        if not (basis := chosen or [wheel for wheel in plain if _is_called_wheel(wheel.joint)] or plain):
            return []
        lowest = min(basis, key=lambda wheel: wheel.bottom)
        standing = [it for it in found if it in chosen or abs(it.bottom - lowest.bottom) <= lowest.radius / 4]
        if chosen:
            return standing
        if not standing[1:] and lowest.joint.name not in spun:
            return []
        if all(_is_called_wheel(wheel.joint) for wheel in basis):
            return standing
        # With no name to go by, the discs in an arm must not pass for wheels.
        carries_it = self.lowest(list(self._skeleton.links)) >= lowest.bottom - lowest.radius / 4
        return standing if carries_it else []

    def fixed_wheels(self) -> StatedDrive | None:
        """Return a drive for wheels that are only drawn, as in files for robots that report no joint states."""
        body = self._skeleton.fixed_to(self._skeleton.root)[1:]
        joints = [joint for joint in map(self._skeleton.above.__getitem__, body) if not is_caster(joint)]
        sides = [float(self.place_of(joint)[1]) for joint in joints if _is_called_wheel(joint)]
        if not sides or not min(sides) < 0 < max(sides):
            return None
        return StatedDrive("its fixed wheels", "differential", separation=max(sides) - min(sides))

    def _candidates(self, stated: StatedDrive | None) -> Iterator[Wheel]:
        rollers: set[Joint] = set()
        for joint in self._skeleton.above.values():
            is_named = stated is not None and joint.name in stated.wheels
            if not joint.turns or joint in rollers or abs(self.axis_of(joint)[2]) > math.sin(MOST_TILT):
                continue
            carried = self._skeleton.carried_by(joint.child)
            if not is_named and (joint.travel < self._least_travel(joint) or 0 < len(carried) < _LEAST_ROLLERS):
                continue
            links = [link for each in (joint, *carried) for link in self._skeleton.fixed_to(each.child)]
            points, axle = self._points(links) - self.place_of(joint), self.axis_of(joint)
            if radius := self._radius(joint, points, stated, is_named):
                rollers.update(carried)
                offset = _middle_of_tread(points, axle)
                centre = self.place_of(joint) + offset * axle * (1, 1, 0)
                yield Wheel(joint, centre, axle, radius, offset, len(carried) >= _LEAST_ROLLERS)

    @staticmethod
    def _least_travel(joint: Joint) -> float:
        """People give a wheel the limits of one turn, and mean none."""
        return 6.0 if _is_called_wheel(joint) else 2.5 * math.tau

    def _points(self, links: list[str]) -> Points:
        return move(self._geometry.points(links), self.level_from_root)

    def _radius(self, joint: Joint, points: Points, stated: StatedDrive | None, is_named: bool) -> float | None:
        is_wheel = is_named or _is_called_wheel(joint)
        said = stated.radius if stated and (is_named or (is_wheel and not is_caster(joint))) else None
        measured = _round_about(points, self.axis_of(joint))
        if measured:
            # A cylinder that was turned by 1.57 and not by π/2 reaches a little further than its radius.
            exact = [radius for radius in self._geometry.radii(joint.child) if abs(radius / measured - 1) < 0.05]
            measured = max(exact, default=round(measured, 5))
        if said and measured and abs(said / measured - 1) > 0.1:
            if stated and is_named:
                cause = f"{stated.source} says that the wheels' radius is {said:g} m, but they measure {measured:g} m."
                self._notes.add("warning", f"The measured radius is used: {cause}")
            return measured
        if said or measured or not is_wheel or is_caster(joint):
            return said or measured
        height = round(float(self.place_of(joint)[2]), 6)
        radius = height if height > 0.005 and "base_footprint" in self._skeleton.links else _USUAL_RADIUS
        self._notes.add(
            "warning", f"These wheels have no round shape, and get a radius of {radius:g} m: {{}}.", joint.name
        )
        return radius


def _is_called_wheel(joint: Joint) -> bool:
    words = words_of(joint)
    return any(word in words for word in _WHEEL_WORDS) and not any(it in words for it in ("flywheel", "steering_wheel"))


def _middle_of_tread(points: Points, axis: NDArray[np.float64]) -> float:
    if not len(points):
        return 0.0
    along, out = points @ axis, np.linalg.norm(np.cross(points, axis), axis=1)
    tread = along[out >= 0.9 * out.max()]
    middle = float(tread.min() + tread.max()) / 2
    return round(middle, 4) if abs(middle) >= 0.001 else 0.0


def _round_about(points: Points, axis: NDArray[np.float64]) -> float | None:
    """Return how far points reach from an axis through the origin, if they reach about as far in every direction."""
    if not len(points):
        return None
    across = np.cross(axis, (0.0, 0.0, 1.0))
    across /= np.linalg.norm(across)
    flat = points @ across + 1j * (points @ np.cross(axis, across))
    reaches = [float((flat * np.exp(1j * turn)).real.max()) for turn in np.arange(12) * math.tau / 12]
    radius = float(np.abs(flat).max())
    if min(reaches) < 0.85 * radius or radius < 0.001:
        return None
    return radius
