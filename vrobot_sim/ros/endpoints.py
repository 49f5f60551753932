"""A simulation's subscriptions and services, which follow its robots as they come and go."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

from rclpy.node import Node

from vrobot_sim.messages.inputs import PORT_INPUTS, robot_inputs
from vrobot_sim.messages.outputs import robot_prefix
from vrobot_sim.ros.chores import Chore
from vrobot_sim.ros.publishing import Publishers
from vrobot_sim.ros.services import offer, perform
from vrobot_sim.ros.standard import offer_standard
from vrobot_sim.ros.subscribing import Subscriber
from vrobot_sim.sim.calls import ARM_CALLS, ROBOT_CALLS, TIME_CALLS, WORLD_CALLS, Call
from vrobot_sim.sim.jobs import ShuttingDownError
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.runner import Runner

_MOST_ROBOTS_SERVED_AHEAD = 20
"""DDS takes time to make and end endpoints that grows with the square of their number, and services are most of them.
So when more robots than this arrive together, each of their services waits until it has a client."""
_INPUTS_IN_A_TURN = 8


class _RobotEndpoints:
    """Those of one namespace. They know their robot by name alone, so they outlast a reset."""

    def __init__(self, node: Node, runner: Runner, rig: Rig, cmd_vel_timeout: float) -> None:
        self._node, self._runner, self._cmd_vel_timeout = node, runner, cmd_vel_timeout
        self._prefix = robot_prefix(rig)
        self.subscribers: list[Subscriber] = []
        self._has_arm = False
        self._services: dict[str, Any] = {}
        self.unoffered = self._named(ROBOT_CALLS)
        self.serve(rig)

    def offer(self, names: Container[str] | None = None) -> None:
        """Create the services that are still missing: all, or those with these full names."""
        for name in [name for name in self.unoffered if names is None or name in names]:
            self._services[name] = offer(self._node, self.unoffered.pop(name), self._perform, self._prefix)

    def serve(self, rig: Rig) -> None:
        """A reset can give a namespace to a robot of another name, and with other topics."""
        self._robot = rig.name
        before, self.subscribers = {each.source.name: each for each in self.subscribers}, []
        for source in robot_inputs(rig, self._cmd_vel_timeout):
            subscriber = before.pop(source.name, None) or Subscriber(self._node, source, self._runner.send)
            subscriber.source = source
            self.subscribers.append(subscriber)
        for subscriber in before.values():
            subscriber.close()
        for name, call in self._named(ARM_CALLS).items() if rig.arm or self._has_arm else ():
            if rig.arm and name not in self._services:  # They never wait, since the bridge knows an arm by them.
                self._services[name] = offer(self._node, call, self._perform, self._prefix)
            elif not rig.arm:
                self._node.destroy_service(self._services.pop(name))
        self._has_arm = rig.arm is not None

    def close(self) -> None:
        for subscriber in self.subscribers:
            subscriber.close()
        for service in self._services.values():
            self._node.destroy_service(service)

    def _named(self, calls: Mapping[str, Call]) -> dict[str, Call]:
        return {self._node.resolve_service_name(call.service_name(self._prefix)): call for call in calls.values()}

    def _perform(self, call: Call, arguments: Mapping[str, Any]) -> Any:
        return perform(self._runner, call, {"robot": self._robot, **arguments})


class Endpoints:
    """Make it before the runner and the executor start. From then on it belongs to the executor's thread."""

    def __init__(self, node: Node, runner: Runner, publishers: Publishers, cmd_vel_timeout: float) -> None:
        self._node, self._runner, self._publishers, self._cmd_vel_timeout = node, runner, publishers, cmd_vel_timeout
        self._fleet = runner.simulation._fleet
        self._ports = [Subscriber(node, source, runner.send) for source in PORT_INPUTS]
        self._robots: dict[str, _RobotEndpoints] = {}
        self._match(*self._roll_call())
        offer_standard(node, runner, self._follow_fleet)
        # These come last, so that whoever finds them can count on the rest.
        for call in (*TIME_CALLS.values(), *WORLD_CALLS.values()):
            offer(node, call, self._perform)
        self._turn = 0
        self._chores = [Chore(self._follow_publishers), Chore(self._follow_clients)]

    def poll(self) -> None:
        """Call it now and then."""
        self._follow_fleet()
        for chore in self._chores:
            chore.do_if_rested()

    def _perform(self, call: Call, arguments: Mapping[str, Any]) -> Any:
        answer = perform(self._runner, call, arguments)
        self._follow_fleet()
        return answer

    def _follow_fleet(self) -> None:
        if self._revision != self._fleet.revision:
            with suppress(ShuttingDownError):
                self._match(*self._runner.call(self._roll_call).result())

    def _roll_call(self) -> tuple[int, dict[str, Rig]]:
        """On the runner's thread, bring the publishers up to date. Return the revision, and the robots by prefix."""
        self._publishers.follow_fleet()
        return self._fleet.revision, {robot_prefix(rig): rig for rig in self._fleet.rigs.values()}

    def _match(self, revision: int, robots: Mapping[str, Rig]) -> None:
        self._revision = revision
        for prefix in self._robots.keys() - robots.keys():
            self._robots.pop(prefix).close()
        ahead = len(robots) - len(self._robots) <= _MOST_ROBOTS_SERVED_AHEAD
        for prefix, robot in robots.items():
            if prefix in self._robots:
                self._robots[prefix].serve(robot)
                continue
            self._robots[prefix] = _RobotEndpoints(self._node, self._runner, robot, self._cmd_vel_timeout)
            if ahead:
                self._robots[prefix].offer()

    def _follow_publishers(self) -> None:
        """Asking who publishes one topic costs a search of the graph, so inputs take turns unless a type is amiss."""
        subscribers = self._ports + [each for robot in self._robots.values() for each in robot.subscribers]
        types = dict(self._node.get_topic_names_and_types())
        for index, subscriber in enumerate(subscribers):
            if (index - self._turn) % len(subscribers) < _INPUTS_IN_A_TURN or not subscriber.is_settled(types):
                subscriber.follow_publishers()
        self._turn += _INPUTS_IN_A_TURN

    def _follow_clients(self) -> None:
        if waiting := [robot for robot in self._robots.values() if robot.unoffered]:
            on_graph = dict(self._node.get_service_names_and_types())  # A client alone puts a name there.
            for robot in waiting:
                robot.offer(on_graph)
