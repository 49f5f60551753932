"""The cell controller. It knows the robot only through a dashboard and a Modbus connection."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from vrobot_sim.cell import report
from vrobot_sim.cell.arm_watch import ArmWatch
from vrobot_sim.cell.handshake import DEFAULT_PERIOD, MOST_WAITING, Feeder, Handshake
from vrobot_sim.cell.machine import MachineAwayError, RegisterError, Registers
from vrobot_sim.cell.supervisor import Ask, Supervisor
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.units import SECONDS
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.checks import finite, logger

SCAN_RATE = 50
"""Scans of the registers in a second."""
_SCANS_FOR_EACH_OF_JOINTS = 5
_PERIODS = (0.1, 3600.0)


class Surroundings(NamedTuple):
    """What a cell controller is connected to."""

    ask: Ask
    registers: Registers
    now: Callable[[], float]
    wake: Callable[[], object]
    """Has `Supervisor.work` called soon."""
    programs: Callable[[], list[str]]
    remote: str | None = None


def read_period(given: str | None) -> float:
    """Return the feeder's period, as people type it."""
    try:
        return DEFAULT_PERIOD if given is None else check_period(SECONDS.parse(given))
    except InvalidValueError as error:
        raise CommandError(f"The feeder's period: {error}") from None


def check_period(period: float) -> float:
    if not _PERIODS[0] <= finite(period, "The feeder's period") <= _PERIODS[1]:
        raise CommandError(f"The feeder's period must be from {_PERIODS[0]:g} to {_PERIODS[1]:g} s, not {period:g}.")
    return float(period)


class CellController:
    """A `Cell`. Whoever runs it calls `scan` at `SCAN_RATE`, and `supervisor.work` often, each from one thread."""

    def __init__(self, surroundings: Surroundings, feed_period: float) -> None:
        self._around = surroundings
        self.supervisor = Supervisor(surroundings.ask, surroundings.now)
        self.feeder = Feeder(check_period(feed_period))
        self.handshake = Handshake(surroundings.registers, self.feeder)
        self.arm = ArmWatch(surroundings.registers)
        self._scans = 0
        self._trouble: str | None = ""

    def scan(self) -> None:
        self.feeder.run_until(now := self._around.now())
        try:
            self.handshake.scan(now)
            self.arm.read_tool(now)
            if self._scans % _SCANS_FOR_EACH_OF_JOINTS == 0 or self._around.remote:
                self.arm.read_joints()
        except (MachineAwayError, RegisterError) as error:
            if self._trouble != str(error):
                logger.warning("%s The cell keeps trying.", error)
            self._trouble = str(error)
            self.handshake.reconnect()
            self.arm.joint_speeds = []
        else:
            self._scans, self._trouble = self._scans + 1, None

    def command(self, line: str) -> Future[str]:
        reply = self.supervisor.submit(line)
        self._around.wake()
        return reply

    def set_feeder(self, running: bool | None = None, period: float | None = None) -> None:
        if period is not None:
            self.feeder.period = check_period(period)
        if running is not None:
            self.feeder.is_running = bool(running)

    def set_speed(self, percent: int) -> None:
        if percent not in range(1, 101):
            raise CommandError(f"The speed must be a whole number from 1 to 100 percent, not {percent!r}.")
        self.handshake.set_speed(int(percent))

    def summary(self) -> str:
        """Return a few words for a status line."""
        status, rate = self.supervisor.status, self.handshake.parts_per_minute
        state = ", ".join(filter(None, status[:3])) or "no robot"
        return f"{state}; {self.handshake.parts_taken:,} parts" + (f", {rate:.1f} a minute" if rate else "")

    def report(self) -> report.CellReport:
        status, handshake, feeder, arm = self.supervisor.status, self.handshake, self.feeder, self.arm
        signals = handshake.signals
        return report.CellReport(
            time=self._around.now(),
            remote=self._around.remote,
            dashboard_connected=self.supervisor.is_connected,
            modbus_connected=self._trouble is None,
            robot_mode=status.mode,
            safety=status.safety,
            program_state=status.program_state,
            program=status.program,
            programs=self._around.programs(),
            alarm=status.alarm,
            warning=arm.warning,
            joints=arm.joints,
            joint_speeds=arm.joint_speeds,
            tool_pose=arm.tool_pose,
            tool_path=list(arm.tool_path.copy()),
            part_ready=bool(signals.part_ready),
            part_taken=bool(signals.part_taken),
            gripper_closed=bool(signals.gripper),
            step=signals.step,
            parts_placed=signals.parts_placed,
            speed=handshake.shown_speed,
            feeder=report.Feeder(
                running=feeder.is_running, period=feeder.period, waiting=feeder.waiting, capacity=MOST_WAITING
            ),
            parts_taken=handshake.parts_taken,
            cycle_times=list(handshake.cycle_times.copy()),
            parts_per_minute=handshake.parts_per_minute,
            conversation=list(self.supervisor.conversation.copy()),
        )
