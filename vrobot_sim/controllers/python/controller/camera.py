"""A camera. Its picture is four bytes a pixel, blue first, from the top left."""

from __future__ import annotations

from .base import Sensor
from .link import complain
from .node_types import NodeTypes


class Camera(Sensor):
    _kind, _node_type = "camera", NodeTypes.CAMERA

    def getWidth(self) -> int:
        return int(self._facts[0])

    def getHeight(self) -> int:
        return int(self._facts[1])

    def getFov(self) -> float:
        return self._facts[2]

    def getNear(self) -> float:
        return self._facts[3]

    def getImage(self) -> bytes | None:
        image: bytes | None = self._sample(None)
        return image if self.getSamplingPeriod() else None

    def getImageArray(self) -> list[list[list[int]]] | None:
        """Return red, green and blue at [x][y]."""
        if (image := self.getImage()) is None:
            return None
        row = 4 * self.getWidth()
        return [[list(it) for it in zip(*(image[x + k :: row] for k in (2, 1, 0)))] for x in range(0, row, 4)]  # noqa: B905

    def saveImage(self, filename: str, quality: int = 90) -> int:
        """Return 0, or -1 if it fails. It needs Pillow, which vrobot's own Python has."""
        try:
            from PIL import Image

            if (image := self.getImage()) is None:
                raise ValueError("there is no picture yet")
            size = self.getWidth(), self.getHeight()
            Image.frombuffer("RGB", size, image, "raw", "BGRX", 0, 1).save(filename, quality=quality)
        except (ImportError, OSError, ValueError) as error:
            complain(f"Error: {filename} was not saved: {error}")
            return -1
        return 0

    @staticmethod
    def imageGetRed(image: bytes, width: int, x: int, y: int) -> int:
        return image[4 * (y * width + x) + 2]

    @staticmethod
    def imageGetGreen(image: bytes, width: int, x: int, y: int) -> int:
        return image[4 * (y * width + x) + 1]

    @staticmethod
    def imageGetBlue(image: bytes, width: int, x: int, y: int) -> int:
        return image[4 * (y * width + x)]

    @staticmethod
    def imageGetGray(image: bytes, width: int, x: int, y: int) -> float:
        return sum(image[4 * (y * width + x) : 4 * (y * width + x) + 3]) / 3

    imageGetGrey = imageGetGray
