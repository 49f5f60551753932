"""What a scenario can do to a robot: drive it, write to its ports, and send the control commands."""

from typing import Annotated, Literal

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, setting
from vrobot_sim.design.units import SPEED, TURN_SPEED, Angle, FloorPosition, Number, Quantity
from vrobot_sim.design.values import BoardNumber, DigitalPort, Name, ServoPort
from vrobot_sim.regression.scenarios.format.cues import Arguments, Cue, Occasion
from vrobot_sim.regression.scenarios.format.values import DUTY, Amount, Time
from vrobot_sim.sim.commands import Command

_Speed = Annotated[float, Quantity(SPEED)]


class RobotCue(Cue):
    robot: Name | None = setting("The robot. By default the first.", None)

    def _arguments(self, occasion: Occasion) -> Arguments:
        return super()._arguments(occasion) | {"robot": occasion.robot}


class _PortCue(RobotCue):
    board: BoardNumber = setting("The board, as the robot's design numbers it.", 0)

    def _arguments(self, occasion: Occasion) -> Arguments:
        arguments = super()._arguments(occasion)
        robot = occasion.simulation.robots[arguments.pop("robot")]
        return arguments | {"board": robot.first_board + self.board}


class Drive(RobotCue):
    """Drive until told otherwise. With no speeds it stops."""

    type: Literal["drive"] = "drive"
    forward: _Speed = setting("Its speed ahead.", 0)
    sideways: _Speed = setting("Its speed to the left.", 0)
    turn: Annotated[float, Quantity(TURN_SPEED)] = setting("How fast it turns to the left.", 0)
    timeout: Time = setting("Stop after this long. 0: never.", 0)

    def command(self, occasion: Occasion) -> Command:
        return Command("cmd_vel", self._arguments(occasion))


class Servo(_PortCue):
    type: Literal["servo"] = "servo"
    port: ServoPort = setting("The port.")
    position: Annotated[float, Quantity(above=0)] | None = setting("The servo position.", None)
    speed: Annotated[float, Quantity(least=0, most=255)] | None = setting("The servo speed; 0 is the fastest.", None)
    release: bool = setting("Stop sending a position.", False)

    def _arguments(self, occasion: Occasion) -> Arguments:
        unchanged = {"position": self.position or 0.0, "speed": -1.0 if self.speed is None else self.speed}
        return super()._arguments(occasion) | unchanged

    @model_validator(mode="after")
    def _check_keys(self) -> "Servo":
        if self.position is None and self.speed is None and not self.release:
            raise InvalidValueError("it sends nothing. Add position, speed or release.")
        return self


class Pwm(_PortCue):
    type: Literal["pwm"] = "pwm"
    port: DigitalPort = setting("The port.")
    duty: Annotated[float, Quantity(DUTY, least=0, most=100)] = setting("From 0 to 100 percent.")


class Digital(_PortCue):
    type: Literal["digital"] = "digital"
    port: DigitalPort = setting("The port.")
    high: bool = setting("Its level.")


class ReleaseJoint(RobotCue):
    type: Literal["release_joint"] = "release_joint"
    part: Name = setting("The part whose joint goes back to its drive.")


class SetJoint(RobotCue):
    """Hold a joint somewhere, at once."""

    type: Literal["set_joint"] = "set_joint"
    part: Name = setting("The part whose joint it is.")
    position: Amount = setting("An angle or a length.")

    def _arguments(self, occasion: Occasion) -> Arguments:
        joint = occasion.simulation.robots[occasion.robot]._joint(self.part)
        position = joint.in_design_units(Quantity(joint.spec.dimension).parse(self.position))
        return super()._arguments(occasion) | {"position": position}


class MoveJoint(RobotCue):
    """Send a joint somewhere, or turn it at a speed, as joint_commands does."""

    type: Literal["move_joint"] = "move_joint"
    part: Name = setting("The part whose joint it is.")
    position: Amount | None = setting("An angle or a length.", None)
    speed: Amount | None = setting("A speed, in place of a position.", None)

    def command(self, occasion: Occasion) -> Command:
        joint = occasion.simulation.robots[occasion.robot]._joint(self.part)
        positions = [] if self.position is None else [Quantity(joint.spec.dimension).parse(self.position)]
        speeds = [] if self.speed is None else [Quantity(SPEED if joint.spec.slides else TURN_SPEED).parse(self.speed)]
        values = {"names": [joint.ros_name], "positions": positions, "velocities": speeds}
        return Command("joint_commands", {"robot": occasion.robot, **values})

    @model_validator(mode="after")
    def _check_keys(self) -> "MoveJoint":
        if (self.position is None) == (self.speed is None):
            raise InvalidValueError("give either a position or a speed.")
        return self


class SetAnalog(RobotCue):
    type: Literal["set_analog"] = "set_analog"
    device: Name = setting("The analog input.")
    value: Number = setting("From 0 to 4095.")


class SetButton(RobotCue):
    type: Literal["set_button"] = "set_button"
    device: Name = setting("The button.")
    pressed: bool = setting("Whether it is held down.")


class SetPose(RobotCue):
    type: Literal["set_pose"] = "set_pose"
    position: FloorPosition = setting("Where it is set down.")
    heading: Angle = setting("The way that it faces then.", 0)

    def _arguments(self, occasion: Occasion) -> Arguments:
        return {"robot": occasion.robot, "x": self.position[0], "y": self.position[1], "yaw": self.heading}


class Reset(RobotCue):
    type: Literal["reset"] = "reset"


RobotCommand = (
    Drive | Servo | Pwm | Digital | MoveJoint | SetJoint | ReleaseJoint | SetAnalog | SetButton | SetPose | Reset
)
