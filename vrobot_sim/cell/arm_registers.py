"""An arm's registers and coils, at the addresses that Universal Robots gives them."""

import math
from collections.abc import Sequence

from vrobot_sim.cell.machine import ArmMachine
from vrobot_sim.cell.numbers import JOINT_MODES
from vrobot_sim.cell.register_maps import STATUS, Blocks, check_addresses, read_blocks, scaled, status_block
from vrobot_sim.sim.arm.state import REGISTERS, ArmState

_OUTPUTS, _SET, _CLEAR, _TOOL_OUTPUTS = 1, 2, 3, 22
_CONFIGURABLE_OUTPUTS, _SET_CONFIGURABLE, _CLEAR_CONFIGURABLE = 31, 32, 33
_ALL_OUTPUTS, _TOOL_SHIFT = 0x3FF, 8
_UNWIRED, _LATCH = range(16, 21), 2048
_READABLE = range(452), range(768, 771), range(_LATCH, 2054)
_WRITABLE = range(1, 4), _UNWIRED, range(22, 23), range(31, 34), REGISTERS, range(_LATCH, _LATCH + 1)

_COILS = {
    range(16): 0,
    range(16, 32): _OUTPUTS,
    range(32, 48): _SET,
    range(48, 64): _CLEAR,
    range(136, 144): _CONFIGURABLE_OUTPUTS,
    range(144, 152): _SET_CONFIGURABLE,
    range(152, 160): _CLEAR_CONFIGURABLE,
}
"""The register whose bits each run of coils is."""
_STATUS_COILS = range(260, 266)


class ArmRegisters:
    """The `Tables` of an arm."""

    def __init__(self, arm: ArmMachine, wrapped: bool) -> None:
        self._arm = arm
        self._unwired = [0] * len(_UNWIRED)
        self._configurable = 0
        self._latched = [0] * 5
        self._blocks: Blocks[ArmState] = {
            range(2): lambda it: (it.digital_inputs, it.digital_outputs),
            _UNWIRED: lambda _: self._unwired,
            range(22, 23): lambda it: [it.digital_outputs >> _TOOL_SHIFT],
            range(31, 32): lambda _: [self._configurable],
            REGISTERS: lambda it: it.registers,
            STATUS: status_block,
            range(270, 276): lambda it: scaled([q % math.tau for q in it.joints] if wrapped else it.joints, 1000),
            range(280, 286): lambda it: scaled(it.joint_speeds, 1000),
            range(310, 316): lambda it: [JOINT_MODES[it.robot_mode]] * 6,
            range(320, 326): lambda it: scaled([q // math.tau for q in it.joints] if wrapped else (), 1),
            range(400, 406): lambda it: scaled(it.tool_pose[:3], 10_000) + scaled(it.tool_pose[3:], 1000),
            range(410, 416): lambda it: scaled(it.tool_speed, 1000),
            range(2049, 2054): lambda _: self._latched,
        }

    def read(self, first: int, count: int) -> Sequence[int]:
        check_addresses(first, count, _READABLE, "read")
        return read_blocks(self._blocks, self._arm.state(), first, count)

    def write(self, first: int, values: Sequence[int]) -> None:
        check_addresses(first, len(values), _WRITABLE, "written")
        if first in REGISTERS:
            self._arm.set_registers(first, values)
            return
        for address, value in enumerate(values, first):
            self._write_bits_of(address, 0xFFFF, value)

    def read_bits(self, first: int, count: int) -> Sequence[bool]:
        check_addresses(first, count, [range(_STATUS_COILS.stop)], "read")
        registers = read_blocks(self._blocks, self._arm.state(), 0, _STATUS_COILS.stop)
        levels = {coil: registers[it] >> bit & 1 for span, it in _COILS.items() for bit, coil in enumerate(span)}
        levels |= {coil: registers[coil] for coil in _STATUS_COILS}
        return [bool(levels.get(coil)) for coil in range(first, first + count)]

    def write_bits(self, first: int, values: Sequence[bool]) -> None:
        check_addresses(first, len(values), (range(16, 64), range(136, 160)), "written")
        for span, address in _COILS.items():
            if given := {coil - span.start: level for coil, level in enumerate(values, first) if coil in span}:
                mask, levels = sum(1 << bit for bit in given), sum(level << bit for bit, level in given.items())
                self._write_bits_of(address, mask, levels)

    def _write_bits_of(self, address: int, mask: int, levels: int) -> None:
        if address in (_SET, _CLEAR, _SET_CONFIGURABLE, _CLEAR_CONFIGURABLE):
            mask, levels = mask & levels, levels if address in (_SET, _SET_CONFIGURABLE) else 0
        if address == _TOOL_OUTPUTS:
            self._arm.set_outputs(mask << _TOOL_SHIFT & _ALL_OUTPUTS, levels << _TOOL_SHIFT)
        elif address <= _CLEAR:
            self._arm.set_outputs(mask & _ALL_OUTPUTS, levels)
        elif address in _UNWIRED:
            self._unwired[address - _UNWIRED.start] = levels
        elif address == _LATCH:
            self._latched = _split_time(self._arm.state().time)
        else:
            self._configurable = (self._configurable & ~mask | levels & mask) & 0xFF


def _split_time(seconds: float) -> list[int]:
    """Return milliseconds, seconds, minutes, hours and days."""
    parts, rest = [], round(seconds * 1000)
    for base in (1000, 60, 60, 24, 65536):
        rest, part = divmod(rest, base)
        parts.append(part)
    return parts
