"""The commands for an arm's controller. Each answers with the state that it leaves."""

from collections.abc import Callable, Mapping, Sequence

from vrobot_sim.sim.arm.loading import shipped_program
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.simulation import Simulation


def _get_arm_state(simulation: Simulation, robot: str) -> ArmState:
    return simulation.robots[robot].arm.state


def _operate_arm(simulation: Simulation, robot: str, operation: str) -> ArmState:
    (arm := simulation.robots[robot].arm).operate(operation)
    return arm.state


def _load_program(simulation: Simulation, robot: str, name: str, text: str = "") -> ArmState:
    """It carries the text, so that a replay needs no file, and so that no client can have one read."""
    (arm := simulation.robots[robot].arm).load_program(name, text or shipped_program(name))
    return arm.state


def _set_registers(simulation: Simulation, robot: str, first: int, values: Sequence[int]) -> ArmState:
    (arm := simulation.robots[robot].arm).set_registers(first, values)
    return arm.state


def _set_outputs(simulation: Simulation, robot: str, mask: int, levels: int) -> ArmState:
    (arm := simulation.robots[robot].arm).set_outputs(mask, levels)
    return arm.state


ARM_ACTIONS: Mapping[str, Callable[..., object]] = {
    "get_arm_state": _get_arm_state,
    "operate_arm": _operate_arm,
    "load_program": _load_program,
    "set_registers": _set_registers,
    "set_outputs": _set_outputs,
}
