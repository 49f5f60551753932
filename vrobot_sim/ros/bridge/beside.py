"""The bridge of `vrobot run`: a second node in the simulator's process, to save the time and memory of another."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rclpy.node import Node

from vrobot_sim.errors import VrobotError
from vrobot_sim.messages.outputs import robot_prefix
from vrobot_sim.ros.bridge.driving import STILL, Velocity
from vrobot_sim.ros.bridge.node import NODE_NAME, Bridge, bridging
from vrobot_sim.ros.bridge.roster import Member
from vrobot_sim.ros.bridge.settings import BridgeSettings
from vrobot_sim.sim.clock import NEVER
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.devices.lidar import LidarSpec
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.runner import Runner


def _member(rig: Rig) -> Member:
    lidars = (device.spec for device in rig.devices.values() if isinstance(device.spec, LidarSpec))
    return Member(rig.name, robot_prefix(rig), tuple(each.no_echo for each in lidars if each.no_echo is not None))


class _FleetRoster:
    """Lists the simulator's own robots, so that no real one in the same domain is driven by mistake.

    It observes the runner, and any thread may read `members`.
    """

    def __init__(self, runner: Runner) -> None:
        self.members: list[Member] = []
        self._fleet = runner.simulation._fleet
        self._revision: int | None = None
        self.observe()

    def observe(self) -> None:
        if self._revision != self._fleet.revision:
            self._revision, self.members = self._fleet.revision, [_member(rig) for rig in self._fleet.rigs.values()]

    def next_due(self) -> int:
        self.observe()
        return NEVER

    def idle(self, changed: bool) -> None:  # noqa: ARG002
        self.observe()


class _Renewal:
    """Renews each move in simulated time, since no topic keeps up with the timeout of a simulator run flat out.

    For the same reason it stands in for a stop, until the topic has brought that or any other velocity.
    """

    def __init__(self, runner: Runner, bridge: Bridge, timeout: float) -> None:
        self._runner, self._bridge, self._timeout = runner, bridge, timeout
        self._steps = max(int(timeout * runner.simulation.rate / 2), 1)
        self._moves: dict[str, Velocity] = {}
        self._own: Command | None = None
        runner.witnesses.append(self._witness)

    def next_due(self) -> int:
        if not self._bridge.is_driving:
            self._moves.clear()
            return NEVER
        return (self._runner.simulation.step_count // self._steps + 1) * self._steps

    def observe(self) -> None:
        moves = self._bridge.velocities()
        self._moves |= moves
        for robot in self._moves:
            arguments = {"robot": robot, **moves.get(robot, STILL)._asdict(), "timeout": self._timeout}
            self._own = Command("cmd_vel", arguments, "the bridge")
            with suppress(VrobotError):  # The robot has just gone, or the same move on cmd_vel gets the warning.
                self._runner.apply(self._own)

    def _witness(self, command: Command, _outcome: object) -> None:
        given = command.arguments
        is_other = command.name == "cmd_vel" and command is not self._own
        if is_other and self._moves.get(given["robot"]) != tuple(given[key] for key in Velocity._fields):
            self._moves.pop(given["robot"], None)

    def idle(self, changed: bool) -> None:
        pass


@contextmanager
def beside(sim_node: Node, runner: Runner, settings: BridgeSettings, cmd_vel_timeout: float) -> Iterator[Bridge]:
    """Run a bridge for a simulator's robots."""
    roster = _FleetRoster(runner)
    runner.observers.append(roster)
    node = Node(NODE_NAME, context=sim_node.context, enable_rosout=False, start_parameter_services=False)
    try:
        with bridging(node, settings, lambda: roster.members, runner.stop) as bridge:
            if cmd_vel_timeout:
                runner.observers.append(_Renewal(runner, bridge, cmd_vel_timeout))
            yield bridge
    finally:
        node.destroy_node()
