"""A program's view of a running simulator: its robots, its services, and what is on the graph."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile

from vrobot_sim.design.names import ros_name
from vrobot_sim.errors import CommandError, RosError, UnknownNameError, suggest
from vrobot_sim.ros.domains import own_domain
from vrobot_sim.ros.fields import fill, to_data
from vrobot_sim.ros.spinning import interface, open_node
from vrobot_sim.sim.calls import ARM_CALLS, CALLS, Call

_SIGN_OF_THE_SIMULATOR = "/ports"
_DISCOVERY_SECONDS = 5.0  # Fast DDS may not hear of the simulator until its next announcement, up to 3 s away.
_SETTLING_SECONDS = 0.4
_ASK_AGAIN_SECONDS = 1.0
_PATIENCE_SECONDS = 60.0  # A sensor's first reading may have to wait for its kernels to be compiled.
_POLL_SECONDS = 0.02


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
        self.robots: list[RemoteRobot] = []
        self._roll_call = self._service(CALLS["get_robots"])
        self._simulator_nodes: set[tuple[str, str]] = set()

    def discover(self) -> None:
        """Find the simulator, and ask it for its robots. No real robot is among them, so none is driven by mistake."""
        while not self.spin(_DISCOVERY_SECONDS, until=self._roll_call.service_is_ready):
            if not self._graph_is_growing():
                raise RosError(
                    f"No simulator is running in ROS domain {own_domain()}. Start one with "
                    "`vrobot run` in another terminal, and give both terminals the same ROS_DOMAIN_ID."
                )
        # A response is lost if the simulator has not yet heard of this node. Once one has come, it has.
        asked: list[Any] = []

        def answered() -> Any:
            return next((future for future in asked if future.done()), None)

        while not answered():
            self.check_running()
            asked.append(self._roll_call.call_async(self._roll_call.srv_type.Request()))
            self.spin(_ASK_AGAIN_SECONDS, until=answered)
        self.robots = [RemoteRobot(each["name"], each["ros_namespace"]) for each in _answer(answered())["robots"]]

    def learn_topics(self) -> None:
        """Wait until the graph is known. `topics` and `is_simulator` are complete only after this."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while self._graph_is_growing() and time.monotonic() < give_up:
            self.check_running()
        publishers = self.node.get_publishers_info_by_topic(_SIGN_OF_THE_SIMULATOR)
        self._simulator_nodes = {(publisher.node_namespace, publisher.node_name) for publisher in publishers}

    def topics(self) -> dict[str, list[str]]:
        """Return the types of every topic."""
        return {name: types for name, types in self.node.get_topic_names_and_types() if "/_" not in name}

    def is_simulator(self, endpoint: Any) -> bool:
        return (endpoint.node_namespace, endpoint.node_name) in self._simulator_nodes

    def check_running(self) -> None:
        if not self._roll_call.service_is_ready():
            raise RosError("The simulator has stopped. Start it again with `vrobot run`.")

    def robot(self, name: str | None) -> RemoteRobot:
        """Return the robot with this design name or ROS name, or the only one."""
        names = [robot.name for robot in self.robots]
        if not names:
            raise UnknownNameError("The simulator has no robot. Add one: vrobot call add_robot rover")
        if name is None and len(names) > 1:
            raise UnknownNameError(f"Several robots are running, so name one with --robot. {suggest('', names)}")
        if name is None:
            return self.robots[0]
        matches = [robot for robot in self.robots if robot.name == name]
        matches += [robot for robot in self.robots if robot.namespace.endswith(f"/{ros_name(name)}")]
        matches += [robot for robot in self.robots if ros_name(robot.name) == ros_name(name)]
        if not matches:
            raise UnknownNameError(f"No robot called {name!r} is running. {suggest(name, names)}")
        return matches[0]

    def owner(self, topic: str) -> RemoteRobot | None:
        """Return the robot with the longest namespace that a topic is in."""
        around = (robot for robot in self.robots if topic.startswith(robot.topic("")))
        return max(around, key=lambda robot: len(robot.namespace), default=None)

    def call(self, call: Call, arguments: Mapping[str, Any], robot: RemoteRobot | None = None) -> dict[str, Any]:
        """Call a service, and return the fields of its response. Raises `CommandError` if it reports a failure."""
        service = self._service(call, robot.topic("") if robot else "")
        if robot and call.name in ARM_CALLS and not self.spin(_DISCOVERY_SECONDS, until=service.service_is_ready):
            raise UnknownNameError(f"{robot.name!r} has no arm controller, as the template ur5e has.")
        self.wait_for(lambda: [] if service.service_is_ready() else [service.srv_name])
        future = service.call_async(fill(service.srv_type.Request(), arguments))
        while not self.spin(_ASK_AGAIN_SECONDS, until=future.done):
            self.check_running()
            if not service.service_is_ready():
                raise RosError(f"{service.srv_name} has gone without an answer: its robot was removed.")
        return _answer(future)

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

    def spin(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Receive messages for a time, or until a condition holds. Return whether it does."""
        end = time.monotonic() + seconds
        while not until():
            if (left := end - time.monotonic()) <= 0:
                return False
            self._executor.spin_once(timeout_sec=min(left, _POLL_SECONDS))
        return True

    def _service(self, call: Call, robot_prefix: str = "") -> Any:
        return self.node.create_client(interface(call.type_name), call.service_name(robot_prefix))

    def _graph_is_growing(self) -> bool:
        """A node's topics and services are announced one by one, and nothing marks the last."""
        before = len(self.node.get_topic_names_and_types(no_demangle=True))
        self.spin(_SETTLING_SECONDS)
        return len(self.node.get_topic_names_and_types(no_demangle=True)) > before


def _answer(future: Any) -> dict[str, Any]:
    fields: dict[str, Any] = to_data(future.result())
    result = fields.pop("result", None) or {"code": not fields.pop("success"), "message": fields.pop("message")}
    if result["code"]:
        raise CommandError(result["message"])
    if result["message"]:
        print(f"warning: {result['message']}", file=sys.stderr)
    return fields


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
