"""A program on the bridge's socket."""

import json
import re
import socket
from contextlib import contextmanager

from ros_probe import PATIENCE


def bridge_port(probe, host="127.0.0.1"):
    """Return the port that the process of a probe says it listens on."""
    return int(probe.until(lambda: re.search(rf"JSON lines on {re.escape(host)}:(\d+)\D", probe.simulator.output))[1])


class Client:
    def __init__(self, connection, lines):
        self.socket, self.lines = connection, lines

    def read(self, *types):
        """Return the next message, or the next of one of some types."""
        while True:
            message = json.loads(self.lines.readline())
            if not types or message["type"] in types:
                return message

    def reply(self):
        return self.read("ok", "error")

    def ask(self, kind, **fields):
        self.socket.sendall(json.dumps({"type": kind, **fields}).encode() + b"\n")
        return self.reply()

    def do(self, kind, **fields):
        reply = self.ask(kind, **fields)
        assert reply["type"] == "ok", reply

    def close(self):
        self.lines.close()
        self.socket.close()


@contextmanager
def connected(port, robot=None, host="127.0.0.1", receive_buffer=2**20):
    with socket.socket() as connection, connection.makefile() as lines:
        connection.settimeout(PATIENCE)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        connection.connect((host, port))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client = Client(connection, lines)
        if robot:
            client.do("choose", robot=robot)
        yield client
