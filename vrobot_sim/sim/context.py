"""What the robots and devices of one simulation share."""

import hashlib
import json
from dataclasses import dataclass, field

from vrobot_sim.sim.board import Board
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sim.clock import Clock
from vrobot_sim.sim.stage import Stage
from vrobot_sim.sim.timers import Timers


@dataclass
class Context:
    clock: Clock
    stage: Stage
    seed: int
    boards: dict[int, Board] = field(default_factory=dict)
    timers: Timers = field(default_factory=Timers)
    warnings: Warnings = field(default_factory=Warnings)

    def provide_board(self, number: int, servo_range: tuple[float, float]) -> Board:
        """Return a board, which is made if this is its first use. The first robot on it sets its servo range."""
        if number not in self.boards:
            self.boards[number] = Board(number, servo_range, self.warnings)
        return self.boards[number]

    def noise_key(self, *names: str) -> int:
        """Return the key of one source of noise. It depends on the seed and the names alone."""
        digest = hashlib.blake2b(json.dumps([self.seed, *names]).encode(), digest_size=8).digest()
        return int.from_bytes(digest, "little") >> 1
