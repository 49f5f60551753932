"""A board of a running simulation, for the thread of a client."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.ports import ReadKind
from vrobot_sim.sim.runner import Runner

if TYPE_CHECKING:
    from vrobot_sim.links.twin import Twin

PINS, CHANNELS = 24, 8
Read = tuple[ReadKind, str]


class LiveBoard:
    """Writes and reads are served in the order in which they are made. A read raises `VrobotError` at the run's end."""

    def __init__(self, runner: Runner, number: int, sender: str, twin: "Twin | None") -> None:
        self._runner, self._number, self._sender, self.twin = runner, number, sender, twin

    def servo(self, pin: int, position: float = 0.0, speed: float = -1.0, release: bool = False) -> None:
        self._runner.send(self._command("servo", pin, position=position, speed=speed, release=release))

    def pwm(self, pin: int, duty: float) -> None:
        self._runner.send(self._command("pwm", pin, duty=duty))

    def digital(self, pin: int, high: bool) -> None:
        self._runner.send(self._command("digital", pin, high=high))

    def rest(self, pins: Iterable[int], servos_only: bool = False) -> None:
        """End whatever these pins are putting out."""

        def rest() -> None:
            board = self._runner.simulation._context.boards.find(self._number)
            for pin in pins:
                if (signal := board._port(f"D{pin}").signal).kind == "servo":
                    self._runner.apply(self._command("servo", pin, position=0.0, speed=-1.0, release=True))
                elif signal.high and not servos_only:
                    self._runner.apply(self._command("digital", pin, high=False))

        self._runner.call(rest).exception()

    def read(self, reads: Sequence[Read]) -> list[int | None]:
        """Return the answers of one instant: None where nothing answers, and no level is put out."""

        def read() -> list[int | None]:
            boards = self._runner.simulation._context.boards
            if self._number not in boards._users:  # Its robot has gone.
                return [None] * len(reads)
            ports = [(kind, boards.find(self._number)._port(name)) for kind, name in reads]
            return [port.read(kind) if port.can_answer(kind) else None for kind, port in ports]

        if self.twin:
            self.twin.ask_for(reads)
        return self._runner.call(read).result()

    def _command(self, name: str, pin: int, **arguments: object) -> Command:
        return Command(name, {"board": self._number, "port": f"D{pin}", **arguments}, self._sender)
