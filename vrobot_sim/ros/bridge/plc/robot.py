"""Any robot that has no arm. To the dashboard it is playing while it is free to move."""

from typing import Any, NamedTuple

from vrobot_msgs.msg import Digital, Pwm, Servo

from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.cell.robot_registers import Readings, RobotRegisters, Signal
from vrobot_sim.errors import CommandError
from vrobot_sim.ros.bridge.driving import STILL, Driver, Velocity
from vrobot_sim.ros.bridge.plc.hearing import Hearing
from vrobot_sim.ros.bridge.plc.link import Link, unless_closed, wait_for
from vrobot_sim.sim.arm.state import Operation, ProgramState, RobotMode, Safety

_INPUTS = {"servo": Servo, "pwm": Pwm, "digital": Digital}
_DEPTH = 100


class _Status(NamedTuple):
    robot_mode: RobotMode
    program_state: ProgramState
    safety: Safety = "NORMAL"
    program: str = ""


_FREE = _Status("RUNNING", "PLAYING")
_AFTER = {"play": _FREE, "pause": _Status("RUNNING", "PAUSED"), "stop": _Status("RUNNING", "STOPPED")}
_OFF = _Status("POWER_OFF", "STOPPED")


class RemoteRobot:
    """A `PortMachine`. A simulator holds its robot whoever drives it. Of a real one, only our own velocity is held."""

    def __init__(self, link: Link, driver: Driver) -> None:
        self._link, self._driver, self._hearing = link, driver, Hearing(link)
        self.registers = RobotRegisters(self)
        self._status, self._velocity = _FREE, STILL
        self._publishers: dict[str, Any] = {}

    def state(self) -> _Status:
        if self._link.offers("get_halted"):  # Someone else may have held it, or a reset may have let it go.
            is_halted = self._link.call("get_halted")["halted"]
            if is_halted == (self._status == _FREE):
                self._become(_AFTER["pause"] if is_halted else _FREE)
        return self._status

    def operate(self, operation: Operation) -> None:
        is_off = self.state() == _OFF
        if operation in ("power off", "restart safety"):
            status = _OFF
        elif not is_off:
            status = _AFTER.get(operation, self._status)
        elif operation in ("play", "pause"):
            raise CommandError("The robot is powered off.")
        else:
            status = _AFTER["stop"] if operation in ("power on", "brake release") else _OFF
        if self._link.offers("set_halted"):
            self._link.call("set_halted", halted=status != _FREE)
        self._become(status)

    def load_program(self, name: str, text: str) -> None:  # noqa: ARG002
        raise CommandError(f"{self._link.member.name} has no arm, so it runs no programs.")

    def readings(self) -> Readings:
        return self._hearing.readings()

    def drive(self, forward: float, sideways: float, turn: float) -> None:
        def take() -> None:
            self._velocity = Velocity(forward, turn, sideways)
            self._steer()

        self._link.on_executor(take)

    @unless_closed()
    def write_port(self, signal: Signal, board: int, port: str, value: int) -> None:
        publisher = self._publishers.get(signal) or self._link.on_executor(lambda: self._publisher(signal))
        if not wait_for(publisher.get_subscription_count):
            raise MachineAwayError(f"Nothing reads /{signal}.")
        fields: dict[str, dict[str, object]] = {
            "servo": {"position": float(value), "release": not value},
            "pwm": {"duty": float(value)},
            "digital": {"high": bool(value)},
        }
        publisher.publish(_INPUTS[signal](board=board, port=port, **fields[signal]))

    def watch(self) -> None:
        """For the executor's thread, often."""
        if self.registers.has_lapsed():
            self._forget_velocity()
            self._steer()

    def tend(self) -> None:
        self._hearing.tend()

    def close(self) -> None:
        self._hearing.close()
        for publisher in self._publishers.values():
            self._link.node.destroy_publisher(publisher)
        self._link.close()

    def _publisher(self, signal: Signal) -> Any:
        if signal not in self._publishers:
            self._publishers[signal] = self._link.node.create_publisher(_INPUTS[signal], f"/{signal}", _DEPTH)
        return self._publishers[signal]

    def _become(self, status: _Status) -> None:
        self._status = status
        if status.program_state == "STOPPED":
            self._forget_velocity()
        self._link.on_executor(self._steer)

    def _forget_velocity(self) -> None:
        self.registers.forget_velocity()
        self._velocity = STILL

    def _steer(self) -> None:
        if any(self._velocity) and self._status == _FREE:
            self._driver.move(self._velocity, self)
        else:
            self._driver.release(self)
