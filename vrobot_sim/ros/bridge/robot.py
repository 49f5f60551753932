"""One robot's topics and service under `navigation/`."""

from array import array
from collections.abc import Container
from dataclasses import replace
from math import isfinite
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from std_msgs.msg import Header
from std_srvs.srv import SetBool
from vrobot_msgs.msg import Move, NavigationPosition, NavigationScan

from vrobot_sim.errors import CommandError
from vrobot_sim.ros.bridge.driving import STOP, Driver, Heartbeat, velocity_of
from vrobot_sim.ros.bridge.lines import position_line, scan_line
from vrobot_sim.ros.bridge.listening import Listener
from vrobot_sim.ros.bridge.positions import OwnPositions, Repeater
from vrobot_sim.ros.bridge.roster import Member
from vrobot_sim.ros.bridge.sensing import Sensing
from vrobot_sim.ros.bridge.server import Connection
from vrobot_sim.ros.bridge.settings import NONE, ODOMETRY, REPEAT, BridgeSettings
from vrobot_sim.ros.bridge.sweeps import Position, Sweep
from vrobot_sim.ros.tf_buffer import SECOND, stamp_of
from vrobot_sim.sim.checks import Warnings

_SCAN, _POSITION, _MOVE, _HOLD = "navigation/scan", "navigation/position", "navigation/move", "navigation/hold_scans"
_DEPTH = 10


def _header(stamp: int, frame: str) -> Any:
    seconds, nanoseconds = divmod(stamp, SECOND)
    return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame)


class BridgedRobot:
    """It has no endpoints until it is opened, and reads no sensor until it has an audience."""

    def __init__(
        self, node: Node, member: Member, settings: BridgeSettings, heartbeat: Heartbeat, warnings: Warnings
    ) -> None:
        self.member = member
        self.sensing: Sensing | None = None
        self.clients: set[Connection] = set()
        self.is_open = self.held = False
        self._node, self._warnings = node, warnings
        self._settings = replace(settings, no_echo=settings.no_echo + member.no_echo)
        frame = settings.base_frame or "base_link"
        self.driver = Driver(node, member.topic("cmd_vel"), frame, heartbeat, warnings)
        self._repeater, self._own_positions = Repeater(settings.odom_frame), OwnPositions()
        self._names = [member.full_name(node, name) for name in (_SCAN, _POSITION, _MOVE, _HOLD)]
        self._inputs: list[Listener] = []
        self._scan_stamp = 0

    @property
    def listeners(self) -> list[Listener]:
        return self._inputs + (self.sensing.listeners if self.sensing else [])

    def is_asked_for(self, on_graph: Container[str]) -> bool:
        return any(name in on_graph for name in self._names)

    def open(self) -> None:
        if self.is_open:
            return
        node, topic, self.is_open = self._node, self.member.topic, True
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        self._scans = node.create_publisher(NavigationScan, topic(_SCAN), _DEPTH, event_callbacks=quiet)
        self._positions = node.create_publisher(NavigationPosition, topic(_POSITION), _DEPTH, event_callbacks=quiet)
        self._inputs = [Listener(node, Move, topic(_MOVE), self._hear_move, _DEPTH)]
        if self._settings.position != ODOMETRY:
            self._inputs.append(Listener(node, NavigationPosition, topic(_POSITION), self._hear_position, _DEPTH))
        self._service = node.create_service(SetBool, topic(_HOLD), self._answer_hold)

    def close(self) -> None:
        self.driver.close()
        for listener in self.listeners:
            listener.close()
        if self.is_open:
            self._node.destroy_publisher(self._scans)
            self._node.destroy_publisher(self._positions)
            self._node.destroy_service(self._service)

    def follow_audience(self) -> None:
        wanted = self.is_open and not self.held and self._has_audience()
        if wanted and self.sensing is None:
            self.sensing = Sensing(self._node, self.member, self._settings, self._warnings, self._send)
        elif self.sensing is not None and not wanted:
            self.sensing.close()
            self.sensing = None

    def hold(self, held: bool) -> None:
        self.held = held
        self.follow_audience()

    def report(self, x: float, y: float, yaw: float, frame: str | None, reporter: Connection) -> None:
        """Take a position from a TCP client, as of the last scan."""
        if self._settings.position == ODOMETRY:
            raise CommandError("The bridge reports positions itself. Start it with its position set to repeat or none.")
        position = Position(self._scan_stamp, frame or self._settings.odom_frame, x, y, yaw)
        self._publish_position(position)
        self._pass_on(position, self.clients - {reporter})

    def _has_audience(self) -> bool:
        if self.clients or self._scans.get_subscription_count():
            return True
        own = self._settings.position == REPEAT
        return self._settings.position != NONE and bool(self._positions.get_subscription_count() > own)

    def _send(self, sweep: Sweep) -> None:
        self._scan_stamp = sweep.stamp
        position = self._repeater.after_scan(sweep.stamp) if self._settings.position == REPEAT else sweep.odometry
        scan = NavigationScan(
            header=_header(sweep.stamp, sweep.frame),
            distances=array("d", sweep.distances.tobytes()),
            bearings=array("d", sweep.bearings.tobytes()),
            lidar=sweep.lidar,
            lidar_x=sweep.lidar_x,
            lidar_y=sweep.lidar_y,
        )
        self._publish(self._scans, scan)
        if position:
            self._publish_position(position)
        if self.clients:
            lines = scan_line(sweep) + (position_line(position) if position else b"")
            for client in self.clients:
                client.offer(lines)

    def _publish_position(self, position: Position) -> None:
        stamp, frame, x, y, yaw = position
        if self._settings.position != ODOMETRY:
            self._own_positions.note(position)
        self._publish(self._positions, NavigationPosition(header=_header(stamp, frame), x=x, y=y, yaw=yaw))

    def _publish(self, publisher: Any, message: Any) -> None:
        try:
            publisher.publish(message)
        except rclpy_implementation.RCLError:  # Fast DDS 3 refuses a message while all of its buffers are in use.
            warning = f"A message on {publisher.topic_name} was dropped, because a subscriber is not keeping up."
            self._warnings.once(("dropped", publisher.topic_name), warning)

    def _hear_position(self, message: Any) -> None:
        position = Position(stamp_of(message), message.header.frame_id, message.x, message.y, message.yaw)
        if not all(map(isfinite, position[2:])):
            self._warn(_POSITION, "x, y and yaw must be finite numbers.")
        elif not self._own_positions.claim(position):
            self._pass_on(position, self.clients)

    def _pass_on(self, position: Position, clients: set[Connection]) -> None:
        self._repeater.report(position)
        for client in clients:
            client.offer(position_line(position))

    def _hear_move(self, message: Any) -> None:
        try:
            self.driver.move(velocity_of(message.direction, message.speed))
        except CommandError as error:
            self._warn(_MOVE, str(error))
            return
        if message.speed == 0 and message.direction.strip().casefold() != STOP:
            warning = "A move with a speed of 0 stands still. Give a speed in m/s, or in rad/s for left and right."
            self._warnings.once("no speed", warning)

    def _warn(self, name: str, reason: str) -> None:
        topic = self.member.full_name(self._node, name)
        self._warnings.once((name, topic, reason), f"Ignored a message on {topic}: {reason}")

    def _answer_hold(self, request: Any, response: Any) -> Any:
        self.hold(request.data)
        response.success, response.message = True, "Scans are held back." if request.data else "Scans go out."
        return response
