"""What the robots and devices of one simulation share."""

import hashlib
import json

from vrobot_sim.sim.board import Boards
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sim.clock import Clock
from vrobot_sim.sim.pieces import Pieces
from vrobot_sim.sim.stage import Stage
from vrobot_sim.sim.timers import Timers


class Context:
    def __init__(self, clock: Clock, stage: Stage, seed: int) -> None:
        self.clock = clock
        self.stage = stage
        self.seed = seed
        self.timers = Timers()
        self.warnings = Warnings()
        self.boards = Boards(self.warnings)
        self.pieces = Pieces(stage)

    def noise_key(self, *names: str) -> int:
        """Return the key of one source of noise. It depends on the seed and the names alone."""
        digest = hashlib.blake2b(json.dumps([self.seed, *names]).encode(), digest_size=8).digest()
        return int.from_bytes(digest, "little") >> 1
