"""A colour probe, which tells the kinds of piece apart."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Distance, Quantity, Size
from vrobot_sim.design.values import Kind, Name
from vrobot_sim.sim.devices.analog import CountNoise
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.devices.holding import WatcherSpec
from vrobot_sim.sim.devices.mount import beam, first_of
from vrobot_sim.sim.devices.ranger import Cone
from vrobot_sim.sim.pieces import LoosePiece
from vrobot_sim.sim.readings import Range
from vrobot_sim.sim.results import FULL_COLOR, ColorReading

_Count = Annotated[int, Quantity(least=0, most=FULL_COLOR, whole=True)]
_Counts = tuple[_Count, _Count, _Count]


class ColorProbeSpec(WatcherSpec):
    """A sensor of the colour of the nearest piece whose surface is within its range and cone."""

    type: Literal["color_probe"] = "color_probe"
    max_range: Size = setting("It sees no piece that is further.", "6 in")
    cone: Cone = setting("The whole angle within which it sees. 0 is one ray.", 60)
    colors: dict[Kind, _Counts] = setting(
        "The red, green and blue counts for each kind of piece. Any other kind gives 257 times its own colour.", {}
    )
    ambient: _Counts = setting("The counts with no piece in sight.", [0, 0, 0])
    max_distance: Size = setting("The most that its distance reads, which is also what it reads with no piece.", "6 in")
    gripper: Name | None = setting("While this gripper or intake holds pieces, it sees the newest at distance 0.", None)
    noise: CountNoise = setting("The standard deviation of each count.", 0)
    distance_noise: Distance = setting("The standard deviation of the distance to a piece.", 0)


class ColorProbe(Device[ColorProbeSpec]):
    spec_type = ColorProbeSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("color", ColorReading, self.read), Output("range", Range, self._range)]

    def read(self) -> ColorReading:
        spec, noise = self.spec, self.mount.noise
        piece, distance = self._look()
        red, green, blue = (
            round(min(max(count + noise(spec.noise, channel), 0), FULL_COLOR))
            for channel, count in enumerate(self._counts(piece))
        )
        distance = min(max(distance + noise(spec.distance_noise, 3), 0.0), spec.max_distance)
        return ColorReading(red=red, green=green, blue=blue, distance=distance)

    def _look(self) -> tuple[LoosePiece | None, float]:
        if held := self.mount._held_by(self.spec.gripper):
            return held[-1], 0.0
        if distances := self.mount._pieces(beam(self.spec.max_range, self.spec.cone)):
            piece = first_of(distances)
            return piece, distances[piece]
        return None, math.inf

    def _counts(self, piece: LoosePiece | None) -> Sequence[int]:
        if piece is None:
            return self.spec.ambient
        return self.spec.colors.get(piece.spec.kind) or [level * FULL_COLOR // 255 for level in piece.spec.color]

    def _range(self) -> Range:
        spec, distance = self.spec, self.read().distance
        distance = distance if distance < spec.max_distance else math.inf
        far = min(spec.max_range, spec.max_distance)
        return Range(distance=distance, min_range=0.0, max_range=far, cone=spec.cone, noise=spec.distance_noise)
