"""One robot's connections to the boards."""

from collections.abc import Callable

from vrobot_sim.sim.board import Board, Boards
from vrobot_sim.sim.ports import Answer, Port, ReadKind


class Wiring:
    """Turns a design's own board numbers into the simulation's, and remembers each connection so as to undo it."""

    def __init__(self, boards: Boards, first_board: int, servo_range: tuple[float, float]) -> None:
        self.first_board = first_board
        self._boards = boards
        self._servo_range = servo_range
        self.boards: dict[int, Board] = {}
        """Those that it uses, by their numbers in the simulation."""
        self._ports: list[Port] = []
        self._undo: list[Callable[[], None]] = []
        self._board(0)

    def port(self, board: int, name: str) -> Port:
        """Return a port, which from now on counts as one of this robot's."""
        port = self._board(board)._port(name)
        port.connections += 1
        self._ports.append(port)
        return port

    def follow(self, port: Port, follower: Callable[[], None]) -> None:
        """Have a function called after each write to a port."""
        port.followers.append(follower)
        self._undo.append(lambda: port.followers.remove(follower))

    def answer(self, port: Port, kind: ReadKind, read: Callable[[], int]) -> None:
        """Have a function answer one kind of read of a port, unless something connected earlier does."""
        answer = Answer(kind, read)
        port.answers.append(answer)
        self._undo.append(lambda: port.answers.remove(answer))

    def release_ports(self) -> None:
        for port in self._ports:
            port.reset()

    def disconnect(self) -> None:
        for undo in self._undo:
            undo()
        for port in self._ports:
            port.connections -= 1
        self._boards.leave(self)

    def _board(self, number: int) -> Board:
        board = self._boards.join(self, self.first_board + number, self._servo_range)
        self.boards[board.number] = board
        return board
