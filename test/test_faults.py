"""Kills, full disks, busy ports and unruly clients. Each gets a clear message, and nothing that was saved is lost.

Those of a recording are in test_repair.py, and those of the cache in test_kernel_cache.py and test_ros_runtime.py.
"""

import json
import os
import pickle
import resource
import shutil
import socket
import struct
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cell_clients import Rtde, Wire, dashboard, robot
from controlled import running
from forked import Forked
from isolation import ROOT, run
from linked import linked
from recordings import vrobot
from ros_probe import simulator
from serving import PATIENCE, api_of, served, until
from vrobot_sim.messages import definitions
from vrobot_sim.paths import cache_dir
from vrobot_sim.ros.runtime import ros_environment
from vrobot_sim.ros.runtime.installation import BUILD_RECORD
from vrobot_sim.ros.runtime.interfaces import _is_whole
from vrobot_sim.streams import MOST_CLIENTS

KILLED_SAVES = """
import itertools, os, sys
from pathlib import Path
from vrobot_sim.design import saving

files = {Path("backup"): b"old" * 9000, Path("design"): b"new" * 9000}
for last in itertools.count():
    Path("design").write_bytes(files[Path("backup")])
    Path("backup").unlink(missing_ok=True)
    if not os.fork():
        lines = itertools.count()
        def trace(frame, *_):
            if frame.f_code.co_filename == saving.__file__:
                return os.kill(os.getpid(), 9) if next(lines) == last else trace
        sys.settrace(trace)
        saving.save(files)
        os._exit(0)
    status = os.wait()[1]
    print(status, *(file.read_text().replace("old" * 9000, "old").replace("new" * 9000, "new")
                    if file.exists() else "none" for file in files), flush=True)
    if status != 9:
        break
"""


def test_a_kill_at_any_line_of_a_save_leaves_the_old_file_or_the_new_one_and_its_backup(tmp_path):
    outcomes = dict.fromkeys(run(sys.executable, "-c", KILLED_SAVES, cwd=tmp_path).splitlines())
    assert list(outcomes) == ["9 none old", "9 old old", "9 old new", "0 old new"]


def test_a_run_whose_output_goes_to_a_full_disk_says_so_and_goes_on(tmp_path):
    (errors := tmp_path / "errors").touch()
    process = Forked(["run", "--no-ros", "--no-web", "--duration", "0.1"], "/dev/full", errors)
    assert process.wait() == 0
    assert errors.read_text() == "Warning: output is being lost: No space left on device. The run goes on.\n"


def test_a_save_to_a_full_disk_says_so_keeps_the_file_and_can_be_repeated(tmp_path):
    def renamed(api, name):
        opened = api.json("/api/design")["robot"]
        return {"robot": opened["content"] | {"name": name}, "versions": {"robot": opened["version"]}}

    (mine := tmp_path / "mine.yaml").write_text((ROOT / "config/robots/rover.yaml").read_text() + "# note" * 5000)
    with simulator(dict(os.environ), mine, "--no-ros", "--paused", "--web-port", "0") as running:
        api, pid = api_of(running), running.process.pid
        api.json("/api/design/save", renamed(api, "first"))  # so that no bytecode is left to be written, and cut short
        text, draft = mine.read_text(), renamed(api, "mine")
        usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (20_000, usual[1]))
        assert api.refused(400, "refused", "/api/design/save", draft) == f"{mine} cannot be written: file too large."
        assert (mine.read_text(), list(tmp_path.iterdir())) == (text, [mine])
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
        assert api.json("/api/design/save", draft)["name"] == "mine"


@pytest.fixture
def builds(ros_env):
    prefixes = map(Path, ros_env["AMENT_PREFIX_PATH"].split(os.pathsep))
    return [it for it in prefixes if (it / BUILD_RECORD).exists()] or pytest.skip("this ROS 2 has all the interfaces")


@pytest.mark.any_distribution
@pytest.mark.usefixtures("builds")
def test_a_build_that_cannot_be_written_names_its_folder(tmp_path):
    program = """if True:
        import resource
        from vrobot_sim.ros.runtime import ros_environment
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        ros_environment()
    """
    output = run(sys.executable, "-B", "-c", program, env=os.environ | {"VROBOT_CACHE": str(tmp_path)}, status=1)
    assert f"_msgs cannot be built in {tmp_path}/ros: file too large. VROBOT_CACHE" in output.splitlines()[-1]
    assert [path.suffix for path in (tmp_path / "ros").iterdir()] == [".lock"]


