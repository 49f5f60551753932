"""A camera: colour, and optionally depth."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import ANGLE, Distance, Quantity, Rate, Rotation, Size
from vrobot_sim.kernels.raster.picture import Colors, Depths, add_depth_noise
from vrobot_sim.kernels.raster.sightings import Lens
from vrobot_sim.sim.devices.base import Device, Output, Sample
from vrobot_sim.sim.devices.mount import Mount
from vrobot_sim.sim.painter import Painter
from vrobot_sim.sim.readings import ColorImage, DepthImage, Pinhole, Reading

_Pixels = Annotated[int, Quantity(least=1, most=8192, whole=True)]
_INFO, _COLOR, _DEPTH = "camera_info", "image_raw", "depth/image_raw"


class CameraSpec(RangingSpec):
    """A pinhole camera."""

    type: Literal["camera"] = "camera"
    width: _Pixels = setting("Pixels across.", 640)
    height: _Pixels = setting("Pixels down.", 480)
    fov: Annotated[float, Quantity(ANGLE, least=0.1, most=170)] = setting("The whole angle that it sees across.", 60)
    rate: Rate = setting("Frames a second.", 15)
    depth: bool = setting("Also publish depth images.", False)
    min_range: Distance = setting("A depth below this is too near to measure. Colour has no such limit.", 10)
    max_range: Size = setting("A depth above this reads as nothing in range. Colour has no such limit.", "100 m")
    noise: Distance = setting("The standard deviation of each depth.", 0)

    extra_frames: ClassVar[Mapping[str, Rotation]] = {"optical": (-math.pi / 2, 0.0, -math.pi / 2)}


class Camera(Device[CameraSpec]):
    spec_type = CameraSpec

    def __init__(self, spec: CameraSpec, mount: Mount) -> None:
        super().__init__(spec, mount)
        focal_length = spec.width / (2 * math.tan(spec.fov / 2))
        self._lens = Lens(spec.width, spec.height, focal_length, spec.min_range, spec.max_range)
        self._painter = Painter(self._lens)

    @property
    def outputs(self) -> Sequence[Output]:
        outputs = [Output(_INFO, Pinhole, frame_offset=1), Output(_COLOR, ColorImage, frame_offset=1)]
        return [*outputs, Output(_DEPTH, DepthImage, frame_offset=1)] if self.spec.depth else outputs

    def read(self) -> Colors:
        return self._draw(colored=True, deep=False)[0]

    def depth(self) -> Depths:
        return self._draw(colored=False, deep=True)[1]

    def image_and_depth(self) -> tuple[Colors, Depths]:
        return self._draw(colored=True, deep=True)

    def sample(self, wanted: Collection[str]) -> Sample:
        lens, colored, deep = self._lens, _COLOR in wanted, _DEPTH in wanted
        sample: dict[str, Reading] = {_INFO: Pinhole(lens.width, lens.height, lens.focal_length)}
        if colored or deep:
            colors, depths = self._draw(colored, deep)
            if colored:
                sample[_COLOR] = ColorImage(colors)
            if deep:
                sample[_DEPTH] = DepthImage(depths)
        return sample

    def _draw(self, colored: bool, deep: bool) -> tuple[Colors, Depths]:
        """Draw both pictures in one pass. One that is not wanted has no rows."""
        lens, mount, stage = self._lens, self.mount, self.mount._context.stage
        first = int(mount._body.record["first_solid"])
        own = range(first, first + int(mount._body.record["solid_count"]))
        colors, depths = self._painter.draw(stage.scene, stage.scenery.light, mount.pose, own, colored, deep)
        if self.spec.noise > 0:
            add_depth_noise(depths.reshape(-1), lens, self.spec.noise, mount._noise_key, mount._context.clock.steps)
        return colors, depths
