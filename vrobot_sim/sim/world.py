"""A running world, as programs see it: its obstacles, pieces and actors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from vrobot_sim.design.files import read_item
from vrobot_sim.design.hints import item_hints
from vrobot_sim.design.model import Model
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.obstacles import Obstacle as ObstacleSpec
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.actors import Walker, make_walker
from vrobot_sim.sim.body import Body, Pose, show_place
from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.fixtures import Fixture, obstacle_fixture
from vrobot_sim.sim.geometry import Triple
from vrobot_sim.sim.naming import free_name, name_all
from vrobot_sim.sim.pieces import LoosePiece
from vrobot_sim.sim.places import as_pose, check_within_walls

Item = Mapping[str, object] | str
"""One item of a world's file, as Python data or as YAML text. Its bare numbers are millimetres and degrees."""


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    """An obstacle at one instant."""

    name: str
    type: str
    size: Triple
    color: tuple[int, int, int]
    pose: Pose


@dataclass(frozen=True, kw_only=True)
class Piece:
    """A piece at one instant."""

    id: int
    kind: str
    type: str
    size: Triple
    color: tuple[int, int, int]
    pose: Pose
    z: float
    """The height of its centre."""
    held_by: str | None
    """The name of the robot that holds it."""


@dataclass(frozen=True, kw_only=True)
class Actor:
    """A person or a cart at one instant."""

    name: str
    type: str
    pose: Pose
    waiting: bool
    """Whether something stood in its way during the last step."""


