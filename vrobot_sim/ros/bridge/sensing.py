"""Reads one robot's lidars and tf. It exists only while someone wants the sweeps."""

from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from vrobot_sim.design.names import ros_name
from vrobot_sim.errors import suggest
from vrobot_sim.ros.bridge.listening import Listener
from vrobot_sim.ros.bridge.roster import Member
from vrobot_sim.ros.bridge.settings import BridgeSettings
from vrobot_sim.ros.bridge.sweeps import Sweep, Sweeps
from vrobot_sim.ros.tf_buffer import frame_name
from vrobot_sim.sim.checks import Warnings

_TF_DEPTH, _SCAN_DEPTH = 100, 10
_SCANS_BEFORE_DOUBT = 30
"""By then, every lidar has probably been found."""


class Sensing:
    def __init__(
        self, node: Node, member: Member, settings: BridgeSettings, warnings: Warnings, send: Callable[[Sweep], None]
    ) -> None:
        self._node, self._member, self._settings, self._warnings, self._send = node, member, settings, warnings, send
        self._sweeps = Sweeps(settings, member.name, warnings)
        moving, static = partial(self._hear_tf, False), partial(self._hear_tf, True)
        self._tf = [
            Listener(node, TFMessage, member.topic("tf_static"), static, _TF_DEPTH, latched=True),
            Listener(node, TFMessage, member.topic("tf_static"), static, _TF_DEPTH),  # Some bags do not latch it.
            Listener(node, TFMessage, member.topic("tf"), moving, _TF_DEPTH),
        ]
        self._found: Collection[str] = ()
        self._lidars: dict[str, Listener] = {}
        self._owners: dict[Hashable, str] = {}
        """The topic that speaks for each fan of beams. One lidar may have several, such as scan and scan_filtered."""
        self._frames: set[str] = set()
        self._scans_heard = 0

    @property
    def listeners(self) -> list[Listener]:
        return [*self._tf, *self._lidars.values()]

    def follow_lidars(self, found: Collection[str]) -> None:
        """Take the LaserScan topics that the robot has now, without its namespace."""
        found = self._settings.lidars or sorted(found)
        if found == self._found:
            return
        self._found = found
        self._owners = {fan: name for fan, name in self._owners.items() if name in found}
        for name in self._lidars.keys() - found:
            self._lidars.pop(name).close()
        for name in found:
            if name not in self._lidars and not self._is_excluded(name):
                hear = partial(self._hear_scan, name)
                self._lidars[name] = Listener(self._node, LaserScan, self._member.topic(name), hear, _SCAN_DEPTH)

    def flush(self) -> None:
        for sweep in self._sweeps.ready():
            self._send(sweep)

    def close(self) -> None:
        for listener in self.listeners:
            listener.close()

    def _hear_tf(self, static: bool, message: Any) -> None:
        self._sweeps.tf.add(message.transforms, static)
        self.flush()

    def _hear_scan(self, name: str, scan: Any) -> None:
        frame = frame_name(scan.header.frame_id)
        self._frames.add(frame)
        if self._is_excluded(frame):
            self._lidars.pop(name).close()
            return
        if not self._settings.lidars:
            fan = frame, scan.angle_min, scan.angle_increment, len(scan.ranges)
            if not self._claim(fan, name):
                return
        self._scans_heard += 1
        if self._scans_heard == _SCANS_BEFORE_DOUBT:
            self._doubt_exclusions()
        self._sweeps.add(name, scan)
        self.flush()

    def _claim(self, fan: Hashable, name: str) -> bool:
        """Of two topics with the same beams, keep the one with the shorter name. Return whether it is this one."""
        owner = self._owners.get(fan, name)
        kept, dropped = sorted((owner, name), key=lambda each: (len(each), each))
        self._owners = {other: each for other, each in self._owners.items() if each != name} | {fan: kept}
        if dropped != kept and dropped in self._lidars:
            self._lidars.pop(dropped).close()
        return kept == name

    def _is_excluded(self, name: str) -> bool:
        return any(self._means(given, name) for given in self._settings.exclude)

    def _means(self, given: str, name: str) -> bool:
        """A lidar goes by its topic, in full or not, by its frame, and by its name in a design."""
        if given.startswith("/") and given == self._member.full_name(self._node, name):
            return True
        return given == name or ros_name(given) in {name, name.removesuffix("/scan")}

    def _doubt_exclusions(self) -> None:
        names = [*self._found, *sorted(self._frames)]
        for given in self._settings.exclude:
            if not any(self._means(given, name) for name in names):
                self._warnings.once(
                    ("exclude", given),
                    f"The bridge is to exclude {given!r}, but {self._member.name} has no such lidar. "
                    f"{suggest(given, names)}",
                )
