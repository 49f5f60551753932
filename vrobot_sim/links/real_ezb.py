"""A real EZ-B."""

import struct
import time
from collections.abc import Mapping

from vrobot_sim.links import ezb_codes as codes
from vrobot_sim.links.hardware import Cable
from vrobot_sim.links.live_board import Read, Wanted
from vrobot_sim.sim.ports import Signal

_BETWEEN_PINGS = 0.2
"""Of a sonar. Its maker's library asks no more often."""


class RealEzb:
    def __init__(self, cable: Cable) -> None:
        self._cable, self._pings_at = cable, 0.0
        self._pings: dict[Read, int] = {}
        if self.exchange(bytes([codes.PING]), 1)[0] == codes.BUSY:
            raise ConnectionError("another program is connected to it")

    def write(self, pin: int, signal: Signal) -> None:
        if signal.kind == "servo":
            self._cable.send(bytes([codes.SERVO + pin, min(max(round(signal.value), 1), 180)]))
        elif signal.kind == "pwm":
            self._cable.send(bytes([codes.PWM + pin, round(signal.value)]))
        else:
            self._cable.send(bytes([(codes.HIGH if signal.high else codes.LOW) + pin]))

    def release(self, pin: int) -> None:
        self._cable.send(bytes([codes.SERVO + pin, 0]))

    def set_servo_speed(self, pin: int, speed: float) -> None:
        self._cable.send(bytes([codes.SERVO_SPEED + pin, round(speed)]))

    def read(self, wanted: Wanted) -> Mapping[Read, int]:
        """All is asked at once. The ping at the end shows that the board is there."""
        pings = time.monotonic() >= self._pings_at
        reads, question, layout = [it for it in wanted if pings or it[0] != "ping"], bytearray(), "<"
        for kind, name in reads:
            pin = int(name.lstrip("ACD"))
            code = {"digital": codes.READ_DIGITAL, "adc": codes.READ_ADC, "ping": codes.SONAR}[kind]
            question += bytes([code + pin, wanted[kind, name]] if kind == "ping" else [code + pin])
            layout += "H" if kind == "adc" else "B"
        reply = self.exchange(bytes([*question, codes.PING]), struct.calcsize(layout) + 1)
        found = dict(zip(reads, struct.unpack(layout, reply[:-1]), strict=True))
        if pings:
            self._pings_at, self._pings = (
                time.monotonic() + _BETWEEN_PINGS,
                {it: found[it] for it in reads if it[0] == "ping"},
            )
        return self._pings | {it: min(value, 1 if it[0] == "digital" else 4095) for it, value in found.items()}

    def exchange(self, command: bytes, reply_size: int) -> bytes:
        self._cable.read_some(0)  # Nothing was asked for that.
        self._cable.send(command)
        return self._cable.read(reply_size)
