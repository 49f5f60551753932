"""One port of a board, and what it was last sent."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

FULL_DUTY = 100.0


class Signal(NamedTuple):
    """What a port puts out. As on a real pin, a new signal of any kind replaces the last."""

    kind: Literal["idle", "servo", "pwm", "digital"] = "idle"
    value: float = 0.0
    """A servo position, or a duty in percent. A high level is full duty."""
    exact: bool = False
    """A servo position that was worked out from a speed, to which no dead band applies."""

    @property
    def servo_position(self) -> float | None:
        return self.value if self.kind == "servo" else None

    @property
    def duty(self) -> float:
        return 0.0 if self.kind == "servo" else self.value

    @property
    def high(self) -> bool:
        return self.duty > 0


IDLE = Signal()


def level(high: bool) -> Signal:
    return Signal("digital", FULL_DUTY if high else 0.0)


ReadKind = Literal["digital", "adc", "ping"]


class Answer(NamedTuple):
    """A device's answer to one kind of read."""

    kind: ReadKind
    read: Callable[[], int]


class Port:
    """Keeps what was last written to it, by anyone, and tells those who follow it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.signal = IDLE
        self.servo_speed = 0.0
        self.writer: object = None
        """Who wrote the signal, if they mean to take it back."""
        self.followers: list[Callable[[], None]] = []
        self.answers: list[Answer] = []
        self.real: Mapping[ReadKind, int] = {}
        """What a real board has read. It goes before the devices' answers."""
        self.connections = 0
        """How many drives and devices are wired to it."""
        self.changes = 0
        """How many writes have changed it."""

    def read(self, kind: ReadKind) -> int:
        """Return the answer of the earliest device. With none, a level is what was last written, and the rest is 0."""
        if kind in self.real:
            return self.real[kind]
        for answer in self.answers:
            if answer.kind == kind:
                return answer.read()
        return int(kind == "digital" and self.signal.high)

    def can_answer(self, kind: ReadKind) -> bool:
        has_a_level = kind == "digital" and self.signal.kind != "idle"
        return has_a_level or kind in self.real or any(answer.kind == kind for answer in self.answers)

    def write(self, signal: Signal, writer: object = None) -> None:
        self.changes += signal != self.signal
        self.signal, self.writer = signal, writer
        self._tell_followers()

    def set_servo_speed(self, speed: float) -> None:
        self.changes += speed != self.servo_speed
        self.servo_speed = speed
        self._tell_followers()

    def reset(self) -> None:
        self.servo_speed = 0.0
        self.write(IDLE)

    def _tell_followers(self) -> None:
        for follow in self.followers:
            follow()


def real_answer(port: Port | None, kind: ReadKind) -> int | None:
    """Return what a real board reads at a device's port. While there is such a value, the device goes by it."""
    return None if port is None else port.real.get(kind)
