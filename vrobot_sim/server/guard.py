"""Who may talk to the server: not another site's page, and beyond loopback only whoever has the token."""

import hmac
import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from aiohttp import web

from vrobot_sim.server.replies import RefusalError


class Guard:
    def __init__(self, names: Iterable[str], is_loopback: bool, token: str | None) -> None:
        self._names = {"localhost", *(name.casefold() for name in names)}
        self._is_loopback, self._token = is_loopback, token

    def check(self, request: web.Request, needs_token: bool) -> None:
        """Any port will do in `Host`, since a tunnel or a container may map another to ours."""
        host = request.headers.get("Host", "")
        if not self._is_own(host):
            raise RefusalError("foreign_host", f"This server does not answer to {host!r}. Use the address it printed.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.casefold() not in (f"http://{host.casefold()}", f"https://{host.casefold()}"):
            raise RefusalError("foreign_origin", f"A page from {origin!r} may not use this server.")
        if needs_token and self._token is not None:
            given = request.query.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
            if not hmac.compare_digest(given.encode(errors="replace"), self._token.encode(errors="replace")):
                raise RefusalError("needs_token", "This needs the token. Use the whole address that vrobot printed.")

    def _is_own(self, host: str) -> bool:
        """A name can be made to lead here by whoever owns it. An address cannot."""
        try:
            name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
            return name in self._names or ipaddress.ip_address(name).is_loopback or not self._is_loopback
        except ValueError:
            return False
