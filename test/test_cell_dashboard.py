"""The dashboard server, over real sockets."""

import gzip
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest

from cell_clients import Wire, dashboard, robot
from vrobot_sim import VrobotError
from vrobot_sim.cell.endpoints import Served, serving
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.sockets import Port
from vrobot_sim.streams import MOST_CLIENTS

WAITS = "vrobot: 1\nsteps: [wait: 100]\n"


@pytest.fixture(scope="module")
def shared():
    with robot() as served:
        yield served


@pytest.fixture
def ur(shared):
    shared.call("reset")
    return shared


@pytest.fixture
def ask(ur):
    with dashboard(ur.dashboard) as client:
        yield client


def test_each_command_gets_the_reply_that_universal_robots_client_library_expects(ask):
    for line, pattern in {
        "PolyscopeVersion": r"URSoftware 5\.19\.0\.\d+ \(.+\)",
        "version": r"5\.19\.0\.\d+",
        "get serial number": r"20\d+",
        "get robot model": "UR5",
        "is in remote control": "true",
        "robotmode": "Robotmode: POWER_OFF",
        "safetymode": "Safetymode: NORMAL",
        "safetystatus": "Safetystatus: NORMAL",
        "running": "Program running: false",
        "programState": "STOPPED <unnamed>",
        "get loaded program": "No program loaded",
        "pause": "Failed to execute: pause",
        "stop": "Stopped",
        "load home.urp": "Loading program: /programs/home.urp",
        "isProgramSaved": "true home.urp",
        "popup Hello, World": "showing popup",
        "close popup": "closing popup",
        "close safety popup": "closing safety popup",
        "addToLog A line": "Added log message",
        "addToLog": "No log message to add",
        "saveLog": "Log saved to disk",
        "set operational mode manual": "Operational mode 'manual' is set",
        "get operational mode": "MANUAL",
        "clear operational mode": r"No longer controlling the operational mode\..*",
        "GET  operational mode": "NONE",
        "load installation default.installation": "Loading installation: /programs/default.installation",
        "load installation other.installation": "File not found: other.installation",
        "generate flight report system": "Flight Report generated with id: .+",
        "generate support file /programs": "Completed successfully: .+",
        "unlock protective stop": "Protective stop releasing",
        "restart safety": "Restarting safety",
        "power off": "Powering off",
        "shutdown": "Shutting down",
        "setUserRole Operator": "could not understand: 'setUserRole Operator'",
        "load": "could not understand: 'load'",
        "": "could not understand: ''",
        "quit": "Disconnected",
    }.items():
        assert re.fullmatch(pattern, ask(line)), line
    assert ask.is_closed()


def test_power_and_brakes_take_their_time_however_often_they_are_asked(ur, ask):
    def mode_after(seconds):
        ur.run(seconds)
        return ask("robotmode").removeprefix("Robotmode: ")

    assert ask("load pick_place.urp") == "Loading program: /programs/pick_place.urp"
    assert (ask("power on"), mode_after(0), mode_after(1)) == ("Powering on", "POWER_ON", "POWER_ON")
    assert (ask("power on"), mode_after(0.99), mode_after(0.01), mode_after(9)) == (
        *("Powering on", "POWER_ON", "IDLE", "IDLE"),
    )
    assert (ask("brake release"), mode_after(1.49), ask("play")) == (
        "Brake releasing",
        "IDLE",
        "Failed to execute: play",
    )
    assert (mode_after(0.01), ask("play"), ask("running")) == ("RUNNING", "Starting program", "Program running: true")
    assert ask("load home.urp") == "Error while loading program: home.urp"
    assert (ask("pause"), ask("programState")) == ("Pausing program", "PAUSED pick_place.urp")

    ur.call("set_button", device="Collision", pressed=True)
    ur.run(4.9)
    assert ask("unlock protective stop").startswith("Cannot unlock protective stop until 5s after occurrence.")
    assert (mode_after(0.2), ask("unlock protective stop")) == ("RUNNING", "Protective stop releasing")


