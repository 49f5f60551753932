"""A robot's joints and devices as Webots has them: their classes, their facts and their samples."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.camera import Camera
from vrobot_sim.sim.devices.encoder import Encoder
from vrobot_sim.sim.devices.gps import Gps
from vrobot_sim.sim.devices.imu import Imu
from vrobot_sim.sim.devices.infrared import Infrared
from vrobot_sim.sim.devices.joint_feedback import JointFeedback
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.devices.ranger import Ranger
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.devices.ultrasonic import Ultrasonic
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.ports import real_answer
from vrobot_sim.sim.results import FULL_ANALOG
from vrobot_sim.sim.rig import Rig

Sample = Sequence[float] | bytes


class Offered(NamedTuple):
    kind: str
    name: str
    facts: Sequence[float] = ()
    sample: Callable[[], Sample] | None = None
    """None unless it is a sensor."""


def _distance_sensor(ranger: Ranger[Any]) -> Offered:
    kind = 2 if isinstance(ranger, Ultrasonic) else 1 if isinstance(ranger, Infrared) else 0
    facts = [kind, ranger.spec.cone, *(number for row in ranger.spec.table for number in row)]
    return Offered("distance_sensor", ranger.spec.name, facts, lambda: [ranger.look_up()])


def _camera(camera: Camera) -> Offered:
    def bgra() -> bytes:
        pixels = np.full((spec.height, spec.width, 4), 255, np.uint8)
        for channel, colour in enumerate(np.moveaxis(camera.read(), 2, 0)[::-1]):
            pixels[..., channel] = colour
        return pixels.tobytes()

    spec = camera.spec
    return Offered("camera", spec.name, [spec.width, spec.height, spec.fov, spec.min_range], bgra)


def _lidar(lidar: Lidar) -> Offered:
    """Its rays run clockwise. Those of a whole circle start straight behind, as ours do."""
    spec, (first, increment) = lidar.spec, lidar.spec.layout
    is_circle = math.isclose(increment * spec.beams, math.tau) and first == -math.pi
    order = -np.arange(spec.beams) - (0 if is_circle else 1)

    def ranges() -> bytes:
        found = lidar.read()[order]
        return np.where(found > 0, found, math.inf).astype("<f4").tobytes()

    span = increment * (spec.beams if is_circle else spec.beams - 1)
    facts = [spec.beams, span, spec.min_range, spec.max_range, spec.rate, first + span, -increment]
    return Offered("lidar", spec.name, facts, ranges)


def _gps(gps: Gps) -> Offered:
    """Its velocity is the way that it has come since its last sample, without the noise."""
    before: list[Any] = []

    def sample() -> list[float]:
        place, time = gps.mount.pose[:3, 3], gps.mount.time
        velocity = (place - before[0]) / (time - before[1]) if before and time > before[1] else np.zeros(3)
        before[:] = place, time
        return [*gps._position(), *velocity.tolist()]

    return Offered("gps", gps.spec.name, (), sample)


def _inertial_unit(imu: Imu) -> Offered:
    def sample() -> list[float]:
        felt = imu.read()
        return [*felt.orientation, *felt.angular_velocity]

    return Offered("inertial_unit", imu.spec.name, [imu.spec.orientation_noise], sample)


_OFFERS: Mapping[type, Callable[[Any], Offered]] = {
    Ranger: _distance_sensor,
    Switch: lambda switch: Offered("touch_sensor", switch.spec.name, (), lambda: [float(switch.read())]),
    Led: lambda led: Offered("led", led.spec.name),
    Camera: _camera,
    Lidar: _lidar,
    Gps: _gps,
    Imu: _inertial_unit,
}


def _position(joint: Joint, device: Device[Any] | None) -> list[float]:
    if isinstance(device, JointFeedback) and (counts := real_answer(device.mount._wired, "adc")) is not None:
        low, high = joint.spec.limits
        return [low + (high - low) * counts / FULL_ANALOG]
    if not isinstance(device, Encoder):
        return [joint.position]
    return [
        device.read().ticks
        / (device.spec.ticks_per_metre if joint.spec.slides else device.spec.ticks_per_turn / math.tau)
    ]


def _of_joint(rig: Rig, joint: Joint, first_index: int) -> list[Offered]:
    """A joint with no sensor of its own gets an exact one. That of `left wheel motor` is `left wheel sensor`."""
    own = [it for it in rig.devices.values() if isinstance(it, Encoder | JointFeedback) and it.spec.part == joint.name]
    sensors: dict[str, Device[Any] | None] = {device.spec.name: device for device in own}
    stem = re.sub(r"[ _]motor$", "", joint.name, flags=re.IGNORECASE)
    slides, motor = int(joint.spec.slides), -1 if joint.leader else first_index
    limits = joint.reach if math.isfinite(joint.reach[0]) else (0.0, 0.0)
    facts = [slides, *limits, joint.spec.top_speed, joint.position, first_index + 1]
    return [
        *([] if joint.leader else [Offered("motor", joint.name, facts)]),
        *(
            Offered("position_sensor", name, [slides, motor], partial(_position, joint, device))
            for name, device in (sensors or {f"{stem}{joint.name[len(stem) :][:1] or ' '}sensor": None}).items()
        ),
    ]


def offered_by(rig: Rig) -> list[Offered]:
    offered: list[Offered] = []
    for device in rig.devices.values():
        offered += [offer(device) for kind, offer in _OFFERS.items() if isinstance(device, kind)]
    for joint in rig.joints.values():
        offered += _of_joint(rig, joint, len(offered))
    return offered


def other_names(rig: Rig, offered: Sequence[Offered]) -> dict[str, int]:
    """A URDF's joints have names of their own. Webots calls their motors by those, and adds `_sensor` for sensors."""
    names: dict[str, int] = {}
    for index, each in enumerate(offered):
        if each.kind == "motor":
            joint = rig.joints[each.name].ros_name
            names |= {joint: index, f"{joint}_sensor": index + 1}
    return names
