"""`bridge_node` by itself. The test's own node is the robot, as a real one or a bag would be: there is no simulator."""

import math
import signal
import sys
import time

import pytest

from bridge_client import bridge_port, connected
from isolation import run
from ros_probe import probing, ros_type, stamp_of
from tf_samples import edge, for_rclpy, scan

BRIDGE_NODE = ("-m", "vrobot_sim.ros.bridge_node", "--ros-args")
SCAN, POSITION, MOVE = (f"vrobot_msgs/msg/{name}" for name in ("NavigationScan", "NavigationPosition", "Move"))
TF, LASER = "tf2_msgs/msg/TFMessage", "sensor_msgs/msg/LaserScan"


def bridge(environment, *arguments, **parameters):
    settings = [word for name, value in ({"port": 0} | parameters).items() for word in ("-p", f"{name}:={value}")]
    return probing(environment, *settings, *arguments, program=BRIDGE_NODE)


class Robot:
    """It has only `base_link`, a lidar on a turning head, and publishers that are best effort and latch nothing."""

    def __init__(self, probe, prefix="/", lidars=("scan",)):
        from rclpy.qos import qos_profile_sensor_data

        def publisher(kind, name):
            return probe.node.create_publisher(ros_type(kind), prefix + name, qos_profile_sensor_data)

        self.probe, self.seconds = probe, 1_700_000_000
        self.tf, self.static = publisher(TF, "tf"), publisher(TF, "tf_static")
        self.lidars = [publisher(LASER, name) for name in lidars]

    def sweep(self, x=0.0):
        """Send a scan, and only then tf from either side of it. At its stamp the head looks left."""
        self.seconds += 1
        for lidar in self.lidars:
            lidar.publish(for_rclpy(scan(self.seconds, [2, math.inf])))
        self.static.publish(self.static.msg_type(transforms=[for_rclpy(edge("head", "laser", 0, (0.5, 0, 0)))]))
        for side in (-1, 1):
            seconds = self.seconds + side / 4
            head = edge("base_link", "head", seconds, rpy=(0, 0, math.pi / 2 + side))
            base = edge("odom", "base_link", seconds, (x + side, 0, 0))
            self.tf.publish(self.tf.msg_type(transforms=[for_rclpy(head), for_rclpy(base)]))

    def until(self, condition, **sweep):
        return self.probe.until(lambda: condition() or self.sweep(**sweep))


def collect(probe, topic, kind):
    probe.node.create_subscription(ros_type(kind), topic, probe.heard[topic].append, 100)
    return probe.heard[topic]


def test_robots_on_the_wall_clock_and_a_stop_when_the_bridge_ends(ros_env):
    with bridge(ros_env, all_robots=True, exclude="/b/front") as probe:
        with connected(bridge_port(probe)) as client:
            assert client.read()["names"] == []
            first = Robot(probe, "/a/", ["scan", "scan_filtered"])
            assert client.read() == {"type": "robots", "names": ["a"], "chosen": "a"}
        second = Robot(probe, "/b/", ["front", "rear"])
        scans, positions = (
            collect(probe, "/a/navigation/scan", SCAN),
            collect(probe, "/a/navigation/position", POSITION),
        )
        first.until(lambda: len(scans) > 3 and positions and not first.lidars[1].get_subscription_count(), x=3)
        assert (scans[-1].header.frame_id, scans[-1].lidar, positions[-1].x) == ("base_link", "scan", pytest.approx(3))
        assert [*scans[-1].distances, *scans[-1].bearings] == pytest.approx([2.5, math.pi / 2], abs=1e-5)
        first.seconds = 1000  # as a bag that begins again
        first.until(lambda: positions[-1].header.stamp.sec < 10**6, x=7)
        assert positions[-1].x == pytest.approx(7)

        others = collect(probe, "/b/navigation/scan", SCAN)
        second.until(lambda: len(others) > 3)
        assert {each.lidar for each in others} == {"rear"}

        commands = collect(probe, "/a/cmd_vel", "geometry_msgs/msg/TwistStamped")
        move = probe.node.create_publisher(ros_type(MOVE), "/a/navigation/move", first.tf.qos_profile)
        probe.until(lambda: len(commands) > 2 or move.publish(move.msg_type(direction=move.msg_type.LEFT, speed=0.7)))
        assert (commands[-1].twist.angular.z, commands[-1].header.frame_id) == (0.7, "base_link")
        assert stamp_of(commands[-1]) / 1e9 == pytest.approx(time.time(), abs=60)
        probe.simulator.process.send_signal(signal.SIGTERM)
        assert probe.simulator.process.wait(20) == 0
        for _ in range(200):
            probe.executor.spin_once(timeout_sec=0)
        assert commands[-1].twist.angular.z == 0
        assert "Traceback" not in probe.simulator.output


def test_repeat_gives_way_to_whoever_reports_a_position(ros_env):
    def place(message):
        return message.header.frame_id, message.x, message.y, message.yaw

    with bridge(ros_env, "-r", "__ns:=/r", position="repeat", host="127.0.0.2") as probe:
        robot, port = Robot(probe, "/r/"), bridge_port(probe, "127.0.0.2")
        scans, positions = (
            collect(probe, "/r/navigation/scan", SCAN),
            collect(probe, "/r/navigation/position", POSITION),
        )
        robot.until(lambda: len(positions) > 3 and scans, x=3)
        assert set(map(place, positions)) == {("odom", 0, 0, 0)}
        with connected(port, host="127.0.0.2") as client:
            client.do("position", x=4, y=2, yaw=1, frame="map")
            robot.until(lambda: [each.x for each in positions[-3:]] == [4, 4, 4])
            assert place(positions[-1]) == ("map", 4, 2, 1)

            report = probe.publisher("/r/navigation/position", POSITION)
            report(x=9.0)
            robot.until(lambda: positions[-1].x == 9 and stamp_of(positions[-1]))
            probe.until(lambda: stamp_of(scans[-1]) == robot.seconds * 10**9)
            begin = robot.seconds
            for x in range(10, 14):
                report(x=float(x))
                while client.read("position")["x"] != x:
                    pass
                robot.sweep()
                assert client.read("scan")["time"] == robot.seconds
            client.do("hold_scans", hold=True)
            probe.until(lambda: not robot.lidars[0].get_subscription_count())
        assert not [each for each in positions if each.header.stamp.sec > begin]


def test_none_sends_scans_alone_from_the_lidars_that_are_named(ros_env):
    no_servers = dict.fromkeys(("port", "dashboard_port", "modbus_port", "rtde_port"), "off")
    with bridge(ros_env, position="none", lidars="[/elsewhere/laser]", **no_servers) as probe:
        robot = Robot(probe, lidars=["scan", "elsewhere/laser"])
        scans, positions = collect(probe, "/navigation/scan", SCAN), collect(probe, "/navigation/position", POSITION)
        robot.until(lambda: len(scans) > 5)
        assert ({each.lidar for each in scans}, positions) == ({"/elsewhere/laser"}, [])
        probe.until(lambda: "The bridge is running." in probe.simulator.output)


def test_a_bad_parameter_is_named(ros_env):
    output = run(sys.executable, *BRIDGE_NODE, "-p", "position:=gps", env=ros_env, status=2, timeout=200)
    assert "The bridge's position: there is no mode 'gps'" in output
