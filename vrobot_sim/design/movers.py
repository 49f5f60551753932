"""The things in a world that move and are not robots: pieces, which are pushed and carried, and actors."""

import math
from typing import Annotated, Literal

from pydantic import Field

from vrobot_sim.design.model import ByType, Model, setting
from vrobot_sim.design.units import Angle, FloorPosition, Quantity, Size, Speed, TurnSpeed
from vrobot_sim.design.values import Color, Name


class _Piece(Model):
    id: Annotated[int, Quantity(least=0, whole=True)] | None = setting(
        "What commands call it. By default one more than the highest so far.", None
    )
    kind: Name = setting("What sort of piece it is, for colour probes and grippers.", "piece")
    position: FloorPosition = setting("X and Y of its centre.", [0, 0])
    heading: Angle = setting("How it is turned, anticlockwise.", 0)
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#f2c230")


class SpherePiece(_Piece):
    """A loose ball. It slides when it is pushed, and does not roll on."""

    type: Literal["sphere"] = "sphere"
    diameter: Size = setting("Its width.", 60)

    @property
    def size(self) -> tuple[float, float, float]:
        return self.diameter, self.diameter, self.diameter


class BoxPiece(_Piece):
    """A loose box. It slides without turning."""

    type: Literal["box"] = "box"
    size: tuple[Size, Size, Size] = setting("Its extent along its own X and Y, and its height.", [50, 50, 50])


class CylinderPiece(_Piece):
    """A loose upright cylinder."""

    type: Literal["cylinder"] = "cylinder"
    diameter: Size = setting("Its width.", 60)
    height: Size = setting("Its height.", 50)

    @property
    def size(self) -> tuple[float, float, float]:
        return self.diameter, self.diameter, self.height


PieceSpec = Annotated[SpherePiece | BoxPiece | CylinderPiece, ByType()]


class _Actor(Model):
    name: Name | None = setting("What it is called. By default `actor 1`, and so on.", None)
    waypoints: Annotated[tuple[FloorPosition, ...], Field(min_length=1)] = setting(
        "The X and Y that it goes to in turn. It starts at the first. Walls and other actors do not stop it."
    )
    repeat: Literal["loop", "back_and_forth", "once"] = setting("What it does after the last waypoint.", "loop")
    speed: Speed = setting("How fast it goes.", "1 m/s")

    @property
    def route(self) -> list[FloorPosition]:
        """The waypoints of one round, without any that is within a millimetre of the one before."""
        way_back = self.waypoints[-2:0:-1] if self.repeat == "back_and_forth" else ()
        route = [self.waypoints[0]]
        for waypoint in (*self.waypoints, *way_back):
            if math.dist(waypoint, route[-1]) >= 0.001:
                route.append(waypoint)
        return route


class Person(_Actor):
    """A person: an upright cylinder with a head, who turns at once."""

    type: Literal["person"] = "person"
    diameter: Size = setting("How wide the body is.", 400)
    height: Size = setting("The height to the top of the head.", 1700)
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#e8772e")


class Cart(_Actor):
    """A cart: a box that turns on the spot at each waypoint."""

    type: Literal["cart"] = "cart"
    size: tuple[Size, Size, Size] = setting("Its length, width and height.", [900, 600, 900])
    turn_speed: TurnSpeed = setting("How fast it turns.", 90)
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#5b6b7c")


ActorSpec = Annotated[Person | Cart, ByType(default="person")]
