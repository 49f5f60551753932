"""Pairs each scan with the transforms of its stamp, whichever of them arrives first."""

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vrobot_sim.ros.bridge.echoes import Echoes, Floats
from vrobot_sim.ros.bridge.settings import ODOMETRY, BridgeSettings
from vrobot_sim.ros.tf_buffer import TfBuffer, TooOldError, TransformError, frame_name, stamp_of
from vrobot_sim.sim.checks import Warnings

_PATIENCE = 2.0
"""Wall seconds for which a lidar's scans wait for tf."""
_MOST_WAITING = 200


class Position(NamedTuple):
    stamp: int
    frame: str
    x: float
    y: float
    yaw: float


class Sweep(NamedTuple):
    stamp: int
    frame: str
    distances: Floats
    bearings: Floats
    lidar: str
    lidar_x: float
    lidar_y: float
    odometry: Position | None


@dataclass
class _Lidar:
    name: str
    echoes: Echoes
    waiting: deque[Any] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))
    newest: int | None = None
    stuck_since: float | None = None
    given_up: tuple[str, str, int] | None = None
    """The last look-up that failed for good. While there is one, scans do not wait."""


class Sweeps:
    def __init__(self, settings: BridgeSettings, robot: str, warnings: Warnings) -> None:
        self.tf = TfBuffer()
        self._settings, self._robot, self._warnings = settings, robot, warnings
        self._lidars: dict[str, _Lidar] = {}

    def add(self, name: str, scan: Any) -> None:
        if name not in self._lidars:
            heights = self._settings.min_height, self._settings.max_height
            self._lidars[name] = _Lidar(name, Echoes(self._settings.no_echo, heights))
        lidar, stamp = self._lidars[name], stamp_of(scan)
        if lidar.newest is not None and stamp < lidar.newest:
            # Time has jumped back. tf from before the jump may cover this stamp, with the robot somewhere else.
            self.tf.jump_back(lidar.newest, stamp)
            lidar.waiting.clear()
            lidar.stuck_since = lidar.given_up = None
        if lidar.given_up and self.tf.can_look_up(*lidar.given_up):
            lidar.stuck_since = lidar.given_up = None
        lidar.newest = stamp
        lidar.waiting.append(scan)

    def ready(self) -> Iterator[Sweep]:
        """Yield the sweeps that need wait no longer, each lidar's in order."""
        for lidar in self._lidars.values():
            while lidar.waiting:
                try:
                    sweep = self._place(lidar, lidar.waiting[0])
                except TooOldError:  # as the first scan often is
                    sweep = None
                except TransformError:
                    break
                lidar.waiting.popleft()
                if sweep:
                    yield sweep

    def _place(self, lidar: _Lidar, scan: Any) -> Sweep | None:
        stamp, base, odom = stamp_of(scan), self._base(), frame_name(self._settings.odom_frame)
        loss = f"Scans from {lidar.name} are left out"
        if not self._await(lidar, (base, scan.header.frame_id, stamp), loss, "base_frame, or exclude the lidar"):
            return None
        odometry, loss = None, "Scans go out with no position"
        wanted = self._settings.position == ODOMETRY
        if wanted and self._await(lidar, (odom, base, stamp), loss, "odom_frame, or set position to repeat or none"):
            pose = self.tf.look_up(odom, base, stamp)
            odometry = Position(stamp, odom, float(pose[0, 3]), float(pose[1, 3]), math.atan2(pose[1, 0], pose[0, 0]))
        if odometry or not wanted:
            lidar.stuck_since = lidar.given_up = None
        base_from_lidar = self.tf.look_up(base, scan.header.frame_id, stamp)
        x, y = base_from_lidar[:2, 3].tolist()
        return Sweep(stamp, base, *lidar.echoes.from_base(scan, base_from_lidar), lidar.name, x, y, odometry)

    def _await(self, lidar: _Lidar, look_up: tuple[str, str, int], loss: str, remedy: str) -> bool:
        """Return whether tf can answer. While there is still patience, raise `TransformError` if it cannot."""
        try:
            self.tf.check(*look_up)
        except TransformError as error:
            lidar.stuck_since = lidar.stuck_since or time.monotonic()
            if time.monotonic() - lidar.stuck_since < _PATIENCE:
                raise
            lidar.given_up = look_up
            self._warnings.once(
                ("no tf", self._robot, loss),
                f"{loss} for {self._robot}: {error} Check that tf and the scans go by one clock, and set the bridge's "
                f"{remedy}.",
            )
            return False
        return True

    def _base(self) -> str:
        if self._settings.base_frame:
            return frame_name(self._settings.base_frame)
        return "base_link" if self.tf.knows("base_link") and not self.tf.knows("base_footprint") else "base_footprint"
