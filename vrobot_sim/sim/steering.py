"""Steering a car-like robot: the joint angles and wheel speeds for a wanted curve."""

import math
from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from vrobot_sim.design.wheels import PlacedWheel, Steering, Wheelbase
from vrobot_sim.sim.drives import Servo
from vrobot_sim.sim.joints import Joint

_WIDEST_ANGLE = math.radians(89)


class _Linkage(NamedTuple):
    """Steering joints that can only turn together, and so steer like one wheel midway between them."""

    joints: list[tuple[Joint, Steering]]
    ahead: float
    left: float

    def angle(self, curvature: float) -> float:
        return math.atan(self.ahead * curvature / (1 - self.left * curvature))

    def tightest(self, side: float) -> float:
        """Return the size of the greatest curvature to the left (1) or right (-1) that the joints can reach."""
        way = side * math.copysign(1, self.ahead)
        reaches = (
            max(way * place.sign * (end - place.straight) for end in joint.reach) for joint, place in self.joints
        )
        tangent = math.tan(max(min(*reaches, _WIDEST_ANGLE), 0.0))
        divisor = abs(self.ahead) + side * self.left * tangent
        return tangent / divisor if divisor > 0 else math.inf


class Steerer:
    """Points each steered wheel along its own circle about the centre of the turn, as Ackermann's geometry does."""

    def __init__(self, wheelbase: Wheelbase, joints: Mapping[int, Joint]) -> None:
        self._wheelbase = wheelbase
        together = defaultdict(list)
        for link in wheelbase.steering:
            leader = joints[link].first_leader
            together[leader.drive.ports["port"] if isinstance(leader.drive, Servo) else leader].append(link)
        self._linkages = []
        self._linkage_of: dict[int, _Linkage] = {}
        for links in together.values():
            places = [wheelbase.steering[link] for link in links]
            ahead, left = fmean(place.x for place in places) - wheelbase.axle, fmean(place.y for place in places)
            linkage = _Linkage([(joints[link], wheelbase.steering[link]) for link in links], ahead, left)
            self._linkages.append(linkage)
            self._linkage_of |= dict.fromkeys(links, linkage)

    def limit(self, curvature: float) -> float:
        """Return the nearest curvature that the steering can reach."""
        side = math.copysign(1, curvature)
        return side * min(abs(curvature), *(linkage.tightest(side) for linkage in self._linkages))

    def steer(self, curvature: float) -> None:
        for linkage in self._linkages:
            joint, place = min(linkage.joints, key=lambda pair: pair[0].leader is not None)
            joint.lead_to(place.straight + place.sign * linkage.angle(curvature))

    def spins(self, forward: float, curvature: float) -> list[float]:
        return [forward * self._rim_speed(wheel, curvature) / wheel.radius for wheel in self._wheelbase.wheels]

    def _rim_speed(self, wheel: PlacedWheel, curvature: float) -> float:
        """Return how fast a wheel rolls while the base goes forward at 1 m/s."""
        if wheel.steering is None:
            return 1 - curvature * wheel.y
        pivot, angle = self._wheelbase.steering[wheel.steering], self._linkage_of[wheel.steering].angle(curvature)
        forward, left = 1 - curvature * pivot.y, curvature * (pivot.x - self._wheelbase.axle)
        return forward * math.cos(angle) + left * math.sin(angle) - curvature * (wheel.y - pivot.y)
