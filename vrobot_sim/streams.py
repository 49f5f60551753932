"""A TCP server that gives each client a thread, so that one which stalls or floods holds up only itself."""

import logging
import select
import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from vrobot_sim.sockets import serving_on_demand

MOST_CLIENTS = 128
_SECONDS_TO_SEND = 10.0
_SECONDS_TO_END = 1.0
_CHUNK = 65536


class _EndedError(ConnectionError):
    """The client has said all that it had to say."""


class LimitError(ConnectionError):
    """Why a client is dropped, for the log, since its protocol has no words for that."""


class Stream:
    """One client's connection. Its methods raise `OSError` once the client has gone, or has long stopped reading."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(_SECONDS_TO_SEND)
        self._connection, self._unread = connection, bytearray()
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)
        self.used_at = time.monotonic()
        self.has_spoken = self._is_hung_up = False

    def send(self, data: bytes) -> None:
        try:
            self._connection.sendall(data)
        except TimeoutError:
            raise LimitError(f"it read nothing for {_SECONDS_TO_SEND:g} s") from None
        self.used_at = time.monotonic()

    def has_data(self, seconds: float) -> bool:
        """Wait that long at most for something to read."""
        if self._unread or self._poll.poll(int(max(seconds, 0) * 1000)):
            return True
        time.sleep(max(seconds, 0) % 0.001)  # A poll counts whole milliseconds.
        return False

    def read(self, count: int) -> bytes:
        while len(self._unread) < count:
            self._receive()
        return self._take(count)

    def read_some(self) -> bytes:
        return self.read(len(self._unread) or 1) + self._take(len(self._unread))

    def read_line(self, longest: int) -> bytes:
        """Return a line without its end, or the client's last words. Of a longer one, `longest + 1` bytes are kept."""
        while (end := self._unread.find(b"\n")) < 0:
            del self._unread[longest + 1 :]
            try:
                self._receive()
            except _EndedError:
                if not self._unread or self._is_hung_up:
                    raise
                self._unread += b"\n"
        return self._take(end + 1)[:-1].removesuffix(b"\r")[: longest + 1]

    def hang_up(self) -> None:
        """Any thread may call it."""
        self._is_hung_up = True
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def _take(self, count: int) -> bytes:
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data

    def _receive(self) -> None:
        self._poll.poll()
        if not (data := self._connection.recv(_CHUNK)):
            raise _EndedError
        self._unread += data
        self.used_at, self.has_spoken = time.monotonic(), True


class _Clients:
    def __init__(self, name: str, talk: Callable[[Stream], None]) -> None:
        self._name, self._talk = name, talk
        self._threads: dict[Stream, threading.Thread] = {}
        self._told: set[str] = set()

    def admit(self, connection: socket.socket) -> None:
        """A newcomer is never refused. A PLC that restarts leaves its old connection behind, and would be shut out."""
        if len(streams := list(self._threads)) >= MOST_CLIENTS:
            idlest = min(streams, key=lambda each: (each.has_spoken, each.used_at))
            self._warn(f"it was the idlest, and the most is {MOST_CLIENTS} clients")
            idlest.hang_up()
            self._threads.pop(idlest, None)
        stream = Stream(connection)
        thread = threading.Thread(target=self._run, args=(stream, connection), name=self._name, daemon=True)
        self._threads[stream] = thread
        thread.start()

    def close(self) -> None:
        threads, deadline = self._threads.copy(), time.monotonic() + _SECONDS_TO_END
        for stream in threads:
            stream.hang_up()
        for thread in threads.values():
            thread.join(max(deadline - time.monotonic(), 0))

    def _run(self, stream: Stream, connection: socket.socket) -> None:
        try:
            self._talk(stream)
        except LimitError as error:
            self._warn(str(error))
        except OSError:
            pass
        finally:
            connection.close()
            self._threads.pop(stream, None)

    def _warn(self, reason: str) -> None:
        if reason not in self._told:
            self._told.add(reason)
            logging.getLogger("vrobot").warning("The %s server dropped a client: %s.", self._name, reason)


@contextmanager
def serving_streams(listener: socket.socket, name: str, talk: Callable[[Stream], None]) -> Iterator[None]:
    """Call `talk` for each client. With too many of them, the one that has been idle longest is dropped."""
    clients = _Clients(name, talk)

    def serve(ending: socket.socket) -> None:
        listener.setblocking(False)
        with selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            selector.register(ending, selectors.EVENT_READ)
            while all(key.fileobj is listener for key, _ in selector.select()):
                try:
                    clients.admit(listener.accept()[0])
                except OSError:  # It has left already, or there are no more file descriptors for now.
                    time.sleep(0.01)
        clients.close()

    with serving_on_demand(listener, name, serve):
        yield
