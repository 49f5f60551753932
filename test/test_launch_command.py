"""`ros2 launch vrobot_sim sim.launch.py`, as people type it. It needs the packages built and sourced."""

import re
import shutil

import pytest

from isolation import run
from vrobot_sim.sim.settings import RunSettings

pytestmark = pytest.mark.skipif(
    not (shutil.which("ros2") and shutil.which("sim_node")),
    reason="the ros2 command, from a ROS 2 installation, or a sourced colcon workspace with vrobot_sim is missing",
)
LAUNCH = ("ros2", "launch", "vrobot_sim", "sim.launch.py")


def test_its_arguments_are_the_nodes_parameters(ros_env):
    shown = run(*LAUNCH, "--show-args", env=ros_env)
    assert re.findall(r"^ +'(\w+)':$", shown, re.MULTILINE) == RunSettings.names()


@pytest.mark.parametrize("name", ["007", "1e3", "true", """my robots/it's "r": #1 [é] \\ $(x).yaml"""])
def test_text_arrives_as_typed_and_the_launch_ends_with_the_node(name, tmp_path, ros_env):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("vrobot: 1\nrobot: {name: Chosen}\n")
    output = run(*LAUNCH, f"robot:={name}", "duration:=1", "speed:=max", cwd=tmp_path, env=ros_env, timeout=200)
    assert "Simulating Chosen" in output
    assert "process has finished cleanly" in output


def test_a_mistake_is_named_and_fails_the_launch(ros_env):
    output = run(*LAUNCH, "world:=rom", status=1, env=ros_env, timeout=200)
    assert "Did you mean 'room'?" in output
    assert "Traceback" not in output
