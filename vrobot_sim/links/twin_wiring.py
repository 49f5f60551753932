"""The simulation's side of a twin. It belongs to the runner's thread."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from vrobot_sim.design.device import WiredSpec
from vrobot_sim.links.live_board import BOARDS_RANGE, PINS, Read, Wanted, rescaled
from vrobot_sim.sim.clock import NEVER
from vrobot_sim.sim.drives import Motor
from vrobot_sim.sim.ports import Port, Signal
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.runner import Runner


class Write(NamedTuple):
    pin: int
    signal: Signal
    servo_speed: float


class TwinWiring:
    """An observer that hands on every write to a board. Any thread may read its attributes."""

    def __init__(self, runner: Runner, number: int, hand_on: Callable[[Write], None]) -> None:
        self.motors: dict[int, str] = {}
        """The kind of signal that each pin of a motor takes."""
        self.sensors: Wanted = {}
        self._runner, self._number, self._hand_on = runner, number, hand_on
        self._board = board = runner.simulation.board(number)
        self.ports = [board._port(f"D{pin}") for pin in range(PINS)]
        self._revision: int | None = None
        self._rigs: list[Rig] = []
        self._is_held = False
        for pin, port in enumerate(self.ports):
            port.followers.append(partial(self._follow, pin))
        self.observe()

    def next_due(self) -> int:
        self._look(self._runner.paused)
        return NEVER

    def observe(self) -> None:
        self._look(self._runner.paused)

    def idle(self, changed: bool) -> None:  # noqa: ARG002
        self._look(stands_still=True)

    def _follow(self, pin: int) -> None:
        signal = Signal() if self._is_held and pin in self.motors else self.ports[pin].signal
        if signal.kind == "servo":
            signal = signal._replace(value=rescaled(signal.value, self._board._servo_range, BOARDS_RANGE))
        self._hand_on(Write(pin, signal, self.ports[pin].servo_speed))

    def _look(self, stands_still: bool) -> None:
        """The real motors rest for as long as the virtual ones cannot turn."""
        fleet = self._runner.simulation._fleet
        if self._revision != fleet.revision:
            self._revision, self._rigs = (
                fleet.revision,
                [it for it in fleet.rigs.values() if self._number in it.wiring.boards],
            )
            self._survey()
        if (is_held := stands_still or any(rig.is_halted for rig in self._rigs)) != self._is_held:
            self._is_held = is_held
            for pin in self.motors:
                self._follow(pin)

    def _survey(self) -> None:
        pins: dict[Port, int] = {port: pin for pin, port in enumerate(self.ports)}
        drives = [joint.drive for rig in self._rigs for joint in rig.joints.values() if isinstance(joint.drive, Motor)]
        is_a_servo = {port: drive.spec.type == "continuous_servo" for drive in drives for port in drive.ports.values()}
        motors = {pins[port]: "servo" if it else "digital" for port, it in is_a_servo.items() if port in pins}
        for pin in self.motors.keys() - motors.keys():
            self._hand_on(Write(pin, Signal(), self.ports[pin].servo_speed))
        self.motors = motors
        sensors: dict[Read, int] = {}
        for rig in self._rigs:
            for spec in rig.spec.tree.devices:
                if (
                    isinstance(spec, WiredSpec)
                    and spec.answers
                    and spec.port
                    and rig.wiring.first_board + spec.board == self._number
                ):
                    echo = int((getattr(spec, "echo_port", None) or spec.port).lstrip("ACDV"))
                    sensors[spec.answers, spec.port] = echo if spec.answers == "ping" else getattr(spec, "pull_up", 0)
        self.sensors = {read: detail for read, detail in sensors.items() if not read[1].startswith("V")}
