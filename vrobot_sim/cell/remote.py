"""The cell controller alone, on the wall clock, against a robot elsewhere."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from vrobot_sim.cell.connections import DashboardConnection, ModbusConnection
from vrobot_sim.cell.controller import SCAN_RATE, CellController, Surroundings
from vrobot_sim.cell.programs import ProgramFolder
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.clock import Schedule
from vrobot_sim.sim.runner import Runner

_BETWEEN_LOOKS = 0.1


@contextmanager
def _repeating(
    work: Callable[[], None], period: float, woken: threading.Event, on_failure: Callable[[BaseException], None]
) -> Iterator[None]:
    ended = threading.Event()

    def run() -> None:
        try:
            while not ended.is_set():
                began = time.monotonic()
                woken.clear()
                work()
                woken.wait(began + period - time.monotonic())
        except Exception as error:  # noqa: BLE001 - it is raised where the run ends
            on_failure(error)

    thread = threading.Thread(target=run, name="cell controller", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        woken.set()
        thread.join(_BETWEEN_LOOKS)  # It may be waiting for a robot that does not answer.


@contextmanager
def connected(
    host: str, settings: EndpointSettings, feed_period: float, on_failure: Callable[[BaseException], None]
) -> Iterator[CellController]:
    """Each connection has a thread, so that a dashboard which is slow does not hold up the handshake."""
    ports = [port.number for port in (settings.dashboard_port, settings.modbus_port) if port and port.number]
    if len(ports) < 2:
        raise VrobotError("With --connect, --dashboard-port and --modbus-port are the robot's, so neither is 0 or off.")
    if host.count(":") == 1 or "/" in host:
        raise VrobotError(
            f"--connect takes a host alone, not {host!r}. Give ports with --dashboard-port and --modbus-port."
        )
    start, woken = time.monotonic(), threading.Event()
    with ExitStack() as stack:
        dashboard, modbus = DashboardConnection(host, ports[0]), ModbusConnection(host, ports[1])
        stack.callback(dashboard.close)
        stack.callback(modbus.close)
        programs = ProgramFolder(settings.programs).names
        around = Surroundings(dashboard.ask, modbus, lambda: time.monotonic() - start, woken.set, programs, host)
        cell = CellController(around, feed_period)
        stack.enter_context(closing(cell.supervisor))
        stack.enter_context(_repeating(cell.supervisor.work, _BETWEEN_LOOKS, woken, on_failure))
        stack.enter_context(_repeating(cell.scan, 1 / SCAN_RATE, threading.Event(), on_failure))
        yield cell


class Mirror:
    """An observer that gives a simulation's arm the joints that the cell has read, for the page to draw."""

    def __init__(self, runner: Runner, cell: CellController) -> None:
        self._simulation, self._cell = runner.simulation, cell
        self._schedule = Schedule(runner.simulation._context.clock, SCAN_RATE)

    def next_due(self) -> int:
        return self._schedule.next_after(self._simulation.step_count)

    def observe(self) -> None:
        for rig in self._simulation._rigs.values():
            if arm := rig.arm:
                for part, angle in zip(arm.spec.joints, self._cell.arm.joints, strict=False):
                    rig.joints[part].hold(math.fmod(angle, math.tau))
                arm.grip(bool(self._cell.handshake.signals.gripper))

    def idle(self, changed: bool) -> None:  # noqa: ARG002
        self.observe()