def test_load_reads_nothing_outside_its_folder_and_says_what_is_wrong_with_a_file(tmp_path, caplog):
    (folder := tmp_path / "programs" / "Old Ones").mkdir(parents=True)
    for path in (tmp_path / "secret.urp", folder / "Löten.urp"):
        path.write_text(WAITS)
    (folder.parent / "link.urp").symlink_to(tmp_path / "secret.urp")
    (folder.parent / "polyscope.urp").write_bytes(gzip.compress(b"<URProgram/>"))
    (folder.parent / "home.urp").touch()
    (folder.parent / "wrong.urp").write_text("vrobot: 1\nsteps:\n  - goto: nowhere\n")
    with robot(programs=folder.parent) as ur, dashboard(ur.dashboard) as ask:
        for name in (
            "../secret.urp",
            f"{tmp_path}/secret.urp",
            "/programs/../secret.urp",
            "link.urp",
            "a\0b",
            "x" * 999,
        ):
            assert ask(f"load {name}") == f"File not found: {name}"
        for name in ("polyscope.urp", "wrong.urp", "home.urp"):
            assert ask(f"load {name}") == f"Error while loading program: {name}"
        for name in ("Old Ones/Löten.urp", "/programs/Old Ones/Löten.urp", "Old Ones/Löten"):
            assert ask(f"LOAD {name} ") == "Loading program: /programs/Old Ones/Löten.urp"
        assert ask("programState") == "STOPPED Löten.urp"
    assert "PolyScope" in caplog.text
    assert "wrong.urp:3" in caplog.text


def test_lines_may_be_split_joined_overlong_or_unfinished(ask):
    for byte in b"version\r\n":
        ask.socket.sendall(bytes([byte]))
    ask.socket.sendall(b"running\n\xff\xfe\n" + b"power on " * 100_000 + b"\nrobotmode")
    ask.socket.shutdown(socket.SHUT_WR)
    version, running, garbage, overlong, mode = ask.file.read().decode().splitlines()
    assert (version[:4], running, mode) == ("5.19", "Program running: false", "Robotmode: POWER_OFF")
    assert garbage.startswith("could not understand")
    assert re.fullmatch(r"could not understand: 'power on .{,100}\.\.\.' \(a line has 4,096 bytes at most\)", overlong)


def test_a_web_page_cannot_have_a_browser_post_commands(ur, ask):
    with dashboard(ur.dashboard) as browser:
        browser.socket.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\n\r\npower on\n")
        assert browser.is_closed()
    assert ask("robotmode") == "Robotmode: POWER_OFF"


def test_clients_that_stall_or_crowd_in_harm_no_other(ur, ask):
    def converse(number):
        with dashboard(ur.dashboard) as own:
            return all(own(f"x{number} {turn}") == f"could not understand: 'x{number} {turn}'" for turn in range(20))

    assert ask("running") == "Program running: false"
    with ExitStack() as stack:
        deaf = stack.enter_context(closing(Wire(ur.dashboard)))
        deaf.socket.settimeout(0.2)
        with suppress(TimeoutError):
            while True:
                deaf.socket.sendall(b"y" * 4000 + b"\n")
        silent = [stack.enter_context(dashboard(ur.dashboard)) for _ in range(MOST_CLIENTS + 10)]
        with ThreadPoolExecutor(20) as pool:
            assert all(pool.map(converse, range(20)))
        assert silent[0].is_closed()
        assert ask("robotmode") == "Robotmode: POWER_OFF"


def test_a_port_that_was_asked_for_must_be_free_and_a_usual_one_moves(ur):
    served, off = Served(ur.arm, None, ur.arm.state), {"modbus_port": None, "rtde_port": None}
    asked, usual = (EndpointSettings(dashboard_port=Port(ur.dashboard, it), **off) for it in (False, True))
    with pytest.raises(VrobotError, match=f"Dashboard server .* port {ur.dashboard}"), serving(asked, served):
        pass
    with serving(usual, served) as addresses:
        assert addresses.moves(usual) == [f"Port {ur.dashboard} is busy, so the Dashboard server is at {addresses[0]}."]
