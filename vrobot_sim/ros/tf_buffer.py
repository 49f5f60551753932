"""Recent transforms, looked up at any stamp as tf2 does it. The ROS wheels have no tf2_ros."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from transforms3d.quaternions import quat2mat

from vrobot_sim.errors import RosError

Matrix = NDArray[np.float64]
_Pose = tuple[float, ...]
"""x, y and z, and then a quaternion as w, x, y, z."""

SECOND = 10**9
_MOST_DISORDER = SECOND // 2
"""A transform that is further than this behind the newest of its frame shows that time has jumped back."""
_QUATERNION_TOLERANCE = 0.01  # as tf2


class TransformError(RosError):
    """tf does not tell where a frame was. It may later."""


class TooOldError(TransformError):
    """The stamp is from before the transforms that are kept, so waiting will not help."""


def stamp_of(message: Any) -> int:
    """Return the stamp of a message's header, in nanoseconds."""
    return int(message.header.stamp.sec * SECOND + message.header.stamp.nanosec)


def frame_name(frame_id: str) -> str:
    """Drivers and bags from ROS 1 put a slash in front."""
    return frame_id.removeprefix("/")


def _pose(position: Any, orientation: Any) -> _Pose:
    return position.x, position.y, position.z, orientation.w, orientation.x, orientation.y, orientation.z


def _matrix(pose: _Pose) -> Matrix:
    matrix = np.eye(4)
    matrix[:3, 3], matrix[:3, :3] = pose[:3], quat2mat(pose[3:])
    return matrix


def _is_sound(pose: _Pose) -> bool:
    return all(map(math.isfinite, pose)) and abs(sum(part * part for part in pose[3:]) - 1) < _QUATERNION_TOLERANCE


def _between(before: _Pose, after: _Pose, share: float) -> _Pose:
    """Move in a straight line, and turn the short way round at a steady rate."""
    position = np.add(before[:3], share * np.subtract(after[:3], before[:3]))
    start, end = (np.array(pose[3:]) / math.hypot(*pose[3:]) for pose in (before, after))
    cosine = float(start @ end)
    turns = math.acos(min(abs(cosine), 1.0)) / math.pi
    weights = (1 - share) * np.sinc((1 - share) * turns), math.copysign(share, cosine) * np.sinc(share * turns)
    return (*position, *(weights[0] * start + weights[1] * end))  # quat2mat scales it to unit length


class _Edge:
    """Where one frame has been in its parent."""

    def __init__(self, child: str, parent: str, static: bool) -> None:
        self.child, self.parent, self.static = child, parent, static
        self.stamps: list[int] = []
        self.last_heard = 0
        self._poses: list[_Pose] = []

    def add(self, stamp: int, pose: _Pose, kept: float) -> None:
        self.last_heard = stamp
        if self.static or not self.stamps or stamp < self.stamps[-1] - _MOST_DISORDER:
            self.stamps, self._poses = [stamp], [pose]
            return
        start = bisect_left(self.stamps, stamp)
        end = start + (self.stamps[start : start + 1] == [stamp])  # A paused simulator corrects a stamp that it sent.
        self.stamps[start:end], self._poses[start:end] = [stamp], [pose]
        stale = bisect_left(self.stamps, self.stamps[-1] - kept)
        del self.stamps[:stale], self._poses[:stale]

    def end_at_last_heard(self) -> None:
        end = bisect_left(self.stamps, self.last_heard + 1)
        del self.stamps[end:], self._poses[end:]

    def check(self, stamp: int) -> None:
        if not self.static and not self.stamps[0] <= stamp <= self.stamps[-1]:
            raise (TooOldError if stamp < self.stamps[0] else TransformError)(
                f"tf has {self.parent} -> {self.child} from {self.stamps[0] / SECOND:.3f} s to "
                f"{self.stamps[-1] / SECOND:.3f} s, but not at {stamp / SECOND:.3f} s."
            )

    def at(self, stamp: int) -> Matrix:
        index = 0 if self.static else bisect_left(self.stamps, stamp)
        if self.static or self.stamps[index] == stamp:
            return _matrix(self._poses[index])
        before, after = self.stamps[index - 1 : index + 1]
        return _matrix(_between(self._poses[index - 1], self._poses[index], (stamp - before) / (after - before)))


class TfBuffer:
    """Unlike tf2, it takes a stamp of 0 as a time like any other, and notices by itself when time jumps back.

    It also forgets where a frame has been when that gets another parent.
    """

    def __init__(self, kept_seconds: float = 10.0) -> None:
        self._kept = kept_seconds * SECOND
        self._edges: dict[str, _Edge] = {}

    def add(self, transforms: Iterable[Any], static: bool = False) -> None:
        """Take in some TransformStamped. Those that tf2 refuses are left out."""
        for each in transforms:
            parent, child = frame_name(each.header.frame_id), frame_name(each.child_frame_id)
            pose = _pose(each.transform.translation, each.transform.rotation)
            if not parent or not child or parent == child or not _is_sound(pose):
                continue
            edge = self._edges.get(child)
            if edge is None or (edge.parent, edge.static) != (parent, static):
                edge = self._edges[child] = _Edge(child, parent, static)
            edge.add(stamp_of(each), pose, self._kept)

    def jump_back(self, before: int, after: int) -> None:
        """Forget what came before a jump of time. This is for whoever hears of it first, or of a very short one."""
        for edge in [edge for edge in self._edges.values() if not edge.static]:
            if edge.last_heard > (before + after) // 2:
                del self._edges[edge.child]
            else:
                edge.end_at_last_heard()

    def knows(self, frame: str) -> bool:
        return frame in self._edges or any(edge.parent == frame for edge in self._edges.values())

    def check(self, target: str, source: str, stamp: int) -> None:
        """Raise `TransformError` if `look_up` would."""
        self._route(target, source, stamp)

    def can_look_up(self, target: str, source: str, stamp: int) -> bool:
        try:
            self.check(target, source, stamp)
        except TransformError:
            return False
        return True

    def look_up(self, target: str, source: str, stamp: int) -> Matrix:
        """Return `target_from_source`. Raises `TransformError`."""
        above_target, above_source = self._route(target, source, stamp)
        fork_from_target, fork_from_source = np.eye(4), np.eye(4)
        for edge in above_target:
            fork_from_target = edge.at(stamp) @ fork_from_target
        for edge in above_source:
            fork_from_source = edge.at(stamp) @ fork_from_source
        return np.linalg.inv(fork_from_target) @ fork_from_source

    def _route(self, target: str, source: str, stamp: int) -> tuple[list[_Edge], list[_Edge]]:
        """Return the edges from each frame up to the nearest frame that is above both."""
        target, source = frame_name(target), frame_name(source)
        above_target, above_source = self._above(target), self._above(source)
        target_root = above_target[-1].parent if above_target else target
        source_root = above_source[-1].parent if above_source else source
        if target_root != source_root:
            unknown = [frame for frame in (target, source) if not self.knows(frame)]
            raise TransformError(
                f"tf has no frame {unknown[0]!r}." if unknown else f"tf does not join {target!r} and {source!r}."
            )
        while above_target and above_source and above_target[-1] is above_source[-1]:
            del above_target[-1], above_source[-1]
        for edge in above_target + above_source:
            edge.check(stamp)
        return above_target, above_source

    def _above(self, frame: str) -> list[_Edge]:
        edges: list[_Edge] = []
        while edge := self._edges.get(frame):
            if edge in edges:
                raise TransformError(f"tf has a loop through {frame!r}.")
            edges.append(edge)
            frame = edge.parent
        return edges
