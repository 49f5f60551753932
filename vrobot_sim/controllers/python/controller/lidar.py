"""A lidar of one layer. Its rays run from left to right."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

from .base import NAN, Sensor
from .node_types import NodeTypes


class LidarPoint(NamedTuple):
    x: float
    y: float
    z: float
    layer_id: int
    time: float

    @property
    def layer(self) -> int:
        return self.layer_id


class Lidar(Sensor):
    _kind, _node_type = "lidar", NodeTypes.LIDAR
    _has_cloud = False

    def getHorizontalResolution(self) -> int:
        return int(self._facts[0])

    getNumberOfPoints = getHorizontalResolution

    def getNumberOfLayers(self) -> int:
        return 1

    def getFov(self) -> float:
        return self._facts[1]

    def getVerticalFov(self) -> float:
        return 0.0

    def getMinRange(self) -> float:
        return self._facts[2]

    def getMaxRange(self) -> float:
        return self._facts[3]

    def getFrequency(self) -> float:
        return self._facts[4]

    def setFrequency(self, frequency: float) -> None:
        """It changes nothing else, since a whole sweep is taken at each sample."""
        self._facts[4] = frequency

    def getRangeImage(self) -> list[float]:
        count, data = self.getHorizontalResolution(), self._sample(None)
        return [NAN] * count if data is None else list(struct.unpack(f"<{count}f", data))

    def getRangeImageArray(self) -> list[list[float]]:
        return [self.getRangeImage()]

    def getLayerRangeImage(self, layer: int) -> list[float]:
        return self.getRangeImageArray()[layer]

    def enablePointCloud(self) -> None:
        self._has_cloud = True

    def disablePointCloud(self) -> None:
        self._has_cloud = False

    def isPointCloudEnabled(self) -> bool:
        return self._has_cloud

    def getPointCloud(self) -> list[LidarPoint]:
        if not self._has_cloud:
            self._say_once("its point cloud is read while that is disabled. Call enablePointCloud() first.")
            return []
        (first, increment), time = self._facts[5:7], self._link.time
        rays = ((first + ray * increment, distance) for ray, distance in enumerate(self.getRangeImage()))
        return [LidarPoint(far * math.cos(angle), far * math.sin(angle), 0.0, 0, time) for angle, far in rays]

    def getLayerPointCloud(self, layer: int) -> list[LidarPoint]:
        return [self.getPointCloud()][layer]
