"""The table of what a running simulation can be asked: each call is a command, a ROS service and a `vrobot call`.

It imports nothing heavy, because the command line's help is made from it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Parameter(NamedTuple):
    """An argument. It has the same name in the command and in the service's request."""

    name: str
    kind: Literal["text", "number", "integer", "integers", "boolean", "pose", "design", "speed"] = "text"
    optional: bool = False
    flag: bool = False
    """Whether the command line takes it by name, and not by position."""


@dataclass(frozen=True)
class Call:
    name: str
    summary: str
    parameters: tuple[Parameter, ...] = ()
    answer: str = ""
    """The field of the response that takes a lone value."""
    shared_type: str = ""
    """The type of its service, if it has none of its own name."""
    service: str = ""
    """The last part of its service's name, if that is not its own."""

    @property
    def type_name(self) -> str:
        return self.shared_type or f"vrobot_msgs/srv/{self.name.title().replace('_', '')}"

    @property
    def is_for_a_robot(self) -> bool:
        return self.name in ROBOT_CALLS or self.name in ARM_CALLS

    def service_name(self, robot_prefix: str = "") -> str:
        return f"{robot_prefix if self.is_for_a_robot else '/sim/'}{self.service or self.name}"


def _by_name(*calls: Call) -> Mapping[str, Call]:
    return {call.name: call for call in calls}


TRIGGER = "std_srvs/srv/Trigger"
_COORDINATE, _REMOVE = "vrobot_msgs/srv/GetCoordinate", "vrobot_msgs/srv/Remove"

_DEVICE, _PART, _NAME, _ID = Parameter("device"), Parameter("part"), Parameter("name"), Parameter("id", "integer")
_ITEM, _POSE, _OPTIONAL_POSE = Parameter("design"), Parameter("pose", "pose"), Parameter("pose", "pose", optional=True)
_X_Y_YAW = Parameter("x", "number"), Parameter("y", "number"), Parameter("yaw", "number", optional=True)
_NEW_ROBOT = (
    Parameter("design", "design"),
    _OPTIONAL_POSE,
    Parameter("name", optional=True, flag=True),
    Parameter("first_board", "integer", optional=True, flag=True),
)

ROBOT_CALLS = _by_name(
    Call("get_analog", "Read an analog, infrared or joint feedback device: 0 to 4095.", (_DEVICE,), "value"),
    Call("get_button", "Say whether a button is pressed.", (_DEVICE,), "pressed"),
    Call("get_distance", "Measure in metres; -1 is nothing in range.", (_DEVICE,), "distance"),
    Call("get_halted", "Say whether set_halted holds it.", (), "halted"),
    Call("get_joint", "Read a joint, in degrees or millimetres.", (_PART,), "position"),
    Call("get_led", "Read an LED's brightness: 0 to 1.", (_DEVICE,), "brightness"),
    Call("get_lidar_scan", "Take a sweep, in metres; 0 is no echo.", (Parameter("device", optional=True),), "ranges"),
    Call("get_pose", "Read the true x, y and yaw."),
    Call("get_x", "Read the true x.", (), "value", _COORDINATE),
    Call("get_y", "Read the true y.", (), "value", _COORDINATE),
    Call("get_yaw", "Read the true yaw.", (), "value", _COORDINATE),
    Call("release_joint", "Give a held joint back to its drive.", (_PART,)),
    Call("reset", "Put the robot back at its start."),
    Call("set_analog", "Set an analog device: 0 to 4095.", (_DEVICE, Parameter("value", "integer"))),
    Call("set_button", "Press a button (true), or let it go (false).", (_DEVICE, Parameter("pressed", "boolean"))),
    Call("set_halted", "Hold it still (true), or let it go on (false).", (Parameter("halted", "boolean"),)),
    Call("set_joint", "Hold a joint, at degrees or millimetres.", (_PART, Parameter("position", "number"))),
    Call("set_pose", "Pick the robot up and set it down.", _X_Y_YAW),
)
"""The control commands. Each is the method of `Robot` that has its name."""

_TEXT = Parameter("text", optional=True)
_FIRST, _MASK, _LEVELS = (Parameter(name, "integer") for name in ("first", "mask", "levels"))

ARM_CALLS = _by_name(
    Call("get_arm_state", "Read the arm and its controller.", (), "state"),
    Call("operate_arm", "Do 'power on', 'brake release', play, pause, stop...", (Parameter("operation"),), "state"),
    Call("load_program", "Load a shipped program, or a file.", (_NAME, _TEXT), "state"),
    Call("set_registers", "Write registers, from 128 to 255.", (_FIRST, Parameter("values", "integers")), "state"),
    Call("set_outputs", "Set the digital outputs whose bits are in MASK.", (_MASK, _LEVELS), "state"),
)
"""Only a robot that has an arm's controller offers these."""

WORLD_CALLS = _by_name(
    Call("get_world", "List the robots, obstacles, pieces and actors."),
    Call("get_robots", "List the robots."),
    Call("add_robot", "Add a robot: a template, a file or YAML text.", _NEW_ROBOT),
    Call("remove_robot", "Remove a robot.", (_NAME,), shared_type=_REMOVE),
    Call("add_obstacle", "Add an obstacle, from YAML text.", (_ITEM, _OPTIONAL_POSE), "name"),
    Call("move_obstacle", "Put an obstacle somewhere else.", (_NAME, _POSE)),
    Call("remove_obstacle", "Remove an obstacle.", (_NAME,), shared_type=_REMOVE),
    Call("add_piece", "Add a piece, from YAML text.", (_ITEM, _OPTIONAL_POSE), "id"),
    Call("move_piece", "Put a piece somewhere else.", (_ID, _POSE)),
    Call("remove_piece", "Remove a piece.", (_ID,)),
    Call("add_actor", "Add a person or a cart, from YAML text.", (_ITEM,), "name"),
    Call("remove_actor", "Remove a person or a cart.", (_NAME,), shared_type=_REMOVE),
    Call("reset_simulation", "Put everything back as it was loaded.", shared_type=TRIGGER, service="reset"),
)

TIME_CALLS = _by_name(
    Call("pause", "Stop time.", shared_type=TRIGGER),
    Call("resume", "Let time run.", shared_type=TRIGGER),
    Call("step", "Advance a paused simulation.", (Parameter("steps", "integer", optional=True),), "time_ns"),
    Call("set_speed", "Run at a multiple of real time, or flat out.", (Parameter("speed", "speed"),)),
)
"""Each is the method of `Runner` that has its name. They are no commands, since they only say when steps are taken."""

CALLS = {**ROBOT_CALLS, **ARM_CALLS, **WORLD_CALLS, **TIME_CALLS}
