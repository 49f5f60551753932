"""An arm behind its three servers, in this process, and plain clients for them."""

import re
import socket
import struct
import threading
from contextlib import closing, contextmanager
from typing import NamedTuple

from pyModbusTCP.client import ModbusClient

from serving import PATIENCE, until
from vrobot_sim import Simulation
from vrobot_sim.cell.arm_registers import ArmRegisters
from vrobot_sim.cell.endpoints import Served, serving
from vrobot_sim.cell.local import LocalArm
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner


class Robot(NamedTuple):
    arm: LocalArm
    dashboard: int
    modbus: int
    rtde: int
    runner: Runner

    def call(self, name, **arguments):
        return self.runner.ask(Command(name, {"robot": "ur5e", **arguments}))[0]

    def run(self, seconds):
        self.runner.ask(Command("step", {"steps": round(100 * seconds)}))


@contextmanager
def robot(speed=None, wrapped=False, programs=None):
    """Without a speed it is paused."""
    runner = Runner(Simulation.load("ur5e", world="cell"), speed or 1, paused=speed is None)
    arm, ports = LocalArm(runner), dict.fromkeys(("dashboard_port", "modbus_port", "rtde_port"), "0")
    settings = EndpointSettings.parse(programs=programs, **ports)
    (thread := threading.Thread(target=runner.run)).start()
    try:
        with serving(settings, Served(arm, ArmRegisters(arm, wrapped), arm.state)) as found:
            yield Robot(arm, *(int(address.rpartition(":")[2]) for address in found), runner)
    finally:
        runner.stop()
        thread.join()


class Wire:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.file = self.socket.makefile("rb")

    def line(self):
        return self.file.readline().decode().removesuffix("\n")

    def __call__(self, line):
        self.socket.sendall(f"{line}\n".encode())
        return self.line()

    def is_closed(self):
        try:
            return self.file.read(1) == b""
        except ConnectionResetError:
            return True

    def close(self):
        self.file.close()
        self.socket.close()


class Rtde(Wire):
    def send(self, kind, payload=b""):
        self.socket.sendall(struct.pack(">Hc", len(payload) + 3, kind) + payload)

    def receive(self):
        size, kind = struct.unpack(">Hc", self.file.read(3))
        return kind, self.file.read(size - 3)

    def ask(self, kind, payload=b""):
        self.send(kind, payload)
        while (reply := self.receive())[0] != kind:
            assert reply[0] == b"U"
        return reply[1]

    def set_up(self, names, rate=500):
        assert self.ask(b"V", b"\0\2") == b"\1"
        return self.ask(b"O", struct.pack(">d", rate) + names)


@contextmanager
def dashboard(port):
    with closing(Wire(port)) as ask:
        assert ask.line() == "Connected: Universal Robots Dashboard Server"
        yield ask


def modbus(port, **options):
    return closing(ModbusClient("127.0.0.1", port, timeout=PATIENCE, **options))


def ports_of(process):
    found = until(
        lambda: re.search(r"Dashboard on \S+:(\d+), Modbus TCP on \S+:(\d+), RTDE on \S+:(\d+)", process.output)
    )
    return map(int, found.groups())
