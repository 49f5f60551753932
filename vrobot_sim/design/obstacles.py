"""What stands on a world's floor."""

from typing import Annotated, Literal

from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import ByType, Model, setting
from vrobot_sim.design.units import Angle, FloorPosition, Position, Rotation, Size
from vrobot_sim.design.values import Color, Name


class _Obstacle(Model):
    name: Name | None = setting("What commands call it. By default `obstacle 1`, and so on.", None)
    position: FloorPosition = setting("X and Y of the centre of its base.", [0, 0])
    heading: Angle = setting("How it is turned, anticlockwise.", 0)
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#c08a4a")


class BoxObstacle(_Obstacle):
    """A box that stands on the floor."""

    type: Literal["box"] = "box"
    size: tuple[Size, Size, Size] = setting("Its extent along its own X and Y, and its height.")


class CylinderObstacle(_Obstacle):
    """An upright cylinder that stands on the floor."""

    type: Literal["cylinder"] = "cylinder"
    diameter: Size = setting("Its width.")
    height: Size = setting("Its height.")

    @property
    def size(self) -> tuple[float, float, float]:
        return self.diameter, self.diameter, self.height


class MeshObstacle(MeshSettings, _Obstacle):
    """Triangles from a file, such as a table or a building. A `color` replaces the file's colours."""

    type: Literal["mesh"] = "mesh"
    offset: Position = setting("Where its anchor is, from its position on the floor. A negative Z sinks it.", [0, 0, 0])
    rotation: Rotation = setting("How it is turned before it is anchored, so that any side can be down.", [0, 0, 0])

    @property
    def _placement(self) -> tuple[Position, Rotation]:
        return self.offset, self.rotation


Obstacle = Annotated[BoxObstacle | CylinderObstacle | MeshObstacle, ByType()]
