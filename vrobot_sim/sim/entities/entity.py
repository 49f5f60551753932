"""One view of every sort of thing in a simulation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import product
from typing import ClassVar

import numpy as np

from vrobot_sim.kernels.records import Floats
from vrobot_sim.sim.body import Body, Pose, beside
from vrobot_sim.sim.entities.arrivals import Kind, arrivals
from vrobot_sim.sim.geometry import Triple
from vrobot_sim.sim.naming import free_name
from vrobot_sim.sim.simulation import Simulation

STILL: Triple = (0.0, 0.0, 0.0)

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


def turned(motion: Sequence[float], yaw: float) -> Triple:
    """Return a twist or an acceleration, which is along X, along Y and round, in axes that are turned back by `yaw`."""
    x, y, _ = beside(Pose(0.0, 0.0, yaw), motion[0], motion[1])
    return x, y, motion[2]


class Entity(ABC):
    """It is good until the next step or command. Its own frame is on the floor under it, with +X ahead."""

    kind: ClassVar[Kind]
    name: str
    tags: tuple[str, ...]
    start: Pose
    spawned: bool
    """Whether it came after the simulation was loaded."""
    body: Body | None = None

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._context = simulation, simulation._context

    @property
    def pose(self) -> Pose:
        assert self.body is not None
        return self.body.pose

    @property
    def z(self) -> float:
        return 0.0

    @property
    def twist(self) -> Triple:
        """Along the world's X and Y, and round, during the last step."""
        return STILL if self.body is None else turned(self.body.record["twist"].tolist(), self.pose.yaw)

    @property
    def acceleration(self) -> Triple:
        if self.body is None:
            return STILL
        twist = self.body.record["twist"]
        forward, left, turn = twist.tolist()
        change = (twist - self.body.record["previous_twist"]) / self._context.clock.period
        return turned((change + np.array([-turn * left, turn * forward, 0.0])).tolist(), self.pose.yaw)

    @property
    def bounds(self) -> Floats:
        """(2, 3): the lowest and the highest corner of a box round it, in its own frame."""
        assert self.body is not None
        self._context.stage.frame_pose(self.body, 0)  # Asking for one frame places all the solids.
        if not len(solids := self.body.solids):
            radius = float(self.body.record["footprint"]["bound"])
            return np.array([[-radius, -radius, 0.0], [radius, radius, self.body.record["height"]]])
        (x, y, yaw), poses = self.pose, solids["pose"]
        corners = np.einsum("nij,cj,nj->nci", poses[:, :, :3], _CORNERS, solids["half"]) + poses[:, None, :, 3]
        world_from_own = np.array([turned(axis, yaw) for axis in np.eye(3).tolist()]).T
        own = (corners.reshape(-1, 3) - (x, y, self.z)) @ world_from_own
        return np.array([own.min(axis=0), own.max(axis=0)])

    @abstractmethod
    def move(self, pose: Pose) -> None:
        """Set it down, unless it would be inside something."""

    @abstractmethod
    def remove(self) -> None: ...


def _standing_box(size: Triple) -> Floats:
    length, width, height = size
    return np.array([[-length / 2, -width / 2, 0.0], [length / 2, width / 2, height]])


class RobotEntity(Entity):
    kind = "robot"

    def __init__(self, simulation: Simulation, name: str) -> None:
        super().__init__(simulation)
        self.rig = rig = simulation._rigs[name]
        self.name, self.tags, self.start, self.body = name, (self.kind,), rig.start, rig.body
        self.spawned = not any(each.name == name and each.spec is rig.spec for each in simulation._fleet.lineup)

    @property
    def z(self) -> float:
        return self.rig.spec.links[0].position[2]

    def move(self, pose: Pose) -> None:
        self._simulation.robots[self.rig.name].set_pose(*pose)

    def remove(self) -> None:
        self._simulation.remove_robot(self.rig.name)


class ObstacleEntity(Entity):
    kind = "obstacle"

    def __init__(self, simulation: Simulation, name: str) -> None:
        super().__init__(simulation)
        self.fixture = self._context.stage.scenery.obstacles[name]
        self.name, self.tags = name, (self.kind, self.fixture.shape)
        arrival = arrivals(simulation).get((self.kind, name))
        loaded = simulation.world._first_scenery.obstacles.get(name)
        self.start, self.spawned = (arrival or loaded or self.fixture).pose, bool(arrival or not loaded)

    @property
    def pose(self) -> Pose:
        return self.fixture.pose

    @property
    def bounds(self) -> Floats:
        return self.fixture.triangles.bounds if self.fixture.triangles else _standing_box(self.fixture.size)

    def move(self, pose: Pose) -> None:
        self._simulation.world.move_obstacle(self.fixture.name, *pose)

    def remove(self) -> None:
        self._simulation.world.remove_obstacle(self.fixture.name)


class ActorEntity(Entity):
    kind = "actor"

    def __init__(self, simulation: Simulation, name: str) -> None:
        super().__init__(simulation)
        spec, self.body, self.start = simulation.world._walkers[name]
        self.name = self._own_name = name
        self.tags = self.kind, spec.type
        self.spawned = not any(spec is each for each in simulation.world._spec.actors)

    def move(self, pose: Pose) -> None:
        assert self.body is not None
        self._context.stage.move(self.body, pose)

    def remove(self) -> None:
        self._simulation.world.remove_actor(self._own_name)


class PieceEntity(Entity):
    kind = "piece"

    def __init__(self, simulation: Simulation, number: int) -> None:
        super().__init__(simulation)
        self.piece = piece = self._context.pieces.by_id[number]
        arrival = arrivals(simulation).get((self.kind, number))
        self.name, self.body = (arrival and arrival.name) or f"piece {number}", piece.body
        self.tags = tuple(dict.fromkeys((self.kind, piece.spec.type, piece.spec.kind)))
        self.start = arrival.pose if arrival else Pose(*piece.spec.position, piece.spec.heading)
        self.spawned = not any(piece.spec is each for each in simulation.world._spec.pieces)

    @property
    def pose(self) -> Pose:
        return self._context.pieces.place(self.piece)[0]

    @property
    def z(self) -> float:
        return self._context.pieces.place(self.piece)[1] - self.piece.spec.size[2] / 2

    @property
    def bounds(self) -> Floats:
        return _standing_box(self.piece.spec.size)

    def move(self, pose: Pose) -> None:
        self._simulation.world.move_piece(self.piece.id, *pose)

    def remove(self) -> None:
        self._simulation.world.remove_piece(self.piece.id)


def entities(simulation: Simulation) -> dict[str, Entity]:
    """Return them all, by name. One whose name an earlier one has gets its kind before it: `obstacle/rover`."""
    found: dict[str, Entity] = {}
    everything = list(_everything(simulation))
    own_names = {entity.name for entity in everything}
    for entity in everything:
        if entity.name in found:
            entity.name = free_name(f"{entity.kind}/{entity.name}", own_names | found.keys())
        found[entity.name] = entity
    return found


def _everything(simulation: Simulation) -> Iterator[Entity]:
    context = simulation._context
    yield from (RobotEntity(simulation, name) for name in simulation._rigs)
    yield from (ObstacleEntity(simulation, name) for name in context.stage.scenery.obstacles)
    yield from (ActorEntity(simulation, name) for name in simulation.world._walkers)
    yield from (PieceEntity(simulation, number) for number in context.pieces.by_id)
