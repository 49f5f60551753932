"""Reading a JointState command, whose arrays may be empty, short, or split between the joints."""

import math
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from pathlib import Path

from vrobot_sim.design.urdf.xml_text import parse_xml
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.rig import Rig


def command_joints(rig: Rig, names: Sequence[str], positions: Sequence[float], velocities: Sequence[float]) -> None:
    """Command each named joint. What cannot be followed is left out with one warning, and the rest is followed."""
    in_ros = {joint.ros_name: joint for joint in rig.joints.values()}
    joints = [in_ros.get(name) or rig.joints.get(name) for name in names]
    declared = _declared_interfaces(rig, names, len(positions), len(velocities))
    interfaces = declared or [{"velocity" if joint and _takes_velocity(joint) else "position"} for joint in joints]
    positions = _spread(positions, ["position" in kinds for kinds in interfaces])
    velocities = _spread(velocities, ["velocity" in kinds for kinds in interfaces])
    warn = rig.context.warnings.once
    for name, joint, kinds, position, velocity in zip(names, joints, interfaces, positions, velocities, strict=True):
        try:
            if kinds == {"effort"}:
                raise CommandError(f"{name!r} takes only an effort, which moves nothing in a kinematic simulator.")
            if declared and math.isnan(position) and math.isnan(velocity):
                continue  # It has no command interface, or no controller has claimed one yet.
            if joint is None:
                unknown = f"{rig.name!r} has no moving joint named {name!r}. {suggest(name, in_ros)}"
                raise CommandError(rig.spec.tree.several_freedoms(rig.design_name(name)) or unknown)
            _command(rig, joint, position, velocity)
        except CommandError as error:
            warn(str(error), f"Ignored in joint_commands: {error}")


def _declared_interfaces(rig: Rig, names: Sequence[str], positions: int, velocities: int) -> Sequence[Set[str]] | None:
    """Return each joint's command interfaces, if the message has the very shape of a <ros2_control> block."""
    description = rig.spec.imported and rig.spec.imported.description
    interfaces = _control_blocks(description).get(tuple(names), []) if description else []
    counts = [sum(kind in kinds for kinds in interfaces) for kind in ("position", "velocity")]
    return interfaces if interfaces and counts == [positions, velocities] else None


@lru_cache(maxsize=64)
def _control_blocks(description: str) -> Mapping[tuple[str, ...], Sequence[Set[str]]]:
    """Return the command interfaces of each block's joints, by all their names in order."""
    blocks = [
        block.findall("joint") for block in parse_xml(description, Path("robot_description")).iter("ros2_control")
    ]
    return {
        tuple(joint.get("name", "") for joint in joints): [
            {each.get("name", "") for each in joint.iterfind("command_interface")} for joint in joints
        ]
        for joints in blocks
    }


def _takes_velocity(joint: Joint) -> bool:
    return joint.takes_velocity if joint.spec.command is None else joint.spec.command == "velocity"


def _spread(values: Sequence[float], fitting: Sequence[bool]) -> list[float]:
    """Give each joint its value, or NaN for none.

    ros2_control names every joint, but lists only the values of the joints that take that kind of command. So an
    array that is as long as the count of those joints goes to them. Any other goes to the first names.
    """
    remaining = iter(values)
    if len(values) == sum(fitting):
        return [next(remaining) if fits else math.nan for fits in fitting]
    return [next(remaining, math.nan) for _ in fitting]


def _command(rig: Rig, joint: Joint, position: float, velocity: float) -> None:
    clamp, top_speed = rig.context.warnings.clamp, joint.spec.top_speed
    if joint.leader is not None:
        raise CommandError(f"{joint.ros_name!r} mimics {joint.leader.ros_name!r}. Command that joint instead.")
    if math.isfinite(velocity) and (_takes_velocity(joint) or not math.isfinite(position)):
        joint.command_velocity(clamp(velocity, (-top_speed, top_speed), f"The velocity of {joint.ros_name!r}"))
    elif math.isfinite(position):
        joint.command_position(clamp(position, joint.spec.limits, f"The position of {joint.ros_name!r}"))
    else:
        raise CommandError(f"There is no finite position or velocity for {joint.ros_name!r}.")
