"""An ordinary ROS 2 client. It prints a line when it is listening, and the monotonic time when a scan arrives."""

import time
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

_PATIENCE_S = 180


def main() -> None:
    rclpy.init()
    node, arrival = rclpy.create_node("scan_listener"), rclpy.Future()
    node.create_subscription(
        LaserScan, "/scan", lambda _: arrival.set_result(time.monotonic()), qos_profile_sensor_data
    )
    print("listening", flush=True)
    with suppress(ExternalShutdownException):
        rclpy.spin_until_future_complete(node, arrival, timeout_sec=_PATIENCE_S)
    if arrival.done():
        print("scan at", arrival.result(), flush=True)
    rclpy.try_shutdown()


if __name__ == "__main__":
    main()