class World:
    """Everything in a simulation but its robots. Get it from `Simulation.world`.

    A change that would put something inside a robot, or a piece inside anything, is refused.
    """

    def __init__(self, spec: WorldSpec, context: Context) -> None:
        self._spec, self._context, self._stage = spec, context, context.stage
        self._first_scenery = context.stage.scenery
        self._walkers: dict[str, Walker] = {}

    @property
    def obstacles(self) -> dict[str, Obstacle]:
        """The obstacles as they are now, by name."""
        return {
            name: Obstacle(name=name, type=each.shape, size=each.size, color=each.color, pose=each.pose)
            for name, each in self._stage.scenery.obstacles.items()
        }

    @property
    def pieces(self) -> dict[int, Piece]:
        """The pieces as they are now, by id."""
        return {piece.id: self._describe(piece) for piece in self._context.pieces.by_id.values()}

    @property
    def actors(self) -> dict[str, Actor]:
        """The people and carts as they are now, by name."""
        return {
            name: Actor(name=name, type=spec.type, pose=body.pose, waiting=bool(body.record["route"]["waiting"]))
            for name, (spec, body, _) in self._walkers.items()
        }

    def add_obstacle(self, design: Item, pose: Sequence[float] | None = None) -> str:
        """Add an obstacle, and return its name. `pose`, in metres and radians, overrides the place in its design."""
        spec, obstacles = read_item(ObstacleSpec, design, "the obstacle"), self._stage.scenery.obstacles
        name = _new_name(spec.name, obstacles, "obstacle")
        fixture = obstacle_fixture(name, spec)
        self._set_obstacle(name, fixture if pose is None else replace(fixture, pose=as_pose(pose)))
        self._hint("obstacles", spec, fixture.label)
        return name

    def move_obstacle(self, name: str, x: float, y: float, yaw: float | None = None) -> None:
        """Put an obstacle somewhere else. Without `yaw` it keeps its own."""
        fixture = look_up(self._stage.scenery.obstacles, name, "obstacle")
        pose = as_pose((x, y, fixture.pose.yaw if yaw is None else yaw))
        self._set_obstacle(fixture.name, replace(fixture, pose=pose))

    def remove_obstacle(self, name: str) -> None:
        scenery = self._stage.scenery
        gone = look_up(scenery.obstacles, name, "obstacle")
        kept = [fixture for fixture in scenery.obstacles.values() if fixture is not gone]
        self._stage.rebuild(scenery.with_obstacles(kept), self._stage.bodies)
        self._context.pieces.settle()

    def add_piece(self, design: Item, pose: Sequence[float] | None = None) -> int:
        """Add a piece, and return its id. `pose`, in metres and radians, overrides the place in its design."""
        spec: PieceSpec = read_item(PieceSpec, design, "the piece")
        piece = self._context.pieces.add(spec, Pose(*spec.position, spec.heading) if pose is None else as_pose(pose))
        check_within_walls(self._context, piece.body)
        self._hint("pieces", spec, piece.body.label)
        return piece.id

    def move_piece(self, piece_id: int, x: float, y: float, yaw: float | None = None) -> None:
        """Put a piece somewhere else on the floor, even a held one. Without `yaw` it keeps its own."""
        pieces = self._context.pieces
        piece = pieces.find(piece_id)
        pieces.move(piece, as_pose((x, y, pieces.place(piece)[0].yaw if yaw is None else yaw)))
        check_within_walls(self._context, piece.body)

    def remove_piece(self, piece_id: int) -> None:
        self._context.pieces.remove(self._context.pieces.find(piece_id))

    def add_actor(self, design: Item) -> str:
        """Add a person or a cart at its first waypoint, and return its name."""
        spec = read_item(ActorSpec, design, "the actor")
        name = _new_name(spec.name, self._walkers, "actor")
        walker = make_walker(name, spec)
        self._stage.add(walker.body, walker.start)
        self._walkers[name] = walker
        self._hint("actors", spec, walker.body.label)
        return name

    def remove_actor(self, name: str) -> None:
        gone = look_up(self._walkers, name, "actor")
        self._walkers = {name: walker for name, walker in self._walkers.items() if walker is not gone}
        self._stage.remove(gone.body)

    def _hint(self, group: str, spec: Model, label: str) -> None:
        for hint in item_hints(group, spec):
            self._context.warnings.once(("units", hint), f"In the design of {label}: {hint}")

    def _describe(self, piece: LoosePiece) -> Piece:
        spec, (pose, z) = piece.spec, self._context.pieces.place(piece)
        robot = piece.holder.robot if piece.holder else None
        return Piece(
            id=piece.id, kind=spec.kind, type=spec.type, size=spec.size, color=spec.color, pose=pose, z=z, held_by=robot
        )

    def _set_obstacle(self, name: str, fixture: Fixture) -> None:
        stage, before = self._stage, self._stage.scenery
        stage.rebuild(before.with_obstacles((before.obstacles | {name: fixture}).values()), stage.bodies)
        for body in stage.bodies:
            if stage.obstruction(body, body.pose) == fixture.label:
                stage.rebuild(before, stage.bodies)
                place = show_place(fixture.pose)
                raise CommandError(f"At {place} {fixture.label} would stand on {body.label}. Move that first.")
        self._context.pieces.settle()
        check_within_walls(self._context, fixture)

    def _adopt(self, other: "World") -> None:
        """Have `_renew` set the stage as another world was loaded."""
        self._spec, self._first_scenery = other._spec, other._first_scenery

    def _renew(self, robots: Sequence[Body]) -> None:
        """Set the stage as it was loaded, with these robots on it."""
        actors, pieces = self._spec.actors, self._context.pieces
        names = name_all([actor.name for actor in actors], "actor")
        self._walkers = {name: make_walker(name, actor) for name, actor in zip(names, actors, strict=True)}
        pieces.renew(self._spec.pieces)
        starts = {walker.body: walker.start for walker in self._walkers.values()}
        starts |= {piece.body: Pose(*piece.spec.position, piece.spec.heading) for piece in pieces.by_id.values()}
        self._stage.rebuild(self._first_scenery, [*robots, *starts])
        for body, start in starts.items():
            self._stage.put(body, start)


def _new_name(given: str | None, taken: Mapping[str, object], word: str) -> str:
    if given in taken:
        raise CommandError(f"There is an {word} named {given!r} already. Choose another name, or leave it out.")
    return given or free_name(f"{word} {len(taken) + 1}", taken)
