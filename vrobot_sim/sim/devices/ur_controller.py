"""The control box of a six-axis arm: it runs programs on the arm's joints, and watches its safety inputs."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import transform
from vrobot_sim.design.model import InvalidValueError, setting
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.units import Distance, Rate
from vrobot_sim.design.values import Name
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.kernels.records import ACTOR
from vrobot_sim.sim.arm.build import Build, measure
from vrobot_sim.sim.arm.controller import Controller
from vrobot_sim.sim.arm.kinematics import Joints, rotation_vector
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.checks import whole
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.devices.holding import Holding, HoldingSpec
from vrobot_sim.sim.devices.mount import Mount
from vrobot_sim.sim.devices.switch import Switch, SwitchSpec
from vrobot_sim.sim.ports import level

_INPUTS, _OUTPUTS = range(8), range(8, 18)
"""The D ports of the robot's first board."""


class UrControllerSpec(DeviceSpec):
    """The controller of an arm that is built as Universal Robots' are. Its own frame is the arm's base frame."""

    type: Literal["ur_controller"] = "ur_controller"
    rate: Rate = setting("Messages a second on its topic.", 50)
    joints: tuple[Name, Name, Name, Name, Name, Name] = setting("The six parts that turn, from the base to wrist 3.")
    tool: Name = setting("The part whose frame is the flange, with +Z out of it.")
    gripper: Name | None = setting("The gripper that a program's `grip` works.", None)
    collision_button: Name | None = setting("A button whose press is a collision: a protective stop.", None)
    guard_door: Name | None = setting("A button that is pressed while the door is open: a safeguard stop.", None)
    safety_zone: Distance = setting("An actor who comes this near to the base gives a protective stop. 0: none.", 0)

    def check_against(self, robot: RobotSpec) -> None:
        super().check_against(robot)
        parts, devices = robot.tree.parts, robot.tree.devices
        if (first := next(each for each in devices if each.type == self.type)).name != self.name:
            raise InvalidValueError(f"a robot has one controller, and {first.name!r} is this one's.", "type")
        turning = [part.name for part in parts if isinstance(part.joint, MovingJoint) and not part.joint.slides]
        grippers = [device.name for device in devices if isinstance(device, HoldingSpec)]
        switches = [device.name for device in devices if isinstance(device, SwitchSpec)]
        for key, names, what, choices in (
            ("joints", self.joints, "part with a turning joint", turning),
            ("tool", [self.tool], "part", [part.name for part in parts]),
            ("gripper", [self.gripper], "gripper", grippers),
            ("collision_button", [self.collision_button], "button", switches),
            ("guard_door", [self.guard_door], "button", switches),
        ):
            for name in names:
                if name is not None and name not in choices:
                    raise InvalidValueError(f"{name!r} is no {what} of this robot. {suggest(name, choices)}", key)
        if driven := [it.name for it in parts if it.name in self.joints and (it.drive or it.joint.mimic)]:  # type: ignore[union-attr]
            raise InvalidValueError(f"the controller moves {driven[0]!r}, so remove its drive or mimic.", "joints")
        self.measure(robot)

    def measure(self, robot: RobotSpec) -> Build:
        return measure(robot.links, self.part, transform(self.position, self.rotation), self.joints, self.tool)


