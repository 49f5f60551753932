"""A board of a running simulation, for the thread of a client."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING

from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.ports import ReadKind
from vrobot_sim.sim.runner import Runner

if TYPE_CHECKING:
    from vrobot_sim.links.twin import Twin

PINS, CHANNELS = 24, 8
_ALMOST_0 = 1e-9
_MOST_AHEAD = 32
Read = tuple[ReadKind, str]
Wanted = Mapping[Read, int]
"""What is to be read. For a sonar, the number is its echo pin; for the others, 1 if the pin is to be pulled up."""
BOARDS_RANGE = (1.0, 180.0)
"""The servo positions of EZ-B and Firmata. They stand for the whole of a design's range, whatever that is."""


def rescaled(position: float, old: tuple[float, float], new: tuple[float, float]) -> float:
    return position if old == new else new[0] + (position - old[0]) * (new[1] - new[0]) / (old[1] - old[0])


class LiveBoard:
    """Writes and reads are served in the order in which they are made. A read raises `VrobotError` at the run's end."""

    def __init__(self, runner: Runner, number: int, sender: str, twin: "Twin | None") -> None:
        self._runner, self._number, self._sender, self.twin = runner, number, sender, twin
        self._board = runner.simulation.board(number)
        self._writes = count(1)

    def servo(self, pin: int, position: float = 0.0, speed: float = -1.0, release: bool = False) -> None:
        """A position of 0 leaves it as it is."""
        position = position and (rescaled(position, BOARDS_RANGE, self._board._servo_range) or _ALMOST_0)
        self._send(self._command("servo", pin, position=position, speed=speed, release=release))

    def pwm(self, pin: int, duty: float) -> None:
        self._send(self._command("pwm", pin, duty=duty))

    def digital(self, pin: int, high: bool) -> None:
        self._send(self._command("digital", pin, high=high))

    def rest(self, pins: Iterable[int], servos_only: bool = False) -> None:
        """End whatever these pins are putting out."""
        self._runner.call(lambda: self.rest_now(pins, servos_only)).exception()

    def rest_now(self, pins: Iterable[int], servos_only: bool = False) -> None:
        """The same, on the runner's thread."""
        for pin in pins:
            if (signal := self._board._port(f"D{pin}").signal).kind == "servo":
                self._runner.apply(self._command("servo", pin, position=0.0, speed=-1.0, release=True))
            elif signal.high and not servos_only:
                self._runner.apply(self._command("digital", pin, high=False))

    def read(self, reads: Sequence[Read], of_a_twin: Wanted | None = None) -> list[int | None]:
        """Return the answers of one instant: None where nothing answers, and no level is put out."""

        def read() -> list[int | None]:
            boards = self._runner.simulation._context.boards
            if self._number not in boards._users:  # Its robot has gone.
                return [None] * len(reads)
            ports = [(kind, boards.find(self._number)._port(name)) for kind, name in reads]
            return [port.read(kind) if port.can_answer(kind) else None for kind, port in ports]

        if self.twin:
            self.twin.ask_for(dict.fromkeys(reads, 0) if of_a_twin is None else of_a_twin)
        return self._runner.call(read).result()

    def _send(self, command: Command) -> None:
        """Now and then it waits for the runner, or a flood would put thousands of writes between any two steps."""
        self._runner.send(command)
        if next(self._writes) % _MOST_AHEAD == 0:
            self._runner.call(lambda: None).exception()

    def _command(self, name: str, pin: int, **arguments: object) -> Command:
        return Command(name, {"board": self._number, "port": f"D{pin}", **arguments}, self._sender)
