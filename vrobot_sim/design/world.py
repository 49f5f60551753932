"""A world: a floor, what stands on it, and where the robot starts."""

from typing import Annotated

from pydantic import ValidationInfo, field_validator, model_validator

from vrobot_sim.design.connections import ConnectionSpec
from vrobot_sim.design.lighting import Lighting
from vrobot_sim.design.limits import MOST_ACTORS, MOST_OBSTACLES, MOST_PIECES, MOST_ROBOTS, at_most
from vrobot_sim.design.maps import MapFile
from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.obstacles import Obstacle
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.design.units import Angle, FloorPosition, Rate, Size
from vrobot_sim.design.values import BoardNumber, Name


class Floor(Model):
    """A level floor, centred on the origin. With a map it is the map's rectangle."""

    size: tuple[Size, Size] = setting("Its extent along X and Y. Leave it out with a map.", ["6 m", "6 m"])
    walls: bool = setting(
        "Stand walls just outside its edge, or a robot can drive off it. With a map the default is false.", True
    )
    wall_height: Size = setting("How high the walls are, and those of a map.", "1 m")
    grid: bool = setting("Draw a line every half metre, which cameras see.", True)


class Start(Model):
    """Where a robot starts."""

    position: FloorPosition = setting("X and Y, from the floor's centre or in the map's frame.", [0, 0])
    heading: Angle = setting("The way that it faces, anticlockwise from +X.", 0)


class RobotEntry(Model):
    """One of several robots in a world."""

    use: Name | None = setting(
        "A template's name, or a path from this file. By default the robot that the world is run with.", None
    )
    name: Name | None = setting("What it is called, and its namespace in ROS. By default its design's name.", None)
    start: Start | None = setting("Where it starts. By default the world's start.", None)
    first_board: BoardNumber | None = setting(
        "Added to its design's board numbers. By default one more than the highest in use, or 0.", None
    )


class WorldSpec(Model):
    """A world."""

    rate: Rate = setting("Simulation steps a second. Where a controller program runs, the default is 125.", 100)
    map: MapFile | None = setting("A Nav2 map's YAML file, from this file. Its occupied cells are walls.", None)
    floor: Floor = setting("The floor and its walls.", {})
    start: Start = setting("Where the robot starts.", {})
    obstacles: Annotated[tuple[Obstacle, ...], at_most(MOST_OBSTACLES, "obstacles")] = setting(
        "What stands on the floor.", []
    )
    pieces: Annotated[tuple[PieceSpec, ...], at_most(MOST_PIECES, "pieces")] = setting(
        "Small loose things, which robots push and carry.", []
    )
    actors: Annotated[tuple[ActorSpec, ...], at_most(MOST_ACTORS, "actors")] = setting(
        "People and carts that follow waypoints.", []
    )
    robots: Annotated[tuple[RobotEntry, ...], at_most(MOST_ROBOTS, "robots")] = setting(
        "The robots, if there are several.", []
    )
    lighting: Lighting = setting("The background and the lights.", {})
    connections: tuple[ConnectionSpec, ...] = setting("Connections between the signals of any robots.", [])

    @property
    def occupancy(self) -> Occupancy | None:
        return self.map.occupancy if self.map else None

    @property
    def floor_pose(self) -> tuple[float, float, float]:
        """The X and Y of the floor's centre, and its yaw."""
        return self.map.occupancy.centre if self.map else (0.0, 0.0, 0.0)

    @field_validator("floor")
    @classmethod
    def _fit_floor_to_map(cls, floor: Floor, info: ValidationInfo) -> Floor:
        if (used := info.data.get("map")) is None:
            return floor
        length, width = used.occupancy.size
        if "size" in floor.model_fields_set:
            cause = f"with a map the floor is the map's rectangle, {length:g} x {width:g} m. Remove this key."
            raise InvalidValueError(cause, "size")
        walls = floor.walls and "walls" in floor.model_fields_set
        return floor.model_copy(update={"size": (length, width), "walls": walls})

    @model_validator(mode="after")
    def _check_names(self) -> "WorldSpec":
        for group, key in (("obstacles", "name"), ("pieces", "id"), ("actors", "name"), ("robots", "name")):
            seen: dict[object, int] = {}
            for index, thing in enumerate(getattr(self, group)):
                if (name := getattr(thing, key)) is not None and seen.setdefault(name, index) != index:
                    example = f", such as {name + ' 2'!r}" if isinstance(name, str) else ""
                    raise InvalidValueError(
                        f"the {key} {name!r} is a duplicate: another {group[:-1]} has it already. "
                        f"Give each its own{example}, or none.",
                        *(group, index, key),
                    )
        return self
