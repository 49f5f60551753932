"""What every server shares: its port, its listening socket, and a thread that waits for its first client."""

import os
import re
import selectors
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vrobot_sim.errors import VrobotError

LOOPBACK = "127.0.0.1"
_HIGHEST_PORT = 65535


class Port(NamedTuple):
    number: int
    may_move: bool = False
    """Whether any free port will do if this one is busy."""


def read_port(given: object) -> Port | None:
    """Return a port as people type it, or None for `off`. Raises `ValueError`."""
    text = str(given).strip().casefold()
    if text in {"off", "false"}:  # YAML reads a bare `off` as false.
        return None
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > _HIGHEST_PORT:
        raise ValueError(f"expected a number up to {_HIGHEST_PORT}, 0 for any free port, or off, not {given!r}.")
    return Port(int(text))


def listen(host: str, port: Port, server: str) -> socket.socket:
    """Return a listening socket. Raises `VrobotError`, whose sentence starts with `server`."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port.number, family, socket.SOCK_STREAM)[0][4]
    except (OSError, ValueError):
        raise VrobotError(f"{server} cannot listen on {host!r}: it is no address, and no known name.") from None
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if port.may_move:
            return listen(host, Port(0), server)
        reason = os.strerror(error.errno or 0)
        advice = "Give it another port, or 0 for any free one." if port.number else "Give an address of this machine."
        raise VrobotError(f"{server} cannot listen on {host}, port {port.number}: {reason}. {advice}") from None


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def address_of(listener: socket.socket) -> str:
    return join_address(*listener.getsockname()[:2])


@contextmanager
def serving_on_demand(listener: socket.socket, name: str, serve: Callable[[socket.socket], None]) -> Iterator[None]:
    """Call `serve` on a thread once a client comes. Most runs have none, and so never import what it needs.

    It must return when the socket that it is given becomes readable.
    """
    ending, end = socket.socketpair()

    def run() -> None:
        with ending, selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            selector.register(ending, selectors.EVENT_READ)
            if any(key.fileobj is listener for key, _ in selector.select()):
                serve(ending)

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        end.close()
        thread.join()
