"""What an arm's controller reports, and what it can be told. The words are those of Universal Robots."""

from dataclasses import dataclass
from typing import Literal

RobotMode = Literal["POWER_OFF", "POWER_ON", "IDLE", "RUNNING"]
Safety = Literal["NORMAL", "PROTECTIVE_STOP", "SAFEGUARD_STOP"]
ProgramState = Literal["STOPPED", "PLAYING", "PAUSED"]
Operation = Literal[
    "power on", "power off", "brake release", "play", "pause", "stop", "unlock protective stop", "restart safety"
]

REGISTERS = range(128, 256)
"""The addresses of the general-purpose registers."""
LARGEST_VALUE = 65535
SPEED_REGISTER = 132
UNLOCK_DELAY = 5.0
"""Seconds after a protective stop in which it cannot be unlocked."""


@dataclass(frozen=True, kw_only=True)
class ArmState:
    """An arm and its controller at one instant, in metres, radians and seconds."""

    time: float
    robot_mode: RobotMode
    safety: Safety
    program_state: ProgramState
    program: str
    """The name that the loaded program was given, or empty."""
    joints: tuple[float, ...]
    """Six, from the base to wrist 3. They are not wrapped."""
    joint_speeds: tuple[float, ...]
    tool_pose: tuple[float, ...]
    """The flange's position and rotation vector, in the controller's base frame."""
    tool_speed: tuple[float, ...]
    """Its linear and angular velocity, in that frame."""
    speed: float
    """The share of their top speed at which motions run, from 0 to 1."""
    registers: tuple[int, ...]
    """Those from 128 to 255, each from 0 to 65535."""
    digital_inputs: int
    """Bits 0 to 7 are the levels of D0 to D7."""
    digital_outputs: int
    """Bits 0 to 9 are the levels of D8 to D17."""
