"""`vrobot teleop`, `topics` and `snapshot`, against a real `vrobot run`."""

import json
import os
import re
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

import numpy as np
import pexpect
import pytest
from PIL import Image

import ros_probe
from forked import run_vrobot
from isolation import run
from vrobot_sim import Simulation

VROBOT = [sys.executable, "-m", "vrobot_sim"]
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1bOD"  # Terminals write arrows in both ways.
STATUS = re.compile(r"set (\S+) m/s \| +(\S+) m/s +(\S+) deg/s \| x +(\S+) m  y +(\S+) m  yaw +(\S+) deg")
PILLAR = {"type": "cylinder", "position": [1000, 500], "diameter": 400, "height": 500, "color": [0, 160, 0]}
YARD = {"floor": {"size": [4000, 2000]}, "start": {"position": [-1000, -400], "heading": 40}, "obstacles": [PILLAR]}
OTHER_PUBLISHER = """
import signal, sys, rclpy, geometry_msgs.msg
endings = []
signal.signal(signal.SIGTERM, lambda *_: endings.append(True))
rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)  # Kilted's handler can miss a SIGTERM
node = rclpy.create_node("other")
publisher = node.create_publisher(getattr(geometry_msgs.msg, sys.argv[1]), "cmd_vel", 1)
while not (endings or publisher.get_subscription_count()):
    rclpy.spin_once(node, timeout_sec=0.1)
print("matched", flush=True)
while not endings:
    rclpy.spin_once(node, timeout_sec=0.1)
node.destroy_node()  # or the graph would show its publisher for 20 s more
"""


@contextmanager
def started(command, environment, ready):
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any(ready in line for line in process.stdout)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(15)
            finally:
                process.kill()


@contextmanager
def simulator(environment, *arguments):
    with ros_probe.simulator(environment, *arguments) as running:
        running.wait_for("Simulating")
        yield running.process


@pytest.fixture(scope="module")
def rover(module_ros_env):
    """The environment of a running rover that only a command can stop, since it has no timeout."""
    with simulator(module_ros_env, "--cmd-vel-timeout", 0):
        yield module_ros_env


def write(path, **design):
    path.write_text(json.dumps({"vrobot": 1, **design}))
    return path


@contextmanager
def teleop(environment, *arguments):
    command = [*VROBOT[1:], "teleop", *arguments]
    with pexpect.spawn(VROBOT[0], command, env=environment, encoding="utf-8", timeout=60) as terminal:
        terminal.expect("Driving rover on /cmd_vel")
        yield terminal


def hold(terminal, key, until):
    """Repeat a key as a terminal does, until the shown values meet a condition, and return them."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        terminal.send(key)
        while terminal.expect([STATUS, pexpect.TIMEOUT], timeout=0.01) == 0:
            values = map(float, terminal.match.groups())
            shown = dict(zip(("set", "forward", "turn", "x", "y", "yaw"), values, strict=True))
            if until(shown):
                return shown
    pytest.fail("teleop never showed the expected state")


def moving(forward, turn):
    return lambda shown: (shown["forward"], shown["turn"]) == (forward, turn)


@pytest.mark.parametrize(
    ("key", "forward", "turn"),
    [(UP, 0.25, 0), (DOWN, -0.25, 0), (LEFT, 0, 57), (RIGHT, 0, -57)],
    ids=["up", "down", "left", "right"],
)
def test_an_arrow_and_its_letter_drive_until_they_are_let_go(rover, key, forward, turn):
    with teleop(rover) as terminal:
        for each in (key, {UP: "w", DOWN: "S", LEFT: "a", RIGHT: "D"}[key]):
            hold(terminal, each, moving(forward, turn))
            hold(terminal, "", moving(0, 0))


def test_plus_and_minus_set_the_speed_and_a_turn_keeps_the_drive(rover):
    with teleop(rover, "--robot", "Rover") as terminal:
        terminal.send("--+")
        hold(terminal, "s", moving(-0.15, 0))
        hold(terminal, "sa", moving(-0.15, 34))
        hold(terminal, "a", lambda shown: shown["turn"] == 34 and shown["forward"] == -0.15)
        hold(terminal, "a ", moving(0, 0))


@pytest.mark.parametrize("ending", ["q", "\x03", signal.SIGTERM, signal.SIGINT], ids=["q", "ctrl-c", "term", "int"])
def test_leaving_stops_the_robot_and_restores_the_terminal(rover, ending):
    with teleop(rover) as terminal:
        assert not termios.tcgetattr(terminal.child_fd)[3] & termios.ECHO
        hold(terminal, "a", moving(0, 57))
        terminal.send("a")
        terminal.send(ending) if isinstance(ending, str) else os.kill(terminal.pid, ending)
        terminal.expect(pexpect.EOF)
        assert "Traceback" not in terminal.before
        usual = termios.ECHO | termios.ICANON | termios.ISIG
        assert termios.tcgetattr(terminal.child_fd)[3] & usual == usual
    with teleop(rover) as terminal:
        assert hold(terminal, "", lambda _: True)["turn"] == 0


@pytest.mark.parametrize("kind", ["Twist", "TwistStamped"])
def test_teleop_takes_the_type_of_another_publisher(rover, kind):
    with teleop(rover) as early, started([sys.executable, "-c", OTHER_PUBLISHER, kind], rover, "matched"):
        hold(early, "a", moving(0, 57))
        hold(early, "", moving(0, 0))
        with teleop(rover) as late:
            hold(late, "d", moving(0, -57))
            assert table(run_vrobot("topics", env=rover))["/cmd_vel"][0] == f"geometry_msgs/msg/{kind}"


def test_teleop_says_when_the_simulator_is_paused_and_when_it_has_gone(ros_env):
    with simulator(ros_env, "--paused") as process, teleop(ros_env) as terminal:
        terminal.expect("paused")
        assert "paused" in run_vrobot("topics", env=ros_env)
        process.send_signal(signal.SIGTERM)
        terminal.expect("The simulator has stopped")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 2


def test_teleop_needs_a_terminal():
    assert "not a terminal" in run_vrobot("teleop", status=2)


@pytest.mark.parametrize("command", ["teleop", "topics", "snapshot"])
def test_without_a_simulator_a_command_says_what_to_do(command, ros_env, tmp_path):
    with pexpect.spawn(VROBOT[0], [*VROBOT[1:], command], env=ros_env, cwd=tmp_path, encoding="utf-8") as terminal:
        terminal.expect(f"No simulator .* domain {ros_env['ROS_DOMAIN_ID']}.*vrobot run.*ROS_DOMAIN_ID")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["topics", "snapshot"])
def test_an_unknown_robot_is_refused(command, rover):
    assert "Did you mean 'rover'?" in run_vrobot(command, "--robot", "rovr", status=2, env=rover)


def table(output):
    return {name: rest for name, *rest in (re.split(r"  +", line) for line in output.splitlines())}


def test_topics_shows_types_directions_and_rates(rover):
    rows = table(run(*VROBOT, "topics", env=rover))
    assert rows["/servo"] == ["vrobot_msgs/msg/Servo", "in", "silent"]
    assert rows["/robot_description"] == ["std_msgs/msg/String", "out", "latched"]
    assert rows["/scan"][:2] == ["sensor_msgs/msg/LaserScan", "out"]
    assert "/rosout" not in rows


def test_topics_measures_rates_on_the_wall_clock(ros_env, tmp_path):
    robot = write(tmp_path / "robot.json", robot={"devices": [{"name": "Lidar", "type": "lidar", "rate": 20}]})
    with simulator(ros_env, robot, "--speed", 0.5, "--state-rate", 20):
        rows = table(run_vrobot("topics", env=ros_env))
    assert float(rows["/scan"][2].removesuffix(" Hz")) == pytest.approx(10, rel=0.25)


def places(picture, color):
    """Return where in the yard the pixels of a colour are. With its walls, it fills the picture's width."""
    rows, columns = np.nonzero((np.asarray(picture) == color).all(axis=2))
    wall_rows, wall_columns = np.nonzero((np.asarray(picture) == (222, 218, 208)).all(axis=2))
    centre = np.array([wall_columns.min() + wall_columns.max(), wall_rows.min() + wall_rows.max()]) / 2
    return (np.column_stack([columns, rows]) - centre) * (1, -1) * 4.2 / (np.ptp(wall_columns) + 2)


