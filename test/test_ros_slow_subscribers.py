"""A reliable subscriber that does not keep up never holds the simulation back."""

import signal
import time

import pytest

from ros_probe import probing, simulator, stamp_of

SUBSCRIBER = """
import os, sys, time
import rclpy
from nav_msgs.msg import Odometry
from rclpy.qos import HistoryPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, LaserScan

os.setsid()  # The kernel may hang up on the whole group of a process that is stopped.
rclpy.init()
node = rclpy.create_node("laggard")
keep_all = QoSProfile(history=HistoryPolicy.KEEP_ALL, reliability=ReliabilityPolicy.RELIABLE)
last_few = QoSProfile(depth=2, reliability=ReliabilityPolicy.RELIABLE)
heard = set()
for kind, topic, qos in (Odometry, "/odom", keep_all), (LaserScan, "/scan", keep_all), (Image, sys.argv[1], last_few):
    node.create_subscription(kind, topic, lambda message: heard.add(type(message)), qos)
while len(heard) < 3:
    rclpy.spin_once(node)
print("matched")
while rclpy.ok():
    time.sleep(0.1)
"""


@pytest.mark.parametrize("frozen", [False, True], ids=["never reads", "never acknowledges"])
def test_time_goes_on_far_beyond_what_any_queue_holds(ros_env, frozen):
    with probing(ros_env, "--paused", "--speed", "max", "--state-rate", "100") as probe:
        clock = probe.listen("/clock", "rosgraph_msgs/msg/Clock", reliable=False, depth=1)
        with simulator(ros_env, "/camera/image_raw", program=("-c", SUBSCRIBER)) as laggard:
            probe.until(lambda: "matched" in laggard.output or laggard.process.poll() is not None)
            try:
                if frozen:
                    laggard.process.send_signal(signal.SIGSTOP)
                assert probe.call("/sim/resume").success
                # That is 12,000 odometries, where DDS keeps 5,000. Taking every tick would cost half as much again.
                probe.until(lambda: stamp_of(clock[-1]) > 120 * 10**9 or time.sleep(0.02))
                assert laggard.process.poll() is None, laggard.output
            finally:
                laggard.process.send_signal(signal.SIGCONT)
