"""`ros2 launch vrobot_sim ...`, as people type it. It needs the packages built and sourced."""

import re
import shutil

import pytest

from cell_clients import dashboard, modbus, ports_of
from isolation import run
from ros_probe import simulator
from serving import until
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.sim.settings import RunSettings

pytestmark = pytest.mark.skipif(
    not (shutil.which("ros2") and shutil.which("sim_node")),
    reason="the ros2 command, from a ROS 2 installation, or a sourced colcon workspace with vrobot_sim is missing",
)
LAUNCH = ("ros2", "launch", "vrobot_sim", "sim.launch.py")


@pytest.mark.parametrize(
    ("file", "own"),
    [
        ("sim", []),
        ("slam", ["params_file"]),
        ("nav2", ["localization", "params_file"]),
        ("cell", ["robot_only", "feed_period"]),
    ],
)
def test_each_file_takes_the_nodes_parameters_and_its_own(file, own, ros_env):
    shown = run(*LAUNCH[:-1], f"{file}.launch.py", "--show-args", env=ros_env)
    shared = {*RunSettings.names(), *EndpointSettings.names(), "web_port", "bridge", "rviz", "plc_robot"}
    shared |= {"bridge_port", "bridge_position", "bridge_exclude", "firmata", "ezb", "twin", "udp"}
    assert set(re.findall(r"^ +'(\w+)':$", shown, re.MULTILINE)) == {*shared, *own}


def test_the_cell_feeds_an_arm_that_is_started_through_the_bridge(ros_env):
    words = ["cell.launch.py", "speed:=10", *(f"{name}_port:=0" for name in ("dashboard", "modbus", "rtde", "web"))]
    with simulator(ros_env, *LAUNCH[1:-1], *words, program=[shutil.which("ros2")]) as launch:
        port, modbus_port, _ = ports_of(launch)
        with dashboard(port) as ask, modbus(modbus_port) as plc:
            until(lambda: ask("brake release") == "Brake releasing")
            assert ask("load pick_place.urp").startswith("Loading program")
            until(lambda: ask("play") == "Starting program")
            until(lambda: plc.read_holding_registers(129)[0] >= 2)


@pytest.mark.parametrize("name", ["007", "1e3", "true", """my robots/it's "r": #1 [é] \\ $(x).yaml"""])
def test_text_arrives_as_typed_and_the_launch_ends_with_the_node(name, tmp_path, ros_env):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("vrobot: 1\nrobot: {name: Chosen}\n")
    output = run(*LAUNCH, f"robot:={name}", "duration:=1", "speed:=max", cwd=tmp_path, env=ros_env, timeout=200)
    assert "Simulating Chosen" in output
    assert "process has finished cleanly" in output


def test_a_mistake_is_named_and_fails_the_launch(ros_env):
    output = run(*LAUNCH, "world:=rom", "sped:=2", status=1, env=ros_env, timeout=200)
    assert "ignores sped:=. Did you mean speed:=?" in output
    assert "Did you mean 'room'?" in output
    assert "Traceback" not in output


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["nav2.launch.py", "robot:=arm"], "'arm' has no wheels"),
        (["nav2.launch.py", "localization:=gps"], "Choose from: amcl, slam, truth"),
        (["slam.launch.py", "params_file:=absent.yaml"], "absent.yaml: the file cannot be read"),
        (["sim.launch.py", "rviz:=ture"], "expected true, false or a file"),
    ],
)
def test_bad_input_gets_one_sentence_and_starts_nothing(words, sentence, tmp_path, ros_env):
    output = run(*LAUNCH[:-1], *words, status=1, env=ros_env | {"TMPDIR": str(tmp_path)}, timeout=200)
    assert output.count(sentence) == 1
    assert "Traceback" not in output
    assert "sim_node" not in output
    assert not list(tmp_path.glob("vrobot-*"))


def test_slam_runs_beside_the_bridge_and_leaves_no_files(tmp_path, ros_env):
    if Packages().share("slam_toolbox") is None:
        pytest.skip("slam_toolbox is missing")
    words = ["slam.launch.py", "rviz:=FALSE", "bridge:=True", "bridge_port:=0", "duration:=5"]
    output = run(*LAUNCH[:-1], *words, env=ros_env | {"TMPDIR": str(tmp_path)}, timeout=200)
    assert str(tmp_path / "vrobot-slam-") in output
    assert "Registering sensor" in output
    assert "The bridge is running" in output
    assert not list(tmp_path.glob("vrobot-*"))
