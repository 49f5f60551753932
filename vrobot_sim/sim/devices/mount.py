"""A device's place on a running robot, and all that it can find out from there."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np

from vrobot_sim.design.device import DeviceSpec, WiredSpec
from vrobot_sim.design.links import Transform, Triple
from vrobot_sim.errors import CommandError, DesignError
from vrobot_sim.kernels import records
from vrobot_sim.kernels.probes import FOOTPRINT, RAY, draw_normal, find_touches
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.clock import NANOSECONDS
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.pieces import LoosePiece
from vrobot_sim.sim.ports import Port
from vrobot_sim.sim.results import RangeReading, Target

if TYPE_CHECKING:
    from vrobot_sim.sim.rig import Rig

Probe = tuple[int, Triple, float]
"""A shape, its size and its largest scale, as `find_touches` takes them."""

EVERYTHING = (1 << FOOTPRINT) - 1
PIECES = 1 << records.PIECE
_TARGETS: tuple[Target, ...] = get_args(Target)
_NOTHING = RangeReading(distance=math.inf, target="nothing")
_ROUNDING = 1e-9
"""Something at the very end of a range is within it."""
_TOUCHING = 1e-6
"""A footprint stops a little short of what it runs into."""


def beam(length: float, cone: float) -> Probe:
    """Return a cone with a full angle of up to π along +X, or a ray if that angle is 0."""
    return records.CONE if cone else RAY, (math.cos(cone / 2), math.sin(cone / 2), 0.0), length + _ROUNDING


def box(size: Triple, margin: float = 0.0) -> Probe:
    x, y, z = (max(extent / 2 + margin, 0.0) + _TOUCHING for extent in size)
    return records.BOX, (x, y, z), 1.0


class Mount:
    """What a device knows of its robot and the world. All is in metres, radians and seconds."""

    def __init__(self, rig: "Rig", spec: DeviceSpec) -> None:
        self._rig, self._spec = rig, spec
        self._context, self._body, self._wiring = rig.context, rig.body, rig.wiring
        self._frame = rig.frames[spec.name]
        self._reseed()
        self._wired = rig.wiring.port(spec.board, spec.port) if isinstance(spec, WiredSpec) and spec.port else None

    @property
    def time(self) -> float:
        return self._context.clock.time_ns / NANOSECONDS

    @property
    def pose(self) -> Transform:
        """The device's 4x4 pose in the world."""
        return self._context.stage.frame_pose(self._body, self._frame)

    @property
    def joint_position(self) -> float:
        """The position of its part's joint."""
        return self._joint.position

    @property
    def joint_velocity(self) -> float:
        return self._joint.velocity

    @property
    def duty(self) -> float:
        """The duty that its port is being sent, in percent. A high level is 100."""
        return self._port.signal.duty

    @property
    def servo_position(self) -> float | None:
        """The servo position that its port is being sent, if any."""
        return self._port.signal.servo_position

    def noise(self, deviation: float, channel: int = 0) -> float:
        """Return normal noise, which depends only on the seed, the robot, the device, the step and the channel."""
        return deviation * draw_normal(self._noise_key, self._context.clock.steps, int(channel)) if deviation else 0.0

    def cast_ray(self, max_range: float, direction: Sequence[float] = (1.0, 0.0, 0.0)) -> RangeReading:
        """Return the nearest thing in a direction, which is given along the device's own axes."""
        length = math.hypot(*direction)
        if len(direction) != 3 or not 0 < length < math.inf:
            raise CommandError(f"A ray's direction must be three finite numbers, not all 0, and not {direction!r}.")
        x, y, z = float(direction[0]) / length, float(direction[1]) / length, float(direction[2]) / length
        return self._nearest((RAY, (x, y, z), finite(max_range, "max_range") + _ROUNDING), max_range)

    def cast_cone(self, max_range: float, angle: float) -> RangeReading:
        """Return the nearest thing within a cone about the device's +X. `angle` is the full angle, from 0 to π."""
        if not 0 <= angle <= math.pi:
            raise CommandError(f"A cone's angle must be from 0 to π, not {angle!r}.")
        return self._nearest(beam(finite(max_range, "max_range"), angle), max_range)

    @property
    def _port(self) -> Port:
        if self._wired is None:
            raise DesignError(f"{self._spec.name!r} has no port. Derive its settings from DigitalSpec or AdcSpec.")
        return self._wired

    @cached_property
    def _joint(self) -> Joint:
        if self._spec.part not in self._rig.joints:
            raise DesignError(f"{self._spec.name!r} is on no moving joint. Derive its settings from JointSensorSpec.")
        return self._rig.joints[self._spec.part]

    def _reseed(self) -> None:
        self._noise_key = self._context.noise_key(self._rig.name, self._spec.name)

    def _blur(self, vector: Sequence[float], deviation: float, first_channel: int = 0) -> Triple:
        x, y, z = vector
        if not deviation:
            return x + 0.0, y + 0.0, z + 0.0
        noise, channel = self.noise, first_channel
        return x + noise(deviation, channel), y + noise(deviation, channel + 1), z + noise(deviation, channel + 2)

    def _nearest(self, probe: Probe, max_range: float) -> RangeReading:
        if not (touches := self._touches(probe, EVERYTHING)):
            return _NOTHING
        distance, category, _ = min(touches)
        return RangeReading(distance=min(distance, max_range), target=_TARGETS[int(category)])

    def _touches(self, probe: Probe, categories: int) -> list[list[float]]:
        scene = self._context.stage.scene
        out = np.empty((len(scene.solids) + len(scene.bodies), 3))
        count = find_touches(scene, self._body.index, self._frame, *probe, categories, out)
        return out[:count].tolist() if count else []

    def _pieces(self, probe: Probe) -> dict[LoosePiece, float]:
        """Return the pieces that a probe touches, each with the scale at which it does."""
        scales = {int(body): scale for scale, _, body in self._touches(probe, PIECES)}
        pieces = self._context.pieces.by_id.values() if scales else ()
        return {piece: scales[piece.body.index] for piece in pieces if piece.body.index in scales}

    def _held_by(self, gripper: str | None) -> list[LoosePiece]:
        return [] if gripper is None else self._context.pieces.held_by(self._rig.name, gripper)


def first_of(distances: dict[LoosePiece, float]) -> LoosePiece:
    """Return the nearest piece. Of those within a micrometre of that, it is the one with the lowest id."""
    least = min(distances.values())
    return min((piece for piece in distances if distances[piece] <= least + _TOUCHING), key=lambda piece: piece.id)
