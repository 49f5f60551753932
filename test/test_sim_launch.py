"""`launch/sim.launch.py`, under the real launch_testing. It needs the packages built and sourced."""

import time
import unittest

import pytest

from vrobot_sim.paths import share_dir

# From a clone's root the folder launch/ imports as an empty package, so ask for real names.
try:
    from ament_index_python import get_package_prefix
    from launch import LaunchDescription
    from launch.actions import IncludeLaunchDescription
    from launch_testing.actions import ReadyToTest
    from launch_testing.asserts import assertExitCodes
    from launch_testing.decorator import post_shutdown_test
except ImportError as error:
    pytest.skip(f"launch_testing, from a ROS 2 installation, is missing: {error}", allow_module_level=True)
try:
    get_package_prefix("vrobot_msgs")
except KeyError:
    pytest.skip("no colcon workspace with vrobot_sim and vrobot_msgs is sourced", allow_module_level=True)

LAUNCH_FILE = str(share_dir() / "launch" / "sim.launch.py")


@pytest.mark.launch_test
def generate_test_description():
    arguments = {"robot": "rover", "world": "room", "speed": "2", "cmd_vel_timeout": "0"}
    return LaunchDescription([IncludeLaunchDescription(LAUNCH_FILE, launch_arguments=arguments.items()), ReadyToTest()])


class WhileItRuns(unittest.TestCase):
    def setUp(self):
        import rclpy

        rclpy.init()
        self.addCleanup(rclpy.shutdown)
        self.node = rclpy.create_node("launch_test")
        self.addCleanup(self.node.destroy_node)

    def listen(self, kind, topic):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, 10)
        return messages

    def wait_until(self, condition):
        import rclpy

        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            rclpy.spin_once(self.node, timeout_sec=0.1)

    def test_one_command_drives_the_rover_towards_the_wall_that_it_scans(self):
        from geometry_msgs.msg import Twist
        from nav_msgs.msg import Odometry
        from sensor_msgs.msg import LaserScan

        scans, odometry = self.listen(LaserScan, "/scan"), self.listen(Odometry, "/odom")
        commands = self.node.create_publisher(Twist, "/cmd_vel", 1)
        self.wait_until(lambda: scans and odometry and commands.get_subscription_count())
        assert scans[-1].ranges[180] == pytest.approx(3.0)
        command = Twist()
        command.linear.x = 0.4
        commands.publish(command)
        self.wait_until(lambda: odometry[-1].pose.pose.position.x > 1.0 and scans[-1].ranges[180] < 2.0)
        assert self.node.count_publishers("/clock") == self.node.count_publishers("/joint_states") == 1


@post_shutdown_test()
class AfterShutdown(unittest.TestCase):
    def test_the_node_ends_cleanly(self, proc_info):
        assertExitCodes(proc_info)
