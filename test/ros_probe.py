"""A real rclpy client, and a simulator in another process for it to talk to."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from forked import Forked
from vrobot_sim.ros.runtime import activate
from vrobot_sim.sim.calls import CALLS

PATIENCE = 120  # the first run may have to compile
NEW_PYTHON = ("-m", "vrobot_sim", "run")


def ros_type(name):
    package, kind, short_name = name.split("/")
    return getattr(import_module(f"{package}.{kind}"), short_name)


def nanoseconds(stamp):
    return stamp.sec * 10**9 + stamp.nanosec


def stamp_of(message):
    if hasattr(message, "transforms"):
        message = message.transforms[0]
    return nanoseconds(message.clock if hasattr(message, "clock") else message.header.stamp)


def matrix(translation, rotation):
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_quat([rotation.x, rotation.y, rotation.z, rotation.w]).as_matrix()
    pose[:3, 3] = translation.x, translation.y, translation.z
    return pose


def look_up(edges, target, source):
    """Return `target_from_source`, from a list of TransformStamped."""
    by_child = {edge.child_frame_id: edge for edge in edges}

    def from_root(frame):
        if frame not in by_child:
            assert frame == "odom", f"{frame} is not in tf"
            return np.eye(4)
        edge = by_child[frame]
        return from_root(edge.header.frame_id) @ matrix(edge.transform.translation, edge.transform.rotation)

    return np.linalg.inv(from_root(target)) @ from_root(source)


class Probe:
    """Keeps every message of the topics that it listens to."""

    def __init__(self, node, executor, simulator):
        self.node, self.executor, self.simulator = node, executor, simulator
        self.heard = defaultdict(list)
        self._clients = {}

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not (result := condition()):
            assert self.simulator.process.poll() is None, f"The simulator ended:\n{self.simulator.output}"
            assert time.monotonic() < deadline, f"It never happened. The simulator said:\n{self.simulator.output}"
            self.executor.spin_once(timeout_sec=0.02)
        return result

    def listen(self, topic, type_name, latched=False, reliable=True, depth=1000):
        """Subscribe, wait for the first message, and return the list that they are added to."""
        from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

        qos = QoSProfile(
            depth=depth,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        )
        self.node.create_subscription(ros_type(type_name), topic, self.heard[topic].append, qos)
        return self.until(lambda: self.heard[topic])

    def publisher(self, topic, type_name, qos=10):
        """Return a function that publishes a message with some fields, once the simulator listens."""
        publisher = self.node.create_publisher(ros_type(type_name), topic, qos)
        self.until(publisher.get_subscription_count)
        return lambda message=None, **fields: publisher.publish(message or publisher.msg_type(**fields))

    def call(self, service, type_name="std_srvs/srv/Trigger", **fields):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(ros_type(type_name), service)
        client = self._clients[service]
        self.until(client.service_is_ready)
        future = client.call_async(client.srv_type.Request(**fields))
        self.until(future.done)
        return future.result()

    def ask(self, service, expect="OK", **fields):
        """Call a service of vrobot_msgs, check the code of its result, and return the response."""
        response = self.call(service, CALLS[service.rpartition("/")[2]].type_name, **fields)
        assert response.result.code == getattr(response.result, expect), response.result.message
        return response

    def after(self, messages, seconds):
        """Wait for simulated time to pass on a topic, and return its newest message."""
        end = stamp_of(messages[-1]) + seconds * 1e9
        self.until(lambda: stamp_of(messages[-1]) >= end)
        return messages[-1]


class Simulator:
    def __init__(self, process, log):
        self.process, self._log = process, Path(log.name)

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.output:
            assert self.process.poll() is None, f"It ended:\n{self.output}"
            assert time.monotonic() < deadline, f"It never said {text!r}:\n{self.output}"
            time.sleep(0.02)


@contextmanager
def simulator(environment, *arguments, program=None, command="run"):
    """Yield a forked `vrobot run` or other command, or a new Python that is given `program`."""
    with tempfile.NamedTemporaryFile() as log:
        if program is None:
            process = Forked([command, *arguments], log.name, log.name, env=environment)
        else:
            words = [sys.executable, *program, *map(os.fspath, arguments)]
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": subprocess.STDOUT}
            process = subprocess.Popen(words, env=environment | {"PYTHONUNBUFFERED": "1"}, **streams)
        running = Simulator(process, log)
        try:
            yield running
        finally:
            running.process.send_signal(signal.SIGINT)
            try:
                running.process.wait(20)
            finally:
                running.process.kill()


@contextmanager
def probing(environment, *arguments, **options):
    """Start a simulator, and yield a probe in its domain."""
    activate()
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    context = rclpy.Context()
    domain = int(environment["ROS_DOMAIN_ID"])
    rclpy.init(args=[], context=context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("probe", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        with simulator(environment, *arguments, **options) as running:
            yield Probe(node, executor, running)
    finally:
        executor.shutdown()
        node.destroy_node()
        context.shutdown()
