"""A line that shows a vector signal, such as a force, on a part."""

from typing import Literal

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.links import Triple
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Size
from vrobot_sim.design.values import Color
from vrobot_sim.sim.devices.base import Device


class VectorLineSpec(DeviceSpec):
    """A line from its position that shows the signal at its input `vector`. Only the page draws it."""

    type: Literal["vector_line"] = "vector_line"
    scale: Size = setting("How long the line is for a vector of length 1.", 10)
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#e5484d")
    axes: Literal["own", "world"] = setting("Whose X, Y and Z the vector is along.", "own")


class VectorLine(Device[VectorLineSpec]):
    spec_type = VectorLineSpec
    vector: Triple = (0.0, 0.0, 0.0)

    def read(self) -> Triple:
        """Return the line, in metres along the world's axes."""
        line = [self.spec.scale * part for part in self.vector]
        x, y, z = (self.mount.pose[:3, :3] @ line).tolist() if self.spec.axes == "own" else line
        return x, y, z

    def reset(self) -> None:
        self.vector = 0.0, 0.0, 0.0
