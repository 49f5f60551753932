"""A robot's design, brought to life: its joints wired to ports, and its devices mounted."""

from typing import Any, TypeVar

from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.parts import Part
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.errors import UnknownNameError, suggest
from vrobot_sim.sim.body import Body, Pose
from vrobot_sim.sim.checks import as_designed, look_up
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.devices import device_types
from vrobot_sim.sim.devices.base import Device, Mount
from vrobot_sim.sim.drives import DRIVE_TYPES, Drive
from vrobot_sim.sim.drivetrain import Drivetrain
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.ports import Port

_Device = TypeVar("_Device")


class Rig:
    """The workings of one robot. Users hold a `Robot`, which checks their arguments and calls on these."""

    def __init__(self, name: str, spec: RobotSpec, body: Body, start: Pose, context: Context) -> None:
        self.name = name
        self.spec = spec
        self.body = body
        self.start = start
        self.context = context
        self.frames = {link.design_name: index for index, link in enumerate(spec.links) if link.design_name}
        self._ports: list[Port] = []
        context.provide_board(0, spec.servo_range)

        joints: dict[int, Joint] = {}
        for index, link in enumerate(spec.links):
            if link.part and link.joint:
                drive = self._wire(link.part, link.joint)
                joints[index] = Joint(link.part.name, link.name, link.joint, body, len(joints), drive)
        self.joints = {joint.name: joint for joint in joints.values()}
        self._joints_in_ros = {joint.ros_name: joint for joint in joints.values()}
        self.drivetrain = Drivetrain(name, [joints[index] for index in spec.wheelbase.links], spec.wheelbase, context)
        self.devices: dict[str, Device[Any]] = {
            device.name: device_types()[device.type](device, Mount(context, name, body, self.frames[device.name]))
            for device in spec.devices
        }

    def _wire(self, part: Part, joint: MovingJoint) -> Drive[Any] | None:
        if part.drive is None:
            return None
        board = self.context.provide_board(part.drive.board, self.spec.servo_range)
        ports = {key: board._port(name) for key, name in part.drive.ports.items()}
        self._ports += ports.values()
        drive_type: type[Drive[Any]] = DRIVE_TYPES[part.drive.type]
        return drive_type(part.drive, part.name, joint, ports, self.spec.servo_range)

    def joint(self, name: str) -> Joint:
        """Return a moving joint, by its name in the design or in ROS."""
        if as_designed(name) not in self.joints and as_designed(name) in self._joints_in_ros:
            return self._joints_in_ros[as_designed(name)]
        return look_up(self.joints, name, "part with a moving joint")

    def device(self, name: str | None, kind: type[_Device], what: str) -> _Device:
        """Return the device of a kind that has a name, or the first of that kind."""
        name = None if name is None else as_designed(name)
        if name is not None and isinstance(device := self.devices.get(name), kind):
            return device
        fitting = {key: device for key, device in self.devices.items() if isinstance(device, kind)}
        if name is None and fitting:
            return next(iter(fitting.values()))
        if name is None:
            raise UnknownNameError(f"{self.name!r} has no {what}.")
        if name in self.devices:
            problem = f"{name!r} is of the type {self.devices[name].spec.type}, so it is no {what}."
        else:
            problem = f"{self.name!r} has no {what} named {name!r}."
        raise UnknownNameError(f"{problem} {suggest(name, fitting)}")

    def reset(self) -> None:
        for port in self._ports:
            port.reset()
        for joint in self.joints.values():
            joint.reset()
        self.context.stage.put(self.body, self.start)
        self.body.record["odometry"] = 0.0
