"""What a scenario can do to a world: add, move and remove what is in it."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from vrobot_sim.design.explain import find_key
from vrobot_sim.design.model import setting
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.obstacles import Obstacle
from vrobot_sim.design.units import Angle, FloorPosition
from vrobot_sim.design.values import BoardNumber, Name
from vrobot_sim.design.world import Start
from vrobot_sim.regression.packing import read_packed_obstacle
from vrobot_sim.regression.scenarios.format.cues import Arguments, Cue, Occasion
from vrobot_sim.regression.scenarios.format.values import AS_WRITTEN, Whole


class AddRobot(Cue):
    type: Literal["add_robot"] = "add_robot"
    use: Any = setting("A template's name, a path from this file, or a robot's keys.")
    name: Name = setting("What it is called.")
    start: Start | None = setting("Where it starts. By default at the world's start.", None)
    first_board: BoardNumber | None = setting("Added to its design's board numbers.", None)

    def _arguments(self, occasion: Occasion) -> Arguments:
        pose = self.start and [*self.start.position, self.start.heading]
        return {"design": str(occasion.design), "pose": pose, "name": self.name, "first_board": self.first_board}


class AddObstacle(Cue):
    type: Literal["add_obstacle"] = "add_obstacle"
    obstacle: Annotated[Obstacle, AS_WRITTEN] = setting("An obstacle, as in a world.")

    @property
    def is_mesh(self) -> bool:
        return isinstance(self.obstacle, Mapping) and find_key(self.obstacle, "file") is not None

    def _arguments(self, occasion: Occasion) -> Arguments:
        return {"design": read_packed_obstacle(occasion.design) if self.is_mesh else _as_text(self.obstacle)}


class AddPiece(Cue):
    type: Literal["add_piece"] = "add_piece"
    piece: Annotated[PieceSpec, AS_WRITTEN] = setting("A piece, as in a world.")

    def _arguments(self, _occasion: Occasion) -> Arguments:
        return {"design": _as_text(self.piece)}


class AddActor(Cue):
    type: Literal["add_actor"] = "add_actor"
    actor: Annotated[ActorSpec, AS_WRITTEN] = setting("A person or a cart, as in a world.")

    def _arguments(self, _occasion: Occasion) -> Arguments:
        return {"design": _as_text(self.actor)}


def _as_text(item: object) -> str:
    return json.dumps(item, ensure_ascii=False)


class _Move(Cue):
    position: FloorPosition = setting("Where it is put.")
    heading: Angle | None = setting("How it is turned. By default as it was.", None)

    def _arguments(self, occasion: Occasion) -> Arguments:
        arguments = super()._arguments(occasion)
        position, heading = arguments.pop("position"), arguments.pop("heading")
        return arguments | {"pose": [*position, *([] if heading is None else [heading])]}


class MoveObstacle(_Move):
    type: Literal["move_obstacle"] = "move_obstacle"
    name: Name = setting("The obstacle.")


class MovePiece(_Move):
    type: Literal["move_piece"] = "move_piece"
    id: Whole = setting("The piece.")


class _Remove(Cue):
    name: Name = setting("What is removed.")


class RemoveRobot(_Remove):
    type: Literal["remove_robot"] = "remove_robot"


class RemoveObstacle(_Remove):
    type: Literal["remove_obstacle"] = "remove_obstacle"


class RemoveActor(_Remove):
    type: Literal["remove_actor"] = "remove_actor"


class RemovePiece(Cue):
    type: Literal["remove_piece"] = "remove_piece"
    id: Whole = setting("The piece.")


class ResetSimulation(Cue):
    type: Literal["reset_simulation"] = "reset_simulation"


WorldCommand = (
    AddRobot
    | RemoveRobot
    | AddObstacle
    | MoveObstacle
    | RemoveObstacle
    | AddPiece
    | MovePiece
    | RemovePiece
    | AddActor
    | RemoveActor
    | ResetSimulation
)
