"""A running robot, as programs see it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.errors import UnknownNameError, suggest
from vrobot_sim.sim.arm.handle import Arm
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.checks import finite, look_up, truth
from vrobot_sim.sim.devices.analog import Analog
from vrobot_sim.sim.devices.base import AnalogSensor, Device, DistanceSensor
from vrobot_sim.sim.devices.camera import Camera
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.devices.ur_controller import UrController
from vrobot_sim.sim.joint_states import JointStates
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.places import as_pose, check_within_walls
from vrobot_sim.sim.rig import Rig

_FARTHEST = 1e12
"""Degrees or millimetres, for a joint with no limits. Sums of far larger ones would overflow."""


class Robot:
    """A robot in a simulation. Get one from `Simulation.robot` or `Simulation.robots`.

    Parts and devices go by their design names. All is in metres and radians, except in `get_joint` and `set_joint`.
    Getters measure the present state.
    """

    def __init__(self, name: str, rigs: Mapping[str, Rig]) -> None:
        self._name, self._rigs = name, rigs

    def __repr__(self) -> str:
        return f"<Robot {self.name!r}>"

    @property
    def name(self) -> str:
        return self._name

    @property
    def first_board(self) -> int:
        """The number in the simulation of the board that its design calls 0."""
        return self._rig.wiring.first_board

    @property
    def arm(self) -> Arm:
        """Its arm's controller, if it has one, as the template `ur5e` does."""

        def find() -> UrController:
            return self._rig.device(None, UrController, "arm controller")

        find()
        return Arm(find)

    @property
    def _rig(self) -> Rig:
        try:
            return self._rigs[self._name]
        except KeyError:
            raise UnknownNameError(f"The robot {self._name!r} has been removed.") from None

    def drive(self, forward: float, turn: float = 0.0, sideways: float = 0.0) -> None:
        """Drive at m/s forward, rad/s to the left and m/s to the left, until something else is sent to the wheels.

        A request that is too fast is scaled down, keeping its curvature.
        """
        self._rig.drivetrain.drive(finite(forward, "forward"), finite(sideways, "sideways"), finite(turn, "turn"))

    def reset(self) -> None:
        """Go back to the start with every joint at home, release this robot's ports, and zero its odometry.

        The pieces that it holds are left where they were, and those on its start are set aside.
        """
        rig = self._rig
        with rig.context.pieces.making_room(rig.body):
            rig.reset(rig.clear_start())

    def set_halted(self, halted: bool) -> None:
        """Hold every joint and wheel still whatever it is sent, or let them go on. A reset lets them go too."""
        self._rig.halt(truth(halted, "halted"))

    def get_halted(self) -> bool:
        return self._rig.is_halted

    def get_pose(self) -> Pose:
        """Return the true x, y and yaw, measured from the floor's centre."""
        return self._rig.body.pose

    def get_x(self) -> float:
        return self.get_pose().x

    def get_y(self) -> float:
        return self.get_pose().y

    def get_yaw(self) -> float:
        return self.get_pose().yaw

    def set_pose(self, x: float, y: float, yaw: float = 0.0) -> None:
        """Pick the robot up and set it down. Its odometry does not notice. A place inside something is refused."""
        rig = self._rig
        rig.context.stage.move(rig.body, as_pose((x, y, yaw)))
        check_within_walls(rig.context, rig.body)

    def get_odometry(self) -> Pose:
        """Return where the robot believes that it is, measured from where it started."""
        return Pose(*self._rig.body.record["odometry"]["pose"].tolist())

    def get_frame(self, name: str) -> NDArray[np.float64]:
        """Return the 4x4 world pose of a part's joint or of a device. A frame's name in tf works too."""
        frames = {link.name: index for index, link in enumerate(self._rig.spec.links)} | self._rig.frames
        return self._rig.context.stage.frame_pose(self._rig.body, look_up(frames, name, "part or device"))

    @property
    def joint_states(self) -> JointStates:
        """Every moving joint's position and velocity, in metres and radians."""
        records = self._rig.body.joints
        return JointStates(list(self._rig.joints.values()), records["position"].copy(), records["velocity"].copy())

    def get_joint(self, part: str) -> float:
        """Return the position of a part's joint, in degrees or millimetres."""
        joint = self._joint(part)
        return joint.in_design_units(joint.position)

    def set_joint(self, part: str, position: float) -> None:
        """Hold a part's joint at degrees or millimetres, at once and over its drive, until it is released or reset."""
        joint = self._joint(part)
        low, high = map(joint.in_design_units, joint.spec.limits)
        limits = max(low, -_FARTHEST), min(high, _FARTHEST)
        position = self._rig.context.warnings.clamp(position, limits, f"The position of {joint.name!r}")
        joint.hold(joint.spec.dimension.to_si(position))

    def release_joint(self, part: str) -> None:
        """Let the drive take a held joint on from where it is."""
        self._joint(part).release()

    def read(self, device: str) -> Any:
        """Return all that a device of any type measures: a plain value, or a reading such as `ImuReading`."""
        return self._rig.device(device, Device, "device").read()

    def get_analog(self, device: str) -> int:
        """Return what an analog input, an infrared sensor or a joint's feedback gives its port, from 0 to 4095."""
        return self._rig.device(device, AnalogSensor, "analog sensor").answer()

    def set_analog(self, device: str, value: float) -> None:
        """Give an analog input a value from 0 to 4095, as by turning its knob."""
        self._rig.device(device, Analog, "analog input").set(value)

    def get_button(self, device: str) -> bool:
        """Return whether a button or a contact switch is pressed, whichever level that gives its port."""
        return self._rig.device(device, Switch, "button").read()

    def set_button(self, device: str, pressed: bool) -> None:
        """Hold a button or a contact switch down, or let go of it. What touches it still presses it."""
        self._rig.device(device, Switch, "button").hold(truth(pressed, "pressed"))

    def get_distance(self, device: str) -> float:
        """Return what a range sensor, a bumper or a lidar's nearest beam measures; -1 is nothing in range."""
        distance = self._rig.device(device, DistanceSensor, "distance sensor").distance()
        return distance if math.isfinite(distance) else -1.0

    def get_led(self, device: str) -> float:
        """Return an LED's brightness, from 0 to 1."""
        return self._rig.device(device, Led, "LED").read()

    def get_lidar_scan(self, device: str | None = None) -> NDArray[np.float64]:
        """Return a lidar's ranges, anticlockwise from its right edge or from behind; 0 is no echo, or too near."""
        return self._rig.device(device, Lidar, "lidar").read()

    def get_image(self, device: str | None = None) -> NDArray[np.uint8]:
        """Return what a camera sees, as (height, width, 3) RGB."""
        return self._rig.device(device, Camera, "camera").read()

    def get_depth(self, device: str | None = None) -> NDArray[np.float32]:
        """Return a camera's (height, width) distances along its axis; +inf is nothing in range, -inf too near."""
        return self._rig.device(device, Camera, "camera").depth()

    def get_image_and_depth(self, device: str | None = None) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """Return what `get_image` and `get_depth` do, for little more than the cost of one."""
        return self._rig.device(device, Camera, "camera").image_and_depth()

    def _joint(self, part: str) -> Joint:
        return self._rig.joint(part)


class Robots(Mapping[str, Robot]):
    """A live view of a simulation's robots. Each name has one handle, which outlasts the robot's removal and return."""

    def __init__(self, rigs: Mapping[str, Rig]) -> None:
        self._rigs = rigs
        self._handles: dict[str, Robot] = {}

    def __getitem__(self, name: str) -> Robot:
        if name not in self._rigs:
            raise _UnknownRobotError(f"There is no robot named {name!r}. {suggest(name, self._rigs)}")
        if name not in self._handles:
            self._handles[name] = Robot(name, self._rigs)
        return self._handles[name]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._rigs))

    def __len__(self) -> int:
        return len(self._rigs)

    def __repr__(self) -> str:
        return repr(dict(self))


class _UnknownRobotError(UnknownNameError, KeyError):
    __str__ = Exception.__str__  # a KeyError would show the sentence in quotes
