"""Shows that vrobot and MuJoCo do the same work, before either is timed."""

from benchmarks import scene as s
from benchmarks.measuring import require_agreement
from benchmarks.with_mujoco import Mujoco, MujocoWithCamera
from benchmarks.with_vrobot import Vrobot


def check_driving(ours: Vrobot, theirs: Mujoco) -> None:
    """Compare a sweep at each place, and where half a circle from it ends."""
    ranges, ends = [], []
    for place in ours.scene.places:
        ours.put(place)
        theirs.put(place)
        ranges.append((ours.ranges(), theirs.ranges()))
        ours.drive(2 * s.SWEEP_RATE)
        theirs.drive(2 * s.SWEEP_RATE)
        ends.append((ours.positions(), theirs.positions()))
    require_agreement("ranges", ranges, tolerance=1e-5)
    require_agreement("positions", ends, tolerance=0.01)


def check_fleet(ours: Vrobot, theirs: Mujoco) -> None:
    """Compare every robot's sweep, in which it sees the others, and where half a circle ends."""
    require_agreement("ranges", [(ours.ranges(), theirs.ranges())], tolerance=1e-5)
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
