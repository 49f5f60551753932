"""Robots from URDF files, in a simulator in another process, with a real rclpy client."""

import math

import numpy as np
import pytest

from ros_probe import look_up, probing, ros_type, stamp_of
from samples import BURGER, LINOROBOT, SO100, sample
from urdfs import RADIUS, XACRO, cart, fan, gazebo, hung, independent, plugin, save, sensor

ODOMETRY, JOINT_STATE, TWIST = "nav_msgs/msg/Odometry", "sensor_msgs/msg/JointState", "geometry_msgs/msg/Twist"
SCAN, TF = "sensor_msgs/msg/LaserScan", "tf2_msgs/msg/TFMessage"


def forwards(speed, turn=0.0):
    twist = ros_type(TWIST)()
    twist.linear.x, twist.angular.z = speed, turn
    return twist


class Tree:
    """A robot's tf, joints and description."""

    def __init__(self, probe, prefix=""):
        self._probe = probe
        self._static = probe.listen(f"{prefix}/tf_static", TF, latched=True)[0].transforms
        self._moving = probe.listen(f"{prefix}/tf", TF)
        self.joints = probe.listen(f"{prefix}/joint_states", JOINT_STATE)
        self.model = independent(probe.listen(f"{prefix}/robot_description", "std_msgs/msg/String", True)[0].data)

    def edges_at(self, message):
        found = self._probe.until(lambda: [each for each in self._moving if stamp_of(each) == stamp_of(message)])
        return [*self._static, *found[0].transforms]

    def assert_agrees_with_its_description(self):
        state = self._probe.after(self.joints, 0.1)
        assert sorted(state.name) == sorted(self.model.actuated_joint_names)
        self.model.update_cfg(dict(zip(state.name, state.position, strict=True)))
        edges, root = self.edges_at(state), self.model.base_link
        assert len({edge.child_frame_id for edge in edges}) == len(edges)
        for name in self.model.link_map:
            assert look_up(edges, root, name) == pytest.approx(self.model.get_transform(name, root), abs=1e-9)

    def assert_scan_lies_on_the_walls(self, scans, height):
        scan = self._probe.after(scans, 0.2)
        assert scan.angle_max == pytest.approx(scan.angle_min + (len(scan.ranges) - 1) * scan.angle_increment, abs=1e-5)
        bearings, ranges = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges)), np.array(scan.ranges)
        points = np.array([ranges * np.cos(bearings), ranges * np.sin(bearings), 0 * ranges, 1 + 0 * ranges])
        x, y, z, _ = look_up(self.edges_at(scan), "world", scan.header.frame_id) @ points
        assert np.maximum(abs(x), abs(y)) == pytest.approx(3, abs=0.06)
        assert z == pytest.approx(height)


@pytest.fixture
def bare_room(tmp_path):
    return save(tmp_path, "vrobot: 1\nworld: {floor: {size: [6 m, 6 m]}}", "bare.yaml")


@pytest.mark.parametrize(("name", "lidar", "height"), [(BURGER, "base_scan", 0.182), (LINOROBOT, "laser", 0.405)])
def test_a_sample_drives_by_cmd_vel_and_by_servo_and_scans(ros_env, bare_room, name, lidar, height):
    with probing(ros_env, sample(name), "--world", bare_room, "--cmd-vel-timeout", "0") as probe:
        tree, odometry, scans = Tree(probe), probe.listen("/odom", ODOMETRY), probe.listen("/scan", SCAN)
        probe.publisher("/cmd_vel", TWIST)(forwards(0.1, 0.5))
        probe.until(lambda: odometry[-1].pose.pose.position.x > 0.05 and odometry[-1].pose.pose.position.y > 0.005)
        tree.assert_agrees_with_its_description()
        tree.assert_scan_lies_on_the_walls(scans, height)
        assert (scans[-1].header.frame_id, len(scans[-1].ranges)) == (lidar, 360)
        servo = probe.publisher("/servo", "vrobot_msgs/msg/Servo")
        servo(port="D0", position=180.0)
        servo(port="D1", position=180.0)
        probe.until(lambda: odometry[-1].twist.twist.angular.z < -5)
        if name == BURGER:
            assert "Warning: turtlebot3_burger.urdf: Meshes are missing" in probe.simulator.output
            return
        assert probe.listen("/odom/unfiltered", ODOMETRY)[0].child_frame_id == "base_footprint"
        assert probe.listen("/imu/data", "sensor_msgs/msg/Imu")[0].header.frame_id == "imu_link"
        depth = probe.listen("/camera/depth/image_rect_raw", "sensor_msgs/msg/Image")[0]
        assert (depth.header.frame_id, depth.width, depth.encoding) == ("camera_depth_link", 640, "32FC1")


def test_the_sample_arm_obeys_joint_commands(ros_env):
    with probing(ros_env, sample(SO100)) as probe:
        tree, goal = Tree(probe), {"shoulder_pan": 0.3, "elbow_flex": -0.4, "gripper": 0.5}
        probe.publisher("/joint_commands", JOINT_STATE)(name=list(goal), position=list(goal.values()))
        probe.until(lambda: goal.items() <= set(zip(tree.joints[-1].name, tree.joints[-1].position, strict=True)))
        tree.assert_agrees_with_its_description()


def test_the_node_takes_xacro_arguments_and_each_robot_has_the_files_topics_in_its_namespace(ros_env, bare_room):
    drive = plugin("gz-sim-diff-drive-system", topic="/base/drive", odom_topic="/base/odometry")
    lidar = hung("head", xyz="0 0 $(arg height)") + sensor("head", "gpu_lidar", fan(90, 0, math.pi), topic="/lidar")
    height = '<xacro:arg name="height" default="0.9"/>'
    path = save(bare_room.parent, cart(height, hung("base_footprint"), gazebo(drive), lidar, attributes=XACRO))
    parameters = {"robot": path, "world": bare_room, "xacro_args": "'height:=0.2'", "package_paths": path.parent}
    arguments = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    with probing(ros_env, *arguments, program=("-m", "vrobot_sim.ros.sim_node", "--ros-args")) as probe:
        tree = Tree(probe)
        tree.assert_agrees_with_its_description()
        tree.assert_scan_lies_on_the_walls(probe.listen("/lidar", SCAN), RADIUS + 0.2)
        refused = probe.ask("/sim/add_robot", "BAD_DESIGN", design=f"{{urdf: {path}, xacro_args: {{height: 1}}}}")
        assert "xacro can run code" in refused.result.message
        probe.ask("/sim/add_robot", design=str(path), name="b", pose=[0.0, -1.0])
        first, second = probe.listen("/base/odometry", ODOMETRY), probe.listen("/b/base/odometry", ODOMETRY)
        probe.publisher("/b/base/drive", TWIST)(forwards(0.2))
        probe.until(lambda: second[-1].pose.pose.position.x > 0.05)
        assert first[-1].pose.pose.position.x == 0
        assert probe.listen("/b/lidar", SCAN)[0].header.frame_id == "head"
