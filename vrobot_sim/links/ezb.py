"""A virtual EZ-B v4. The protocol has no framing, so even what is not simulated must be read to its end."""

import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from vrobot_sim.errors import VrobotError
from vrobot_sim.links import ezb_codes as codes
from vrobot_sim.links.live_board import CHANNELS, PINS, LiveBoard, Read
from vrobot_sim.streams import Stream

_ID = b"vrobot-ez-b4"
_BATTERY, _TEMPERATURE, _UART_WAITING = 1916, 1139, 0
"""7.4 V and 30 °C."""

_Rule = tuple[str, bytes | None]
"""The layout of the arguments, and the reply. A last `B` or `H` is followed by `*` if it counts further bytes. A reply
of None is as many zeros as the last argument says."""
_EXTENSIONS: Mapping[int, _Rule] = {
    0: ("B", b""),
    1: ("H", b""),
    2: ("", struct.pack("<H", _BATTERY)),
    3: ("", struct.pack("<H", _TEMPERATURE)),
    4: ("B*", b""),
    **dict.fromkeys((5, 9, 13, 17), ("I", b"")),
    **dict.fromkeys((6, 10, 14), ("H*", b"")),
    **dict.fromkeys((7, 11, 15), ("", struct.pack("<H", _UART_WAITING))),
    **dict.fromkeys((8, 12, 16), ("H", None)),
    18: ("BH", b""),
}
_AUDIO: Mapping[int, _Rule] = {0: ("", b""), 1: ("H*", b""), 2: ("", b"")}


class _Session:
    def __init__(self, board: LiveBoard, client: Stream) -> None:
        self._board, self._client = board, client
        for_ports: Mapping[int, tuple[int, Callable[[int], object]]] = {
            codes.PWM: (PINS, lambda pin: board.pwm(pin, float(self._byte()))),
            codes.SERVO_SPEED: (PINS, lambda pin: board.servo(pin, speed=float(self._byte()))),
            codes.HIGH: (PINS, lambda pin: board.digital(pin, True)),
            codes.LOW: (PINS, lambda pin: board.digital(pin, False)),
            codes.READ_DIGITAL: (PINS, lambda pin: self._reply("B", board.read([("digital", f"D{pin}")]))),
            codes.SERVO: (PINS, self._servo),
            codes.READ_ADC: (CHANNELS, lambda pin: self._reply("<H", board.read([("adc", f"ADC{pin}")]))),
            codes.SERIAL_OUT: (PINS, lambda pin: self._pass_on([codes.SERIAL_OUT + pin], "BB*", b"")),
            codes.SONAR: (PINS, self._sonar),
        }
        self._commands: Mapping[int, Callable[[], object]] = {
            **{code + pin: partial(serve, pin) for code, (count, serve) in for_ports.items() for pin in range(count)},
            codes.RELEASE_ALL: lambda: board.rest(range(PINS), servos_only=True),
            codes.UNIQUE_ID: lambda: client.send(_ID),
            codes.PING: lambda: client.send(bytes([codes.VERSION_4])),
            codes.FIRMWARE_ID: lambda: client.send(bytes(4)),
            codes.I2C_WRITE: lambda: self._pass_on([codes.I2C_WRITE], "BB*", b""),
            codes.I2C_READ: lambda: self._pass_on([codes.I2C_READ], "BB", None),
            codes.EXTENSION: lambda: self._choose(codes.EXTENSION, _EXTENSIONS),
            codes.AUDIO: lambda: self._choose(codes.AUDIO, _AUDIO),
        }

    def run(self) -> None:
        """A byte that is no command is skipped, as a board does."""
        while True:
            if serve := self._commands.get(self._byte()):
                serve()

    def _byte(self) -> int:
        return self._client.read(1)[0]

    def _reply(self, layout: str, answers: list[int | None]) -> None:
        self._client.send(struct.pack(layout, next(filter(None, answers), 0)))

    def _servo(self, pin: int) -> None:
        position = self._byte()
        self._board.servo(pin, float(position), release=not position)

    def _sonar(self, trigger: int) -> None:
        """A design has a sensor on one port, which may be either."""
        echo = byte if (byte := self._byte()) < PINS else trigger
        reads: list[Read] = [("ping", f"D{trigger}"), ("ping", f"D{echo}")]
        self._reply("B", self._board.read(reads, {reads[0]: echo}))

    def _choose(self, code: int, rules: Mapping[int, _Rule]) -> None:
        if (second := self._byte()) in rules:
            self._pass_on([code, second], *rules[second])

    def _pass_on(self, start: list[int], layout: str, reply: bytes | None) -> None:
        fixed = struct.Struct(f"<{layout.removesuffix('*')}")
        arguments = self._client.read(fixed.size)
        count = fixed.unpack(arguments)[-1] if arguments else 0
        command = bytes(start) + arguments + self._client.read(count if layout.endswith("*") else 0)
        usual, twin = bytes(count) if reply is None else reply, self._board.twin
        if answer := (twin and twin.pass_through("ezb", command, len(usual))) or usual:
            self._client.send(answer)


def talk(board: LiveBoard, client: Stream) -> None:
    with suppress(VrobotError):
        _Session(board, client).run()
