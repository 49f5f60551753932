"""Tests of a robot's behaviour, without ROS and with it. Run them with `pytest examples/test_my_robot.py`."""

import pytest

pytestmark = pytest.mark.vrobot("rover", "room")


def test_the_bumper_finds_the_wall(vrobot_simulation):
    robot = vrobot_simulation.robot
    robot.drive(0.4)
    vrobot_simulation.run(10)
    assert robot.get_button("Bumper")


@pytest.mark.vrobot(speed=2)
def test_my_node_stops_short_of_the_wall(vrobot_graph):
    import rclpy
    from geometry_msgs.msg import Twist
    from sensor_msgs.msg import LaserScan

    rclpy.init()  # The fixture has chosen the domain, and shuts rclpy down again.
    node = vrobot_graph.add_node(rclpy.create_node("cautious"))
    publisher = node.create_publisher(Twist, "cmd_vel", 1)

    def on_scan(scan):
        twist = Twist()
        twist.linear.x = 0.4 if scan.ranges[len(scan.ranges) // 2] > 2.0 else 0.0
        publisher.publish(twist)

    node.create_subscription(LaserScan, "scan", on_scan, 1)

    truth = vrobot_graph.listen("ground_truth")
    vrobot_graph.wait_for(lambda: truth[-1].pose.pose.position.x > 1 and truth[-1].twist.twist.linear.x == 0)
    vrobot_graph.wait_seconds(2)
    assert 1 < vrobot_graph.call("get_pose")["x"] < 2
