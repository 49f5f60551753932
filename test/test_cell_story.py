"""`vrobot cell`, as the clients of a real robot meet it."""

import math
import os
import re
import signal
import sys
from contextlib import closing, contextmanager
from importlib.util import find_spec

import numpy as np
import pytest
from pyModbusTCP.client import ModbusClient
from pyModbusTCP.utils import get_list_2comp

from arms import PICK, PLACE, flange
from forked import run_vrobot
from ros_probe import simulator
from serving import Api, until

HOST = f"127.8.{os.getpid() // 250 % 250}.{os.getpid() % 250 + 1}"
"""The clients' ports are fixed, so the address is the test's own."""


@contextmanager
def cell(*arguments):
    with simulator(dict(os.environ), "--no-ros", "--web-port", "0", *arguments, command="cell") as process:
        process.wait_for("To start")
        address = re.search(r"operate it at http://([^:]+):(\d+)", process.output)
        yield process, Api(f"http://{address[1]}:{address[2]}")
        process.process.send_signal(signal.SIGINT)
        assert process.process.wait(60) == 0, process.output
        assert "Traceback" not in process.output


needs_ur_rtde = pytest.mark.skipif(
    sys.version_info >= (3, 13) and not find_spec("rtde_receive"), reason="ur-rtde has no wheel for this Python"
)


@needs_ur_rtde
def test_the_whole_story_with_ur_rtde_and_another_makes_modbus_client():
    import dashboard_client
    import rtde_receive

    with cell("--host", HOST, "--speed", "max") as (_, api), closing(ModbusClient(HOST, 1504, timeout=60)) as plc:
        api.call("pause")
        (dashboard := dashboard_client.DashboardClient(HOST)).connect()
        rtde = rtde_receive.RTDEReceiveInterface(HOST)

        def run(seconds):
            api.call("step", steps=round(100 * seconds))

        def read(first, count=1):
            return get_list_2comp(plc.read_holding_registers(first, count))

        def run_until(register, value):
            until(lambda: read(register) == [value] or run(0.2))

        def modes():
            return [dashboard.robotmode(), dashboard.safetystatus(), dashboard.programState()]

        def safety_stop(name, number):
            assert modes() == ["Robotmode: RUNNING", f"Safetystatus: {name}", "PAUSED pick_place.urp"]
            until(lambda: (rtde.getSafetyMode(), rtde.getRuntimeState()) == (number, 4))
            with pytest.raises(RuntimeError, match="Failed to execute: play"):
                dashboard.play()

        dashboard.loadURP("pick_place.urp")
        assert dashboard.getLoadedProgram() == "Loaded program: /programs/pick_place.urp"
        dashboard.powerOn()
        assert modes() == ["Robotmode: POWER_ON", "Safetystatus: NORMAL", "STOPPED pick_place.urp"]
        run(2)
        assert dashboard.robotmode() == "Robotmode: IDLE"
        dashboard.brakeRelease()
        with pytest.raises(RuntimeError, match="Failed to execute: play"):
            dashboard.play()
        run(1.5)
        until(lambda: rtde.getRobotMode() == 7)
        dashboard.play()

        for step, point, base in ((2, PICK, 127.668), (5, PLACE, 201.408)):
            run_until(133, step)
            run(0.02)
            assert np.divide(read(400, 3), 10_000) == pytest.approx(point, abs=2e-4)
            assert math.degrees(read(270)[0] / 1000) == pytest.approx(base, abs=0.06)
            until(lambda point=point: rtde.getActualTCPPose()[:3] == pytest.approx(point, abs=1e-9))
            assert flange(rtde.getActualQ())[:3, 2:] == pytest.approx(np.c_[(0, 0, -1), point], abs=1e-9)

        run_until(133, 4)
        run(0.5)
        api.call("add_actor", design="{waypoints: [[-1300, 0], [-900, 0], [-1700, 0]], repeat: once}")
        run(0.2)
        safety_stop("PROTECTIVE_STOP", 3)
        stopped_at = read(270, 6)
        run(4.5)
        with pytest.raises(RuntimeError):
            dashboard.unlockProtectiveStop()
        run(0.5)
        dashboard.unlockProtectiveStop()
        assert (read(270, 6), read(129, 2)) == (stopped_at, [1, 1])
        dashboard.play()
        run_until(129, 2)

        api.call("set_button", device="Guard Door", pressed=True)
        run(0.1)
        safety_stop("SAFEGUARD_STOP", 5)
        api.call("set_button", device="Guard Door", pressed=False)
        dashboard.play()
        run_until(129, 3)
        assert api.json("/api/cell")["parts_taken"] == 3

        api.call("resume")
        until(lambda: read(129)[0] >= 10)
        dashboard.stop()
        report = until(lambda: (it := api.json("/api/cell"))["program_state"] == "STOPPED" and it)
        assert report["parts_taken"] == read(129)[0] + (report["step"] in (3, 4, 5))
        rtde.disconnect()
        dashboard.disconnect()


def test_the_controller_alone_runs_a_robot_that_has_no_pieces_and_the_page_follows_its_joints():
    with cell("--host", HOST, "--robot-only", "--speed", "20", "--joint-registers", "wrapped") as (_, robot):
        with cell("--connect", HOST, "--feed-period", "0.1") as (_, page):
            for line in ("brake release", "load pick_place.urp"):
                page.json("/api/cell", {"command": line})
            until(lambda: page.json("/api/cell")["robot_mode"] == "RUNNING")
            page.json("/api/cell", {"command": "play"})
            until(lambda: page.json("/api/cell")["parts_placed"] >= 2)
            page.json("/api/cell", {"command": "pause"})
            for part in ("Shoulder", "Upper Arm", "Wrist 1"):
                real = lambda part=part: pytest.approx(robot.call("get_joint", part=part), abs=0.06)  # noqa: E731
                until(lambda part=part, real=real: page.call("get_joint", part=part) == real())
        assert robot.call("get_world")["pieces"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--connect localhost --robot-only", "leave out --robot-only"),
        ("--connect localhost --speed 2", "leave out --speed"),
        ("--connect localhost:29999", "--dashboard-port"),
        ("--feed-period soon", "feeder's period"),
        ("--joint-registers unsigned", "signed"),
    ],
)
def test_flags_that_make_no_sense_are_named(arguments, message):
    assert message in run_vrobot("cell", "--no-ros", *arguments.split(), status=2)


def test_check_reads_a_program(tmp_path):
    assert "No mistakes found" in run_vrobot("check", "place_stack.urp")
    (program := tmp_path / "mine.urp").write_text("vrobot: 1\nsteps:\n  - goto: start\n")
    assert "mine.urp:3" in run_vrobot("check", program, status=2)
    program.write_text("vrobot: 1\nsteps:\n  - movej: [0, -1.57, 1.57, -1.57, -1.57, 0]\n")
    assert "as in 1.57 rad" in run_vrobot("check", program)
    program.write_text("def main():\n  movej([0, 0, 0, 0, 0, 0])\nend\n")
    assert "URScript" in run_vrobot("check", program, status=2)
