"""The simulator's side of ros2_control's topic-based hardware. ros2_control itself is not run here.

Its plugin names all the joints of a <ros2_control> block, and lists one value for each command interface among them.
"""

import math
import shutil
import xml.etree.ElementTree as ET

import pytest
from ruamel.yaml import YAML

from isolation import run
from ros_probe import probing
from vrobot_sim import Simulation, VrobotError
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.paths import share_dir
from vrobot_sim.ros.control_settings import controller_types
from vrobot_sim.sim.commands import Command

EXAMPLE = share_dir() / "urdf" / "rover_control.urdf.xacro"
SETTINGS = share_dir() / "config" / "ros2_control" / "rover.yaml"
JOINTS = ["left_wheel", "right_wheel", "pan", "tilt"]
NAN = math.nan


def settings():
    return YAML(typ="safe").load(SETTINGS)


def sliders(tmp_path, *blocks):
    """A robot with a prismatic joint for each name. A block gives its joints' command interfaces."""
    body = "".join(
        f'<link name="{name}_link"/><joint name="{name}" type="prismatic"><parent link="base_link"/>'
        f'<child link="{name}_link"/><limit lower="-9" upper="9" effort="1" velocity="5"/></joint>'
        for block in blocks
        for name in block
    )
    for block in blocks:
        interfaces = {
            name: "".join(f'<command_interface name="{it}"/>' for it in block[name].split()) for name in block
        }
        joints = "".join(f'<joint name="{name}">{tags}</joint>' for name, tags in interfaces.items())
        body += f'<ros2_control name="{min(block)}" type="system">{joints}</ros2_control>'
    (tmp_path / "sliders.urdf").write_text(f'<robot name="bot"><link name="base_link"/>{body}</robot>')
    return Simulation.load(tmp_path / "sliders.urdf")


def after_two_seconds(sim, names, positions, velocities):
    arguments = {"robot": "bot", "names": list(names), "positions": positions, "velocities": velocities}
    Command("joint_commands", arguments).apply(sim)
    sim.run(2)
    return [sim.robot.joint_states[name] for name in names]


@pytest.mark.parametrize(
    ("block", "positions", "velocities", "expected"),
    [
        ({"a": "velocity", "b": "position", "c": "velocity"}, [1], [0.1, 0.2], [0.2, 1, 0.4]),
        ({"a": "", "b": "position", "c": "velocity", "d": "position"}, [1, 2], [0.1], [0, 1, 0.2, 2]),
        ({"a": "position", "b": "velocity position", "c": "velocity"}, [1, 2], [0.1, 0.3], [1, 2, 0.6]),
        ({"a": "position", "b": "position velocity", "c": "velocity"}, [1, NAN], [0.1, 0.3], [1, 0.2, 0.6]),
        ({"a": "acceleration", "b": "position"}, [1], [], [0, 1]),
        ({"a": "velocity", "b": "position"}, [NAN], [NAN], [0, 0]),
        ({"a": "", "b": "position"}, [1, 2], [], [1, 2]),
    ],
    ids=["mixed", "state only", "both", "one of both", "another kind", "no controller yet", "from a person"],
)
def test_ragged_arrays_are_read_by_the_urdfs_block(tmp_path, caplog, block, positions, velocities, expected):
    sim = sliders(tmp_path, {"y": "velocity", "z": ""}, block)
    assert after_two_seconds(sim, block, positions, velocities) == pytest.approx(expected)
    assert "joint_commands" not in caplog.text


def test_an_effort_moves_nothing_and_says_so(tmp_path, caplog):
    sim = sliders(tmp_path, {"a": "effort", "b": "position"})
    assert after_two_seconds(sim, "ab", [1], []) == [0, 1]
    assert "'a' takes only an effort" in caplog.text


def test_the_examples_settings_fit_its_robot():
    sim = Simulation.load(EXAMPLE)
    drive, head = (settings()[name]["ros__parameters"] for name in ("diff_drive_controller", "head_controller"))
    assert drive["left_wheel_names"] + drive["right_wheel_names"] + head["joints"] == sim.robot.joint_states.name
    forward, turn = drive["linear.x.max_velocity"], drive["angular.z.max_velocity"]
    spins = [(forward + side * turn * drive["wheel_separation"] / 2) / drive["wheel_radius"] for side in (-1, 1)]
    Command("joint_commands", {"robot": "rover", "names": JOINTS, "positions": [0, 0], "velocities": spins}).apply(sim)
    sim.run(1)
    radius = forward / turn
    assert sim.robot.get_pose() == pytest.approx((radius * math.sin(turn), radius * (1 - math.cos(turn)), turn))
    assert len(sim.robot.get_lidar_scan()) == 360


