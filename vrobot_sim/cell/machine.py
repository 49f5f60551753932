"""What the servers need of a robot. Each method may block, and may be called from many threads at once.

Any of them raises `MachineAwayError` while the robot cannot be reached, and `VrobotError` if it refuses. What one
has changed shows in every state that is asked for afterwards.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.arm.state import ArmState, Operation, ProgramState, RobotMode, Safety


class MachineAwayError(CommandError):
    """The robot has not come yet, has gone, or does not answer."""


class Status(Protocol):
    @property
    def robot_mode(self) -> RobotMode: ...
    @property
    def safety(self) -> Safety: ...
    @property
    def program_state(self) -> ProgramState: ...
    @property
    def program(self) -> str: ...


class Machine(Protocol):
    """Any robot, as the dashboard knows it."""

    def state(self) -> Status: ...

    def operate(self, operation: Operation) -> None: ...

    def load_program(self, name: str, text: str) -> None: ...


class ArmMachine(Machine, Protocol):
    def state(self) -> ArmState: ...

    def set_registers(self, first: int, values: Sequence[int]) -> None:
        """Write general-purpose registers, all in one instant."""

    def set_outputs(self, mask: int, levels: int) -> None:
        """Set the digital outputs whose bits are in `mask`."""


class CommandedArm(ABC):
    """An `ArmMachine` that is reached by the commands of `sim/arm/commands.py`."""

    def state(self) -> ArmState:
        return self._ask("get_arm_state")

    def operate(self, operation: Operation) -> None:
        self._ask("operate_arm", operation=operation)

    def load_program(self, name: str, text: str) -> None:
        self._ask("load_program", name=name, text=text)

    def set_registers(self, first: int, values: Sequence[int]) -> None:
        self._ask("set_registers", first=first, values=list(values))

    def set_outputs(self, mask: int, levels: int) -> None:
        self._ask("set_outputs", mask=mask, levels=levels)

    @abstractmethod
    def _ask(self, name: str, /, **arguments: object) -> ArmState: ...


class RegisterError(CommandError):
    """A read or write that Modbus answers with an exception."""

    BAD_FUNCTION, BAD_ADDRESS, BAD_VALUE, FAILURE = 1, 2, 3, 4

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Registers(Protocol):
    """A map of registers, whose values are from 0 to 65535. One read is one instant. Raises `RegisterError`."""

    def read(self, first: int, count: int) -> Sequence[int]: ...

    def write(self, first: int, values: Sequence[int]) -> None: ...


class Tables(Registers, Protocol):
    """All that a Modbus server serves."""

    def read_bits(self, first: int, count: int) -> Sequence[bool]: ...

    def write_bits(self, first: int, values: Sequence[bool]) -> None: ...
