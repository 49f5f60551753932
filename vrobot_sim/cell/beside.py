"""The cell controller beside our own arm. It keeps simulated time, so it is in step at any speed.

Its two connections are to the dashboard and the register map that the servers serve, with no socket between.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from vrobot_sim.cell.arm_registers import ArmRegisters
from vrobot_sim.cell.controller import SCAN_RATE, CellController, Surroundings
from vrobot_sim.cell.conveyors import Conveyors
from vrobot_sim.cell.dashboard import Dashboard
from vrobot_sim.cell.handshake import DEFAULT_PERIOD
from vrobot_sim.cell.local import LocalArm
from vrobot_sim.cell.programs import ProgramFolder
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.clock import Schedule
from vrobot_sim.sim.runner import Runner


class _SameThreadArm(LocalArm):
    """It measures the arm once for all that is asked between two changes."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner, "the cell controller")
        self.known: ArmState | None = None

    def state(self) -> ArmState:
        return self.known or super().state()

    def _ask(self, name: str, /, **arguments: object) -> ArmState:
        self.known = self._apply(name, arguments)
        return self.known


class _Participant:
    def __init__(self, runner: Runner, settings: EndpointSettings, feed_period: float) -> None:
        self._runner, self._clock = runner, runner.simulation._context.clock
        self._arm, self._schedule = _SameThreadArm(runner), Schedule(self._clock, SCAN_RATE)
        folder = ProgramFolder(settings.programs)
        dashboard, registers = Dashboard(self._arm, folder), ArmRegisters(self._arm, wrapped=False)
        self.cell = CellController(
            Surroundings(dashboard.answer, registers, self._now, lambda: runner.call(self._talk), folder.names),
            feed_period,
        )
        self._conveyors = Conveyors(runner, self.cell.feeder, self.cell.handshake)

    def next_due(self) -> int:
        return self._schedule.next_after(self._clock.steps)

    def observe(self) -> None:
        self._talk()
        self.cell.scan()
        self._conveyors.follow(self._now())

    def idle(self, changed: bool) -> None:
        pass

    def _talk(self) -> None:
        self._arm.known = None
        self.cell.supervisor.work()

    def _now(self) -> float:
        return self._runner.steps_taken / self._clock.rate


@contextmanager
def beside(runner: Runner, settings: EndpointSettings, feed_period: float = DEFAULT_PERIOD) -> Iterator[CellController]:
    """Enter it after whatever records or publishes, so that a step's commands come after its messages."""
    if not any(rig.arm for rig in runner.simulation._rigs.values()):
        raise VrobotError("The cell needs an arm with a ur_controller, such as the template ur5e.")
    participant = _Participant(runner, settings, feed_period)
    runner.observers.append(participant)
    with closing(participant.cell.supervisor):
        yield participant.cell
