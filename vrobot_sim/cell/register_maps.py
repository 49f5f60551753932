"""What the maps of registers have in common."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from vrobot_sim.cell.machine import RegisterError, Status
from vrobot_sim.cell.numbers import ROBOT_MODES, SAFETY_MODES, VERSION

_State = TypeVar("_State")

Blocks = Mapping[range, Callable[[_State], Sequence[int]]]
"""The addresses of each run of registers, and how their values follow from a state. It may give fewer."""

STATUS = range(256, 267)


def check_addresses(first: int, count: int, allowed: Iterable[range], done: str) -> None:
    if not any(first in span and first + count - 1 in span for span in allowed):
        addresses = f"{first} to {first + count - 1}" if count > 1 else str(first)
        raise RegisterError(RegisterError.BAD_ADDRESS, f"{addresses} cannot be {done}.")


def read_blocks(blocks: Blocks[_State], state: _State, first: int, count: int) -> list[int]:
    """Only the blocks that are asked for are worked out. What lies between them is 0."""
    values, end = [0] * count, first + count
    for span, read in blocks.items():
        if span.start < end and first < span.stop:
            skipped, start = max(first - span.start, 0), max(span.start - first, 0)
            found = read(state)[skipped : min(end, span.stop) - span.start]
            values[start : start + len(found)] = found
    return values


def scaled(values: Iterable[float], factor: float) -> list[int]:
    """Return whole numbers in two's complement. One that does not fit stays at the nearest that does."""
    return [0 if math.isnan(value) else round(min(max(value * factor, -32768), 32767)) & 0xFFFF for value in values]


def signed(registers: Iterable[int]) -> list[int]:
    return [value - 65536 if value > 32767 else value for value in registers]


def status_block(status: Status) -> list[int]:
    mode, safety = status.robot_mode, status.safety
    flags = mode != "POWER_OFF", safety == "PROTECTIVE_STOP", False, False, False, safety == "SAFEGUARD_STOP"
    return [*VERSION[:2], ROBOT_MODES[mode], 0, *map(int, flags), SAFETY_MODES[safety]]
