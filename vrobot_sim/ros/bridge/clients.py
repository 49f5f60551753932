"""What the bridge's TCP clients ask for, and which robot each of them has."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from rclpy.node import Node

from vrobot_sim.design.names import ros_name
from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.ros.bridge.driving import velocity_of
from vrobot_sim.ros.bridge.lines import line, read_request
from vrobot_sim.ros.bridge.robot import BridgedRobot
from vrobot_sim.ros.bridge.server import LONGEST_LINE, Connection
from vrobot_sim.ros.spinning import submit

_LONGEST_QUOTE = 100


class Clients:
    """`call` is for the server's thread. All else belongs to the executor's."""

    def __init__(self, node: Node, robots: Mapping[str, BridgedRobot]) -> None:
        self._node, self._robots = node, robots
        self._choices: dict[Connection, str | None] = {}
        """By name, so that a client has its robot again if that goes and comes back."""

    def call(self, function: Callable[[], None]) -> Future[None]:
        return submit(self._node, function)

    def greet(self, client: Connection) -> None:
        self._seat(client, self._choices.get(client) or self._obvious_choice())

    def follow_robots(self) -> None:
        for client in self._choices:
            self.greet(client)

    def answer(self, client: Connection, number: int, data: bytes | None) -> None:
        try:
            if data is None:
                raise CommandError(f"The line is longer than {LONGEST_LINE} bytes.")
            self._carry_out(client, *read_request(data))
        except CommandError as error:
            client.send(line("error", line=number, message=str(error)))
        else:
            client.send(line("ok", line=number))

    def part(self, client: Connection) -> None:
        self._unseat(client)
        del self._choices[client]

    def _carry_out(self, client: Connection, kind: str, fields: dict[str, Any]) -> None:
        if kind == "choose":
            name = self._named(fields["robot"])
            if name != self._choices[client]:
                self._unseat(client)
            self._seat(client, name)
        elif kind == "move":
            self._robot_of(client).driver.move(velocity_of(**fields), client)
        elif kind == "position":
            self._robot_of(client).report(**fields, reporter=client)
        else:
            self._robot_of(client).hold(fields["hold"])

    def _obvious_choice(self) -> str | None:
        """Return the only robot, or the one that has no namespace."""
        robots = self._robots
        return next((name for name, robot in robots.items() if len(robots) == 1 or not robot.member.prefix), None)

    def _named(self, given: str) -> str:
        """Return the robot with this name, or namespace."""
        if given in self._robots:
            return given
        for name, robot in self._robots.items():
            if robot.member.prefix == f"{given.strip('/')}/":
                return name
        for name in self._robots:
            if ros_name(name) == ros_name(given):
                return name
        given = given[:_LONGEST_QUOTE]
        raise CommandError(f"There is no robot named {given!r}. {suggest(given, self._robots)}")

    def _robot_of(self, client: Connection) -> BridgedRobot:
        name = self._choices[client]
        if name is not None and name in self._robots:
            return self._robots[name]
        problem = "No robot is chosen." if name is None else f"The robot {name!r} has gone."
        raise CommandError(f'{problem} Send {{"type": "choose", "robot": NAME}}. {suggest("", self._robots)}')

    def _seat(self, client: Connection, name: str | None) -> None:
        self._choices[client] = name
        robot = self._robots.get(name or "")
        client.send(line("robots", names=list(self._robots), chosen=name if robot else None))
        if robot:
            robot.open()
            robot.clients.add(client)

    def _unseat(self, client: Connection) -> None:
        if robot := self._robots.get(self._choices[client] or ""):
            robot.driver.release(client)
            robot.clients.discard(client)
