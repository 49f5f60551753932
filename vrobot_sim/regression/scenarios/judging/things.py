"""What a robot can touch, what each thing is called, and which words of `ignore` stand for it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.model import fold
from vrobot_sim.kernels import records
from vrobot_sim.kernels.mesh_contact import SILL
from vrobot_sim.regression.scenarios.judging.outlines import Outlines, cut_between
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.fixtures import Fixture, MapFixture
from vrobot_sim.sim.simulation import Simulation

GROUPS = ("walls", "obstacles", "robots", "actors", "pieces")

_NEIGHBOURHOOD = 0.25
"""Metres that a robot may go before all the world is searched again."""


class Gap(NamedTuple):
    metres: float
    to: str


NOTHING = Gap(math.inf, "anything")


def fixture_words(fixture: Fixture) -> tuple[str, ...]:
    return ("walls",) if fixture.category == records.WALL else ("obstacles", fixture.name)


def body_words(simulation: Simulation) -> dict[Body, tuple[str, ...]]:
    words: dict[Body, tuple[str, ...]] = {rig.body: ("robots", name) for name, rig in simulation._rigs.items()}
    words |= {walker.body: ("actors", name) for name, walker in simulation.world._walkers.items()}
    pieces = simulation._context.pieces.by_id.values()
    return words | {piece.body: ("pieces", piece.spec.kind, f"piece {piece.id}") for piece in pieces}


def is_among(words: Sequence[str], ignored: Sequence[str]) -> bool:
    return not set(map(fold, words)).isdisjoint(map(fold, ignored))


class FixedThings:
    """Walls and obstacles, as they stand in the way of a robot of one height."""

    def __init__(self, fixtures: Sequence[Fixture], height: float) -> None:
        groups = [_outlines(fixture, height) for fixture in fixtures]
        self._labels = [fixture.label for fixture in fixtures]
        self._owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        self._all = Outlines.joined(groups)
        self._near: dict[Body, tuple[complex, np.ndarray, Outlines]] = {}

    def nearest(self, body: Body, place: complex, footprint: Outlines) -> Gap:
        if not len(self._all):
            return NOTHING
        reach = float(body.record["footprint"]["bound"])
        if body not in self._near or abs(self._near[body][0] - place) > _NEIGHBOURHOOD:
            chosen = self._all.candidates(place, reach + _NEIGHBOURHOOD)
            self._near[body] = place, self._owners[chosen], self._all.only(chosen)
        _, owners, near = self._near[body]
        chosen = near.candidates(place, reach)
        gaps = near.only(chosen).gaps_to(footprint)
        return Gap(float(gaps.min()), self._labels[owners[chosen[gaps.argmin()]]])


def map_outlines(walls: MapFixture) -> Outlines:
    corners = walls.blocks[:, [0, 2, 2, 0]] + 1j * walls.blocks[:, [1, 1, 3, 3]]
    return Outlines.of_polygons(corners).placed(walls.pose)


def _outlines(fixture: Fixture, height: float) -> Outlines:
    if isinstance(fixture, MapFixture):
        return map_outlines(fixture)
    if fixture.triangles is not None:
        return cut_between(fixture.triangles.corners, min(SILL, height / 2), height).placed(fixture.pose)
    _, (outline,), own_corners = fixture.arrays
    return Outlines.of_record(outline, own_corners).placed(fixture.pose)
