"""How the turning of a robot's wheels and the motion of its base follow from each other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.links import Link, Transform, home_poses
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.parts import Wheel

MOST_KINGPIN_TILT = math.radians(30)

_NO_SPIN = 1e-9
_MOST_AXLE_ERROR = math.radians(1) + 1e-12
_SAME_PLACE = 1e-9


class WheelError(InvalidValueError):
    """A mistake in the wheel that `part` names. `path` leads on from that part."""

    def __init__(self, part: str, message: str, *path: str) -> None:
        super().__init__(message, *path)
        self.part = part


class PlacedWheel(NamedTuple):
    """A wheel with every joint at home, in the base's frame."""

    link: int
    x: float
    y: float
    radius: float
    """Negative for a wheel that rolls backwards as its joint rises. An omni wheel's is always positive."""
    axle: tuple[float, float]
    settings: Wheel
    steering: int | None
    """The link of the joint that steers it."""


class Steering(NamedTuple):
    """A joint that steers. Its wheel points straight ahead when it is at home."""

    x: float
    y: float
    sign: float
    """1 if it steers left as it rises."""
    straight: float


@dataclass(frozen=True)
class Wheelbase:
    """A robot's drive wheels. A twist is the base's forward speed, leftward speed and rate of turn."""

    wheels: tuple[PlacedWheel, ...]
    spin_from_twist: NDArray[np.float64] = field(compare=False)
    """(wheels, 3): the wheel speeds that a twist needs, with any steering straight."""
    twist_from_spin: NDArray[np.float64] = field(compare=False)
    """(3, wheels): the twist that fits the wheel speeds best, which is exact unless the wheels fight each other."""
    steering: Mapping[int, Steering] = field(default_factory=dict)
    """The steering joints of a car-like robot, by link."""
    axle: float = 0.0
    """The X of the wheels that cannot slip sideways."""
    idlers: Mapping[PlacedWheel, NDArray[np.float64]] = field(default_factory=dict, compare=False)
    """The wheels with no drive, each with its spin for a twist."""

    @property
    def links(self) -> tuple[int, ...]:
        return tuple(wheel.link for wheel in self.wheels)

    def top_speeds(self, links: Sequence[Link]) -> tuple[float, float, float]:
        """Return the speeds forward, sideways and of turn at which the first wheel is at its limit; 0 if none turns."""
        tops = [joint.top_speed for index in self.links if (joint := links[index].joint)]
        spins = np.abs(self.spin_from_twist.T).tolist()
        forward, sideways, turn = (
            min((top / spin for top, spin in zip(tops, each, strict=True) if spin > _NO_SPIN), default=0.0)
            for each in spins
        )
        return forward, sideways, turn


def find_wheelbase(links: Sequence[Link]) -> Wheelbase:
    """Work out the drive from where the wheels are. Wheels with no drive move nothing, unless no wheel has one."""
    poses = home_poses(links)
    every = [wheel for index in range(len(links)) if (wheel := _place(links, poses, index))]
    wheels = tuple(wheel for wheel in every if (part := links[wheel.link].part) and part.drive) or tuple(every)
    pivots = _said_to_steer(links, poses) + [wheel.steering for wheel in every if wheel.steering is not None]
    if not wheels:
        return Wheelbase((), np.zeros((0, 3)), np.zeros((3, 0)))
    steering = {index: _steering(links, poses, index) for index in pivots}
    gripping = [wheel.x for wheel in (every if steering else wheels) if _grips(wheel) and wheel.steering is None]
    axle = math.fsum(gripping) / len(gripping) if gripping else None
    _check_steering(links, every, steering, axle)
    centre = np.mean([(wheel.x, wheel.y) for wheel in wheels], axis=0)
    rim_from_twist = np.array([_rim_from_twist(wheel, centre) for wheel in wheels])
    radii = np.array([wheel.radius for wheel in wheels])
    plain = all(map(_grips, wheels))
    fit = _fit_plain_wheels(wheels, axle or 0.0) if plain else _fit_rollers(rim_from_twist, axle)
    idlers = {wheel: _rim_from_twist(wheel, centre) / wheel.radius for wheel in every if wheel not in wheels}
    return Wheelbase(wheels, rim_from_twist / radii[:, None], fit * radii, steering, axle or 0.0, idlers)


def _grips(wheel: PlacedWheel) -> bool:
    return wheel.settings.type == "plain"


def _axis(links: Sequence[Link], poses: Sequence[Transform], index: int) -> list[float]:
    joint = links[index].joint
    return (poses[index][:3, :3] @ joint.axis).tolist() if joint else [0.0, 0.0, 0.0]


