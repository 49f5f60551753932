"""A camera: colour, and optionally depth."""

import math
from collections.abc import Collection, Sequence
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import ANGLE, Quantity, Rate
from vrobot_sim.sim.devices.base import Device, Output, Sample
from vrobot_sim.sim.readings import ColorImage, DepthImage, Pinhole, Reading

_Pixels = Annotated[int, Quantity(least=1, most=8192, whole=True)]


class CameraSpec(DeviceSpec):
    """A pinhole camera."""

    type: Literal["camera"] = "camera"
    width: _Pixels = setting("Pixels across.", 640)
    height: _Pixels = setting("Pixels down.", 480)
    fov: Annotated[float, Quantity(ANGLE, least=0.1, most=170)] = setting("The whole angle that it sees across.", 60)
    rate: Rate = setting("Frames a second.", 15)
    depth: bool = setting("Also publish depth images.", False)

    extra_frames = {"optical": (-math.pi / 2, 0.0, -math.pi / 2)}


class Camera(Device[CameraSpec]):
    spec_type = CameraSpec

    @property
    def rate(self) -> float:
        return self.spec.rate

    @property
    def outputs(self) -> Sequence[Output]:
        outputs = [Output("camera_info", Pinhole, frame_offset=1), Output("image_raw", ColorImage, frame_offset=1)]
        return [*outputs, Output("depth/image_raw", DepthImage, frame_offset=1)] if self.spec.depth else outputs

    def image(self) -> NDArray[np.uint8]:
        raise NotImplementedError

    def depth(self) -> NDArray[np.float32]:
        raise NotImplementedError

    def sample(self, wanted: Collection[str]) -> Sample:
        spec = self.spec
        sample: dict[str, Reading] = {
            "camera_info": Pinhole(spec.width, spec.height, spec.width / (2 * math.tan(spec.fov / 2)))
        }
        if "image_raw" in wanted:
            sample["image_raw"] = ColorImage(self.image())
        if "depth/image_raw" in wanted:
            sample["depth/image_raw"] = DepthImage(self.depth())
        return sample
