"""Every change that comes from outside, as plain data. Logged with their steps, commands are what a replay runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from typing import Any

from vrobot_sim.errors import UnknownNameError
from vrobot_sim.sim.arm.commands import ARM_ACTIONS
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.board import Board
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.calls import ROBOT_CALLS
from vrobot_sim.sim.checks import finite, look_up
from vrobot_sim.sim.entities.commands import ENTITY_ACTIONS
from vrobot_sim.sim.joint_commands import command_joints
from vrobot_sim.sim.outside_commands import OUTSIDE_ACTIONS
from vrobot_sim.sim.redesign import redesign
from vrobot_sim.sim.robot import Robot
from vrobot_sim.sim.signals.commands import SIGNAL_ACTIONS
from vrobot_sim.sim.simulation import Simulation
from vrobot_sim.sim.world_commands import WORLD_ACTIONS


class WrongTypeError(UnknownNameError):
    """A robot has a part or device of that name, but the command is not for its type."""


@dataclass(frozen=True)
class Command:
    """The name of an action, and its arguments, which JSON can hold."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    sender: str = field(default="", compare=False)
    """Who it is from, in words for people. It is no part of a recording."""

    @property
    def only_asks(self) -> bool:
        """Whether it changes nothing, so that a replay can do without it."""
        return self.name.startswith("get_")

    def apply(self, simulation: Simulation) -> object:
        """Carry it out and return its answer, or raise `CommandError` or `DesignError`."""
        return look_up(_ACTIONS, self.name, "command")(simulation, **self.arguments)

    def check_shape(self) -> None:
        """Raise `KeyError` or `TypeError` unless it has the name of an action, and that action's arguments."""
        arguments = dict(self.arguments)
        if self.name in ROBOT_CALLS:
            signature(getattr(Robot, self.name)).bind(arguments.pop("robot"), **arguments)
        else:
            signature(_ACTIONS[self.name]).bind(None, **arguments)


def as_data(answer: object) -> Any:
    """Return a command's answer as JSON and messages hold it."""
    if isinstance(answer, ArmState):
        return {name: list(value) if isinstance(value, tuple) else value for name, value in vars(answer).items()}
    return answer._asdict() if isinstance(answer, Pose) else answer


def _control(method: str, simulation: Simulation, robot: str, **arguments: Any) -> object:
    target = simulation.robots[robot]
    try:
        return getattr(target, method)(**arguments)
    except UnknownNameError as error:
        name = arguments.get("device", arguments.get("part"))
        if name is not None and target._rig.design_name(name) in target._rig.frames:
            raise WrongTypeError(*error.args) from None
        raise


def _warn_if_unwired(simulation: Simulation, board: Board, port: str) -> None:
    if not (written := board._port(port)).connections:
        wired = ", ".join(name for name, each in board._ports.items() if each.connections) or "none"
        simulation._context.warnings.once(
            ("unwired", board.number, written.name),
            f"Nothing is wired to {written.name} of board {board.number}, so a message to it moves nothing. "
            f"The port keeps the value. Wired ports: {wired}.",
        )


def _servo(simulation: Simulation, board: int, port: str, position: float, speed: float, release: bool) -> None:
    target = simulation.board(board)
    finite(position, f"The servo position of {port}")  # before the speed is set, so that a bad message changes nothing
    if speed != -1:
        target.set_servo_speed(port, speed)
    if release:
        target.release_servo(port)
    elif position != 0:
        target.set_servo(port, position)
    _warn_if_unwired(simulation, target, port)


def _pwm(simulation: Simulation, board: int, port: str, duty: float) -> None:
    simulation.board(board).set_pwm(port, duty)
    _warn_if_unwired(simulation, simulation.board(board), port)


def _digital(simulation: Simulation, board: int, port: str, high: bool) -> None:
    simulation.board(board).set_digital(port, high)
    _warn_if_unwired(simulation, simulation.board(board), port)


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
    "redesign": redesign,
    **{name: partial(_control, name) for name in ROBOT_CALLS},
    **ARM_ACTIONS,
    **OUTSIDE_ACTIONS,
    **SIGNAL_ACTIONS,
    **WORLD_ACTIONS,
    **ENTITY_ACTIONS,
}
