"""Opening and closing the server. It imports little, since most of it is needed only once a client comes."""

import ipaddress
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from vrobot_sim.cell.report import Cell
from vrobot_sim.links.status import Links
from vrobot_sim.server.journal import Drivers, Log, keeping_log
from vrobot_sim.server.navigation import Navigator
from vrobot_sim.server.settings import WebSettings
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sockets import join_address, listen, serving_on_demand

BUNDLE = Path(__file__).with_name("bundle")
NO_BUNDLE = (
    "The page was not built when vrobot was installed, so only its API is served. It needs npm and its registry: "
    "see docs/install.md."
)


@dataclass(frozen=True)
class Run:
    """All that the server shows and steers."""

    runner: Runner
    settings: RunSettings
    log: Log
    drivers: Drivers
    navigator: Navigator | None
    """None without ROS."""
    cell: Cell | None
    links: Links


class Page:
    """A port that is held for the page. Open it before the simulation loads, so that the log has all its warnings."""

    def __init__(self, listener: socket.socket, settings: WebSettings, log: Log) -> None:
        self._listener, self._log = listener, log
        host, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(host.partition("%")[0])
        self._token = settings.token or (None if bound.is_loopback else secrets.token_urlsafe(16))
        own_name = socket.gethostname()
        self._names = [settings.host] if bound.is_loopback else [settings.host, own_name, f"{own_name}.local"]
        self._is_loopback = bound.is_loopback
        query = f"?{urlencode({'token': self._token})}" if self._token else ""
        self.address = f"http://{join_address(own_name if bound.is_unspecified else host, port)}/{query}"

    @contextmanager
    def serving(
        self,
        runner: Runner,
        settings: RunSettings,
        navigator: Navigator | None = None,
        cell: Cell | None = None,
        links: Links | None = None,
    ) -> Iterator[None]:
        """With a cell, `address` shows the cell's page, and the window is at /window."""
        run = Run(runner, settings, self._log, Drivers(), navigator, cell, links or Links())
        runner.witnesses.append(run.drivers.witness)
        if not (BUNDLE / "index.html").exists():
            logger.warning(NO_BUNDLE)

        def serve(ending: socket.socket) -> None:
            from vrobot_sim.server import app
            from vrobot_sim.server.guard import Guard

            app.serve(run, Guard(self._names, self._is_loopback, self._token), self._listener, ending)

        # The runner closes first, even if it never ran, to free a request that waits for it.
        with serving_on_demand(self._listener, "page", serve), closing(runner):
            yield


@contextmanager
def open_page(settings: WebSettings) -> Iterator[Page | None]:
    """Yield None if the page is off."""
    if settings.port is None:
        yield None
        return
    with listen(settings.host, settings.port, "The page") as listener, keeping_log() as log:
        yield Page(listener, settings, log)
