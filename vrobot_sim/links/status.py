"""How a run's links are doing, for the console and the page. Any thread may read it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Protocol, TypedDict


class UdpLine(TypedDict):
    name: str
    address: str
    received: int
    malformed: int
    late: int
    silent: bool


class TwinState(Protocol):
    @property
    def address(self) -> object: ...

    @property
    def is_connected(self) -> bool: ...


@dataclass
class Links:
    servers: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By board, in words."""
    twins: dict[int, TwinState] = field(default_factory=dict)
    udp: list[UdpLine] = field(default_factory=list)

    def provides(self, board: int) -> bool:
        return board in self.servers or board in self.twins

    def sentences(self) -> list[str]:
        lines = [f"Board {board} is {' and '.join(servers)}." for board, servers in self.servers.items()]
        return lines + [f"{line['name']} listens on UDP {line['address']}." for line in self.udp]
