"""The commands by which controller programs and real boards act on a simulation."""

from collections.abc import Callable, Mapping, Sequence

from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.governor import Governor, Order
from vrobot_sim.sim.ports import ReadKind
from vrobot_sim.sim.simulation import Simulation


def _set_motors(simulation: Simulation, robot: str, orders: Mapping[str, Sequence[float]]) -> None:
    rig = look_up(simulation._rigs, robot, "robot")
    for part, numbers in orders.items():
        if part not in rig.governors:
            rig.governors[part] = Governor(rig.joint(part), rig.context)
        rig.governors[part].obey(Order(*numbers))


def _stop_motors(simulation: Simulation, robot: str) -> None:
    for governor in look_up(simulation._rigs, robot, "robot").governors.values():
        governor.stop()


def _set_led(simulation: Simulation, robot: str, device: str, value: int) -> None:
    look_up(simulation._rigs, robot, "robot").device(device, Led, "LED").set(value)


def _set_real_readings(simulation: Simulation, board: int, readings: Mapping[str, Mapping[ReadKind, int]]) -> None:
    """These ports answer with what a real board has read. All others go back to their devices."""
    target = simulation.board(board)
    for port in target._ports.values():
        port.real = {}
    for name, answers in readings.items():
        target._port(name).real = answers


OUTSIDE_ACTIONS: Mapping[str, Callable[..., object]] = {
    "set_motors": _set_motors,
    "stop_motors": _stop_motors,
    "set_led": _set_led,
    "set_real_readings": _set_real_readings,
}
