"""Every change that comes from outside, as plain data. Logged with their steps, commands are what a replay runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vrobot_sim.sim.checks import finite, look_up
from vrobot_sim.sim.joint_commands import command_joints
from vrobot_sim.sim.simulation import Simulation


@dataclass(frozen=True)
class Command:
    """The name of an action, and its arguments, which JSON can hold."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def apply(self, simulation: Simulation) -> object:
        """Carry it out and return its answer, or raise `CommandError`."""
        return look_up(_ACTIONS, self.name, "command")(simulation, **self.arguments)


def _servo(simulation: Simulation, board: int, port: str, position: float, speed: float, release: bool) -> None:
    target = simulation.board(board)
    finite(position, f"The servo position of {port}")  # before the speed is set, so that a bad message changes nothing
    if speed != -1:
        target.set_servo_speed(port, speed)
    if release:
        target.release_servo(port)
    elif position != 0:
        target.set_servo(port, position)


def _pwm(simulation: Simulation, board: int, port: str, duty: float) -> None:
    simulation.board(board).set_pwm(port, duty)


def _digital(simulation: Simulation, board: int, port: str, high: bool) -> None:
    simulation.board(board).set_digital(port, high)


def _cmd_vel(simulation: Simulation, robot: str, forward: float, sideways: float, turn: float, timeout: float) -> None:
    twist = finite(forward, "linear.x"), finite(sideways, "linear.y"), finite(turn, "angular.z")
    look_up(simulation._rigs, robot, "robot").drivetrain.drive(*twist, timeout)


def _joint_commands(
    simulation: Simulation, robot: str, names: Sequence[str], positions: Sequence[float], velocities: Sequence[float]
) -> None:
    command_joints(look_up(simulation._rigs, robot, "robot"), names, positions, velocities)


_ACTIONS: Mapping[str, Callable[..., object]] = {
    "servo": _servo,
    "pwm": _pwm,
    "digital": _digital,
    "cmd_vel": _cmd_vel,
    "joint_commands": _joint_commands,
    "reset_simulation": Simulation.reset,
}
