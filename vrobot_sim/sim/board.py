"""A controller board: the ports that programs write to."""

import re
from collections.abc import Sequence
from functools import lru_cache

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.values import parse_port
from vrobot_sim.errors import UnknownNameError, suggest
from vrobot_sim.sim.checks import Warnings, truth, whole
from vrobot_sim.sim.ports import FULL_DUTY, IDLE, Port, Signal, level

_SERVO_SPEEDS = (0.0, 255.0)


@lru_cache(maxsize=1024)
def _family_and_number(name: str) -> tuple[str, int]:
    family, number, _ = re.split(r"([0-9]+)", name)
    return family, int(number)


class Board:
    """The ports D0 to D23, V0 and up, and ADC0 to ADC7. Get one from `Simulation.board`.

    A value that is out of range is clamped, with one warning.
    """

    def __init__(self, number: int, servo_range: tuple[float, float], warnings: Warnings) -> None:
        self.number = number
        self._servo_range = servo_range
        self._warnings = warnings
        self._ports: dict[str, Port] = {}

    def __repr__(self) -> str:
        return f"<Board {self.number}>"

    def set_servo(self, port: str, position: float) -> None:
        """Send a servo position, from 1 to 180 unless the design changes the range, to a D or V port."""
        target = self._port(port, ("D", "V"))
        position = self._warnings.clamp(position, self._servo_range, f"The servo position of {target.name}")
        target.write(Signal("servo", position))

    def set_servo_speed(self, port: str, speed: float) -> None:
        """Slow a position servo on a D port to top speed / (speed + 1). 0 is the fastest."""
        target = self._port(port, ("D", "V"))
        target.set_servo_speed(self._warnings.clamp(speed, _SERVO_SPEEDS, f"The servo speed of {target.name}"))

    def release_servo(self, port: str) -> None:
        """Stop sending a servo position. A position servo stays put, and a continuous one stops."""
        target = self._port(port, ("D", "V"))
        if target.signal.kind == "servo":
            target.write(IDLE)

    def set_pwm(self, port: str, duty: float) -> None:
        """Send a duty, from 0 to 100 percent, to a D port."""
        target = self._port(port, ("D",))
        target.write(Signal("pwm", self._warnings.clamp(duty, (0.0, FULL_DUTY), f"The duty of {target.name}")))

    def set_digital(self, port: str, high: bool) -> None:
        """Set a D port high or low."""
        target = self._port(port, ("D",))
        target.write(level(truth(high, f"The level of {target.name}")))

    def get_servo(self, port: str) -> float:
        """Return the servo position that a D or V port is being sent, or 0."""
        return self._port(port, ("D", "V")).signal.servo_position or 0.0

    def get_pwm(self, port: str) -> float:
        """Return the duty that a D port is being sent, in percent."""
        return self._port(port, ("D",)).signal.duty

    def get_digital(self, port: str) -> bool:
        """Read the level of a D port: its device's, or else what was last written to it."""
        return bool(self._port(port, ("D",)).read("digital"))

    def get_adc(self, port: str) -> int:
        """Read an ADC port, from 0 to 4095. With no device it reads 0."""
        return self._port(port, ("ADC",)).read("adc")

    def get_ping(self, port: str) -> int:
        """Read the ultrasonic sensor on a D port, in whole centimetres. With none it reads 0."""
        return self._port(port, ("D",)).read("ping")

    def _port(self, given: str, families: Sequence[str] = ("D", "V", "ADC")) -> Port:
        try:
            name = parse_port(given, families)
        except InvalidValueError as error:
            raise UnknownNameError(str(error)) from None
        if name not in self._ports:
            self._ports[name] = Port(name)
        return self._ports[name]

    def _used_ports(self) -> list[Port]:
        """Return those that are wired or have been written to, in the order of their names."""
        used = [name for name, port in self._ports.items() if port.connections or port.changes]
        return [self._ports[name] for name in sorted(used, key=_family_and_number)]

    def _reset(self) -> None:
        for port in self._ports.values():
            port.reset()
            port.changes = 0


class Boards:
    """The boards of a simulation. One that nobody uses any more is kept, so that a handle to it stays valid."""

    def __init__(self, warnings: Warnings) -> None:
        self._warnings = warnings
        self._boards: dict[int, Board] = {}
        self._users: dict[int, set[object]] = {}

    @property
    def in_use(self) -> list[Board]:
        return [self._boards[number] for number in sorted(self._users)]

    def next_number(self) -> int:
        return max(self._users, default=-1) + 1

    def find(self, number: int) -> Board:
        if whole(number, "A board's number") not in self._users:
            raise UnknownNameError(f"No robot uses board {number}. {suggest('', map(str, sorted(self._users)))}")
        return self._boards[number]

    def join(self, user: object, number: int, servo_range: tuple[float, float]) -> Board:
        """Return a board. Its first user finds it blank, and sets its servo range."""
        if number not in self._users:
            board = self._boards.setdefault(number, Board(number, servo_range, self._warnings))
            board._servo_range = servo_range
            board._reset()
        self._users.setdefault(number, set()).add(user)
        return self._boards[number]

    def set_servo_range(self, user: object, servo_range: tuple[float, float]) -> None:
        """Set that of the boards that a user has to itself."""
        for number, users in self._users.items():
            if users == {user}:
                self._boards[number]._servo_range = servo_range

    def leave(self, user: object) -> None:
        self._users = {number: rest for number, users in self._users.items() if (rest := users - {user})}
