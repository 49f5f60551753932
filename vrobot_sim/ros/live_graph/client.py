"""What a test does with a live graph."""

import math
import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import uninstall_signal_handlers

from vrobot_sim.errors import CommandError, RosError, UnknownNameError, suggest
from vrobot_sim.ros.client import Client, RemoteRobot
from vrobot_sim.ros.fields import to_data
from vrobot_sim.ros.live_graph.messages import build, message_class
from vrobot_sim.ros.live_graph.programs import Program, Programs
from vrobot_sim.ros.spinning import interface, open_node
from vrobot_sim.sim.calls import CALLS, Call
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.clock import NANOSECONDS

_Result = TypeVar("_Result")

_PATIENCE_SECONDS = 60.0
_START_SECONDS = 600.0  # The first run on a machine compiles the kernels.
_ANSWER_SECONDS = 120.0
_DISCOVERY_SECONDS = 20.0
_POLL_SECONDS = 0.02
_DEPTH = 1000


class _Link(Client):
    """A client that knows the simulator's process, and keeps its connections to services."""

    def __init__(self, node: Any, executor: Any, simulator: Program) -> None:
        self._simulator = simulator
        self._clients: dict[str, Any] = {}
        self.has_told_of_end = False
        self._give_up_at = math.inf
        super().__init__(node, executor)

    @contextmanager
    def asking(self, command: str) -> Iterator[None]:
        """Let no call wait for ever."""
        self._command, self._give_up_at = command, time.monotonic() + _ANSWER_SECONDS
        try:
            yield
        finally:
            self._give_up_at = math.inf

    def check_running(self) -> None:
        if self._simulator.poll() is not None:
            self.has_told_of_end = True
            raise RosError(self._simulator._obituary())
        if time.monotonic() > self._give_up_at:
            raise RosError(f"The simulator did not answer {self._command} in {_ANSWER_SECONDS:g} s.")

    def spin(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        self._drop_ended_nodes()
        return super().spin(seconds, until)

    def spin_once(self) -> None:
        self._drop_ended_nodes()
        self._executor.spin_once(timeout_sec=_POLL_SECONDS)

    def _drop_ended_nodes(self) -> None:
        """The test may have shut its own rclpy down."""
        for node in self._executor.get_nodes():
            if not node.context.ok():
                self._executor.remove_node(node)

    def _service(self, call: Call, robot_prefix: str = "") -> Any:
        if (name := call.service_name(robot_prefix)) not in self._clients:
            self._clients[name] = super()._service(call, robot_prefix)
        return self._clients[name]


class LiveGraph:
    """A running simulator, and a node beside it. Callbacks run on the test's thread, and only while it waits."""

    def __init__(self, link: _Link, programs: Programs, ending: ExitStack) -> None:
        self._link, self._programs, self._ending = link, programs, ending
        self._heard: dict[str, list[Any]] = {}
        self._publishers: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<vrobot graph in ROS domain {self.domain}>"

    @property
    def node(self) -> Any:
        """An rclpy node, for whatever else the test needs."""
        return self._link.node

    @property
    def domain(self) -> int:
        return int(self._programs.environment["ROS_DOMAIN_ID"])

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return float(self.call("get_world")["time_ns"] / NANOSECONDS)

    def add_node(self, node: _Result) -> _Result:
        """Serve the callbacks of a node of the test's own during each wait, destroy it at the end, and return it."""
        own: Any = node
        if (domain := own.context.get_domain_id()) != self.domain:
            raise RosError(
                f"The node {own.get_name()!r} is in ROS domain {domain}, but this graph is in {self.domain}. "
                "Call rclpy.init() after the graph has started: in the test, or in a fixture that uses the graph."
            )
        if self._link._executor.add_node(own):
            self._ending.callback(own.destroy_node)
        return node

    def start(self, *command: str | os.PathLike[str] | float) -> Program:
        """Start a program in the graph. It is a `Popen`, with what it has printed as `output`."""
        return self._programs.start([str(word) for word in command])

    def wait_for(self, condition: Callable[[], _Result], timeout: float = _PATIENCE_SECONDS) -> _Result:
        """Serve callbacks until a function returns something true, and return that. `timeout` is in wall seconds."""
        __tracebackhide__ = True
        if not callable(condition):
            raise CommandError(f"wait_for takes a function, such as `lambda: scans`, not {condition!r}.")
        timeout = timeout if timeout == math.inf else finite(timeout, "timeout")
        return self._wait(condition, timeout, lambda: f"The condition was still false after {timeout:g} s.")

    def wait_seconds(self, seconds: float) -> None:
        """Serve callbacks until at least so much simulated time has passed."""
        __tracebackhide__ = True
        end = finite(seconds, "seconds") + (now := self.time)
        while now < end:
            self._check_programs()
            self._link.spin(_POLL_SECONDS)
            if now == (now := self.time) and self._is_paused():
                raise CommandError('Time is paused, so none will pass. Use call("step", steps=N) or call("resume").')

    def listen(self, topic: str, message_type: Any = None) -> list[Any]:
        """Subscribe, and return a list that grows by each message. For a topic of the simulator it holds the first.

        Without a class or a name such as `std_msgs/msg/String`, it waits for a publisher and takes its type.
        """
        __tracebackhide__ = True
        topic = self._resolve(topic)
        if topic in self._heard:
            return self._heard[topic]
        find = self.node.get_publishers_info_by_topic
        publishers = find(topic) if message_type else self._endpoints(find, topic, "publishes")
        offers = [publisher.qos_profile for publisher in publishers]
        lossy = any(offer.reliability == ReliabilityPolicy.BEST_EFFORT for offer in offers)
        latched = offers and all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
        qos = QoSProfile(
            depth=_DEPTH,
            reliability=ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        kind = message_class(message_type or publishers[0].topic_type)
        if publishers and kind not in (message_class(each.topic_type) for each in publishers):
            raise CommandError(f"{topic} is a {publishers[0].topic_type}, and not a {kind.__name__}.")
        heard: list[Any] = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        self._heard[topic] = heard
        if any(map(self._link.is_simulator, publishers)):
            self._wait(lambda: heard, _PATIENCE_SECONDS, lambda: f"No {kind.__name__} came on {topic}.")
        return heard

    def publish(self, topic: str, message: Any = None, /, **fields: Any) -> None:
        """Send a message once something subscribes. Given only fields, it has the type of the subscriber."""
        __tracebackhide__ = True
        if message is not None and fields:
            raise CommandError("publish takes a message or its fields, and not both.")
        topic = self._resolve(topic)
        if (publisher := self._publishers.get(topic)) is None:
            subscribers = self._endpoints(self.node.get_subscriptions_info_by_topic, topic, "subscribes to")
            kind = message_class(subscribers[0].topic_type if message is None else type(message))
            publisher = self._publishers[topic] = self.node.create_publisher(kind, topic, _DEPTH)
        kind = publisher.msg_type
        if not isinstance(message, kind | None):
            raise CommandError(f"{topic} has been published as {kind.__name__}, so it cannot take {message!r}.")
        message = build(kind, fields, kind.__name__) if message is None else message
        self._wait(
            lambda: publisher.get_subscription_count() > (topic in self._heard),
            _DISCOVERY_SECONDS,
            lambda: f"No subscriber of {topic} takes a {kind.__name__} that is not latched.",
        )
        publisher.publish(message)

    def call(self, command: str, /, robot: str | None = None, **arguments: Any) -> dict[str, Any]:
        """Call a service of the simulator by its name in `vrobot call`, and return the fields of its answer."""
        __tracebackhide__ = True
        if (call := CALLS.get(command)) is None:
            raise UnknownNameError(f"There is no command {command!r}. {suggest(command, CALLS)}")
        if missing := [each.name for each in call.parameters if not each.optional and each.name not in arguments]:
            raise CommandError(f"{command} needs {' and '.join(missing)}.")
        arguments = to_data(build(interface(call.type_name).Request, arguments, command))
        if robot is not None and not call.is_for_a_robot:
            raise CommandError(f"{command} is for the whole simulation, so it takes no robot.")
        with self._link.asking(command):
            return self._link.call(call, arguments, self._robot(robot) if call.is_for_a_robot else None)

    def _robot(self, name: str | None) -> RemoteRobot:
        self._link.discover()  # robots come and go
        if name is None and len(names := [each.name for each in self._link.robots]) > 1:
            raise UnknownNameError(f"Several robots are running, so name one with robot=. {suggest('', names)}")
        return self._link.robot(name)

    def _is_paused(self) -> bool:
        try:
            self.call("step", steps=0)
        except CommandError:
            return False
        return True

    def _resolve(self, topic: str) -> str:
        try:
            return str(self.node.resolve_topic_name(topic))
        except (RuntimeError, TypeError, ValueError):
            raise CommandError(f"{topic!r} is not a valid name for a topic.") from None

    def _endpoints(self, find: Callable[[str], list[Any]], topic: str, verb: str) -> list[Any]:
        __tracebackhide__ = True
        return self._wait(
            lambda: find(topic),
            _DISCOVERY_SECONDS,
            lambda: f"Nothing {verb} {topic}. {suggest(topic, sorted(self._link.topics()))}",
        )

    def _wait(self, condition: Callable[[], _Result], seconds: float, complaint: Callable[[], str]) -> _Result:
        __tracebackhide__ = True
        end = time.monotonic() + seconds
        while not (result := condition()):
            try:
                self._check_programs()
            except RosError:
                if result := condition():  # Perhaps it waits for that very end.
                    break
                raise
            if time.monotonic() >= end:
                raise RosError(complaint())
            self._link.spin_once()
        return result

    def _check_programs(self) -> None:
        __tracebackhide__ = True
        self._link.check_running()
        if failed := self._programs.new_failures():
            raise RosError("\n".join(program._obituary() for program in failed))


@contextmanager
def join(programs: Programs, simulator: Program) -> Iterator[LiveGraph]:
    """Wait until a simulator answers, and yield the graph. At the end, shut down the rclpy that the test started."""
    with ExitStack() as ending:
        with warnings.catch_warnings():  # A first node imports ROS's parser, which would fail a run under -W error.
            warnings.filterwarnings("ignore", category=DeprecationWarning, module="lark")
            node = ending.enter_context(open_node("vrobot_test"))
        if not rclpy.ok():
            ending.callback(uninstall_signal_handlers)
            ending.callback(rclpy.try_shutdown)
        else:
            warnings.warn("rclpy.init() came before the vrobot graph, so its nodes cannot reach it.", stacklevel=1)
        executor = SingleThreadedExecutor(context=node.context)
        ending.callback(executor.shutdown)
        executor.add_node(node)
        link = _Link(node, executor, simulator)
        graph = LiveGraph(link, programs, ending)
        graph._wait(link._roll_call.service_is_ready, _START_SECONDS, lambda: "The simulator did not start in time.")
        link.discover()
        link.learn_topics()
        yield graph
        if not link.has_told_of_end:
            link.check_running()
        if failed := [program for program in programs.new_failures() if not program._was_signalled]:
            raise RosError("\n".join(program._obituary() for program in failed))