class UrController(Device[UrControllerSpec]):
    """After each step it looks at its inputs, and then tells the joints where to be after the next."""

    spec_type = UrControllerSpec

    def __init__(self, spec: UrControllerSpec, mount: Mount) -> None:
        super().__init__(spec, mount)
        self._rig, self._context = mount._rig, mount._context
        self.build = spec.measure(self._rig.spec)
        self._joints = [self._rig.joints[name] for name in spec.joints]
        board = mount._wiring.boards[mount._wiring.first_board]
        self._input_ports, self._output_ports = (
            [board._port(f"D{port}") for port in each] for each in (_INPUTS, _OUTPUTS)
        )
        self._scene: object = None
        self._actors: list[Body] = []
        self.reset()

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("state", ArmState, self.read)]

    def reset(self) -> None:
        self.controller = Controller(self.build, self._context.clock, self.grip if self.spec.gripper else None)
        self._presses, self._was_pressed, self._was_entered = 0, False, False
        for port in self._output_ports:
            port.reset()
        self._context.timers.set(self._after_step, self._context.clock.steps + 1)

    def close(self) -> None:
        self._context.timers.cancel(self._after_step)

    def read(self) -> ArmState:
        controller, kinematics = self.controller, self.build.kinematics
        joints, speeds = self._positions(), self._column("velocity")
        flange = kinematics.forward(joints)
        return ArmState(
            time=self.mount.time,
            robot_mode=controller.mode,
            safety=controller.safety,
            program_state=controller.program_state,
            program=controller.loaded.name if controller.loaded else "",
            joints=joints,
            joint_speeds=speeds,
            tool_pose=(*flange.position, *rotation_vector(flange)),
            tool_speed=kinematics.velocity(joints, speeds, flange),
            speed=controller.speed,
            registers=tuple(controller.registers.values()),
            digital_inputs=sum([port.read("digital") << bit for bit, port in enumerate(self._input_ports)]),
            digital_outputs=sum([port.signal.high << bit for bit, port in enumerate(self._output_ports)]),
        )

    def operate(self, operation: str) -> None:
        self._watch()
        self.controller.operate(operation)

    def set_outputs(self, mask: int, levels: int) -> None:
        mask, levels = whole(mask, "The mask"), whole(levels, "The levels")
        if mask >> len(_OUTPUTS):
            raise CommandError(f"There are {len(_OUTPUTS)} outputs, so a mask is at most {2 ** len(_OUTPUTS) - 1}.")
        for bit, port in enumerate(self._output_ports):
            if mask >> bit & 1:
                port.write(level(bool(levels >> bit & 1)))

    def _after_step(self) -> None:
        self.controller.count_step()
        self._watch()
        goals = None if self._rig.is_halted else self.controller.advance(self._positions)
        for joint, goal in zip(self._joints, goals or (), strict=False):
            joint.command_position(goal)
        self._context.timers.set(self._after_step, self._context.clock.steps + 1)

    def _watch(self) -> None:
        """A collision is an event, however short. A cause that lasts stops the arm again if it plays."""
        button, door = self._switches
        presses, is_pressed = (button.presses, button.read()) if button else (0, False)
        is_entered = self._is_entered()
        is_new = presses > self._presses or is_pressed > self._was_pressed or is_entered > self._was_entered
        self._presses, self._was_pressed, self._was_entered = presses, is_pressed, is_entered
        if is_new or ((is_entered or is_pressed) and self.controller.program_state == "PLAYING"):
            self.controller.collide()
        self.controller.see_door(door is not None and door.read())

    def _is_entered(self) -> bool:
        stage = self._context.stage
        if self._scene is not stage.scene:
            actors = [body for body in stage.bodies if body.record["category"] == ACTOR]
            self._scene, self._actors = stage.scene, actors if self.spec.safety_zone else []
        if not self._actors:
            return False
        base, zone = self.mount.pose[:2, 3], self.spec.safety_zone
        return any(math.dist(each.pose[:2], base) <= zone + each.record["footprint"]["bound"] for each in self._actors)

    @cached_property
    def _switches(self) -> list[Switch[SwitchSpec] | None]:
        """Found when first needed, since they may come after it in the design."""
        names = self.spec.collision_button, self.spec.guard_door
        return [self._rig.device(name, Switch, "button") if name else None for name in names]

    def grip(self, closes: bool) -> None:
        self._rig.device(self.spec.gripper, Holding, "gripper").operate(1 if closes else -1)

    def _positions(self) -> Joints:
        return self._column("position")

    def _column(self, field: str) -> Joints:
        values = self._rig.body.joints[field].tolist()
        return tuple([values[joint._index] for joint in self._joints])
