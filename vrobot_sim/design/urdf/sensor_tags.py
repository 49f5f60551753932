"""The settings and topics in Gazebo's <sensor> tags, for Gazebo Classic and for gz."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vrobot_sim.design.units import ACCELERATION, TURN_SPEED
from vrobot_sim.design.urdf.plugins import is_a, remapped
from vrobot_sim.design.urdf.source import Source, attribute, child, plain, text_of
from vrobot_sim.design.urdf.writing import Data, angle, given, length, quantity

_WIDEST_VIEW = math.radians(170)
_FULL_TURN = math.radians(360.1)


class Reading(NamedTuple):
    settings: Data
    topics: Mapping[str, list[str]]


class SensorTag:
    def __init__(self, source: Source, element: Element) -> None:
        self._source, self._element = source, element
        self.type = plain(attribute(element, "type"))
        self.name = attribute(element, "name") or self.type
        self._plugin = child(element, "plugin")
        self._topic = text_of(element, "topic").replace("__default_topic__", "")

    @property
    def frame(self) -> str:
        """The frame that it says its messages are in."""
        names = (
            text_of(self._element, "camera", "optical_frame_id"),
            text_of(self._plugin, "frame_name frame_id"),
            text_of(self._element, "gz_frame_id ignition_frame_id ign_frame_id frame_id"),
        )
        return next(filter(None, names), "").lstrip("/")

    @property
    def pose(self) -> tuple[float, ...]:
        element = child(self._element, "pose")
        if element is None or not (pose := self._source.numbers(element, None, [6])):
            return (0.0,) * 6
        if not math.hypot(*pose) < 1e6:
            raise self._source.error(element, "it is too large.")
        in_degrees = attribute(element, "degrees").casefold() in ("true", "1")
        return (*pose[:3], *map(math.radians, pose[3:])) if in_degrees else pose

    def read(self) -> Reading | None:
        """Return None for a kind of sensor that is not read."""
        readers: dict[str, Callable[[], Reading | None]] = {
            **dict.fromkeys(("ray", "gpuray", "lidar", "gpulidar"), self._lidar),
            **dict.fromkeys(("camera", "depth", "depthcamera", "rgbd", "rgbdcamera", "wideanglecamera"), self._camera),
            "imu": self._imu,
        }
        reading = readers[self.type]() if self.type in readers else None
        if reading and (rate := self._number("update_rate")) and rate > 0:
            reading.settings["rate"] = min(max(rate, 0.01), 10_000)
        return reading

    def _number(self, *steps: str) -> float | None:
        return self._source.number(child(self._element, *steps))

    def _named(self, tag: str, default: str) -> list[str]:
        """Return the names for a plugin's only topic: as ROS 2 has it, as ROS 1 had it, and as gz has it."""
        if self._plugin is None:
            return [self._topic]
        private = remapped(self._plugin, default)
        is_remapped = not private.endswith(f"/{attribute(self._plugin, 'name')}/{default[2:]}")
        stated = text_of(self._plugin, tag)
        return [private if is_remapped or not stated else remapped(self._plugin, stated)]

    def _lidar(self) -> Reading | None:
        fan = ("ray lidar", "scan", "horizontal")
        beams = (self._number(*fan, "samples") or 640) * (self._number(*fan, "resolution") or 1)
        low, high = (self._number(*fan, key) or 0.0 for key in ("min_angle", "max_angle"))
        is_ranger = text_of(self._plugin, "output_type").endswith("Range") or (
            self._plugin is not None and is_a(self._plugin, "rosrange", "sonar")
        )
        if not 2 <= beams <= 100_000 or is_ranger:
            return None
        low, high = sorted((low, high))
        ends = {"min_angle": angle(low), "max_angle": angle(high)}
        if not 0.001 < high - low <= _FULL_TURN or max(-low, high) > 2 * math.tau:
            self._source.notes.add("guessed", "With no usable angles, these sweep a full circle: {}.", self.name)
            ends = {}
        topics = self._named("topic_name", "~/out")
        has_layers = (self._number("ray lidar", "scan", "vertical", "samples") or 1) > 1
        if has_layers:
            self._source.notes.add("ignored", "All but the level beams of these lidars: {}.", self.name)
        output = text_of(self._plugin, "output_type")
        if "PointCloud" in output or (self._plugin is not None and is_a(self._plugin, "velodyne", "blocklaser")):
            topics = []
            self._source.notes.add("ignored", "The point clouds of: {}.", self.name)
        near, far = (self._number("ray lidar", "range", key) for key in ("min", "max"))
        noise = self._number("ray lidar", "noise", "stddev") or self._source.number(
            child(self._plugin, "gaussian_noise")
        )
        settings = {"type": "lidar", "beams": round(beams), **ends, **self._ranges(near or 0.0, far or 12.0)}
        return Reading(given(settings | {"noise": length(abs(noise)) if noise else None}), {"scan": topics})

    def _camera(self) -> Reading:
        deep = "depth" in self.type or "rgbd" in self.type
        fov = self._number("camera", "horizontal_fov") or 1.047
        if fov > _WIDEST_VIEW:
            self._source.notes.add(
                "warning", "A pinhole camera sees at most 170 degrees, and so do these: {}.", self.name
            )
        settings = {
            "type": "camera",
            "width": round(self._number("camera", "image", "width") or 320),
            "height": round(self._number("camera", "image", "height") or 240),
            "fov": angle(fov) if fov <= _WIDEST_VIEW else 170,
        }
        if any(child(self._element, "camera", key) is not None for key in ("noise", "distortion")):
            self._source.notes.add("ignored", "Image noise and lens distortion: {}.", self.name)
        if deep:
            self._source.notes.add("ignored", "The point clouds of: {}.", self.name)
            near, far = (
                self._source.number(child(self._plugin, in_plugin))
                or self._number("camera", "depth_camera", "clip", key)
                or self._number("camera", "clip", key)
                for in_plugin, key in (
                    ("min_depth point_cloud_cutoff", "near"),
                    ("max_depth point_cloud_cutoff_max", "far"),
                )
            )
            settings |= {"depth": True, **self._ranges(near or 0.1, far or 100.0)}
        topics = self._gz_camera_topics() if self._plugin is None else self._classic_camera_topics(deep)
        return Reading(settings, {key: names for key, names in topics.items() if deep or "depth" not in key})

    def _gz_camera_topics(self) -> dict[str, list[str]]:
        topic, info = self._topic, text_of(self._element, "camera", "camera_info_topic")
        if "rgbd" in self.type and topic:
            endings = {"image_raw": "image", "depth/image_raw": "depth_image", "camera_info": "camera_info"}
            return {key: [f"{topic}/{ending}"] for key, ending in endings.items()} | (
                {"camera_info": [info]} if info else {}
            )
        beside = topic and f"{topic.rpartition('/')[0]}/camera_info"
        return {"depth/image_raw" if "depth" in self.type else "image_raw": [topic], "camera_info": [info or beside]}

    def _classic_camera_topics(self, deep: bool) -> dict[str, list[str]]:
        camera = text_of(self._plugin, "camera_name") or self.name

        def topic(tag: str, ending: str) -> str:
            name = text_of(self._plugin, tag) or ending
            return remapped(self._plugin, name if name.startswith("/") else f"{camera}/{name}")

        infos = [topic("camera_info_topic_name", "camera_info")]
        infos += [topic("depth_image_camera_info_topic_name", "depth/camera_info")] if deep else []
        return {
            "image_raw": [topic("image_topic_name", "image_raw")],
            "depth/image_raw": [topic("depth_image_topic_name", "depth/image_raw")],
            "camera_info": infos,
        }

    def _imu(self) -> Reading:
        def noise(measure: str, older: str) -> float:
            by_axis = [self._number("imu", measure, axis, "noise", "stddev") or 0.0 for axis in "xyz"]
            return max(*by_axis, self._number("imu", "noise", older, "stddev") or 0.0)

        gyro, acceleration = noise("angular_velocity", "rate"), noise("linear_acceleration", "accel")
        settings = {
            "type": "imu",
            "gyro_noise": quantity(gyro, TURN_SPEED) or None,
            "acceleration_noise": quantity(acceleration, ACCELERATION) or None,
        }
        return Reading(given(settings), {"imu": self._named("topic_name", "~/out")})

    def _ranges(self, near: float, far: float) -> Data:
        near, far = max(near, 0.0), min(far, 1e5)
        if near >= far:
            raise self._source.error(
                self._element, f"its range runs from {near:g} m to {far:g} m. Make the second larger."
            )
        return {"min_range": length(near), "max_range": length(far)}
