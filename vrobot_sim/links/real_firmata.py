"""A real board that runs StandardFirmata, or FirmataExpress for sonar."""

import time
from collections.abc import Callable, Mapping

from vrobot_sim.links import firmata_codes as codes
from vrobot_sim.links.firmata_codes import halves, number, sysex
from vrobot_sim.links.hardware import PATIENCE, Cable
from vrobot_sim.links.live_board import Read, Wanted
from vrobot_sim.sim.ports import FULL_DUTY, Signal
from vrobot_sim.sim.results import FULL_ANALOG

_LONGEST_BOOT, _BETWEEN_QUESTIONS = 6.0, 0.5
"""An Arduino starts afresh when its port is opened."""
_MODES = {"servo": codes.SERVO, "pwm": codes.PWM, "digital": codes.OUTPUT}
_SONAR_PATIENCE = 16_000
"""Microseconds for an echo."""


class RealFirmata:
    def __init__(self, cable: Cable, relay: Callable[[bytes], None], is_ending: Callable[[], bool]) -> None:
        self._cable, self._relay, self._splitter = cable, relay, codes.Splitter(codes.FROM_A_BOARD)
        self._modes: dict[int, int] = {}
        self._asked: set[Read] = set()
        self._latest: dict[Read, int] = {}
        self._heard_at = self._asked_at = 0.0
        give_up = time.monotonic() + _LONGEST_BOOT
        while not self._heard_at:
            if time.monotonic() > give_up or is_ending():
                raise TimeoutError("it does not answer as Firmata does")
            self._listen(_BETWEEN_QUESTIONS)

    def write(self, pin: int, signal: Signal) -> None:
        self._set_mode(pin, _MODES[signal.kind])
        if signal.kind == "digital":
            self._cable.send(bytes([codes.SET_PIN, pin, signal.high]))
            return
        value = (
            min(round(signal.value), 180)
            if signal.kind == "servo"
            else round(signal.value * codes.FULL_PWM / FULL_DUTY)
        )
        is_low = pin < 16
        self._cable.send(
            bytes([codes.ANALOG + pin]) + halves(value)
            if is_low
            else sysex(codes.EXTENDED_ANALOG, bytes([pin]), halves(value))
        )

    def release(self, pin: int) -> None:
        self._modes.pop(pin, None)
        self._set_mode(pin, codes.OUTPUT)

    def set_servo_speed(self, pin: int, speed: float) -> None:
        """Firmata has none."""

    def read(self, wanted: Wanted) -> Mapping[Read, int]:
        for (kind, name), detail in wanted.items():
            if (kind, name) not in self._asked:
                self._start_reports(kind, int(name.lstrip("ACD")), detail)
        self._asked = set(wanted)
        self._listen(0)
        if time.monotonic() - self._heard_at > PATIENCE:
            raise TimeoutError(f"it did not answer in {PATIENCE:g} s")
        return {read: self._latest[read] for read in wanted if read in self._latest}

    def exchange(self, command: bytes, reply_size: int) -> bytes:  # noqa: ARG002 - its replies come in their own time
        self._cable.send(command)
        return b""

    def _set_mode(self, pin: int, mode: int) -> None:
        if self._modes.get(pin) != mode:
            self._modes[pin] = mode
            self._cable.send(bytes([codes.SET_MODE, pin, mode]))

    def _start_reports(self, kind: str, pin: int, detail: int) -> None:
        if kind == "adc":
            self._cable.send(bytes([codes.REPORT_ANALOG + pin, 1]))
        elif kind == "digital":
            self._set_mode(pin, codes.PULL_UP if detail else codes.INPUT)
            self._cable.send(bytes([codes.REPORT_DIGITAL + pin // 8, 1]))
        else:
            for each in (pin, detail):
                self._set_mode(each, codes.SONAR)
            self._cable.send(sysex(codes.SONAR_CONFIG, bytes([pin, detail]), halves(_SONAR_PATIENCE)))

    def _listen(self, seconds: float) -> None:
        if time.monotonic() - self._asked_at >= _BETWEEN_QUESTIONS:
            self._asked_at = time.monotonic()
            self._cable.send(bytes([codes.VERSION]))
        for message in self._splitter.feed(self._cable.read_some(seconds)):
            self._hear(codes.family(message[0]), message)

    def _hear(self, family: int, message: bytes) -> None:
        place, value = message[0] & 0x0F, number(message[1:3])
        if family == codes.VERSION:
            self._heard_at = time.monotonic()
        elif family == codes.ANALOG:
            self._latest["adc", f"ADC{place}"] = min(round(value * FULL_ANALOG / codes.FULL_ANALOG), FULL_ANALOG)
        elif family == codes.DIGITAL:
            self._latest |= {("digital", f"D{8 * place + bit}"): value >> bit & 1 for bit in range(8)}
        elif message[1] == codes.SONAR_DATA and len(message) == 6:
            self._latest["ping", f"D{message[2]}"] = min(number(message[3:5]), 255)
        elif message[1] != codes.FIRMWARE:
            self._relay(message)
