"""The dashboard, Modbus and RTDE servers together."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from vrobot_sim.cell import modbus, rtde
from vrobot_sim.cell.dashboard import Dashboard
from vrobot_sim.cell.machine import Machine, Tables
from vrobot_sim.cell.programs import ProgramFolder
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sockets import address_of, listen
from vrobot_sim.streams import Stream, serving_streams


class Served(NamedTuple):
    machine: Machine
    tables: Tables
    read_arm: Callable[[], ArmState]


class Addresses(NamedTuple):
    """Where each server listens, unless it is off."""

    dashboard: str | None
    modbus: str | None
    rtde: str | None

    def by_title(self) -> dict[str, str]:
        return {title: address for title, address in zip(_TITLES, self, strict=True) if address}

    def __str__(self) -> str:
        return ", ".join(f"{title} on {address}" for title, address in self.by_title().items())

    def moves(self, settings: EndpointSettings) -> list[str]:
        """Return a sentence for each server whose usual port was busy. A client there would reach another robot."""
        return [
            f"Port {port.number} is busy, so the {title} server is at {address}."
            for title, address, port in zip(_TITLES, self, settings.ports, strict=True)
            if address and port and port.number not in (0, int(address.rpartition(":")[2]))
        ]


_TITLES = "Dashboard", "Modbus TCP", "RTDE"


@contextmanager
def serving(settings: EndpointSettings, served: Served) -> Iterator[Addresses]:
    dashboard = Dashboard(served.machine, ProgramFolder(settings.programs))
    talks: list[Callable[[Stream], None]] = [
        dashboard.talk,
        partial(modbus.talk, served.tables),
        partial(rtde.talk, served.read_arm),
    ]
    addresses: list[str | None] = []
    with ExitStack() as stack:
        for title, port, talk in zip(_TITLES, settings.ports, talks, strict=True):
            if port is None:
                addresses.append(None)
                continue
            listener = stack.enter_context(listen(settings.host, port, f"The {title} server"))
            stack.enter_context(serving_streams(listener, title, talk))
            addresses.append(address_of(listener))
        yield Addresses(*addresses)