@pytest.mark.any_distribution
@pytest.mark.parametrize("pattern", ["python/*/msg/__init__.py", BUILD_RECORD])
def test_a_build_with_zeros_in_a_file_is_not_taken_for_whole(builds, tmp_path, pattern):
    copy = shutil.copytree(builds[0], tmp_path / "copy")
    assert _is_whole(copy)
    (file,) = copy.glob(pattern)
    file.write_bytes(bytes(file.stat().st_size))
    assert not _is_whole(copy)


def test_damaged_message_definitions_are_made_again(tmp_path, monkeypatch):
    sound = definitions.definitions()
    monkeypatch.setenv("VROBOT_CACHE", str(tmp_path))
    (kept := definitions._kept()).parent.mkdir()
    kept.write_bytes(pickle.dumps(sound)[:1000])
    assert definitions.definitions.__wrapped__() == pickle.loads(kept.read_bytes()) == sound


@pytest.mark.any_distribution
def test_ros_logs_elsewhere_if_its_own_folder_cannot_be_written(ros_env, tmp_path, monkeypatch):
    monkeypatch.setenv("VROBOT_CACHE", str(cache := cache_dir()))
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("ROS_LOG_DIR", "ROS_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert "ROS_LOG_DIR" not in ros_environment()
    (tmp_path / ".ros").touch()  # Permissions would not stop root.
    assert ros_environment()["ROS_LOG_DIR"] == str(cache / "log")


READ_ONLY = """
import contextlib, errno, os, sys

writable = os.environ["VROBOT_CACHE"], "/dev/"

def refuse_writes(event, given):
    if event == "os.mkdir" or (event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)):
        if not isinstance(given[0], int) and not os.path.abspath(given[0]).startswith(writable):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), given[0])

sys.addaudithook(refuse_writes)
from vrobot_sim.cli import main
with contextlib.suppress(SystemExit):
    main()
sys.argv += ["--record", "bag"]
main()
"""


def test_a_run_needs_to_write_nothing_but_its_cache_and_names_what_it_cannot(tmp_path):
    """Permissions would not stop root, so Python itself refuses: in the installation, the home and the folder."""
    words, environment = ("run", "--no-ros", "--duration", "0.01"), os.environ | {"VROBOT_CACHE": str(cache_dir())}
    output = run(sys.executable, "-c", READ_ONLY, *words, env=environment, cwd=tmp_path, status=2)
    assert output.count("Stopped.") == 1
    assert "bag cannot be written: read-only file system." in output


@pytest.mark.parametrize("flag", ["--firmata", "--ezb", "--udp"])
def test_a_boards_or_a_connections_busy_port_is_named(tmp_path, flag):
    with socket.socket(type=socket.SOCK_DGRAM if flag == "--udp" else socket.SOCK_STREAM) as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        (file := tmp_path / "glove.yaml").write_text(f"vrobot: 1\nudp: {{port: {port}, receive: [bend]}}")
        words = "--no-ros", "--web-port", "off", "--duration", "0", flag, file if flag == "--udp" else port
        assert f"port {port}: Address already in use." in vrobot("run", *words, status=2)


def client_of(port):
    return socket.create_connection(("127.0.0.1", port), PATIENCE)


def flood(client, data):
    """Send it over and over, reading nothing, until the server hangs up."""
    with suppress(ConnectionError):
        while True:
            client.sendall(data)


def test_the_log_names_the_limit_for_which_a_cells_client_was_dropped(monkeypatch, caplog):
    with robot() as ur, ExitStack() as stack:
        greedy = stack.enter_context(closing(Rtde(ur.rtde)))
        greedy.send(b"O", b"timestamp," * 1001)
        assert greedy.is_closed()
        crowd = [stack.enter_context(dashboard(ur.dashboard)) for _ in range(MOST_CLIENTS + 1)]
        assert crowd[0].is_closed()
        monkeypatch.setattr("vrobot_sim.streams._SECONDS_TO_SEND", 0.05)
        flood(stack.enter_context(client_of(ur.dashboard)), b"y" * 4000 + b"\n")
        assert crowd[-1]("robotmode") == "Robotmode: POWER_OFF"
    assert caplog.messages == [
        "The RTDE server dropped a client: a recipe has 1,000 fields at most.",
        "The Dashboard server dropped a client: it was the idlest, and the most is 128 clients.",
        "The Dashboard server dropped a client: it read nothing for 0.05 s.",
    ]


@pytest.mark.parametrize(
    ("protocol", "start", "write", "question"), [("ezb", "", "AE 10", "55"), ("firmata", "F4 02 04", "E2 10 00", "F9")]
)
def test_a_flood_of_writes_to_a_board_never_piles_up_before_a_step(protocol, start, write, question):
    with linked(**{protocol: 0}) as board, board.wire() as ask:
        waiting = []
        board.runner.witnesses.append(lambda *_: waiting.append(board.runner._jobs._queue.qsize()))
        assert ask(start + write * 2000 + question, 1)
        assert board.signal("D2") == ("servo", 16)
        assert (len(waiting), max(waiting) < 50) == (2000, True)


def test_a_controller_that_never_reads_says_too_much_or_crowds_in_is_told_the_limit(monkeypatch):
    monkeypatch.setattr("vrobot_sim.controllers.door._MOST_STRANGERS", 2)
    with running(controller="extern", speed=1) as it, ExitStack() as stack:
        port = it.runner.gate._door.listener.getsockname()[1]
        silent, wordy, deaf = (stack.enter_context(closing(Wire(port))) for _ in range(3))
        assert silent.line() == "error\tAt most 2 connections may wait without a hello."
        assert wordy("x" * 65_537) == "error\tThe controller was cut off: a line is longer than 65,536 bytes."
        deaf.socket.sendall(b"hello\t1\nenable\t1\t8\n" + b"step\t8\n" * 100)  # The camera has 1.2 MB for each.
        until(lambda: "has not read the last 16 MiB of answers" in it.text)
        until(lambda: it.runner.progress.time > 0.3)


@pytest.fixture(scope="module")
def api():
    with served(paused=True) as running:
        yield running


@pytest.mark.parametrize(
    ("call", "arguments", "limit"),
    [
        ("set_joint", {"part": "Left Wheel", "position": 1.7e308}, "position: a number is within ±1e+15"),
        ("set_gamepad", {"values": {"left": [0, 0, -1e16]}}, "values: a number is within ±1e+15"),
        ("get_x", {"robot": "x" * 4097}, "robot: a name has 4,096 characters at most"),
        ("joint_commands", {"names": ["Pan"] * 10_001}, "names: the most is 10,000 items"),
    ],
    ids=["number", "inner number", "name", "list"],
)
def test_an_argument_past_its_limit_is_refused(api, call, arguments, limit):
    assert api.refused(400, "bad_request", f"/api/calls/{call}", arguments) == f"{call}: {limit}."


def test_a_body_that_is_not_as_its_headers_say_is_refused(api):
    with api.open("/api/calls/get_x", b"no gzip", {"Content-Encoding": "gzip"}) as response:
        assert json.load(response)["error"]["code"] == "bad_request"


def test_the_websocket_answers_pings_and_names_its_limit(api):
    with connect(api.socket) as client:
        assert client.ping().wait(PATIENCE)
        with suppress(OSError):
            client.socket.sendall(struct.pack(">BBQI", 0x81, 0xFF, 2**23 + 1, 0) + bytes(2**23 + 1))
        with pytest.raises(ConnectionClosed, match=r"1009 .* The most is 8 MB in a message"):
            client.recv(PATIENCE)


def test_idle_connections_give_way_and_too_many_requests_or_uploads_are_refused(monkeypatch):
    def stall(size):
        head = f"POST /api/design/meshes HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
        stack.enter_context(client_of(api.port)).sendall(head.encode())

    def refusal(route, body=None):
        with api.open(route, body) as response:
            return response.status == 503 and json.load(response)["error"]["message"]

    monkeypatch.setattr("vrobot_sim.server.crowd._MOST_CONNECTIONS", 12)
    with served(paused=True) as api, connect(api.socket) as page, ExitStack() as stack:
        idle = [stack.enter_context(client_of(api.port)) for _ in range(20) if api.call("get_x") == 0]
        assert idle[0].recv(1) == b""
        assert page.ping().wait(PATIENCE)
        for _ in range(4):
            stall(64 * 2**20)
            api.state()
        assert until(lambda: refusal("/api/calls/get_x", {})) == "The most is 256 MB of uploads at once."
        monkeypatch.setattr("vrobot_sim.server.crowd._MOST_AT_ONCE", 5)
        assert refusal("/api/state") == "The most is 5 requests and streams at once."
        stack.close()
        until(lambda: not refusal("/api/calls/get_x", {}))
