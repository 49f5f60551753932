"""What a robot's design lets it do, as numbers from -1 to 1."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.devices.holding import Holding
from vrobot_sim.sim.drives import HBridge, Motor
from vrobot_sim.sim.joint_commands import _takes_velocity
from vrobot_sim.sim.joints import Joint, send
from vrobot_sim.sim.ports import Port, level
from vrobot_sim.sim.rig import Rig

_SHARPEST_CURVE = 1e3


class Actuator(NamedTuple):
    """Takes one value for each of its names."""

    names: Sequence[str]
    act: Callable[..., None]
    joint: Joint | None = None
    moves_base: bool = False


def actuators(rig: Rig) -> list[Actuator]:
    """Return the drive, the joints and the grippers, in that order. Of things that share a port, the first has it."""
    wheelbase, links = rig.spec.wheelbase, rig.spec.links

    def joints_of(indexes: Sequence[int]) -> list[Joint]:
        return [rig.joints[part.name] for index in indexes if (part := links[index].part) and links[index].joint]

    wheels = joints_of(wheelbase.links)
    found = list(_drive(rig, wheels))
    by_drive = [*wheels, *(joint.first_leader for joint in joints_of(list(wheelbase.steering)))] if found else []
    idlers = joints_of([wheel.link for wheel in wheelbase.idlers])
    taken = {port for joint in by_drive for port in _ports(joint)}
    for joint in rig.joints.values():
        low, high = joint.reach
        follows = joint.leader or joint in idlers or (joint.drive and _ports(joint) <= taken)
        if low < high and not follows and joint not in by_drive:
            taken |= _ports(joint)
            found.append(Actuator([joint.name], _joint_mover(joint), joint, moves_base=joint in wheels))
    for name, device in rig.devices.items():
        if isinstance(device, Holding) and device.mount._port not in taken:
            taken.add(device.mount._port)
            found.append(Actuator([name], device.operate))
    return found


def travel(joint: Joint) -> tuple[float, float]:
    """Return the positions that commands can take a joint to, or one turn if it has no end."""
    low, high = joint.reach
    return (low, high) if math.isfinite(high - low) else (-math.pi, math.pi)


def _ports(joint: Joint) -> set[Port]:
    return set(joint.drive.ports.values()) if joint.drive else set()


def _drive(rig: Rig, wheels: Sequence[Joint]) -> Iterator[Actuator]:
    """Yield the base's drive, unless some wheel cannot be given every speed."""
    if not wheels or not all(_can_run(wheel, -1) for wheel in wheels):
        return
    drivetrain = rig.drivetrain
    forward, sideways, turn = rig.spec.wheelbase.top_speeds(rig.spec.links)
    if steerer := drivetrain._steerer:
        left, right = steerer.limit(_SHARPEST_CURVE), -steerer.limit(-_SHARPEST_CURVE)

        def steer(ahead: float, lock: float) -> None:
            curvature = lock * (left if lock > 0 else right)
            drivetrain.drive(ahead * forward, 0.0, ahead * forward * curvature)
            steerer.steer(curvature)  # at a standstill too

        yield Actuator(["forward", "steer"], steer, moves_base=True)
        return
    tops = {"forward": forward, "turn": turn * drivetrain._can_turn, "sideways": sideways}
    names = [name for name, top in tops.items() if top]

    def drive(*shares: float) -> None:
        twist = dict.fromkeys(tops, 0.0) | {name: share * tops[name] for name, share in zip(names, shares, strict=True)}
        drivetrain.drive(**twist)

    yield Actuator(names, drive, moves_base=True)


def _can_run(joint: Joint, throttle: float) -> bool:
    """Return whether a joint has a motor that takes any speed from full ahead down to a throttle."""
    if not isinstance(joint.drive, Motor):
        return False
    try:
        joint.drive._writes(throttle)
    except CommandError:
        return False
    return True


def _joint_mover(joint: Joint) -> Callable[[float], None]:
    drive, top_speed = joint.drive, joint.spec.top_speed
    if not _takes_velocity(joint):
        low, high = travel(joint)
        return lambda share: joint.command_position(low + (share + 1) / 2 * (high - low))
    if not isinstance(drive, Motor) or _can_run(joint, -1):
        return lambda share: joint.command_velocity(share * top_speed)
    if isinstance(drive, HBridge):
        return partial(_switch, drive)
    only_way = min if drive.spec.invert else max
    return lambda share: joint.command_velocity(only_way(share, 0.0) * top_speed)


def _switch(bridge: HBridge, share: float) -> None:
    """Without an enable port it runs flat out or stands."""
    way = round(-share if bridge.spec.invert else share)
    send([(bridge.ports["port_a"], level(way > 0)), (bridge.ports["port_b"], level(way < 0))])
