"""The parts themselves: pieces of the simulation that queue at the feeder, and leave from the tray."""

from typing import Any

from vrobot_sim.cell.handshake import Feeder, Handshake
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.pieces import LoosePiece
from vrobot_sim.sim.runner import Runner

_PART = '{type: cylinder, kind: part, diameter: 50, height: 20, color: "#d9453b"}'
_PICK_X, _PICK_Y, _SPACING = 0.4, -0.3, 0.06
_LIES_FOR = 2.0
"""Seconds for which a placed part stays."""
_MOST_LYING = 20
_RELEASING = 5
"""The step at whose end a part is counted onto a stack."""
_BETWEEN_TRIES = 5.0


class Conveyors:
    """They follow the cell controller's count, and tell it nothing. All that they do is a command, and so recorded."""

    def __init__(self, runner: Runner, feeder: Feeder, handshake: Handshake) -> None:
        self._runner, self._feeder, self._handshake = runner, feeder, handshake
        self._context = runner.simulation._context
        self._queue: list[LoosePiece] = []
        self._taken: list[LoosePiece] = []
        self._count = 0
        self._has_gap = False
        self._scene: object = None
        self._held_at = self._tries_at = 0.0

    def follow(self, now: float) -> None:
        if self._scene is not self._context.stage.scene:
            self._forget_what_has_gone()
        if self._count != self._handshake.parts_taken:
            self._count = self._handshake.parts_taken
            self._hand_over()
        if not self._handshake.signals.part_taken and now >= self._tries_at:  # The gripper has left the queue's head.
            try:
                self._fill_queue()
            except CommandError as error:
                self._context.warnings.once(("feeder", str(error)), f"The feeder is blocked. {error}")
                self._tries_at = now + _BETWEEN_TRIES
        self._clear_tray(now)

    def _forget_what_has_gone(self) -> None:
        """A reset, or a user, may remove pieces."""
        self._scene, present, waiting = self._context.stage.scene, self._context.pieces.by_id, len(self._queue)
        self._queue, self._taken = (
            [it for it in each if present.get(it.id) is it] for each in (self._queue, self._taken)
        )
        self._has_gap |= len(self._queue) < waiting

    def _hand_over(self) -> None:
        """A program may say that it has a part which it has not."""
        if self._queue:
            piece, self._has_gap = self._queue.pop(0), True
            if piece.holder:
                self._taken.append(piece)
            else:
                self._apply("remove_piece", id=piece.id)

    def _fill_queue(self) -> None:
        for place, piece in enumerate(self._queue if self._has_gap else ()):
            self._apply("move_piece", id=piece.id, pose=_slot(place))
        self._has_gap = False
        while len(self._queue) < self._feeder.waiting:
            number = self._apply("add_piece", design=_PART, pose=_slot(len(self._queue)))
            self._queue.append(self._context.pieces.by_id[number])

    def _clear_tray(self, now: float) -> None:
        if self._taken and (self._taken[-1].holder or self._handshake.signals.step == _RELEASING):
            self._held_at = now
        is_over = now - self._held_at >= _LIES_FOR and not self._handshake.signals.stacked
        while self._taken and (is_over or len(self._taken) > _MOST_LYING):
            self._apply("remove_piece", id=self._taken.pop(-1 if is_over else 0).id)

    def _apply(self, name: str, /, **arguments: object) -> Any:
        return self._runner.apply(Command(name, arguments, "the cell's conveyors"))


def _slot(place: int) -> list[float]:
    return [_PICK_X, _PICK_Y - _SPACING * place, 0.0]
