"""Sweeps, on real Dask: in local processes, and on a scheduler with two workers that cannot read the user's files."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pexpect
import pytest

import urdfs
from forked import run_vrobot
from isolation import run, unavailable
from map_files import drawn, save_boxes, save_map
from scenario_runs import FORWARD, NO_CONTACT, VROBOT, contents_below, junit_cases, vrobot, write

NOISE = "robot.devices[Lidar].noise"
SWEEP = {
    "seeds": "1..2",
    "starts": [{"position": [0, 0]}, {"position": ["0.6 m", 100], "heading": -10}],
    "settings": {NOISE: [0, "2 cm"]},
}
WATCHER = '''
"""Python runs this as it starts. It notes sockets, keeps them on loopback, and may hide a folder or end a worker."""
import gc, os, signal, sys

gc.set_threshold(100_000)  # Dask starts a sixth sooner
bags = 0

def watch(event, arguments):
    global bags
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        with open(os.environ["SOCKETS"], "a") as log:
            print(event, arguments[1][0] or "anywhere", file=log)
        if arguments[1][0] not in ("127.0.0.1", "::1"):
            raise PermissionError(f"{arguments[1]} is not on loopback")
    if event == "open" and isinstance(arguments[0], (str, os.PathLike)) and (hidden := os.environ.get("HIDDEN")):
        path = os.path.abspath(arguments[0])
        if path.startswith(hidden + "/"):
            raise FileNotFoundError(2, "No such file or directory", path)
        if path.endswith("/bag/bag_0.mcap") and arguments[2] & os.O_EXCL and (bags := bags + 1) >= 2:
            try:
                os.unlink(os.environ["DOOM"])
            except FileNotFoundError:
                return
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
'''


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with a sweep that needs a URDF, a mesh and a map. Half of its cases run into the mesh."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    urdfs.save(folder, urdfs.cart())
    save_map(folder, drawn("######", *["#    #"] * 4, "######"), resolution=1, origin=[-3, -3, 0])
    wall = save_boxes(folder / "wall.stl", [(1, -1, 0), (1.1, 1, 1)]) | {"file": "wall.stl", "anchor": "origin"}
    robot = {"urdf": "bot.urdf", "devices": [{"name": "Lidar", "type": "lidar", "position": [0, 0, 200], "beams": 16}]}
    keys = {"robot": robot, "world": {"map": "map.yaml", "obstacles": [wall]}, "record": {"topics": ["scan", "odom"]}}
    write("sweep.yaml", **keys, commands=[FORWARD], expect=[NO_CONTACT], sweep=SWEEP)
    write(
        "golden.yaml",
        **keys,
        commands=[FORWARD],
        expect=[{"type": "golden", "bag": "bags"}],
        sweep={"seeds": "1..2"},
        settings={NOISE: 5},
    )
    return folder


@pytest.fixture
def watched(tmp_path):
    """The environment for all that uses Dask. Afterwards, nothing has listened or called but on loopback."""
    try:
        import distributed  # noqa: F401
    except ImportError:
        unavailable("Dask is missing")
    (folder := tmp_path / "watcher").mkdir()
    (folder / "sitecustomize.py").write_text(WATCHER)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    yield {"PYTHONPATH": path, "SOCKETS": str(folder / "sockets"), "DOOM": str(folder / "doom"), "TMPDIR": str(folder)}
    seen = set((folder / "sockets").read_text().splitlines())
    assert {line.split()[1] for line in seen} <= {"127.0.0.1", "::1"}
    assert "socket.connect 127.0.0.1" in seen


@contextmanager
def cluster(folder, environment):
    """Yield the address and the process of a scheduler that forgives no death of a worker, and two workers."""
    from distributed import Client

    dask = [sys.executable, "-m", "dask"]
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    environment = environment | {
        "HIDDEN": str(folder / "project"),
        "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
        "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "false",
    }
    with ExitStack() as stack:

        def start(*words):
            process = stack.enter_context(subprocess.Popen([*dask, *words, *private], cwd=folder, env=environment))
            stack.callback(process.kill)
            return process

        scheduler, note = (
            start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json"),
            folder / "scheduler.json",
        )
        while not (note.exists() and note.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(note.read_text())["address"]
        workers = [start("worker", address, "--no-nanny", "--nthreads", threads) for threads in "12"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2)
        yield address, scheduler, workers


def results(*flags, environment=None):
    """Return all that a sweep says and keeps, but for its progress and its times."""
    shutil.rmtree("vrobot-results", ignore_errors=True)
    words = "test", "sweep.yaml", "golden.yaml", "--keep", *flags
    said = run(*VROBOT, *words, env=environment, status=1) if environment else run_vrobot(*words, status=1)
    kept = contents_below("vrobot-results")
    kept["junit.xml"] = re.sub(rb' time="[0-9.]+"', b"", kept["junit.xml"])
    return re.sub(r"(?m)^\[[# ]+\].*\n", "", said), kept


def test_every_combination_is_a_case_in_a_table(project):
    status, said = vrobot("test", "sweep.yaml", "--workers", 0)
    assert status == 1
    rows = [re.split(" {2,}", line.strip()) for line in said.split("sweep  sweep.yaml\n")[1].splitlines()[:9]]
    assert rows[0] == ["seed", "start", NOISE, "result", "no_contact"]
    starts = {"{position: [0, 0]}": "passed", "{position: [0.6 m, 100], heading: -10}": "failed"}
    expected = [
        [seed, start, noise, result] for seed in "12" for start, result in starts.items() for noise in ("0", "2 cm")
    ]
    assert [row[:4] for row in rows[1:]] == expected
    assert "[####################] 8/8  4 passed, 4 failed" in said


def test_each_case_has_its_own_seed_and_settings(project):
    vrobot("test", "sweep.yaml", "--workers", 0, "--keep", "--start", "{}")
    bags = [tuple(content) for name, content in contents_below("vrobot-results").items() if name.endswith(".mcap")]
    assert (len(bags), len(set(bags))) == (4, 3)  # with no noise, the seed changes nothing


def test_the_printed_command_repeats_a_case_bit_for_bit(project):
    names = ["it's: [a], #1", "null", "-", " 007"]
    flags = [word for name in names for word in ("--set", f"robot.name={json.dumps(name)}")]
    _, said = vrobot("test", "sweep.yaml", "--workers", 0, "--seed", "5", "--set", f"{NOISE}=7", *flags)
    before, failures = contents_below("vrobot-results/sweep"), junit_cases()
    shutil.rmtree("vrobot-results")
    commands = re.findall("Repeat it with: vrobot (.*)", said)
    assert len(commands) == len(names)
    for command in commands:
        assert vrobot(*shlex.split(command)).status == 1
        ((title, failure),) = junit_cases().items()
        assert failures[title] == failure
    assert contents_below("vrobot-results/sweep") == before


def test_whole_designs_can_be_swept_and_a_bad_value_spoils_only_its_own_cases(project):
    sweep = {"seeds": "0..2", "settings": {"world": ["room", "rooom", "map.yaml"]}}
    status, said = vrobot(
        "test", write("s.yaml", expect=[{"type": "clearance", "min": 1}], sweep=sweep), "--workers", 0
    )
    assert status == 2
    assert "6 passed, 3 errors" in said
    assert said.count("Did you mean 'room'?") == 1
    assert re.search("map.yaml +passed +1880 mm", said)


def test_without_dask_a_sweep_runs_in_turn_and_workers_say_what_is_missing(project):
    program = "import sys; sys.modules.update(dask=None, distributed=None); from vrobot_sim.cli import main; main()"
    command = (sys.executable, "-c", program, "test")
    write("s.yaml", expect=[NO_CONTACT])
    assert "one after another" in run(*command, "s.yaml", "--seed", "1..2")
    assert list(junit_cases().values()) == [None, None]
    said = run(*command, "sweep.yaml", "--workers", "2", status=2)
    assert said.count("need Dask. Install vrobot with its `dask` extra") == 1
    assert None not in junit_cases().values()


def test_results_are_the_same_for_any_number_of_local_workers(project, watched):
    environment = os.environ | watched
    run_vrobot("test", "golden.yaml", "--update-golden", "--workers", 0)  # The cluster's test does this on Dask.
    alone = results("--workers", 0)
    assert "6 passed, 4 failed" in alone[0]
    assert sum(name.endswith(".mcap") for name in alone[1]) == 10
    assert results("--workers", 1, environment=environment) == alone
    assert results("--workers", 3, environment=environment) == alone


def test_a_cluster_needs_no_shared_disk_and_a_killed_worker_loses_no_case(project, watched, tmp_path):
    environment = os.environ | watched
    with cluster(tmp_path, environment) as (address, _, workers):
        run(*VROBOT, "test", "golden.yaml", "--update-golden", "--scheduler", address, env=environment)
        alone = results("--workers", 0)
        assert results("--scheduler", address, environment=environment) == alone
        Path(watched["DOOM"]).touch()
        assert results("--scheduler", address, environment=environment) == alone
        assert {worker.poll() for worker in workers} == {None, -9}


@pytest.mark.any_distribution
def test_a_program_goes_to_the_cluster_with_its_files(project, watched, tmp_path, ros_env):
    Path("bin").mkdir()
    Path("bin/go").write_text(
        f"#!{sys.executable}\nimport sys\nprint(open(sys.argv[1]).read(), open('../data/b').read())"
    )
    Path("bin/go").chmod(0o755)
    for name, text in {"tests/a.txt": "first", "data/b": "second"}.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text)
    program = {"run": ["../bin/go", "a.txt"], "files": "../data", "on_exit": "go_on", "speed": "max"}
    path, environment = write("tests/s.yaml", program=program, expect=[NO_CONTACT]), ros_env | watched
    environment["PYTHONPATH"] += os.pathsep + ros_env.get("PYTHONPATH", "")
    with cluster(tmp_path, environment) as (address, *_):
        run(*VROBOT, "test", path, "--keep", "--scheduler", address, env=environment)
    assert next(Path("vrobot-results").rglob("program.log")).read_text() == "first second\n"


def test_a_scheduler_that_dies_leaves_errors_and_no_passes_that_were_not_seen(project, watched, tmp_path):
    environment = os.environ | watched | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "5s"}
    with cluster(tmp_path, environment) as (address, scheduler, _):
        words = [*VROBOT, "test", "sweep.yaml", "--seed", "0..99", "--scheduler", address]
        with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as command:
            while not Path("vrobot-results").exists() and command.poll() is None:
                time.sleep(0.05)
            scheduler.kill()
            said = command.communicate()[0].decode()
    assert command.returncode == 2, said
    assert said.count("The Dask scheduler went away") == 1
    assert len(junit_cases()) == 400


def test_a_scheduler_that_is_not_there(project, watched):
    with socket.socket() as silent:  # It is ours, and takes no connection.
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        environment = os.environ | watched | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
        said = run(*VROBOT, "test", "sweep.yaml", "--scheduler", address, env=environment, status=2)
    assert f"There is no Dask scheduler at {address}" in said
    assert "Traceback" not in said


def test_a_terminal_gets_a_bar_and_ctrl_c_reports_what_was_not_run(project, watched):
    words = [*VROBOT[1:], "test", "sweep.yaml", "--seed", "0..499", "--workers", "1"]
    environment = os.environ | watched | {"TERM": "xterm", "NO_COLOR": "1"}
    with pexpect.spawn(VROBOT[0], words, env=environment, encoding="utf-8", timeout=250) as terminal:
        terminal.expect(r"[1-9]\d*/2000")
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
        assert "Traceback" not in terminal.before
    assert terminal.exitstatus == 130
    cases = list(junit_cases().values())
    assert len(cases) == 2000
    assert 0 < sum("This case was not run" in (text or "") for text in cases) < 2000
