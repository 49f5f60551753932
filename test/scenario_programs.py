"""Programs under test, on real rclpy. The first argument says how one behaves."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import LaserScan
from vrobot_msgs.srv import SetPose, Step


def approach(node, stamped=False, on_scan=lambda scan: None):
    """Drive ahead until something is 1.5 m away."""
    publisher = node.create_publisher(TwistStamped if stamped else Twist, "cmd_vel", 10)

    def steer(scan):
        on_scan(scan)
        twist = Twist()
        twist.linear.x = 0.4 if scan.ranges[len(scan.ranges) // 2] > 1.5 else 0.0
        publisher.publish(TwistStamped(twist=twist) if stamped else twist)

    node.create_subscription(LaserScan, "scan", steer, 10)
    rclpy.spin(node)


def leave(node, how):
    def at_one_second(scan):
        if scan.header.stamp.sec:
            print("\x1b[31mgoodbye\x1b[0m \x00 <&>", file=sys.stderr)
            os.kill(os.getpid(), signal.SIGKILL) if how == "killed" else sys.exit(int(how))

    approach(node, on_scan=at_one_second)


def call(node, kind, name, **fields):
    client = node.create_client(kind, name)
    client.wait_for_service()
    rclpy.spin_until_future_complete(node, client.call_async(kind.Request(**fields)))


def step(node):
    call(node, SetPose, "set_pose", x=0.5, y=0.0)
    call(node, Step, "/sim/step", steps=100)


def tell(node, note, *arguments):
    """Write down how it was started. It has a child, and neither heeds a polite request to end."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN if "stubborn" in arguments else signal.SIG_DFL)
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    facts = {"arguments": arguments, "environment": dict(os.environ), "folder": os.getcwd()}
    draft = Path(f"{note}.{os.getpid()}.draft")
    draft.write_text(json.dumps(facts | {"processes": [os.getpid(), child.pid], "parent": os.getppid()}))
    draft.rename(draft.with_suffix(".json"))
    while "together" in arguments and len(list(draft.parent.glob("*.json"))) < 2:
        time.sleep(0.05)
    approach(node)


def use_bridge(node):
    host, _, port = os.environ["VROBOT_BRIDGE"].rpartition(":")
    assert host == "127.0.0.1"
    with socket.create_connection((host, int(port))) as connection:
        print("connected")
        for _ in connection.makefile():
            pass


BEHAVIOURS = {
    "approach": approach,
    "stamped": lambda node: approach(node, stamped=True),
    "leave": leave,
    "idle": rclpy.spin,
    "step": step,
    "tell": tell,
    "bridge": use_bridge,
}

if __name__ == "__main__":
    rclpy.init()
    print("started")
    try:
        behaviour, *rest = rclpy.utilities.remove_ros_args()[1:]
        BEHAVIOURS[behaviour](rclpy.create_node("under_test"), *rest)
    except (KeyboardInterrupt, ExternalShutdownException):
        print("interrupted")
