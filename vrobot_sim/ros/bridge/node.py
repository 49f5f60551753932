"""The bridge as a whole: its robots as they come and go, its clients, and its life."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from vrobot_sim.cell import endpoints
from vrobot_sim.ros.bridge.clients import Clients
from vrobot_sim.ros.bridge.driving import REPEAT_PERIOD, STILL, Heartbeat, Velocity
from vrobot_sim.ros.bridge.plc.station import Station
from vrobot_sim.ros.bridge.robot import BridgedRobot
from vrobot_sim.ros.bridge.roster import Roster, lidars_on_graph
from vrobot_sim.ros.bridge.server import serving
from vrobot_sim.ros.bridge.settings import BridgeSettings
from vrobot_sim.ros.chores import Chore
from vrobot_sim.ros.spinning import spinning
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sockets import address_of, listen

NODE_NAME = "bridge_node"
_MOST_ROBOTS_OPENED_AHEAD = 20
"""DDS takes time to make endpoints that grows with the square of their number. So in a larger fleet, a robot's wait
until someone asks for one of them."""
_LISTENERS_IN_A_TURN = 8
_BETWEEN_CHORES = 0.09


class Bridge:
    """Make it before the executor starts. From then on it belongs to the executor's thread."""

    def __init__(self, node: Node, settings: BridgeSettings, roster: Roster) -> None:
        self._node, self._settings, self._roster = node, settings, roster
        self._robots: dict[str, BridgedRobot] = {}
        self._heartbeat, self._warnings = Heartbeat(node), Warnings()
        self.clients = Clients(node, self._robots)
        self.station = Station(node, self._robots, settings.plc_robot, settings.endpoints.wraps_joints)
        self.address: str | None = None
        self.servers = ""
        """Where they all listen, in words."""
        self._turn = 0
        self._chores = [
            Chore(self._follow_roster, shortest_rest=_BETWEEN_CHORES),
            Chore(self._follow_audience),
            Chore(self._follow_publishers, share=0.005, shortest_rest=_BETWEEN_CHORES),
            Chore(self.station.tend, share=0.005, shortest_rest=_BETWEEN_CHORES),
            Chore(self._follow_graph, share=0.01, shortest_rest=_BETWEEN_CHORES),
        ]
        self._follow_roster()
        node.create_timer(REPEAT_PERIOD, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    @property
    def is_driving(self) -> bool:
        return bool(self._heartbeat.drivers)

    def velocities(self) -> dict[str, Velocity]:
        """Return the velocity of each robot that is being driven. Any thread may ask."""
        every = {name: robot.driver.velocity for name, robot in self._robots.copy().items()}
        return {name: velocity for name, velocity in every.items() if any(velocity)}

    def close(self) -> None:
        for robot in self._robots.values():  # All stop before any is waited for.
            robot.driver.move(STILL)
        for robot in self._robots.values():
            robot.driver.close()

    def _tick(self) -> None:
        self.station.watch()
        self._heartbeat.tick()
        for chore in self._chores:
            chore.do_if_rested()

    def _follow_roster(self) -> None:
        members = {member.name: member for member in self._roster()}
        if members == {name: robot.member for name, robot in self._robots.items()}:
            return
        for name in [name for name, robot in self._robots.items() if robot.member != members.get(name)]:
            self._robots.pop(name).close()
        for name, member in members.items():
            if name not in self._robots:
                self._robots[name] = BridgedRobot(self._node, member, self._settings, self._heartbeat, self._warnings)
            if len(members) <= _MOST_ROBOTS_OPENED_AHEAD:
                self._robots[name].open()
        self.clients.follow_robots()

    def _follow_audience(self) -> None:
        for robot in self._robots.values():
            robot.follow_audience()
            if robot.sensing:
                robot.sensing.flush()

    def _follow_graph(self) -> None:
        sensing = {robot.member: robot.sensing for robot in self._robots.values() if robot.sensing}
        unopened = [robot for robot in self._robots.values() if not robot.is_open]
        if not sensing and not unopened:
            return
        topics = dict(self._node.get_topic_names_and_types())
        if sensing:
            for member, lidars in lidars_on_graph(self._node, topics, sensing).items():
                sensing[member].follow_lidars(lidars)
        if unopened:
            on_graph = topics | dict(self._node.get_service_names_and_types())  # Either end puts a name there.
            for robot in unopened:
                if robot.is_asked_for(on_graph):
                    robot.open()

    def _follow_publishers(self) -> None:
        listeners = [listener for robot in self._robots.values() for listener in robot.listeners]
        for index in range(self._turn, self._turn + min(len(listeners), _LISTENERS_IN_A_TURN)):
            listeners[index % len(listeners)].follow_publishers()
        self._turn += _LISTENERS_IN_A_TURN


@contextmanager
def bridging(
    node: Node, settings: BridgeSettings, roster: Roster, on_failure: Callable[[BaseException], None]
) -> Iterator[Bridge]:
    """Run a bridge on threads of its own. At the end it stops what it was driving."""
    with ExitStack() as stack:
        listener = stack.enter_context(listen(settings.host, settings.port, "The bridge")) if settings.port else None
        bridge = stack.enter_context(closing(Bridge(node, settings, roster)))
        stack.enter_context(spinning(node, on_failure, may_lag=True))
        if listener is not None:
            stack.enter_context(serving(listener, bridge.clients))
            bridge.address = address_of(listener)
        served = endpoints.Served(bridge.station, bridge.station, bridge.station.arm_state)
        addresses = stack.enter_context(endpoints.serving(settings.endpoints, served))
        lines = bridge.address and f"JSON lines on {bridge.address}"
        bridge.servers = ", ".join(filter(None, [lines, str(addresses)]))
        yield bridge
