"""The table of what a simulation listens to, and the command that each message stands for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from vrobot_sim.messages.outputs import robot_prefix
from vrobot_sim.messages.types import Message
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.rig import Rig

TWIST, TWIST_STAMPED = "geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"


class Input(NamedTuple):
    name: str
    type_names: Sequence[str]
    """The types that it takes, of which a process can subscribe to only one at a time."""
    command: Callable[[Message], Command]


def _port_command(name: str, fields: Sequence[str], message: Message) -> Command:
    return Command(name, {field: getattr(message, field) for field in ("board", "port", *fields)})


def _velocity_command(robot: str, timeout: float, message: Message) -> Command:
    twist = message.twist if hasattr(message, "twist") else message
    velocity = {"forward": twist.linear.x, "sideways": twist.linear.y, "turn": twist.angular.z}
    return Command("cmd_vel", {"robot": robot, **velocity, "timeout": timeout})


def _joint_command(robot: str, message: Message) -> Command:
    values = {"positions": message.position.tolist(), "velocities": message.velocity.tolist()}
    return Command("joint_commands", {"robot": robot, "names": list(message.name), **values})


PORT_INPUTS = (
    Input("/servo", ["vrobot_msgs/msg/Servo"], partial(_port_command, "servo", ["position", "speed", "release"])),
    Input("/pwm", ["vrobot_msgs/msg/Pwm"], partial(_port_command, "pwm", ["duty"])),
    Input("/digital", ["vrobot_msgs/msg/Digital"], partial(_port_command, "digital", ["high"])),
)


def robot_inputs(rig: Rig, cmd_vel_timeout: float) -> Sequence[Input]:
    prefix, drive = robot_prefix(rig), partial(_velocity_command, rig.name, cmd_vel_timeout)
    velocity_names = dict.fromkeys(("cmd_vel", *rig.spec.topics.get("cmd_vel", ())))
    return (
        *(Input(f"{prefix}{name}", [TWIST, TWIST_STAMPED], drive) for name in velocity_names),
        Input(f"{prefix}joint_commands", ["sensor_msgs/msg/JointState"], partial(_joint_command, rig.name)),
    )
