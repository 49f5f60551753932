"""The messages of Firmata, in both directions. A first byte has bit 7 set, and no other has."""

from collections.abc import Iterator, Mapping

DIGITAL, REPORT_ANALOG, REPORT_DIGITAL, ANALOG = 0x90, 0xC0, 0xD0, 0xE0
"""Each is added to the number of a port, a channel or a pin."""
SYSEX, SET_MODE, SET_PIN, END, VERSION, RESET = 0xF0, 0xF4, 0xF5, 0xF7, 0xF9, 0xFF

IDENTIFY, SONAR_CONFIG, SONAR_DATA, ANALOG_MAP, CAPABILITIES, PIN_STATE = 0x51, 0x62, 0x63, 0x69, 0x6B, 0x6D
EXTENDED_ANALOG, SERVO_CONFIG, FIRMWARE, INTERVAL = 0x6F, 0x70, 0x79, 0x7A
"""The first bytes inside a sysex. The replies to IDENTIFY and to the three queries are one higher."""

INPUT, OUTPUT, ANALOG_INPUT, PWM, SERVO, PULL_UP, SONAR = 0, 1, 2, 3, 4, 0x0B, 0x0C
NONE = 0x7F
FULL_PWM, FULL_ANALOG = 255, 1023
USUAL_PULSES = 544, 2400

FROM_A_HOST = {
    DIGITAL: 2,
    REPORT_ANALOG: 1,
    REPORT_DIGITAL: 1,
    ANALOG: 2,
    SET_MODE: 2,
    SET_PIN: 2,
    VERSION: 0,
    RESET: 0,
}
FROM_A_BOARD = {DIGITAL: 2, ANALOG: 2, VERSION: 2}
"""How many bytes follow each first byte."""
_LONGEST_SYSEX = 4096


def halves(value: int) -> bytes:
    return bytes([value & 0x7F, value >> 7 & 0x7F])


def number(data: bytes) -> int:
    return sum(byte << 7 * place for place, byte in enumerate(data[:4]))


def sysex(code: int, *parts: bytes) -> bytes:
    return b"".join([bytes([SYSEX, code]), *parts, bytes([END])])


def family(first: int) -> int:
    return first if first >= SYSEX else first & 0xF0


class Splitter:
    """A first byte abandons any message that is unfinished, so the stream finds its step again after garbage."""

    def __init__(self, sizes: Mapping[int, int]) -> None:
        self._sizes, self._message = sizes, bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        message = self._message
        for byte in data:
            if byte == END and message[:1] == b"\xf0":
                message.append(byte)
                yield bytes(message)
                message.clear()
            elif byte & 0x80:
                message[:] = [byte] if byte == SYSEX or family(byte) in self._sizes else []
            elif 0 < len(message) < _LONGEST_SYSEX:
                message.append(byte)
            else:
                message.clear()
            if message and len(message) - 1 == self._sizes.get(family(message[0])):
                yield bytes(message)
                message.clear()
