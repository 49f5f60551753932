"""Which robot the servers' clients have, and whether it is an arm. Each request finds that out again."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rclpy.node import Node

from vrobot_sim.cell.arm_registers import ArmRegisters
from vrobot_sim.cell.machine import Machine, MachineAwayError, Status, Tables
from vrobot_sim.design.names import ros_name
from vrobot_sim.ros.bridge.plc.arm import RemoteArm
from vrobot_sim.ros.bridge.plc.link import Link, wait_for
from vrobot_sim.ros.bridge.plc.robot import RemoteRobot
from vrobot_sim.ros.bridge.robot import BridgedRobot
from vrobot_sim.sim.arm.state import ArmState, Operation
from vrobot_sim.sim.checks import Warnings

_SURELY_NO_SIMULATOR = 1.0
"""Wall seconds for which a robot has had topics, and none of a simulator's services."""


class _Faces(NamedTuple):
    machine: Machine
    tables: Tables


class _Seat:
    """One robot, both as an arm and as any other."""

    def __init__(self, node: Node, bridged: BridgedRobot, wrapped: bool) -> None:
        self.bridged, self._link = bridged, Link(node, bridged.member)
        self.arm, self.robot = RemoteArm(self._link), RemoteRobot(self._link, bridged.driver)
        self._as_arm = _Faces(self.arm, ArmRegisters(self.arm, wrapped))
        self._without_services_since: float | None = None

    def faces(self) -> _Faces | None:
        """A simulator offers an arm's services before the others."""
        is_simulated = self._link.offers("get_halted")
        if self._link.offers("get_arm_state"):
            self._without_services_since = None
            return self._as_arm
        return _Faces(self.robot, self.robot.registers) if is_simulated or self._is_real() else None

    def _is_real(self) -> bool:
        if not any(map(self._link.publishes, ("odom", "joint_states", "tf"))):
            self._without_services_since = None
            return False
        self._without_services_since = self._without_services_since or time.monotonic()
        return time.monotonic() - self._without_services_since > _SURELY_NO_SIMULATOR


class Station:
    """A `Machine` and its `Tables`. `watch`, `tend` and `close` are for the executor's thread."""

    def __init__(self, node: Node, robots: Mapping[str, BridgedRobot], chosen: str, wrapped: bool) -> None:
        self._node, self._robots, self._chosen, self._wrapped = node, robots, chosen, wrapped
        self._seat: _Seat | None = None
        self._is_asked_for = False
        self._warnings = Warnings()

    def state(self) -> Status:
        return self._faces().machine.state()

    def arm_state(self) -> ArmState:
        if not isinstance(arm := self._faces().machine, RemoteArm):
            self._warnings.once("rtde", "An RTDE client was sent away, because the robot has no arm.")
            raise MachineAwayError("The robot has no arm.")
        return arm.recent_state()

    def operate(self, operation: Operation) -> None:
        self._faces().machine.operate(operation)

    def load_program(self, name: str, text: str) -> None:
        self._faces().machine.load_program(name, text)

    def read(self, first: int, count: int) -> Sequence[int]:
        return self._faces().tables.read(first, count)

    def write(self, first: int, values: Sequence[int]) -> None:
        self._faces().tables.write(first, values)

    def read_bits(self, first: int, count: int) -> Sequence[bool]:
        return self._faces().tables.read_bits(first, count)

    def write_bits(self, first: int, values: Sequence[bool]) -> None:
        self._faces().tables.write_bits(first, values)

    def watch(self) -> None:
        if not self._is_asked_for:
            return
        bridged = self._choice()
        if bridged is not (self._seat and self._seat.bridged):
            self.close()
            self._seat = _Seat(self._node, bridged, self._wrapped) if bridged else None
        if self._seat:
            self._seat.robot.watch()

    def tend(self) -> None:
        if self._seat:
            self._seat.robot.tend()

    def close(self) -> None:
        if self._seat:
            self._seat.robot.close()

    def _choice(self) -> BridgedRobot | None:
        """A robot that is being served is not given up for one that has just come."""
        if self._chosen:
            return next((it for name, it in self._robots.items() if ros_name(name) == ros_name(self._chosen)), None)
        if self._seat and self._seat.bridged in self._robots.values():
            return self._seat.bridged
        return min(self._robots.values(), key=lambda robot: robot.member.prefix, default=None)

    def _faces(self) -> _Faces:
        self._is_asked_for = True
        if (faces := wait_for(lambda: seat.faces() if (seat := self._seat) else None)) is None:
            which = f"The robot {self._chosen!r} is not" if self._chosen else "No robot is"
            self._warnings.once("away", message := f"{which} on the graph, for a dashboard, Modbus or RTDE client.")
            raise MachineAwayError(message)
        return faces