def _place(links: Sequence[Link], poses: Sequence[Transform], index: int) -> PlacedWheel | None:
    part = links[index].part
    if part is None or part.wheel is None or part.wheel_radius is None:
        return None
    x, y, z = _axis(links, poses, index)
    omni = part.wheel.type == "omni"
    error = math.atan2(abs(z), math.hypot(x, y)) if omni else math.atan2(math.hypot(x, z), abs(y))
    if error > part.wheel.max_tilt + 1e-12:
        raise WheelError(
            part.name,
            f"the axle of the wheel {part.name!r} is {math.degrees(error):.3g}° off "
            + ("level" if omni else "the base's Y")
            + f", and the most is {math.degrees(part.wheel.max_tilt):g}°. "
            + "Give its joint axis: +y, and turn only its shape, with rotation: [90, 0, 0].",
            *("joint", "axis"),
        )
    radius = part.wheel_radius if omni else math.copysign(part.wheel_radius, y)
    axle = (x / math.hypot(x, y), y / math.hypot(x, y)) if omni else (0.0, 1.0)
    place_x, place_y = (poses[index][:2] @ (*part.wheel.offset, 1.0)).tolist()
    return PlacedWheel(index, place_x, place_y, radius, axle, part.wheel, _steering_of(links, poses, index))


def _steering_of(links: Sequence[Link], poses: Sequence[Transform], index: int) -> int | None:
    """Return the nearest joint above a wheel that turns about the vertical."""
    while (index := links[index].parent) >= 0:
        part = links[index].part
        if part and (_swivels(links, poses, index, _MOST_AXLE_ERROR) if part.steers is None else part.steers):
            return index
    return None


def _swivels(links: Sequence[Link], poses: Sequence[Transform], index: int, most_tilt: float) -> bool:
    joint = links[index].joint
    return joint is not None and not joint.slides and abs(_axis(links, poses, index)[2]) >= math.cos(most_tilt)


def _said_to_steer(links: Sequence[Link], poses: Sequence[Transform]) -> list[int]:
    found = [index for index, link in enumerate(links) if link.part and link.part.steers]
    for index in found:
        if not _swivels(links, poses, index, MOST_KINGPIN_TILT):
            name = str(links[index].design_name)
            raise WheelError(name, f"{name!r} cannot steer, as its joint does not turn about the vertical.", "steers")
    return found


def _steering(links: Sequence[Link], poses: Sequence[Transform], index: int) -> Steering:
    joint, (x, y) = links[index].joint, poses[index][:2, 3].tolist()
    assert joint is not None
    return Steering(x, y, math.copysign(1, _axis(links, poses, index)[2]), joint.home_position)


def _check_steering(
    links: Sequence[Link], wheels: Sequence[PlacedWheel], steering: Mapping[int, Steering], axle: float | None
) -> None:
    for wheel in wheels if steering else ():
        name = str(links[wheel.link].design_name)
        if not _grips(wheel):
            raise WheelError(name, f"a robot that steers needs plain wheels, and {name!r} is not one.", "wheel")
        if wheel.steering is not None and (axle is None or abs(steering[wheel.steering].x - axle) < 0.001):
            raise WheelError(
                name,
                f"the wheel {name!r} is steered by {links[wheel.steering].design_name!r}, so the robot needs an axle "
                "that is not steered, ahead of it or behind it. Give the wheels of that axle `wheel: true`.",
                "wheel",
            )
    for index, pivot in steering.items():
        if axle is None or abs(pivot.x - axle) < 0.001:
            name = str(links[index].design_name)
            raise WheelError(name, f"{name!r} cannot steer, as it is neither ahead of an axle nor behind it.", "steers")


def _rim_from_twist(wheel: PlacedWheel, centre: NDArray[np.float64]) -> NDArray[np.float64]:
    axle_x, axle_y = wheel.axle
    rolling = np.array([axle_y, -axle_x, -axle_y * wheel.y - axle_x * wheel.x])
    if wheel.settings.type != "mecanum":
        return rolling
    # By default the rollers make an X when seen from above, which is the pattern that can turn.
    usual = -math.copysign(1, (wheel.x - centre[0]) * (wheel.y - centre[1]))
    angle = wheel.settings.roller_angle
    slant = usual if angle is None else round(math.tan(angle), 15)
    return np.asarray(rolling + slant * np.array([0.0, 1.0, wheel.x]))


def _fit_plain_wheels(wheels: Sequence[PlacedWheel], axle: float) -> NDArray[np.float64]:
    """Return the twist for unit rim speed of each wheel, by least squares.

    It is written out so that mirrored wheels get exactly opposite turns, and equal speeds drive exactly straight.
    """
    y = np.array([wheel.y for wheel in wheels])
    middle = math.fsum(y) / len(y)
    spread = math.fsum((y - middle) ** 2)
    turn = (middle - y) / spread if spread > _SAME_PLACE**2 else np.zeros_like(y)
    # The axle cannot slip sideways, so a base ahead of it or behind it swings out in a turn.
    return np.array([1 / len(y) + turn * middle, -turn * axle, turn])


def _fit_rollers(rim_from_twist: NDArray[np.float64], axle: float | None) -> NDArray[np.float64]:
    """The same for wheels with rollers. It is rounded, so that wheels which mirror each other cancel exactly."""
    possible = np.eye(3) if axle is None else np.array([[1.0, 0.0], [0.0, -axle], [0.0, 1.0]])
    return np.asarray(np.round(possible @ np.linalg.pinv(rim_from_twist @ possible, 1e-9), 13))