def test_a_snapshot_shows_the_camera_frame_and_a_scan_that_lies_on_the_world(ros_env, tmp_path):
    body = {"name": "Body", "shape": {"type": "cone", "diameter": 200, "length": 100, "color": [200, 0, 200]}}
    arm = {"name": "Arm", "joint": {"type": "revolute", "position": [50, 30, 200], "home": 70}}
    devices = [
        {"name": "Lidar", "type": "lidar", "part": "Arm", "rotation": [180, 0, 25], "angle": 270},
        {"name": "Front Eye", "type": "camera", "position": [0, 0, 100], "width": 161, "height": 90, "depth": True},
    ]
    file = write(tmp_path / "a.json", robot={"name": "../Scout", "parts": [body, arm], "devices": devices}, world=YARD)
    with simulator(ros_env, file, "--paused"):
        paths = run(*VROBOT, "snapshot", "new folder", env=ros_env, cwd=tmp_path).splitlines()
    assert paths == ["new folder/scout-001-top-view.png", "new folder/scout-001-front_eye.png"]
    top_view, frame = (Image.open(tmp_path / path) for path in paths)
    assert np.array_equal(frame, Simulation.load(file).robot.get_image())
    assert places(top_view, (200, 0, 200)).mean(axis=0) == pytest.approx((-1.0, -0.4), abs=0.01)
    assert places(top_view, (0, 160, 0)).mean(axis=0) == pytest.approx((1.0, 0.5), abs=0.02)
    echoes = places(top_view, (230, 30, 90))
    from_walls = np.abs(np.abs(echoes) - (2.0, 1.0)).min(axis=1)
    from_pillar = np.abs(np.linalg.norm(echoes - (1.0, 0.5), axis=1) - 0.2)
    assert np.minimum(from_walls, from_pillar).max() < 0.02
    assert (from_pillar < 0.02).any()


def test_a_snapshot_overwrites_nothing(rover, tmp_path):
    (tmp_path / "rover-007-camera.png").write_text("mine")
    paths = run_vrobot("snapshot", env=rover, cwd=tmp_path).splitlines()
    assert paths == ["rover-008-top-view.png", "rover-008-camera.png"]
    assert (tmp_path / "rover-007-camera.png").read_text() == "mine"
    assert "cannot be saved" in run_vrobot("snapshot", "rover-007-camera.png", status=2, env=rover, cwd=tmp_path)


def test_a_robot_without_sensors_gets_a_top_view(ros_env, tmp_path):
    with simulator(ros_env, "empty", "--speed", "max"):
        output = run_vrobot("snapshot", env=ros_env, cwd=tmp_path)
    assert "no camera" in output
    assert "no lidar" in output
    assert [path.name for path in tmp_path.iterdir()] == ["empty-001-top-view.png"]
