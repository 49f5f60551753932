"""Shows that vrobot and a peer do the same work, before either is timed."""

from collections.abc import Callable, Sequence

from numpy.typing import ArrayLike

from benchmarks import scene as s
from benchmarks.measuring import require_agreement
from benchmarks.with_irsim import Irsim
from benchmarks.with_mujoco import Mujoco, MujocoWithCamera
from benchmarks.with_mvsim import Mvsim
from benchmarks.with_vrobot import Vrobot

Peer = Mujoco | Irsim | Mvsim
_Sweeps = Sequence[tuple[ArrayLike, ArrayLike]]


def check_exact_ranges(sweeps: _Sweeps) -> None:
    require_agreement("ranges", sweeps, tolerance=1e-5)


def check_polygon_ranges(sweeps: _Sweeps) -> None:
    """Where circles are polygons, only beams on boxes and walls are exact, and one that grazes a circle may miss."""
    require_agreement("ranges", sweeps, tolerance=1e-4, share=0.5)
    require_agreement("ranges", sweeps, tolerance=0.05, share=0.98)


def check_driving(ours: Vrobot, theirs: Peer, check_ranges: Callable[[_Sweeps], None] = check_exact_ranges) -> None:
    """Compare a sweep at each place, and where half a circle from it ends."""
    ranges, ends = [], []
    for place in ours.scene.places:
        ours.put(place)
        theirs.put(place)
        ranges.append((ours.ranges(), theirs.ranges()))
        ours.drive(2 * s.SWEEP_RATE)
        theirs.drive(2 * s.SWEEP_RATE)
        ends.append((ours.positions(), theirs.positions()))
    check_ranges(ranges)
    require_agreement("positions", ends, tolerance=0.01)


def check_fleet(ours: Vrobot, theirs: Peer, check_ranges: Callable[[_Sweeps], None] = check_exact_ranges) -> None:
    """Compare every robot's sweep, in which it sees the others, and where half a circle ends."""
    check_ranges([(ours.ranges(), theirs.ranges())])
    ours.drive(2 * s.SWEEP_RATE)
    theirs.drive(2 * s.SWEEP_RATE)
    require_agreement("positions", [(ours.positions(), theirs.positions())], tolerance=0.01)


def check_depths(ours: Vrobot, theirs: MujocoWithCamera) -> None:
    """Compare a depth picture at each place. MuJoCo's cylinders have facets, so their outlines differ."""
    depths = []
    for place in ours.scene.places:
        ours.put(place)
        theirs.put(place)
        depths.append((ours.depths(), theirs.depths()))
    require_agreement("depths", depths, tolerance=0.02, share=0.99)
