"""A user's own program or launch file as the thing under test, on a real ROS graph."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from builders import room
from forked import Forked, run_vrobot
from scenario_runs import NO_CONTACT, VROBOT, commands_in, junit_cases, write

PROGRAM = Path(__file__).with_name("scenario_programs.py")
SAID = Path("said")
STOPS_SHORT = [{"type": "reach", "position": [500, 0], "within": 200}, NO_CONTACT]
LAUNCH_FILE = """
import sys
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess
from launch.substitutions import LaunchConfiguration

def generate_launch_description():
    def node(*words):
        return ExecuteProcess(cmd=[sys.executable, "node.py", *words], output="screen")

    nodes = [node("idle"), node("leave", LaunchConfiguration("status"))]
    return LaunchDescription([DeclareLaunchArgument("status"), *nodes])
"""


@pytest.fixture
def start(tmp_path, monkeypatch, ros_env):
    """Write a scenario that runs the program in some way, and start `vrobot test` on it."""
    monkeypatch.chdir(tmp_path)
    Path("project").mkdir()
    shutil.copy(PROGRAM, "project/node.py")
    started = []

    def start(*words, program=None, flags=(), new_python=False, **keys):
        program = ({"run": ["python3", "node.py", *map(str, words)]} if words else {}) | (program or {})
        keys = {"world": room(size=(4000, 4000)), "duration": 60, "end_early": True, "expect": STOPS_SHORT} | keys
        command = ["test", write("project/s.yaml", program=program, **keys), "--keep", *flags]
        environment = ros_env | {"ROS_STATIC_PEERS": "127.0.0.1"}
        with SAID.open("w") as said:
            if new_python:
                started.append(subprocess.Popen([*VROBOT, *command], env=environment, stdout=said, stderr=said))
            else:
                started.append(Forked(command, SAID, SAID, env=environment))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def ended(process, status):
    process.wait()
    said = SAID.read_text()
    assert process.returncode == status, said
    assert "Traceback" not in said
    return said


def kept(name):
    return next(Path("vrobot-results").rglob(name))


def wait_until(condition):
    while not (result := condition()):
        time.sleep(0.05)
    return result


def notes(folder):
    return [json.loads(path.read_text()) for path in folder.glob("note.*.json")]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("behaviour", ["approach", "stamped"])
def test_a_program_drives_the_robot_and_its_bag_replays(start, behaviour):
    ended(start(behaviour), 0)
    assert kept("program.log").read_text().startswith("started\n")
    assert {command["name"] for command in commands_in(kept("bag"))} == {"cmd_vel"}
    run_vrobot("replay", kept("bag"))


@pytest.mark.any_distribution
def test_a_program_that_does_the_wrong_thing_fails(start):
    program = {"ready": {"nodes": "under_test", "prints": "started", "services": "under_test/list_parameters"}}
    said = ended(start("idle", program=program | {"speed": "max"}, duration=5), 1)
    assert "By 5 s, wanted 'rover' within 200 mm of [500, 0], but at best saw it 500 mm away" in said
    assert kept("program.log").read_text() == "started\ninterrupted\n"


@pytest.mark.parametrize(
    ("how", "cause"),
    [("3", "it ended with status 3"), ("killed", "it was ended by SIGKILL"), ("0", "it ended with status 0 (on_exit")],
)
@pytest.mark.any_distribution
def test_a_program_that_ends_fails_with_its_last_lines(start, how, cause):
    ended(start("leave", how, expect=[NO_CONTACT], end_early=False), 1)
    (failure,) = junit_cases().values()
    assert f"wanted the program to keep running, but {cause}" in failure
    assert "goodbye \ufffd <&>" in failure
    assert kept("picture.png").exists()


@pytest.mark.any_distribution
def test_a_program_may_end_the_run_but_not_before_what_is_expected(start):
    expect = [NO_CONTACT, {"type": "reading", "read": "x", "min": 1, "at": "end"}, NO_CONTACT | {"until": 50}]
    ended(start("leave", 0, program={"on_exit": "end"}, expect=expect, end_early=False), 1)
    (failure,) = junit_cases().values()
    assert len(failure.splitlines()) == 2
    assert "Wanted no contact at 50 s, but the run ended at" in failure


@pytest.mark.any_distribution
def test_a_run_that_its_program_ends_at_once_does_not_pass(start):
    said = ended(start(program={"run": "true", "on_exit": "end"}, expect=[NO_CONTACT], end_early=False), 1)
    assert "it ended before any time had passed" in said


def test_a_program_that_is_never_ready_fails_at_time_zero(start):
    program = {"ready": {"publishes": "cmd_vel", "subscribes": "scan", "prints": "go"}, "timeout": 1}
    said = ended(start("idle", program=program), 1)
    assert "At 0 s, wanted the program to get ready, but in 1 s it did not publish cmd_vel or subscribe to scan" in said


@pytest.mark.parametrize(("word", "status"), [("go", 0), ("stop", 1)])
@pytest.mark.any_distribution
def test_an_exit_does_not_stand_in_for_what_ready_asks(start, word, status):
    program = {"run": ["echo", word], "on_exit": "go_on", "ready": {"prints": "go"}, "timeout": 3, "speed": "max"}
    said = ended(start(program=program, expect=[NO_CONTACT], end_early=False, duration=0.2), status)
    assert ("to get ready, but in 3 s it did not print 'go', and it ended with status 0." in said) == bool(status)


def test_a_program_may_step_the_simulator_itself_but_not_keep_it_waiting(start):
    expect = [{"type": "reach", "position": [500, 0], "within": 1, "at": 1}]
    program = {"paused": True, "on_exit": "go_on"}
    ended(start("step", program=program, expect=expect, duration=1), 0)
    said = ended(start(program=program | {"run": "true", "timeout": 2}, expect=[NO_CONTACT], end_early=False), 1)
    assert "At 0 s, wanted the program to keep running, but time stood still for 2 s." in said


def test_a_program_without_ros_gets_the_bridge(start):
    program = {"bridge": True, "ready": {"prints": "connected"}, "speed": 5}
    ended(start("bridge", program=program, expect=[NO_CONTACT], end_early=False, duration=1), 0)


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ({"run": ["no_such_program"]}, "scenario.program.run: there is no command 'no_such_program'"),
        ({"run": ["./node.py"]}, "cannot be run: permission denied. For a script, write [python3, ./node.py]"),
        ({"run": ["true"], "ready": {"publishes": "two words"}}, "'two words' is not a valid name"),
    ],
)
@pytest.mark.any_distribution
def test_a_program_that_cannot_start_is_an_error(start, program, cause):
    assert cause in ended(start(program=program), 2)


@pytest.mark.any_distribution
def test_it_gets_its_words_as_they_are_and_nothing_of_it_is_left(start, tmp_path, ros_env):
    words = ["stubborn", "$(touch made); echo `a` > b", "*", ""]
    with subprocess.Popen(["sleep", "600"]) as bystander:
        try:
            ended(start("tell", tmp_path / "note", *words, program={"environment": {"MINE": "a b"}}), 0)
            assert bystander.poll() is None
        finally:
            bystander.kill()
    (note,) = notes(tmp_path)
    assert (note["arguments"], note["folder"]) == (words, str(tmp_path / "project"))
    environment = note["environment"]
    assert (environment["MINE"], environment["ROS_AUTOMATIC_DISCOVERY_RANGE"]) == ("a b", "LOCALHOST")
    assert environment["ROS_DOMAIN_ID"] not in ("0", ros_env["ROS_DOMAIN_ID"])
    assert "ROS_STATIC_PEERS" not in environment
    wait_until(lambda: not any(map(is_running, note["processes"])))


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [("command", signal.SIGINT, 130), ("command", signal.SIGKILL, -9), ("simulator", signal.SIGKILL, 2)],
)
@pytest.mark.any_distribution
def test_the_program_ends_however_the_test_does(start, tmp_path, victim, number, status):
    command = start("tell", tmp_path / "note", expect=[NO_CONTACT], end_early=False, duration="1 h", new_python=True)
    (note,) = wait_until(lambda: notes(tmp_path))
    os.kill(command.pid if victim == "command" else note["parent"], number)
    ended(command, status)
    wait_until(lambda: not any(map(is_running, [*note["processes"], note["parent"]])))
    assert status < 0 or list(junit_cases().values()) != [None]


@pytest.mark.any_distribution
def test_the_live_cases_of_a_sweep_run_side_by_side_in_domains_of_their_own(start, tmp_path):
    sweep, program = {"seeds": "0..1"}, {"timeout": 200}
    ended(start("tell", tmp_path / "note", "together", program=program, sweep=sweep, flags=["--workers", "2"]), 0)
    assert len({note["environment"]["ROS_DOMAIN_ID"] for note in notes(tmp_path)}) == 2


@pytest.mark.parametrize("status", [0, 7])
def test_a_launch_file_and_the_death_of_one_of_its_processes(start, ros_env, status):
    if not shutil.which("ros2", path=ros_env["PATH"]):
        pytest.skip("ros2 launch, from a ROS 2 installation, is missing")
    Path("project/my.launch.py").write_text(LAUNCH_FILE)
    program = {"launch": "my.launch.py", "arguments": {"status": status}, "ready": {"publishes": "cmd_vel"}}
    expect = [{"type": "reading", "read": "x", "min": 100, "by": "end"}]
    said = ended(start(program=program, expect=expect, end_early=False, duration=60 if status else 5), min(status, 1))
    assert ("-2 ended with status 7" in said) == bool(status)