def test_controllers_are_found_however_the_file_spells_them():
    assert list(controller_types(settings(), "a")) == [
        "joint_state_broadcaster",
        "diff_drive_controller",
        "head_controller",
    ]
    manager = {"ros__parameters": {"states.type": "joint_state_broadcaster/JointStateBroadcaster"}}
    local = {"ros__parameters": {"use_local_topics": True}}
    for spelling in (
        {"/**/controller_manager": manager, "/states": local},
        {"/**": {"controller_manager": manager, **local}},
    ):
        assert list(controller_types(spelling, "a")) == ["states"]
    with pytest.raises(VrobotError, match="a names no controller"):
        controller_types(None, "a")


@pytest.mark.parametrize(
    ("controller", "key"),
    [("joint_state_broadcaster", "use_local_topics"), ("diff_drive_controller", "enable_odom_tf")],
)
def test_a_second_owner_is_refused(controller, key):
    usual = settings()
    del usual[controller]["ros__parameters"][key]
    with pytest.raises(VrobotError, match=f"{controller} would publish .* Add '{key}: "):
        controller_types(usual, "a")


def test_over_dds_one_command_holds_and_the_states_suit_the_plugin(ros_env, tmp_path):
    with probing(ros_env, EXAMPLE, "--speed", "5") as probe:
        description = probe.listen("/robot_description", "std_msgs/msg/String", latched=True)[-1].data
        block = ET.fromstring(description).find("ros2_control")
        topics = {each.get("name"): each.text for each in block.iterfind("hardware/param")}
        assert [joint.get("name") for joint in block.iterfind("joint")] == JOINTS
        for joint in block.iterfind("joint"):
            assert [each.get("name") for each in joint.iterfind("state_interface")] == ["position", "velocity"]

        states = probe.listen(topics["joint_states_topic"], "sensor_msgs/msg/JointState", reliable=False)
        send = probe.publisher(topics["joint_commands_topic"], "sensor_msgs/msg/JointState", qos=1)
        send(name=JOINTS, position=[NAN, NAN], velocity=[NAN, NAN])
        probe.after(states, 0.5)
        send(name=JOINTS, position=[0.4321, -0.25], velocity=[-9.0, 0.001])
        probe.until(lambda: states[-1].position[0] < -4 * math.pi)  # long after any timeout, and not wrapped
        last = states[-1]
        assert last.name == JOINTS
        assert not last.effort  # The plugin would store it in an interface that is not there.
        # The plugin falls silent only when the state is within 1e-5 of its command.
        assert [*last.velocity[:2], *last.position[2:]] == pytest.approx([-9, 0.001, 0.4321, -0.25], abs=1e-9)
        assert "joint_commands" not in probe.simulator.output


@pytest.mark.skipif(
    not (shutil.which("ros2") and shutil.which("sim_node")),
    reason="the ros2 command, from a ROS 2 installation, or a sourced colcon workspace with vrobot_sim is missing",
)
class TestLaunchFile:
    @pytest.fixture
    def refusal(self, ros_env):
        def launch(*words):
            output = run(
                "ros2", "launch", "vrobot_sim", "ros2_control.launch.py", *words, status=1, env=ros_env, timeout=100
            )
            assert "process started" not in output
            return output

        return launch

    def test_it_names_the_package_to_install(self, refusal):
        if Packages().share("joint_state_topic_hardware_interface"):
            pytest.skip("joint_state_topic_hardware_interface is installed, so it cannot be named as missing")
        assert "-joint-state-topic-hardware-interface" in refusal()

    def test_it_names_a_mistake_in_its_arguments(self, refusal, tmp_path):
        (tmp_path / "mine.yaml").write_text(SETTINGS.read_text().replace("enable_odom_tf: false", ""))
        assert "Add 'enable_odom_tf: false'" in refusal(f"params_file:={tmp_path / 'mine.yaml'}")
        assert "params_file cannot be read" in refusal(f"params_file:={tmp_path}")
        assert "needs params_file" in refusal("robot:=arm")
