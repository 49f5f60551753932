"""How near a robot is to other things, and whether it touched one in the last step.

A gap shrinks by no more than things move. So `travel` tells for how long a gap that was measured is surely still wide.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from vrobot_sim.kernels import records
from vrobot_sim.kernels.outlines import MOST_OVERLAP
from vrobot_sim.kernels.records import Floats, Scene
from vrobot_sim.regression.scenarios.judging.outlines import Outlines
from vrobot_sim.regression.scenarios.judging.things import (
    GROUPS,
    NOTHING,
    FixedThings,
    Gap,
    body_words,
    fixture_words,
    is_among,
)
from vrobot_sim.sim.body import Body, Pose
from vrobot_sim.sim.simulation import Simulation

TOUCH = MOST_OVERLAP

Ignored = tuple[str, ...]

_PLACES_IN_A_PUSH = 16


class Surroundings:
    """Call `follow_step` after each step, and `follow_command` after each command."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._stage = simulation, simulation._context.stage
        self.words = dict.fromkeys(GROUPS)
        """All that `ignore` could have named so far."""
        self.travel = 0.0
        """The most by which any gap can have shrunk since the start, within one revision."""
        self.last_travel = 0.0
        self.revision = 0
        """Rises when something comes, goes or is set down."""
        self._scene: Scene | None = None
        self._scenery: object = None
        self._fixed: dict[tuple[float, Ignored], FixedThings] = {}
        self._now = self._before = np.zeros((4, 0))
        self.follow_command()

    def follow_command(self) -> None:
        if self._scene is not self._stage.scene:
            self._take_stock()
            self._now = np.zeros((4, 0))
        if not np.array_equal(now := self._poses(), self._now):
            self.revision += 1
        self._now = self._before = now

    def follow_step(self) -> None:
        assert self._scene is self._stage.scene
        self._before, self._now = self._now, self._poses()
        x, y, turns, growth = np.abs(self._now - self._before)
        moves = np.hypot(x, y) + np.minimum(turns, math.tau - turns) * self._sweeps
        self.last_travel = 2 * float(moves.max(initial=0.0))
        self.travel += self.last_travel
        if growth.any():  # A piece has been picked up or dropped.
            self._before = np.where(growth > 0, self._now, self._before)
            self.revision += 1

    def gap(self, body: Body, ignored: Ignored = ()) -> Gap:
        """Return the distance from a robot's footprint to the nearest thing."""
        return self._gap(body, self._now[:, body.index], self._now, ignored)

    def touched(self, body: Body, ignored: Ignored = ()) -> str | None:
        """Name what a robot touched in the course of the last step, though they may be apart again at its end."""
        gaps = (self._gap(body, pose, others, ignored) for pose, others in self._instants(body))
        return next((gap.to for gap in chain(gaps, self._pushes(body, ignored)) if gap.metres <= TOUCH), None)

    def _instants(self, body: Body) -> Iterator[tuple[Floats, Floats]]:
        """Yield where a robot and the rest were, whenever one of them may have stopped another."""
        before, now = self._before, self._now
        start, end = before[:, body.index], now[:, body.index]
        yield end, now
        # Bodies move one after the other, so those that come later stood still while this one moved.
        meanwhile = np.where((np.arange(now.shape[1]) < body.index) & ~self._is_piece, now, before)
        yield start, meanwhile
        yield end, meanwhile
        if (yaw := _yaw_when_stopped(body, start, end)) is not None:
            yield np.array([end[0], end[1], yaw, end[3]]), meanwhile

    def _pushes(self, body: Body, ignored: Ignored) -> Iterator[Gap]:
        """A robot may graze a piece and leave it behind. So try its way against where those were that have moved."""
        pieces, start = self._before.copy(), self._before[:, body.index]
        pieces[3] *= self._is_piece & (self._now != self._before).any(axis=0)
        way = self._now[:, body.index] - start
        way[2] = math.remainder(way[2], math.tau)
        for place in range(1, _PLACES_IN_A_PUSH) if pieces[3].any() else ():
            yield self._to_bodies(body, start + way * place / _PLACES_IN_A_PUSH, pieces, ignored, TOUCH)

    def _gap(self, body: Body, pose: Floats, others: Floats, ignored: Ignored) -> Gap:
        fixed = self._fixed_things(body, ignored).nearest(body, complex(*pose[:2]), self._footprint(body, pose))
        return min(fixed, self._to_bodies(body, pose, others, ignored, fixed.metres))

    def _to_bodies(self, body: Body, pose: Floats, others: Floats, ignored: Ignored, most: float) -> Gap:
        """Those that are surely further away than `most` are left out."""
        if ignored not in self._counted:
            self._counted[ignored] = np.array([not is_among(words, ignored) for words in self._words])
        is_near = np.hypot(others[0] - pose[0], others[1] - pose[1]) - others[3] <= most + pose[3]
        counted = self._counted[ignored] & (others[3] > 0) & is_near
        counted[body.index] = False
        if not len(chosen := np.flatnonzero(counted)):
            return NOTHING
        x, y, yaw, _ = others[:, chosen, None]
        placed = Outlines(self._shapes.corners[chosen] * np.exp(1j * yaw) + (x + 1j * y), self._shapes.radii[chosen])
        gaps = placed.gaps_to(self._footprint(body, pose))
        return Gap(float(gaps.min()), self._stage.bodies[chosen[gaps.argmin()]].label)

    def _footprint(self, body: Body, pose: Floats) -> Outlines:
        return self._footprints[body.index].placed(Pose(*pose[:3]))

    def _fixed_things(self, body: Body, ignored: Ignored) -> FixedThings:
        if (key := (float(body.record["height"]), ignored)) not in self._fixed:
            fixtures = [each for each in self._stage.scenery.fixtures if not is_among(fixture_words(each), ignored)]
            self._fixed[key] = FixedThings(fixtures, key[0])
        return self._fixed[key]

    def _take_stock(self) -> None:
        stage, words = self._stage, body_words(self._simulation)
        if self._scenery is not stage.scenery:
            self._fixed.clear()
        self._scene, self._scenery, self.revision = stage.scene, stage.scenery, self.revision + 1
        table, footprints = stage.scene.bodies, stage.scene.bodies["footprint"]
        self._columns = footprints["x"], footprints["y"], table["yaw"], footprints["bound"]
        self._footprints = [Outlines.of_record(body.record["footprint"], body.corners) for body in stage.bodies]
        self._shapes = Outlines.joined(self._footprints)
        self._sweeps = np.abs(self._shapes.corners).max(axis=1)
        self._is_piece = table["category"] == records.PIECE
        self._words = [words[body] for body in stage.bodies]
        self._counted: dict[Ignored, np.ndarray] = {}
        for each in (*map(fixture_words, stage.scenery.fixtures), *self._words):
            self.words |= dict.fromkeys(each)

    def _poses(self) -> Floats:
        """Return rows of x, y, yaw and the footprint's bound, which is 0 for a body that blocks nothing."""
        return np.array(self._columns)


def _yaw_when_stopped(body: Body, start: Floats, end: Floats) -> float | None:
    """A robot that is stopped turns on the spot for the rest of the step. The chord of its arc tells from where."""
    chord, (forward, left, _) = complex(*(end - start)[:2]), body.record["twist"]
    if body.record["footprint"]["corner_count"] == 1 or not chord or not (forward or left):
        return None
    return float(start[2] + 2 * cmath.phase(chord / complex(forward, left) / cmath.rect(1, start[2])))
