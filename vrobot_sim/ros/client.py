"""A program's view of a running simulator: what is on the graph, and which robots there are."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import fromstring

from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from vrobot_sim.design.names import ros_name
from vrobot_sim.errors import RosError, UnknownNameError, suggest
from vrobot_sim.ros.spinning import open_node

_SIGN_OF_A_ROBOT = "/ground_truth"  # No real robot has it, so none is driven by mistake.
_DISCOVERY_SECONDS = 5.0  # Fast DDS may not hear of the simulator until its next announcement, up to 3 s away.
_SETTLING_SECONDS = 0.4
_PATIENCE_SECONDS = 60.0  # A sensor's first reading may have to wait for its kernels to be compiled.
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class RemoteRobot:
    name: str
    namespace: str
    """Empty for a lone robot."""

    def topic(self, name: str) -> str:
        return f"{self.namespace}/{name}"


class Client:
    """A node that has found a simulator. Make one with `connect`."""

    def __init__(self, node: Any, executor: Any) -> None:
        self.node, self._executor = node, executor
        self.namespaces: list[str] = []
        self._simulator_nodes: set[tuple[str, str]] = set()

    def discover(self) -> None:
        if not self.spin(_DISCOVERY_SECONDS, until=lambda: bool(self._find_namespaces())):
            raise RosError(
                f"No simulator is running in ROS domain {os.environ.get('ROS_DOMAIN_ID') or 0}. Start one with "
                "`vrobot run` in another terminal, and give both terminals the same ROS_DOMAIN_ID."
            )
        # A node's topics are announced one by one, and nothing marks the last.
        known, give_up = None, time.monotonic() + _DISCOVERY_SECONDS
        while known != (known := self.topics()) and time.monotonic() < give_up:
            self.spin(_SETTLING_SECONDS)
        self.namespaces = self._find_namespaces()
        self._simulator_nodes = {
            (publisher.node_namespace, publisher.node_name)
            for namespace in self.namespaces
            for publisher in self.node.get_publishers_info_by_topic(namespace + _SIGN_OF_A_ROBOT)
        }
        self.check_running()

    def topics(self) -> dict[str, list[str]]:
        """Return the types of every topic."""
        return dict(self.node.get_topic_names_and_types())

    def is_simulator(self, endpoint: Any) -> bool:
        return (endpoint.node_namespace, endpoint.node_name) in self._simulator_nodes

    def check_running(self) -> None:
        if not any(self.node.count_publishers(namespace + _SIGN_OF_A_ROBOT) for namespace in self.namespaces):
            raise RosError("The simulator has stopped. Start it again with `vrobot run`.")

    def robot(self, name: str | None) -> RemoteRobot:
        """Return the robot with this design name or ROS name, or the only one."""
        names = {namespace: namespace.lstrip("/") or self._name_of_lone_robot() for namespace in self.namespaces}
        if name is None and len(names) > 1:
            raise UnknownNameError(f"Several robots are running. Choose one with --robot: {', '.join(names.values())}.")
        for namespace, known in names.items():
            if name is None or ros_name(name) == ros_name(known):
                return RemoteRobot(known, namespace)
        raise UnknownNameError(f"No robot called {name!r} is running. {suggest(name, names.values())}")

    def latched(self, kind: type, topic: str) -> Any:
        """Return the message that a topic keeps for late subscribers."""
        received: list[Any] = []
        qos = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        subscription = self.node.create_subscription(kind, topic, received.append, qos)
        self.wait_for(lambda: [] if received else [topic])
        self.node.destroy_subscription(subscription)
        return received[-1]

    def wait_for(self, missing: Callable[[], list[str]]) -> None:
        """Receive until `missing` names no more topics."""

        def complete() -> bool:
            self.check_running()
            return not missing()

        if not self.spin(_PATIENCE_SECONDS, until=complete):
            raise RosError(f"The simulator sent nothing on {', '.join(missing())} in {_PATIENCE_SECONDS:g} s.")

    def spin(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Receive messages for a time, or until a condition holds. Return whether it does."""
        end = time.monotonic() + seconds
        while not until():
            if (left := end - time.monotonic()) <= 0:
                return False
            self._executor.spin_once(timeout_sec=min(left, _POLL_SECONDS))
        return True

    def _find_namespaces(self) -> list[str]:
        return sorted(
            topic.removesuffix(_SIGN_OF_A_ROBOT)
            for topic in self.topics()
            if topic.endswith(_SIGN_OF_A_ROBOT) and self.node.count_publishers(topic)
        )

    def _name_of_lone_robot(self) -> str:
        return fromstring(self.latched(String, "/robot_description").data).attrib["name"]


@contextmanager
def connect(purpose: str) -> Iterator[Client]:
    """Join the graph as the node `vrobot_<purpose>_<pid>`. Raises `RosError` if no simulator is there."""
    with open_node(f"vrobot_{purpose}_{os.getpid()}", enable_rosout=False, start_parameter_services=False) as node:
        executor = SingleThreadedExecutor(context=node.context)
        executor.add_node(node)
        try:
            client = Client(node, executor)
            client.discover()
            yield client
        finally:
            executor.shutdown()
