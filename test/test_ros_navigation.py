"""What the stacks rely on, over real DDS and without them: the fitted names, the scans, and `localization_node`."""

import json
import math
import sys

import numpy as np
import pytest
from ruamel.yaml import YAML

from builders import cart
from isolation import run
from ros_probe import look_up, matrix, probing, simulator, stamp_of

FANS = {
    "Fan": {"angle": 270, "beams": 541},
    "Odd": {"beams": 897},
    "Nearly": {"angle": 355, "beams": 72},
    "Gazebo": {"min_angle": "-3.1416 rad", "max_angle": "3.1416 rad", "beams": 360},
    "Burger": {"min_angle": 0, "max_angle": "6.28 rad", "beams": 360},
}
LIDARS = [{"name": name, "type": "lidar", "position": [0, 0, 200], **fan} for name, fan in FANS.items()]
START = (1.0, -0.5, math.radians(30))
DESIGN = {
    "vrobot": 1,
    "robot": cart(devices=LIDARS, odometry={"scale_error": "20 %"}),
    "world": {
        "robots": [
            {"name": "a", "start": {"position": [1000, -500], "heading": 30}},
            {"name": "b", "start": {"position": [-1000, 0]}},
        ]
    },
}


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    path = tmp_path_factory.mktemp("navigation") / "pair.json"
    path.write_text(json.dumps(DESIGN))
    return path


@pytest.fixture(scope="module")
def fitted(design, module_ros_env):
    """The file of parameters of the robot `a`. With no package in sight, the program names what to install."""
    command = (sys.executable, "-m", "vrobot_sim.ros.fit_navigation", "nav2", design.parent, f"robot:={design}")
    said = run(*command, status=2, env=module_ros_env | {"AMENT_PREFIX_PATH": "", "ROS_DISTRO": "kilted"})
    assert "sudo apt install ros-kilted-navigation2" in said
    assert said.count("\n") == 1
    return design.parent / "a" / "params.yaml"


@pytest.fixture(scope="module")
def probe(design, module_ros_env):
    with probing(module_ros_env, design, "--cmd-vel-timeout", "0") as probe:
        probe.listen("/a/tf", "tf2_msgs/msg/TFMessage")
        probe.listen("/a/ground_truth", "nav_msgs/msg/Odometry")
        yield probe


def localization_node(environment, fitted, localization):
    parameters = YAML(typ="safe").load(fitted)["/a/localization_node"]["ros__parameters"]
    words = ["--ros-args", "-r", "__ns:=/a"]
    for name, value in (parameters | {"nav2": False, "localization": localization}).items():
        words += ["-p", f"{name}:={value}"]
    return simulator(environment, *words, program=("-m", "vrobot_sim.ros.localization_node"))


def drive_off(probe):
    """Go far enough for the odometry to be 6 cm out."""
    probe.call("/sim/reset")
    truth = probe.heard["/a/ground_truth"]
    probe.after(truth, 0.1)
    probe.publisher("/a/joint_commands", "sensor_msgs/msg/JointState")(name=["left", "right"], velocity=[12.0, 11.0])
    probe.until(lambda: math.dist(START[:2], (truth[-1].pose.pose.position.x, truth[-1].pose.pose.position.y)) > 0.3)


def test_ros_reads_the_fitted_file_as_yaml_does(fitted, probe):
    import rclpy

    for full_name, section in YAML(typ="safe").load(fitted).items():
        namespace, _, name = full_name.rpartition("/")
        options = {"automatically_declare_parameters_from_overrides": True, "start_parameter_services": False}
        arguments = ["--ros-args", "--params-file", str(fitted)]
        node = rclpy.create_node(name, namespace=namespace, context=probe.node.context, cli_args=arguments, **options)
        for key, value in section["ros__parameters"].items():
            read = node.get_parameter(key).value
            assert repr(list(read) if isinstance(value, list) else read) == repr(value), key
        node.destroy_node()


