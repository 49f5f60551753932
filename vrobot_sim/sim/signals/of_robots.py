"""The signals of poses, joints and ports."""

import math
from collections.abc import Callable
from functools import partial

from vrobot_sim.sim.board import Board
from vrobot_sim.sim.body import Body, Pose
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.signals.terminals import Inlet, Outlet, Terminals

MM, DEGREES = 1000.0, 180 / math.pi
_POSE = {"x": (MM, "mm"), "y": (MM, "mm"), "yaw": (DEGREES, "°")}
_TWIST = {"forward": (MM, "mm/s"), "sideways": (MM, "mm/s"), "turn": (DEGREES, "°/s")}


def of_pose(pose: Callable[[], Pose]) -> Terminals:
    def read(name: str, factor: float) -> float:
        return float(getattr(pose(), name) * factor)

    return Terminals({name: Outlet("number", partial(read, name, it), unit) for name, (it, unit) in _POSE.items()})


def of_robot(rig: Rig) -> Terminals:
    terminals = of_pose(lambda: rig.body.pose)

    def move(name: str, factor: float, value: float) -> None:
        rig.context.stage.move(rig.body, rig.body.pose._replace(**{name: value / factor}))

    def drive(index: int, factor: float, value: float) -> None:
        rig.signalled_twist[index] = value / factor
        forward, sideways, turn = rig.signalled_twist
        rig.drivetrain.drive(forward, sideways, turn)

    for name, (factor, unit) in _POSE.items():
        terminals.inputs[name] = Inlet("number", partial(move, name, factor), unit)
    for index, (name, (factor, unit)) in enumerate(_TWIST.items() if rig.spec.wheelbase.links else ()):
        terminals.outputs[name] = Outlet("number", partial(_speed, rig.body, index, factor), unit)
        terminals.inputs[name] = Inlet("number", partial(drive, index, factor), unit, rest=0.0)
    return terminals


def _speed(body: Body, index: int, factor: float) -> float:
    return float(body.record["twist"][index]) * factor


def of_joint(joint: Joint) -> Terminals:
    factor, unit = (MM, "mm") if joint.spec.slides else (DEGREES, "°")
    outputs = {
        "position": Outlet("number", lambda: joint.position * factor, unit),
        "velocity": Outlet("number", lambda: joint.velocity * factor, f"{unit}/s"),
    }
    inputs = {
        "position": Inlet("number", lambda value: joint.command_position(value / factor), unit),
        "velocity": Inlet("number", lambda value: joint.command_velocity(value / factor), f"{unit}/s", rest=0.0),
    }
    return Terminals(outputs, {} if joint.leader else inputs)


def of_port(board: Board, port: str) -> Terminals:
    if port.startswith("ADC"):
        return Terminals({"adc": Outlet("number", lambda: float(board.get_adc(port)))})

    def send_servo(position: float) -> None:
        """0 releases it."""
        board.set_servo(port, position) if position else board.release_servo(port)

    outputs = {"servo": Outlet("number", partial(board.get_servo, port))}
    inputs = {"servo": Inlet("number", send_servo, rest=0.0)}
    if port.startswith("D"):
        outputs["pwm"] = Outlet("number", partial(board.get_pwm, port), "%")
        outputs["digital"] = Outlet("boolean", partial(board.get_digital, port))
        outputs["ping"] = Outlet("number", lambda: float(board.get_ping(port)), "cm")
        inputs["pwm"] = Inlet("number", partial(board.set_pwm, port), "%", rest=0.0)
        inputs["digital"] = Inlet("boolean", partial(board.set_digital, port), rest=False)
    return Terminals(outputs, inputs)
