"""The cell controller alone, over real sockets that fail."""

import itertools
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest

from cell_clients import robot
from serving import until
from vrobot_sim.cell import connections
from vrobot_sim.cell.arm_registers import ArmRegisters
from vrobot_sim.cell.connections import DashboardConnection
from vrobot_sim.cell.handshake import Feeder, Handshake
from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.cell.remote import connected
from vrobot_sim.cell.settings import EndpointSettings


@contextmanager
def server(handle):
    """Yield the port of a server that calls a function with each connection."""

    def serve(connection, *_):
        with suppress(OSError):
            handle(connection)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), serve) as listening:
        listening.daemon_threads = True
        threading.Thread(target=listening.serve_forever, args=[0.01]).start()
        try:
            yield listening.server_address[1]
        finally:
            listening.shutdown()


@contextmanager
def cell_on(dashboard_port, modbus_port):
    failures, settings = [], EndpointSettings.parse(dashboard_port=dashboard_port, modbus_port=modbus_port)
    with connected("127.0.0.1", settings, 0.1, failures.append) as cell:
        yield cell
    assert not failures


def test_a_late_reply_never_answers_the_next_question(monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE", 0.3)
    given_up = threading.Event()

    def echo(connection):
        connection.sendall(b"Connected\n")
        for line in connection.makefile("rb"):
            if line == b"slow\n":
                connection.recv(1, socket.MSG_PEEK)  # until the next question, or the end
                given_up.set()
            connection.sendall(b"re: " + line)

    with server(echo) as port:
        dashboard = DashboardConnection("127.0.0.1", port)
        with pytest.raises(MachineAwayError, match=r"no reply in 0\.3 s"):
            dashboard.ask("slow")
        monkeypatch.undo()
        assert dashboard.ask("next") == "re: next"
        assert given_up.wait(60)
        dashboard.close()


def test_lost_requests_and_replies_neither_lose_nor_double_a_part(monkeypatch):
    monkeypatch.setattr(connections, "_BETWEEN_ATTEMPTS", 0)
    fates = {
        16: itertools.cycle(["request", "reply", None]),
        3: itertools.cycle([*[None] * 9, "request", None, "reply"]),
    }
    cuts = []

    with robot(speed=100, wrapped=True) as (arm, dashboard_port, modbus_port, *_):

        def faulty(client):
            """It cuts two writes in three, and now and then a read."""
            with socket.create_connection(("127.0.0.1", modbus_port)) as real:
                while request := client.recv(300):
                    fate = next(fates[request[7]])
                    cuts.append((request[7], fate))
                    if fate == "request":
                        return
                    real.sendall(request)
                    reply = real.recv(300)
                    if fate == "reply":
                        return
                    client.sendall(reply)

        with server(faulty) as port, cell_on(dashboard_port, port) as cell:
            for line in ("brake release", "load pick_place.urp"):
                cell.command(line).result(60)
            until(lambda: arm.state().robot_mode == "RUNNING")
            assert cell.command("play").result(60) == "Starting program"
            until(lambda: cell.report()["parts_taken"] >= 6)
            cell.set_feeder(running=False)
            until(lambda: cell.report()["feeder"]["waiting"] == 0 and arm.state().registers[5] == 1)
            assert arm.state().registers[1] == cell.report()["parts_taken"]
            until(lambda: cell.report()["joints"] == pytest.approx(arm.state().joints, abs=1e-3))
    assert {(16, "request"), (16, "reply"), (3, "reply")} <= set(cuts)


def test_a_cell_that_takes_over_counts_the_part_that_was_on_offer_and_a_failure_keeps_the_speed():
    with robot() as ur:
        ur.arm.set_registers(128, [1])
        handshake = Handshake(ArmRegisters(ur.arm, wrapped=False), Feeder(6))
        handshake.set_speed(10)
        handshake.scan(0)
        handshake.reconnect()
        ur.arm.set_registers(131, [1])
        handshake.scan(1)
        assert (handshake.parts_taken, ur.arm.state().registers[0], ur.arm.state().speed) == (1, 0, 0.1)


def test_it_waits_for_a_robot_that_is_not_there_and_finds_each_new_one():
    target, lines = {}, []

    def relay(name):
        def copy(source, sink):
            with suppress(OSError):
                while data := source.recv(1000):
                    sink.sendall(data)
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)

        def handle(client):
            if name in target:
                with socket.create_connection(("127.0.0.1", target[name])) as real:
                    lines.append(name)
                    threading.Thread(target=copy, args=(real, client), daemon=True).start()
                    copy(client, real)

        return server(handle)

    with (
        relay("dashboard") as dashboard_port,
        relay("modbus") as modbus_port,
        cell_on(dashboard_port, modbus_port) as cell,
    ):
        cell.set_speed(40)
        for _ in range(2):
            until(lambda: not cell.report()["dashboard_connected"] and not cell.report()["modbus_connected"])
            assert "The dashboard at 127.0.0.1" in str(cell.command("power on").exception(60))
            stop = cell.command("stop")
            with robot(speed=1) as (arm, target["dashboard"], target["modbus"], *_):
                assert stop.result(60) == "Stopped"
                until(lambda: cell.report()["robot_mode"] == "POWER_OFF" and arm.state().speed == 0.4)
                until(lambda: cell.report()["speed"] == 40 and cell.report()["part_ready"])
                target.clear()
    assert sorted(lines) == ["dashboard", "dashboard", "modbus", "modbus"]