def test_the_fitted_scan_suits_a_best_effort_reader_and_has_tf_to_the_fitted_base_at_its_stamp(fitted, probe):
    amcl = YAML(typ="safe").load(fitted)["/a/amcl"]["ros__parameters"]
    (static, *_) = probe.listen("/a/tf_static", "tf2_msgs/msg/TFMessage", latched=True)
    scan = probe.after(probe.listen(amcl["scan_topic"], "sensor_msgs/msg/LaserScan", reliable=False), 0.1)
    (moving, *_) = probe.until(lambda: [tf for tf in probe.heard["/a/tf"] if stamp_of(tf) == stamp_of(scan)])
    mount = look_up([*moving.transforms, *static.transforms], amcl["base_frame_id"], scan.header.frame_id)
    assert mount[:3, 3] == pytest.approx((0, 0, 0.2))
    assert scan.range_max == amcl["laser_max_range"]
    assert scan.angle_max - scan.angle_min > 6.2


@pytest.mark.parametrize("topic", ["scan", *(f"{name.lower()}/scan" for name in list(FANS)[1:])])
def test_slam_toolbox_would_accept_the_count_of_beams(probe, topic):
    """It expects a beam at each end of the span, unless the span is a full circle that does not have that many."""
    scan = probe.listen(f"/a/{topic}", "sensor_msgs/msg/LaserScan")[0]
    span, step = float(np.float32(scan.angle_max) - np.float32(scan.angle_min)), scan.angle_increment
    with_both_ends = round(span / step) + 1
    closes = abs(span - math.tau) < step and not (span > math.radians(350) and with_both_ends == len(scan.ranges))
    assert len(scan.ranges) == with_both_ends - closes


def test_with_truth_the_map_is_the_world_however_odometry_drifts(probe, fitted, module_ros_env):
    tf = probe.heard["/a/tf"]

    def corrections():
        return [edge for message in tf for edge in message.transforms if edge.header.frame_id == "map"]

    with localization_node(module_ros_env, fitted, "truth") as node:
        probe.until(corrections)
        drive_off(probe)
        probe.publisher("/a/joint_commands", "sensor_msgs/msg/JointState")(name=["left", "right"], velocity=[0.0, 0.0])
        probe.until(lambda: not probe.heard["/a/ground_truth"][-1].twist.twist.linear.x)
        truth = probe.after(probe.heard["/a/ground_truth"], 0.1)
        edge = probe.until(lambda: stamp_of(corrections()[-1]) > stamp_of(truth) + 3e8 and corrections()[-1])
    assert node.process.returncode == 0
    odometry = next(message for message in reversed(tf) if message.transforms[0].header.frame_id == "odom")
    map_from_odom = matrix(edge.transform.translation, edge.transform.rotation)
    assert edge.child_frame_id == "odom"
    assert math.dist(map_from_odom[:2, 3], START[:2]) > 0.05
    assert map_from_odom @ look_up(odometry.transforms, "odom", "base_footprint") == pytest.approx(
        matrix(truth.pose.pose.position, truth.pose.pose.orientation), abs=1e-9
    )


def test_amcl_is_told_the_start_after_a_reset_and_not_before(probe, fitted, module_ros_env):
    from geometry_msgs.msg import PoseWithCovarianceStamped

    poses = []
    truth, command = probe.heard["/a/ground_truth"], probe.publisher("/a/joint_commands", "sensor_msgs/msg/JointState")
    probe.node.create_subscription(PoseWithCovarianceStamped, "/a/initialpose", poses.append, 10)
    with localization_node(module_ros_env, fitted, "amcl"):
        probe.until(lambda: drive_off(probe) or poses)  # Only its answer to a reset shows that DDS has joined it up.
        since = stamp_of(truth[-1])
        command(name=["left", "right"], velocity=[5.0, -5.0])
        before_reset = stamp_of(probe.after(truth, 1.5))
        probe.call("/sim/reset")
        (start,) = probe.until(lambda: [pose for pose in poses if stamp_of(pose) > since])
        assert stamp_of(start) >= before_reset
    position, rotation = start.pose.pose.position, start.pose.pose.orientation
    assert start.header.frame_id == "map"
    assert (position.x, position.y, 2 * math.atan2(rotation.z, rotation.w)) == pytest.approx(START)
