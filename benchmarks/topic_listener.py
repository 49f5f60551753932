"""An ordinary ROS 2 client of each robot's scan, odometry and tf. For each line of input it prints its counts."""

import json
import sys
import threading
from collections import Counter
from contextlib import suppress
from functools import partial

import rclpy
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException
from rclpy.experimental import EventsExecutor
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

_TOPICS = {"scan": LaserScan, "odom": Odometry, "tf": TFMessage}
_NANOSECONDS, _SCAN_PERIOD_NS = slice(8, 12), 100_000_000
"""Where a serialised scan has those of its stamp."""


def main() -> None:
    rclpy.init()
    node, executor, counts = rclpy.create_node("topic_listener"), EventsExecutor(), Counter()

    def count(name: str, data: bytes) -> None:
        counts[name] += 1
        if name.endswith("/scan") and int.from_bytes(data[_NANOSECONDS], "little") % _SCAN_PERIOD_NS:
            counts["off beat"] += 1

    for namespace in sys.argv[1:]:
        for topic, kind in _TOPICS.items():
            name = f"{namespace}/{topic}"
            node.create_subscription(kind, name, partial(count, name), 100, raw=True)

    def report() -> None:
        for _ in sys.stdin:
            print("counts", json.dumps(dict(counts)), flush=True)

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    executor.add_node(node)
    with suppress(ExternalShutdownException):
        while reporter.is_alive() and rclpy.ok():
            executor.spin_once(timeout_sec=0.1)
    rclpy.try_shutdown()


if __name__ == "__main__":
    main()
