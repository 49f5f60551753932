"""How the turning of a robot's wheels and the motion of its base follow from each other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.links import Link, home_poses
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.parts import Part

_MOST_AXLE_ERROR = math.radians(1) + 1e-12
_SAME_TRACK = 1e-9


@dataclass(frozen=True)
class Wheelbase:
    """A robot's drive wheels. A twist is the base's forward speed, leftward speed and rate of turn."""

    links: tuple[int, ...]
    """The index of each wheel's link."""
    spin_from_twist: NDArray[np.float64]
    """(wheels, 3): the wheel speeds that a twist needs."""
    twist_from_spin: NDArray[np.float64]
    """(3, wheels): the twist that fits the wheel speeds best, which is exact unless the wheels fight each other."""


def find_wheelbase(links: Sequence[Link], parts: Sequence[Part]) -> Wheelbase:
    """Work out the drive from where the wheels are. Wheels with no drive are left out, unless no wheel has one."""
    poses = home_poses(links)
    rows, places, driven = {}, {}, []
    for index, link in enumerate(links):
        if link.part is None or link.joint is None or link.part.wheel_radius is None:
            continue
        axle = poses[index][:3, :3] @ link.joint.axis
        _check_axle(axle, link.part, parts)
        places[index] = poses[index][:2, 3]
        rows[index] = np.array([1.0, 0.0, -places[index][1]]) / math.copysign(link.part.wheel_radius, axle[1])
        if link.part.drive is not None:
            driven.append(index)
    wheels = tuple(driven or rows)
    if not wheels:
        return Wheelbase((), np.zeros((0, 3)), np.zeros((3, 0)))
    spin_from_twist = np.array([rows[index] for index in wheels])
    x, y = np.array([places[index] for index in wheels]).T
    return Wheelbase(wheels, spin_from_twist, _fit_plain_wheels(x, y) / spin_from_twist[:, 0])


def _fit_plain_wheels(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the twist for unit rim speed of each wheel, by least squares.

    It is written out so that mirrored wheels get exactly opposite turns, and equal speeds drive exactly straight.
    """
    middle_x, middle_y = math.fsum(x) / len(x), math.fsum(y) / len(y)
    spread = math.fsum((y - middle_y) ** 2)
    turn = (middle_y - y) / spread if spread > _SAME_TRACK**2 else np.zeros_like(y)
    # The wheels' middle cannot slip sideways, so a base ahead of it or behind it swings out in a turn.
    return np.array([1 / len(y) + turn * middle_y, -turn * middle_x, turn])


def _check_axle(axle: NDArray[np.float64], part: Part, parts: Sequence[Part]) -> None:
    error = math.atan2(math.hypot(axle[0], axle[2]), abs(axle[1]))
    if error > _MOST_AXLE_ERROR:
        raise InvalidValueError(
            f"the axle of the wheel {part.name!r} is {math.degrees(error):.3g}° off the base's Y, and the most is 1°. "
            "Give its joint axis: +y, and turn only its shape, with rotation: [90, 0, 0].",
            *("parts", parts.index(part), "joint", "axis"),
        )
