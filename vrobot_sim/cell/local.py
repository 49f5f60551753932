"""The arm of a simulation in this process."""

from vrobot_sim.cell.machine import CommandedArm, MachineAwayError
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.jobs import ShuttingDownError
from vrobot_sim.sim.runner import Runner


class LocalArm(CommandedArm):
    """An `ArmMachine` for any thread but the runner's. It is the earliest robot that has an arm's controller."""

    def __init__(self, runner: Runner, sender: str = "a dashboard or Modbus client") -> None:
        self._runner, self._sender = runner, sender

    def _ask(self, name: str, /, **arguments: object) -> ArmState:
        try:
            return self._runner.call(lambda: self._apply(name, arguments)).result()
        except ShuttingDownError as error:
            raise MachineAwayError(str(error)) from None

    def _apply(self, name: str, arguments: dict[str, object]) -> ArmState:
        robot = next((rig.name for rig in self._runner.simulation._rigs.values() if rig.arm), None)
        if robot is None:
            raise MachineAwayError("No robot in the simulation has an arm's controller.")
        state = self._runner.apply(Command(name, {"robot": robot, **arguments}, self._sender))
        assert isinstance(state, ArmState)
        return state
