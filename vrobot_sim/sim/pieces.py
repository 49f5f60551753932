"""The loose pieces of a running world, and who holds which."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

from vrobot_sim.design.movers import PieceSpec
from vrobot_sim.errors import CommandError, UnknownNameError, suggest
from vrobot_sim.kernels import records
from vrobot_sim.kernels.mesh_contact import SILL
from vrobot_sim.kernels.probes import is_walled_off
from vrobot_sim.sim.body import Body, Pose, upright_body
from vrobot_sim.sim.checks import whole
from vrobot_sim.sim.geometry import Triple
from vrobot_sim.sim.stacking import Top, highest_under
from vrobot_sim.sim.stage import Stage

_SEARCH_STEPS = (0.01, 0.1)


class Holder(NamedTuple):
    """A device that can hold pieces, and the frame at which they travel."""

    robot: str
    device: str
    body: Body
    frame: int
    on_loss: Callable[[], None] | None = None
    """Called when a piece leaves it, for whatever reason."""


@dataclass(eq=False)
class LoosePiece:
    id: int
    spec: PieceSpec
    body: Body
    holder: Holder | None = None
    turned_in_hold: float = 0.0
    """Its yaw less that of its holder, when it was picked up."""
    elevation: float = 0.0
    """The height of the top that it lies on."""

    @property
    def top(self) -> Top:
        return Top(self.spec.type, self.spec.size, self.body.pose, self.elevation + self.spec.size[2])


class Pieces:
    """A held piece stays on the stage, with no solid and no footprint. One that lies on something has no footprint."""

    def __init__(self, stage: Stage) -> None:
        self.by_id: dict[int, LoosePiece] = {}
        self._stage = stage
        self._held: list[LoosePiece] = []
        self._highest_id = 0

    def renew(self, specs: Iterable[PieceSpec]) -> None:
        """Forget every piece and make these. The caller puts them on the stage."""
        specs = list(specs)
        self.by_id, self._held = {}, []
        self._highest_id = max((spec.id for spec in specs if spec.id is not None), default=0)
        for spec in specs:
            self._keep(self._make(spec))

    def add(self, spec: PieceSpec, pose: Pose) -> LoosePiece:
        if spec.id in self.by_id:
            raise CommandError(f"There is a piece with the id {spec.id} already. Leave the id out to get a new one.")
        piece = self._make(spec)
        self._stage.add(piece.body, pose)
        self._keep(piece)
        return piece

    def find(self, piece_id: int) -> LoosePiece:
        if whole(piece_id, "A piece's id") not in self.by_id:
            raise UnknownNameError(f"There is no piece {piece_id}. {suggest('', map(str, self.by_id))}")
        return self.by_id[piece_id]

    def move(self, piece: LoosePiece, pose: Pose) -> None:
        """Set a piece down, out of any hold, unless it would be inside something."""
        elevation = piece.elevation
        self._lay_at(piece, 0.0)
        try:
            self._stage.move(piece.body, pose)
        except CommandError:
            self._lay_at(piece, elevation)
            self._show(piece, piece.holder is None)
            raise
        self._let_go(piece)
        if elevation:
            self.settle()

    def remove(self, piece: LoosePiece) -> None:
        self._let_go(piece)
        del self.by_id[piece.id]
        self._stage.remove(piece.body)
        if piece.elevation:
            self.settle()

    def held_by(self, robot: str, device: str | None = None) -> list[LoosePiece]:
        """Return what one device of a robot holds, or all of them, in the order in which it was picked up."""
        return [
            piece
            for piece in self._held
            if piece.holder and piece.holder.robot == robot and device in (None, piece.holder.device)
        ]

    def pick_up(self, piece: LoosePiece, holder: Holder) -> None:
        piece.holder, piece.turned_in_hold = holder, piece.body.pose.yaw - self._place_of(holder)[0].yaw
        self._held.append(piece)
        was_raised = bool(piece.elevation)
        self._lay_at(piece, 0.0)
        self._show(piece, False)
        if was_raised:
            self.settle()

    def release(self, piece: LoosePiece, holder: Holder) -> None:
        """Lay a held piece on the obstacle below it, and on the pieces that lie there. With none, drop it."""
        (pose, height), reach = self.place(piece), self.reach_of(holder)
        elevation = self._support(pose, height, self._raised())
        if elevation and not is_walled_off(self._stage.scene, reach, (pose.x, pose.y, height)):
            self._lay_at(piece, elevation)
            self._stage.put(piece.body, pose)
            self._let_go(piece)
        else:
            self.drop(piece, pose, reach)

    def settle(self) -> None:
        """Bring down the pieces from under which something has gone."""
        settled: list[LoosePiece] = []
        for piece in sorted(self._raised(), key=lambda each: each.elevation):
            pose, height = self.place(piece)
            if elevation := self._support(pose, height, settled):
                self._lay_at(piece, elevation)
                settled.append(piece)
            else:
                self.drop(piece, pose, (pose.x, pose.y, height))

    def drop(self, piece: LoosePiece, pose: Pose, reach: Triple) -> None:
        """Set a held piece on the floor at a pose, or else as near as is clear and not walled off from `reach`."""
        self._lay_at(piece, 0.0)
        stage, body = self._stage, piece.body
        wanted = [] if stage.obstruction(body, pose) else [pose]
        places = chain(wanted, *(stage.clear_poses(body, pose, step) for step in _SEARCH_STEPS))
        stage.put(body, next((place for place in places if self.can_reach(reach, piece, place)), pose))
        self._let_go(piece)

    def reach_of(self, holder: Holder) -> Triple:
        """Return where a holder is. If the way to it from its base goes into a wall, it is the last frame before."""
        frames = [holder.frame]
        while frames[-1]:
            frames.append(int(holder.body.frames[frames[-1]]["parent"]))
        points = [self._stage.frame_pose(holder.body, frame)[:3, 3].tolist() for frame in reversed(frames)]
        way = [(x, y, max(z, SILL)) for x, y, z in points]
        return next((start for start, end in pairwise(way) if is_walled_off(self._stage.scene, start, end)), way[-1])

    def can_reach(self, reach: Triple, piece: LoosePiece, pose: Pose) -> bool:
        return not is_walled_off(self._stage.scene, reach, (pose.x, pose.y, max(self._centre_of(piece), SILL)))

    @contextmanager
    def left_behind(self, robot: str) -> Iterator[None]:
        """Note where a robot holds its pieces, and drop them there once it has been moved or removed."""
        held = [
            (piece, self.place(piece)[0], self.reach_of(piece.holder)) for piece in self.held_by(robot) if piece.holder
        ]
        yield
        for piece, pose, reach in held:
            self.drop(piece, pose, reach)

    @contextmanager
    def making_room(self, body: Body) -> Iterator[None]:
        """Let a body be put down whatever pieces are there, and then set those aside."""
        loose = [piece for piece in self.by_id.values() if piece.holder is None and not piece.elevation]
        for piece in loose:
            self._show(piece, False)
        try:
            yield
        finally:
            for piece in loose:
                self._show(piece, True)
        for piece in loose:
            if self._stage.obstruction(piece.body, pose := piece.body.pose) == body.label:
                self.drop(piece, pose, (pose.x, pose.y, SILL))

    def place(self, piece: LoosePiece) -> tuple[Pose, float]:
        """Return where a piece is, and the height of its centre."""
        if piece.holder is None:
            return piece.body.pose, self._centre_of(piece)
        (x, y, yaw), height = self._place_of(piece.holder)
        return Pose(x, y, math.remainder(yaw + piece.turned_in_hold, math.tau)), height

    def _centre_of(self, piece: LoosePiece) -> float:
        return piece.elevation + piece.spec.size[2] / 2

    def _raised(self) -> list[LoosePiece]:
        return [piece for piece in self.by_id.values() if piece.elevation]

    def _support(self, pose: Pose, height: float, raised: Iterable[LoosePiece]) -> float:
        """Nothing lies on a piece that is on the floor, since that can be pushed away."""
        lower = (each for each in self._stage.scenery.obstacles.values() if each.size[2] <= height)
        tops = [Top(each.shape, each.size, each.pose, each.size[2]) for each in lower]
        return highest_under(pose, [*tops, *(piece.top for piece in raised)])

    def _lay_at(self, piece: LoosePiece, elevation: float) -> None:
        piece.elevation = elevation
        piece.body.frames["origin"][1, 2, 3], piece.body.record["placed"] = self._centre_of(piece), False
        self._show(piece, True)

    def _place_of(self, holder: Holder) -> tuple[Pose, float]:
        (cos, _, _, x), (sin, _, _, y), (_, _, _, z), _ = self._stage.frame_pose(holder.body, holder.frame).tolist()
        return Pose(x, y, math.atan2(sin, cos)), z

    def _make(self, spec: PieceSpec) -> LoosePiece:
        piece_id = self._highest_id + 1 if spec.id is None else spec.id
        body = upright_body(f"piece {piece_id} ({spec.kind})", records.PIECE, spec.color, [(spec.type, spec.size)])
        return LoosePiece(piece_id, spec, body)

    def _keep(self, piece: LoosePiece) -> None:
        self.by_id[piece.id], self._highest_id = piece, max(self._highest_id, piece.id)

    def _let_go(self, piece: LoosePiece) -> None:
        if (holder := piece.holder) is not None:
            piece.holder = None
            self._held.remove(piece)
            if holder.on_loss:
                holder.on_loss()

    def _show(self, piece: LoosePiece, shown: bool) -> None:
        record = piece.body.record
        record["solid_count"] = int(shown)
        record["footprint"]["bound"] = record["reach"] if shown and not piece.elevation else 0.0
