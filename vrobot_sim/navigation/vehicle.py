"""What a navigation stack has to know of a robot."""

import math
from dataclasses import dataclass
from typing import Literal

from vrobot_sim.errors import CommandError, DesignError
from vrobot_sim.messages.device_topics import sensor_topics
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.rig import Rig

Motion = Literal["differential", "omni", "car"]

_MOST_LIDAR_TILT = math.radians(5)
_SMALLEST_RADIUS = 0.05
"""Nav2 needs a footprint even for a robot that passes through everything."""


@dataclass(frozen=True)
class Scanner:
    """The lidar that a robot navigates by."""

    topic: str
    """In full, since Nav2's releases resolve a costmap's relative topics in different ways."""
    height: float
    """Above the floor."""
    rate: float
    reach: float
    """A reading up to this is an echo, and one beyond it is not."""


@dataclass(frozen=True)
class Vehicle:
    """A robot, in metres, radians and seconds."""

    name: str
    namespace: str
    """`/name`, or empty for a lone robot."""
    start: Pose
    motion: Motion
    corners: tuple[tuple[float, float], ...] | None
    radius: float
    """Of the footprint, or of the circle about the base that holds its corners."""
    top_speed: float
    top_sideways_speed: float
    top_turn_speed: float
    acceleration: float
    turn_acceleration: float
    turning_radius: float
    """0 if it turns on the spot."""
    axle: float
    """How far ahead of the base the point lies that never moves sideways."""
    odometry_error: float
    """Roughly, as a share of the distance rolled."""
    scanner: Scanner
    camera_topic: str | None
    """That of its first camera's pictures, for rviz."""

    @classmethod
    def of(cls, rig: Rig) -> "Vehicle":
        """Measure a robot that stands at its start. Raises `DesignError` if it cannot navigate."""
        spec, namespace = rig.spec, f"/{rig.namespace}" if rig.namespace else ""
        motion, turning_radius = _motion(rig)
        forward, sideways, turn = spec.wheelbase.top_speeds(spec.links)
        odometry = spec.odometry
        pictures = (topic for topics in sensor_topics(rig).values() for topic in topics.get("image_raw", ()))
        return cls(
            name=rig.name,
            namespace=namespace,
            start=rig.start,
            motion=motion,
            corners=spec.footprint,
            radius=max(_SMALLEST_RADIUS, *(math.hypot(*at) for at in spec.footprint or [(spec.footprint_radius, 0)])),
            top_speed=forward,
            top_sideways_speed=sideways,
            top_turn_speed=forward / turning_radius if turning_radius else turn,
            acceleration=spec.max_acceleration or math.inf,
            turn_acceleration=spec.max_turn_acceleration or math.inf,
            turning_radius=turning_radius,
            axle=spec.wheelbase.axle,
            odometry_error=odometry.slip
            + abs(odometry.scale_error)
            + max(map(abs, odometry.wheel_errors.values()), default=0.0),
            scanner=_scanner(rig, namespace),
            camera_topic=next((f"{namespace}/{topic}" for topic in pictures), None),
        )


def _motion(rig: Rig) -> tuple[Motion, float]:
    drivetrain = rig.drivetrain
    try:
        drivetrain._motors()
    except CommandError as error:
        raise DesignError(str(error)) from None
    if steerer := drivetrain._steerer:
        if curvature := min(abs(steerer.limit(side * 1e3)) for side in (1, -1)):
            return "car", 1 / curvature
        raise DesignError(f"{rig.name!r} cannot navigate, because its steering does not turn both ways.")
    if not drivetrain._can_turn or not rig.spec.wheelbase.top_speeds(rig.spec.links)[0]:
        raise DesignError(f"{rig.name!r} cannot navigate, because its drive wheels cannot both turn it and move it on.")
    return "omni" if drivetrain._can_sidestep else "differential", 0.0


def _scanner(rig: Rig, namespace: str) -> Scanner:
    """Choose the level lidar that sweeps the widest angle, and of several such the first."""
    lidars = [device for device in rig.devices.values() if isinstance(device, Lidar)]
    if not lidars:
        raise DesignError(
            f"{rig.name!r} has no lidar to navigate by: add one to its devices, as in "
            "{name: Lidar, type: lidar, position: [0, 0, 200]}."
        )
    poses = {lidar: rig.context.stage.frame_pose(rig.body, lidar.mount._frame) for lidar in lidars}
    level = [lidar for lidar in lidars if abs(poses[lidar][2, 2]) >= math.cos(_MOST_LIDAR_TILT)]
    if not level:
        raise DesignError(
            f"{rig.name!r} has no level lidar to navigate by: turn {lidars[0].spec.name!r} to within "
            f"{math.degrees(_MOST_LIDAR_TILT):g}° of level."
        )
    lidar = max(level, key=lambda each: round(min(each.spec.layout[1] * each.spec.beams, math.tau), 3))
    spec, topic = lidar.spec, sensor_topics(rig)[lidar]["scan"][0]
    looks_like_an_echo = spec.no_echo is not None and spec.min_range < spec.no_echo <= spec.max_range
    reach = 0.99 * spec.no_echo if spec.no_echo and looks_like_an_echo else spec.max_range
    return Scanner(f"{namespace}/{topic}", float(poses[lidar][2, 3]), lidar.rate, reach)
