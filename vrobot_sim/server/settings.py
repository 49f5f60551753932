"""Where the page is served."""

import os
from dataclasses import dataclass

from vrobot_sim.errors import VrobotError
from vrobot_sim.sockets import LOOPBACK, Port, read_port

DEFAULT_PORT = 8098
TOKEN_VARIABLE = "VROBOT_WEB_TOKEN"
_USUAL_PORT = Port(DEFAULT_PORT, may_move=True)


@dataclass(frozen=True)
class WebSettings:
    host: str = LOOPBACK
    port: Port | None = _USUAL_PORT
    token: str | None = None
    """One that the user chose. It is then needed on loopback too."""

    @classmethod
    def parse(cls, host: object = None, web_port: object = None) -> "WebSettings":
        """Check values as people type them. One that is None or empty keeps its default."""
        try:
            port = _USUAL_PORT if web_port is None or not str(web_port).strip() else read_port(web_port)
        except ValueError as error:
            raise VrobotError(f"web_port: {error}") from None
        return cls(str(host or "").strip() or LOOPBACK, port, os.environ.get(TOKEN_VARIABLE, "").strip() or None)
