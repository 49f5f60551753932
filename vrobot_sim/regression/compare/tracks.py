"""Where each robot went, by `ground_truth` or else by `odom`, in a bounded number of points."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.links import Transform
from vrobot_sim.design.visuals import move
from vrobot_sim.errors import BagError
from vrobot_sim.messages.geometry import matrix_of
from vrobot_sim.messages.state import ODOMETRY_TYPE
from vrobot_sim.messages.transforms import TF_TYPE
from vrobot_sim.regression.compare.sides import Side, Sides

_MOST_POINTS, _MOST_POINTS_IN_ALL, _FEWEST_POINTS = 4000, 20_000, 20
_MOST_TF_SEARCHED = 3000


class Track(NamedTuple):
    topic: str
    frame: str
    elapsed_ns: NDArray[np.int64]
    points: NDArray[np.float64]
    """(n, 3)"""


def track_topics(sides: Sides) -> list[str]:
    """Return the best topic of each robot. One that both bags have comes before a better one that only one has."""
    by_robot = defaultdict(list)
    for name in {name for side in sides for name, it in side.bag.topics.items() if it.type_name == ODOMETRY_TYPE}:
        robot, _, last = name.rpartition("/")
        is_shared = all(name in side.bag.topics for side in sides)
        by_robot[robot if last in {"ground_truth", "odom"} else None].append(
            (not is_shared, last != "ground_truth", name)
        )
    others = by_robot.pop(None, [])  # such as /odometry/filtered
    return sorted(min(choices)[2] for choices in by_robot.values()) or sorted(name for _, _, name in others)


def read_tracks(side: Side, topics: list[str]) -> dict[str, Track]:
    """Keep the first message in each stretch of time, and the very last. The stretches grow as the bag does."""
    most = max(min(_MOST_POINTS, _MOST_POINTS_IN_ALL // max(len(topics), 1)), _FEWEST_POINTS)
    kept: dict[str, dict[int, tuple[int, bytes]]] = defaultdict(dict)
    last, stretch_ns = {}, 1_000_000
    for topic, time_ns, data in side.bag.messages(topics):
        last[topic] = sample = time_ns - side.start_ns, data
        while sample[0] >= most * stretch_ns:
            stretch_ns *= 2
            for name, samples in kept.items():
                kept[name] = {at // 2: samples[at] for at in sorted(samples, reverse=True)}
        kept[topic].setdefault(sample[0] // stretch_ns, sample)
    tracks = (_track(side, name, sorted({*samples.values(), last[name]})) for name, samples in kept.items())
    return {track.topic: track for track in tracks if track}


def _track(side: Side, topic: str, samples: Iterable[tuple[int, bytes]]) -> Track | None:
    times, points, frame = [], [], ""
    if side.bag.topics[topic].type_name != ODOMETRY_TYPE:
        return None
    for elapsed_ns, data in samples:
        with suppress(BagError):  # The comparison has already said so.
            odometry = side.bag.decode(topic, data)
            at, frame = odometry.pose.pose.position, odometry.header.frame_id
            if abs(at.x) < 1e9 and abs(at.y) < 1e9:
                times.append(elapsed_ns)
                points.append((at.x, at.y, 0.0))
    return Track(topic, frame, np.array(times), np.array(points)) if points else None


def in_frame(side: Side, track: Track, frame: str) -> Track | None:
    """Place a track by the first transform between its frame and another, if the bag has one near its start."""
    own, frame = track.frame.lstrip("/"), frame.lstrip("/")
    matrix = np.eye(4) if own == frame else _first_transform(side, track.topic.rpartition("/")[0], frame, own)
    if matrix is None or not np.isfinite(matrix).all():
        return None
    return track._replace(frame=frame, points=move(track.points, matrix))


def _first_transform(side: Side, robot: str, target: str, source: str) -> Transform | None:
    bag = side.bag
    for space in dict.fromkeys((robot, "")):
        names = [name for name in (f"{space}/tf", f"{space}/tf_static") if name in bag.topics]
        names = [name for name in names if bag.topics[name].type_name == TF_TYPE]
        likely = (it for it in bag.messages(names) if target.encode() in it[2] and source.encode() in it[2])
        with suppress(BagError):
            for topic, _, data in islice(likely, _MOST_TF_SEARCHED if names else 0):
                for edge in bag.decode(topic, data).transforms:
                    ends = edge.header.frame_id.lstrip("/"), edge.child_frame_id.lstrip("/")
                    if set(ends) == {target, source}:
                        matrix = matrix_of(edge.transform.translation, edge.transform.rotation)
                        return matrix if ends[0] == target else np.asarray(np.linalg.inv(matrix), np.float64)
    return None
