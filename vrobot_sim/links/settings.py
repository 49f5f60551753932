"""The links of a run, which are flags of `vrobot run` and parameters of `sim_node`."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from vrobot_sim.errors import VrobotError
from vrobot_sim.sockets import LOOPBACK, Port, join_address, read_port

_Value = TypeVar("_Value")

_FOR_A_BOARD = re.compile(r"(?:(\d{1,7})\s*=)?\s*(.*)", re.DOTALL)
_TWIN = re.compile(r"(ez-?b|firmata):(?://)?(.+)", re.IGNORECASE)
_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::(\d{1,5}))?/?")
_DEVICE = re.compile(r"(/.+?)(?::(\d{3,7}))?")
_USUAL_PORTS, _USUAL_BAUD = {"ezb": 23, "firmata": 3030}, 57600


class TwinAddress(NamedTuple):
    protocol: str
    place: str
    """A host, or the path of a serial device."""
    number: int
    """The TCP port, or the baud rate."""

    @property
    def is_serial(self) -> bool:
        return self.place.startswith("/")

    def __str__(self) -> str:
        return self.place if self.is_serial else join_address(self.place, self.number)


def _twin(text: str) -> TwinAddress:
    if found := _TWIN.fullmatch(text):
        protocol = found[1].casefold().replace("-", "")
        if device := _DEVICE.fullmatch(found[2]):
            return TwinAddress(protocol, device[1], int(device[2] or _USUAL_BAUD))
        if (host := _HOST.fullmatch(found[2])) and int(host[3] or 1) in range(1, 65536):
            return TwinAddress(protocol, host[1] or host[2], int(host[3] or _USUAL_PORTS[protocol]))
    raise ValueError(f"expected ezb:HOST[:PORT], firmata:/dev/DEVICE[:BAUD] or firmata:HOST[:PORT], not {text!r}.")


def _port_or_pty(text: str) -> Port | Literal["pty"] | None:
    try:
        return "pty" if text.casefold() == "pty" else read_port(text)
    except ValueError:
        raise ValueError(f"expected a TCP port, 0 for any free one, or pty, not {text!r}.") from None


def _items(given: object) -> list[str]:
    """Take a list, or text with commas."""
    texts = given if isinstance(given, list | tuple) else [] if given is None else str(given).split(",")
    return [item for text in texts if (item := str(text).strip())]


def _by_board(name: str, given: object, read: Callable[[str], _Value | None]) -> dict[int, _Value]:
    found: dict[int, _Value] = {}
    for item in _items(given):
        board, text = _FOR_A_BOARD.findall(item)[0]
        try:
            if int(board or 0) in found:
                raise ValueError(
                    f"board {int(board or 0)} is given twice. For another, write its number first: 1={text}"
                )
            if (value := read(text)) is not None:
                found[int(board or 0)] = value
        except ValueError as error:
            raise VrobotError(f"{name}: {error}") from None
    return found


@dataclass(frozen=True)
class LinkSettings:
    host: str = LOOPBACK
    firmata: Mapping[int, Port | Literal["pty"]] = field(default_factory=dict)
    """By the board's number, as are the next two."""
    ezb: Mapping[int, Port] = field(default_factory=dict)
    twin: Mapping[int, TwinAddress] = field(default_factory=dict)
    udp: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.firmata or self.ezb or self.twin or self.udp)

    @classmethod
    def parse(
        cls, host: object = None, firmata: object = None, ezb: object = None, twin: object = None, udp: object = None
    ) -> "LinkSettings":
        return cls(
            str(host or "").strip() or LOOPBACK,
            _by_board("firmata", firmata, _port_or_pty),
            _by_board("ezb", ezb, read_port),
            _by_board("twin", twin, _twin),
            tuple(Path(os.path.expanduser(item)) for item in _items(udp)),
        )
