"""Collects one moment of a running simulator from its topics: the world, a robot, its scans and its pictures."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PIL import Image as Pillow
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from vrobot_sim.design.links import BASE_FOOTPRINT, WORLD, Transform
from vrobot_sim.design.urdf_visuals import read_visuals
from vrobot_sim.design.visuals import Moment, Sweep, Visual, move
from vrobot_sim.messages.marker_shapes import blocks_of, visual_of
from vrobot_sim.ros.client import Client, RemoteRobot
from vrobot_sim.ros.tf_buffer import TfBuffer, stamp_of

_MARKERS = "/world/markers"


@dataclass(frozen=True)
class Capture:
    moment: Moment
    pictures: dict[str, Pillow.Image]
    """By the camera's ROS name."""


class _Frames:
    """tf at exact stamps. The simulator sends all of a robot's transforms at each stamp that a sensor uses."""

    def __init__(self, static: Any) -> None:
        self._buffer = TfBuffer(kept_seconds=math.inf)
        self._buffer.add(static.transforms, static=True)
        self.complete: set[int] = set()

    def add(self, frames: Iterable[str], message: Any) -> None:
        self._buffer.add(message.transforms)
        stamps = set(map(stamp_of, message.transforms))
        if stamps and self.complete and max(stamps) < max(self.complete):  # Time has jumped back.
            self.complete.clear()
        for stamp in stamps:
            if all(self._buffer.can_look_up(WORLD, frame, stamp) for frame in frames):
                self.complete.add(stamp)

    def world_from(self, frame: str, stamp: int) -> Transform:
        return self._buffer.look_up(WORLD, frame, stamp)


class _Inbox:
    """Subscribes to a robot's tf, cameras and lidars."""

    def __init__(self, client: Client, robot: RemoteRobot, links: Iterable[str]) -> None:
        self._tf, node = robot.topic("tf"), client.node
        self._cameras = {topic: name for topic, name in _sensors(client, robot, Image, "image_raw").items() if name}
        self._lidars = list(_sensors(client, robot, LaserScan, "scan"))
        self._scans: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        self.images: dict[str, Any] = {}
        self.frames = _Frames(client.latched(TFMessage, robot.topic("tf_static")))
        node.create_subscription(TFMessage, self._tf, partial(self.frames.add, [BASE_FOOTPRINT, *links]), 100)
        for topic in self._lidars:
            node.create_subscription(LaserScan, topic, partial(self._add_scan, topic), 10)
        for topic, name in self._cameras.items():
            node.create_subscription(Image, topic, partial(self._add_image, name), 1)

    def missing(self) -> list[str]:
        if not self.frames.complete:
            return [self._tf]
        scans = self.scans()
        cameras = [topic for topic, name in self._cameras.items() if name not in self.images]
        return cameras + [topic for topic in self._lidars if topic not in scans]

    def scans(self) -> dict[str, Any]:
        """Return each lidar's newest scan for whose stamp there is tf."""
        placed = {topic: scans.keys() & self.frames.complete for topic, scans in self._scans.items()}
        return {topic: self._scans[topic][max(stamps)] for topic, stamps in placed.items() if stamps}

    def _add_scan(self, topic: str, scan: Any) -> None:
        self._scans[topic][stamp_of(scan)] = scan

    def _add_image(self, name: str, image: Any) -> None:
        self.images[name] = image


class _Markers:
    """The world that `/world/markers` describes. A new subscriber is sent all of it, and then the changes."""

    def __init__(self, client: Client) -> None:
        self._shown: dict[tuple[str, int], Any] = {}
        self._whole = False
        client.node.create_subscription(MarkerArray, _MARKERS, self._add, 20)

    def missing(self) -> list[str]:
        return [] if self._whole else [_MARKERS]

    def solids(self, robot: RemoteRobot) -> list[Any]:
        """Return all but those of one robot."""
        return [marker for marker in self._shown.values() if marker.ns != f"robots/{robot.name}"]

    def _add(self, message: Any) -> None:
        for marker in message.markers:
            if marker.action == Marker.DELETEALL:
                self._shown, self._whole = {}, True
            elif marker.action == Marker.DELETE:
                self._shown.pop((marker.ns, marker.id), None)
            else:
                self._shown[marker.ns, marker.id] = marker


def capture(client: Client, robot: RemoteRobot) -> Capture:
    client.learn_topics()
    described = read_visuals(client.latched(String, robot.topic("robot_description")).data)
    links = {link: visuals for link, visuals in described.items() if visuals}
    markers, inbox = _Markers(client), _Inbox(client, robot, links)
    client.wait_for(lambda: markers.missing() + inbox.missing())
    frames, scans = inbox.frames, inbox.scans().values()
    stamp = max(map(stamp_of, scans), default=max(frames.complete))
    solids = markers.solids(robot)
    others = sorted({marker.ns for marker in solids if marker.ns.startswith("robots/")})
    moment = Moment(
        time=stamp / 1e9,
        floor=_visuals(marker for marker in solids if marker.ns == "floor"),
        fixtures=_visuals(marker for marker in solids if marker.ns.partition("/")[0] not in {"floor", "robots"}),
        name=robot.name,
        other_robots={ns.partition("/")[2]: _visuals(each for each in solids if each.ns == ns) for ns in others},
        blocks=list(filter(None, map(blocks_of, solids))),
        robot=[visual.moved(frames.world_from(link, stamp)) for link, visuals in links.items() for visual in visuals],
        world_from_base=frames.world_from(BASE_FOOTPRINT, stamp),
        sweeps=[_sweep(scan, frames.world_from(scan.header.frame_id, stamp_of(scan))) for scan in scans],
    )
    return Capture(moment, {name: _picture(image) for name, image in sorted(inbox.images.items())})


def _sensors(client: Client, robot: RemoteRobot, kind: type, ending: str) -> dict[str, str]:
    """Return the simulator's topics `ending` and `<device>/ending` of one type, each with its device's name."""
    found = {}
    for topic in client.topics():
        device, _, last = topic.removeprefix(robot.topic("")).rpartition("/")
        if last == ending and "/" not in device and client.owner(topic) == robot:
            publishers = filter(client.is_simulator, client.node.get_publishers_info_by_topic(topic))
            if any(each.topic_type.endswith(f"/{kind.__name__}") for each in publishers):
                found[topic] = device
    return found


def _visuals(markers: Iterable[Any]) -> list[Visual]:
    return list(filter(None, map(visual_of, markers)))


def _sweep(scan: Any, world_from_lidar: Transform) -> Sweep:
    ranges = np.array(scan.ranges, np.float64)
    bearings = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
    reach = np.where(ranges >= scan.range_min, np.minimum(ranges, scan.range_max), 0.0)
    ends = move(reach[:, None] * np.column_stack([np.cos(bearings), np.sin(bearings), 0 * bearings]), world_from_lidar)
    return Sweep(world_from_lidar[:3, 3], ends, ends[(ranges >= scan.range_min) & (ranges < scan.range_max)])


def _picture(image: Any) -> Pillow.Image:
    return Pillow.frombytes("RGB", (image.width, image.height), bytes(image.data), "raw", "RGB", image.step)
