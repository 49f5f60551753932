"""A GPS receiver. The floor is level at its centre, with +X east and +Y north."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import ANGLE, Distance, Length, Quantity, Rate
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.readings import Fix, WorldPoint
from vrobot_sim.sim.results import GpsReading

_EQUATOR_RADIUS = 6_378_137.0
_FLATTENING = 1 / 298.257223563
_ECCENTRICITY_SQUARED = _FLATTENING * (2 - _FLATTENING)
_ROUNDS = 6
"""Each one makes the error in latitude at least 150 times smaller."""


class GpsSpec(DeviceSpec):
    """A GPS receiver: its position in the world, and on an Earth where +X is east and +Y is north."""

    type: Literal["gps"] = "gps"
    rate: Rate = setting("Messages a second on its topics.", 10)
    latitude: Annotated[float, Quantity(ANGLE, least=-90, most=90)] = setting("That of the floor's centre.", 0)
    longitude: Annotated[float, Quantity(ANGLE, least=-180, most=180)] = setting("That of the floor's centre.", 0)
    altitude: Length = setting("The height of the floor's centre above the WGS 84 ellipsoid.", 0)
    noise: Distance = setting("The standard deviation of each coordinate.", 0)


class Gps(Device[GpsSpec]):
    spec_type = GpsSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [
            Output("position", WorldPoint, lambda: WorldPoint(*self._position())),
            Output("fix", Fix, lambda: Fix(self.read(), self.spec.noise)),
        ]

    def read(self) -> GpsReading:
        x, y, z = self._position()
        latitude, longitude, altitude = _on_earth(self.spec, x, y, z)
        return GpsReading(
            x=x, y=y, z=z, latitude=math.degrees(latitude), longitude=math.degrees(longitude), altitude=altitude
        )

    def _position(self) -> tuple[float, float, float]:
        return self.mount._blur(self.mount.pose[:3, 3].tolist(), self.spec.noise)


def _normal_length(latitude: float) -> float:
    """Return the distance from the ellipsoid to the Earth's axis, along the vertical."""
    return _EQUATOR_RADIUS / math.sqrt(1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2)


def _on_earth(origin: GpsSpec, east: float, north: float, up: float) -> tuple[float, float, float]:
    """Return the latitude, longitude and altitude of a point that is measured from an origin."""
    latitude, normal = origin.latitude, _normal_length(origin.latitude)
    cos, sin, height = math.cos(latitude), math.sin(latitude), origin.altitude + up
    outwards = (normal + height) * cos - north * sin
    above_equator = (normal * (1 - _ECCENTRICITY_SQUARED) + height) * sin + north * cos
    from_axis = math.hypot(outwards, east)
    for _ in range(_ROUNDS):
        normal = _normal_length(latitude)
        rise = above_equator + _ECCENTRICITY_SQUARED * normal * math.sin(latitude)
        latitude = math.atan2(rise, from_axis)
    longitude = math.remainder(origin.longitude + math.atan2(east, outwards), math.tau)
    return latitude, longitude, math.hypot(rise, from_axis) - normal
