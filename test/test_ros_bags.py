"""Bags beside the live topics, over real DDS."""

import shutil
import subprocess
from collections import defaultdict

import pytest

from isolation import run
from recordings import contents, record, vrobot
from ros_probe import probing, ros_type
from vrobot_sim.regression.bags.reading import open_bag


def listen_raw(probe, bag):
    """Subscribe to every topic of a bag, and return the bytes that each gets."""
    from rclpy.qos import DurabilityPolicy, QoSProfile

    heard = defaultdict(list)
    with open_bag(bag) as opened:
        for name, topic in opened.topics.items():
            durability = DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
            qos = QoSProfile(depth=1000, durability=durability)
            probe.node.create_subscription(ros_type(topic.type_name), name, heard[name].append, qos, raw=True)
    return heard


def unpadded(data, like):
    """DDS may round a message up to a multiple of four bytes, and count those in its header."""
    return data[:2] + data[4 : len(like)] if 0 <= len(data) - len(like) < 4 else data


def is_among(wanted, heard):
    return any(unpadded(data, wanted) == unpadded(wanted, wanted) for data in heard)


def test_the_bag_of_a_live_run_has_the_bytes_of_its_topics_and_replays(ros_env, tmp_path):
    record(tmp_path / "topics", steps=0, record_images=True, record_exclude="/camera/depth/*")
    flags = ("--record", tmp_path / "bag", "--record-images", "--record-exclude", "/camera/depth/*")
    with probing(ros_env, "--paused", *flags) as probe:
        heard = listen_raw(probe, tmp_path / "topics")
        del heard["/sim/commands"]
        probe.until(lambda: all(heard.values()))
        servo = probe.publisher("/servo", "vrobot_msgs/msg/Servo")
        ports = len(heard["/ports"])
        servo(port="D0", position=180.0)
        probe.until(lambda: len(heard["/ports"]) > ports)
        for _ in range(10):  # A few at a time, or a queue would overflow.
            count = len(heard["/imu/imu"])
            probe.ask("/sim/step", steps=4)
            probe.until(lambda count=count: len(heard["/imu/imu"]) >= count + 2)

        def missing():
            recorded = contents_so_far(tmp_path / "bag")
            if len(recorded.get("/scan", ())) < 5:
                return ["the bag"]
            return [topic for topic, live in heard.items() if not all(is_among(each, live) for each in recorded[topic])]

        probe.until(lambda: not missing())
    assert len(contents(tmp_path / "bag")["/camera/image_raw"]) == 7
    vrobot("replay", tmp_path / "bag")


def contents_so_far(folder):
    found = defaultdict(list)
    with open_bag(folder) as bag:
        for topic, _, data in bag.messages():
            found[topic].append(data)
    return found


def test_a_run_that_was_driven_at_the_whim_of_the_wall_clock_replays(ros_env, tmp_path):
    arguments = ("--ros-args", "-p", f"record:={tmp_path / 'bag'}", "-p", "speed:=3")
    with probing(ros_env, *arguments, program=("-m", "vrobot_sim.ros.sim_node")) as probe:
        odometry = probe.listen("/odom", "nav_msgs/msg/Odometry")
        send, twist = probe.publisher("/cmd_vel", "geometry_msgs/msg/Twist"), ros_type("geometry_msgs/msg/Twist")()
        for number in range(20):
            twist.linear.x, twist.angular.z = 0.2, (number % 5 - 2) / 3
            send(twist)
            probe.after(odometry, 0.1)
        assert odometry[-1].pose.pose.position.x > 0.1
        probe.ask("/sim/add_robot", design="mecanum", name="guest", pose=[-1.0, 0.5])
        probe.after(odometry, 0.3)
    assert {"/guest/odom", "/guest/tf_static"} <= contents(tmp_path / "bag").keys()
    vrobot("replay", tmp_path / "bag")


def test_a_replay_can_be_published(ros_env, tmp_path):
    record(tmp_path, steps=6000, record_topics="/scan /tf_static")
    recorded = contents(tmp_path)
    with probing(ros_env, tmp_path, "--publish", program=("-m", "vrobot_sim", "replay")) as probe:
        heard = listen_raw(probe, tmp_path)
        probe.until(lambda: len(heard["/scan"]) >= 3 and heard["/tf_static"])
        assert not probe.node.count_subscribers("/cmd_vel")
    for topic in ("/scan", "/tf_static"):
        assert all(any(is_among(each, [data]) for _, each in recorded[topic]) for data in heard[topic])


@pytest.fixture
def ros2_bag(ros_env):
    program = shutil.which("ros2", path=ros_env["PATH"])
    if not program or subprocess.run([program, "bag", "-h"], env=ros_env, capture_output=True, check=False).returncode:
        pytest.skip("ros2 bag, from a ROS 2 installation, is missing")
    return program


def test_rosbag2_plays_a_split_bag_with_its_latched_topics_latched(ros_env, ros2_bag, tmp_path):
    record(tmp_path / "bag", steps=12_000, record_split="2s", record_topics="/scan /tf_static /robot_description")
    recorded = contents(tmp_path / "bag")
    assert f"Count: {len(recorded['/scan'])} " in run(ros2_bag, "bag", "info", tmp_path / "bag", env=ros_env)
    player = ("bag", "play", tmp_path / "bag", "--disable-keyboard-controls")
    with probing(ros_env, *player, program=(ros2_bag,)) as probe:
        probe.listen("/scan", "sensor_msgs/msg/LaserScan")
        heard = listen_raw(probe, tmp_path / "bag")  # It joins after the latched messages have gone out.
        probe.until(lambda: heard["/tf_static"] and heard["/robot_description"] and len(heard["/scan"]) > 30)
    for topic in ("/scan", "/tf_static", "/robot_description"):
        assert all(any(is_among(each, [data]) for _, each in recorded[topic]) for data in heard[topic])
