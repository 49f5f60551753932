"""The settings of drives, which turn what a port was sent into the motion of a joint."""

from typing import Annotated, ClassVar, Literal

from pydantic import PlainValidator, model_validator

from vrobot_sim.design.model import ByType, InvalidValueError, Model, setting
from vrobot_sim.design.units import Number, Quantity, split_number
from vrobot_sim.design.values import BoardNumber, DigitalPort, ServoPort

JointValue = Annotated[tuple[float, str], PlainValidator(split_number, json_schema_input_type=float | str)]
"""A number and its unit as written. Only the joint knows whether a bare one is degrees or millimetres."""


class _Drive(Model):
    board: BoardNumber = setting("The board that its ports are on.", 0)

    port_keys: ClassVar[tuple[str, ...]] = ("port",)

    @property
    def ports(self) -> dict[str, str]:
        """The ports that are wired, by their keys."""
        return {key: port for key in self.port_keys if (port := getattr(self, key))}

    @model_validator(mode="after")
    def _check_ports_differ(self) -> "_Drive":
        seen: dict[str, str] = {}
        for key, port in self.ports.items():
            if seen.setdefault(port, key) != key:
                raise InvalidValueError(f"{port} is already this drive's {seen[port]}. Choose another port.", key)
        return self


class ServoSpec(_Drive):
    """A position servo: the port's position says where the joint goes."""

    type: Literal["servo"] = "servo"
    port: ServoPort = setting("On a D port the servo speed slows it down; on a V port it always moves at top speed.")
    calibration: tuple[tuple[Number, JointValue], tuple[Number, JointValue]] | None = setting(
        "Two rows of [servo position, joint value], joined by a straight line. Outside them the joint holds at the "
        "nearer. By default the ends of the servo range are -90 and 90.",
        None,
    )

    @model_validator(mode="after")
    def _check_rows_differ(self) -> "ServoSpec":
        if self.calibration and self.calibration[0][0] == self.calibration[1][0]:
            raise InvalidValueError("both rows have the same servo position. Give two different ones.", "calibration")
        return self


class MotorSpec(_Drive):
    """A drive whose ports set a speed."""

    invert: bool = setting("Turn the other way, as for a motor on the far side of a robot.", False)


class ContinuousServoSpec(MotorSpec):
    """A continuous servo: the further the port's position is from the stop position, the faster it turns."""

    type: Literal["continuous_servo"] = "continuous_servo"
    port: ServoPort = setting("The port whose position sets the speed.")
    stop: Number | None = setting("The position at which it stands still. By default the range's middle, 90.", None)
    dead_band: Annotated[float, Quantity(least=0)] = setting("It also stands still this near the stop position.", 2)


class PwmMotorSpec(MotorSpec):
    """A motor whose speed follows a port's duty."""

    type: Literal["pwm_motor"] = "pwm_motor"
    port: DigitalPort = setting("The port whose duty sets the speed.")
    direction_port: DigitalPort | None = setting("While this port is high, the motor runs backwards.", None)

    port_keys = ("port", "direction_port")


class HBridgeSpec(MotorSpec):
    """A motor behind an H-bridge: it turns only while A and B differ."""

    type: Literal["h_bridge"] = "h_bridge"
    port_a: DigitalPort = setting("High alone, it runs the motor forwards.")
    port_b: DigitalPort = setting("High alone, it runs the motor backwards.")
    enable_port: DigitalPort | None = setting("Its duty sets the speed. Without it the motor runs at top speed.", None)

    port_keys = ("port_a", "port_b", "enable_port")


DriveSpec = Annotated[ServoSpec | ContinuousServoSpec | PwmMotorSpec | HBridgeSpec, ByType()]
