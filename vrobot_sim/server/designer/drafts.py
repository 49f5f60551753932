"""Judges a draft as if it were saved and run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from vrobot_sim.design.drives import ContinuousServoSpec
from vrobot_sim.design.files import Design, Kind
from vrobot_sim.design.hints import robot_hints, world_hints
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.urdf.wrapping import check_received
from vrobot_sim.errors import DesignError
from vrobot_sim.server import protocol
from vrobot_sim.server.designer.spelling import usual_spelling
from vrobot_sim.server.designer.workspace import Content, Workspace
from vrobot_sim.server.geometry import Geometry
from vrobot_sim.server.replies import RefusalError
from vrobot_sim.server.scene import describe_actor, describe_model, describe_piece, describe_scenery
from vrobot_sim.sim.actors import make_walker
from vrobot_sim.sim.checks import quietly
from vrobot_sim.sim.lineup import start_pose
from vrobot_sim.sim.naming import name_all
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.simulation import Simulation

KINDS: tuple[Kind, ...] = ("robot", "world")

Draft = Mapping[Kind, Content]
"""The sections that were edited."""


def read_draft(request: Mapping[str, Any]) -> Draft:
    draft = {kind: usual_spelling(request[kind]) for kind in KINDS if request.get(kind) is not None}
    for kind in (kind for kind, content in draft.items() if not isinstance(content, dict)):
        raise RefusalError("bad_request", f"{kind}: expected its keys and values, as GET /api/design gives them.")
    check_received(draft)
    return draft


@dataclass
class Verdict:
    robot: Design | None = None
    world: Design | None = None
    mistakes: list[Mistake] = field(default_factory=list)

    @contextmanager
    def noting(self, *keys: str) -> Iterator[None]:
        """Keep the mistakes that are raised meanwhile. One that has no place is put at the keys."""
        try:
            yield
        except FileError as error:
            self.mistakes += error.mistakes
        except DesignError as error:
            self.mistakes.append(Mistake(str(error), keys=keys))

    def sound(self) -> tuple[Design, Design]:
        if self.mistakes or self.robot is None or self.world is None:
            raise FileError(*self.mistakes)
        return self.robot, self.world


def judge(workspace: Workspace, draft: Draft) -> Verdict:
    verdict, options = Verdict(), workspace.options
    with workspace.confined(), quietly():
        with verdict.noting("robot"):
            verdict.robot = workspace.robot.validate(draft.get("robot", workspace.robot.content), options)
        with verdict.noting("world"):
            verdict.world = workspace.world.validate(draft.get("world", workspace.world.content), options)
        if verdict.robot and verdict.world:
            with verdict.noting("robot"):
                main = verdict.robot if workspace.entrant.design is workspace.main else workspace.main
                trial = Simulation(main, verdict.world, workspace.seed, workspace.rate, options)
                trial._fleet.close()
                for name in workspace.added & trial.robots.keys():
                    raise verdict.robot.error(f"a robot that was added is named {name!r} already.", "robot", "name")
    return verdict


def preview(workspace: Workspace, verdict: Verdict, geometry: Geometry) -> protocol.Preview:
    shown = protocol.Preview(
        mistakes=[], hints=[], model=None, wires=[], scenery=None, start=None, starts=[], place=None, movers=[]
    )
    if verdict.robot and verdict.robot.robot:
        shown["model"] = describe_model(verdict.robot.robot, geometry)
        shown["wires"] = list(_wires(verdict.robot.robot))
        shown["hints"] += map(_note, robot_hints(verdict.robot))
    if verdict.world and (world := verdict.world.world):
        with verdict.noting("world"):
            shown["scenery"], shown["start"] = describe_scenery(Scenery.of(world), geometry), start_pose(world.start)
        shown["starts"] = [start_pose(entry.start or world.start) for entry in world.robots]
        names, place = [entry.name for entry in world.robots], list(workspace.lineup).index(workspace.entrant.name)
        if names:
            shown["place"] = (
                names.index(workspace.entrant.name) if workspace.entrant.name in names else min(place, len(names) - 1)
            )
        shown["hints"] += map(_note, world_hints(verdict.world))
        for number, piece in enumerate(world.pieces, start=1):
            shown["movers"].append((describe_piece(number, piece), (*piece.position, piece.heading)))
        for name, actor in zip(name_all([each.name for each in world.actors], "actor"), world.actors, strict=True):
            shown["movers"].append((describe_actor(name, actor), make_walker(name, actor).start))
    shown["mistakes"] = list(map(_note, dict.fromkeys(verdict.mistakes)))
    return shown


def _wires(robot: RobotSpec) -> Iterator[protocol.Wire]:
    """The page sees the other ports in the draft itself."""
    tree = robot.tree
    wired = [(part.name, part.drive) for part in tree.parts], [(device.name, device) for device in tree.devices]
    for (name, spec), origin in zip(chain(*wired), tree.part_origins + tree.device_origins, strict=True):
        if origin.path[0] == "assemblies" and spec is not None:
            assembly, turns = robot.assemblies[int(origin.path[1])].name, isinstance(spec, ContinuousServoSpec)
            for port in (port for key, port in spec if port and "port" in key.split("_")):
                board = getattr(spec, "board", 0)
                yield protocol.Wire(assembly=assembly, name=name, board=board, port=port, continuous_servo=turns)


def _note(mistake: Mistake) -> protocol.Note:
    """The page shows it at its field, so only one in another file needs to say where it is."""
    return protocol.Note(keys=list(mistake.keys), message=str(mistake) if mistake.file else mistake.message)
