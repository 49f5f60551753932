"""A world: a floor, what stands on it, and where the robot starts."""

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.obstacles import Obstacle
from vrobot_sim.design.units import Angle, FloorPosition, Rate, Size
from vrobot_sim.design.values import BoardNumber, Name


class Floor(Model):
    """A level floor, centred on the origin."""

    size: tuple[Size, Size] = setting("Its extent along X and Y.", ["6 m", "6 m"])
    walls: bool = setting("Stand walls just outside its edge. Without them a robot can drive off it.", True)
    wall_height: Size = setting("How high the walls are.", "1 m")
    grid: bool = setting("Draw a line every half metre, which cameras see.", True)


class Start(Model):
    """Where a robot starts."""

    position: FloorPosition = setting("X and Y, from the floor's centre.", [0, 0])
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

    rate: Rate = setting("Simulation steps a second.", 100)
    floor: Floor = setting("The floor and its walls.", {})
    start: Start = setting("Where the robot starts.", {})
    obstacles: tuple[Obstacle, ...] = setting("What stands on the floor.", [])
    pieces: tuple[PieceSpec, ...] = setting("Small loose things, which robots push and carry.", [])
    actors: tuple[ActorSpec, ...] = setting("People and carts that follow waypoints.", [])
    robots: tuple[RobotEntry, ...] = setting("The robots, if there are several.", [])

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
