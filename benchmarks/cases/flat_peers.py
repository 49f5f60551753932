"""The cases `lidar` and `fleet` again, beside the engines that work in a plane."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version

from benchmarks.checks import Peer, check_driving, check_fleet, check_polygon_ranges
from benchmarks.measuring import Row, race
from benchmarks.scene import SWEEP_RATE, Place, Scene, make_scene
from benchmarks.with_irsim import Irsim
from benchmarks.with_mvsim import Mvsim, compile_driver, find_mvsim
from benchmarks.with_vrobot import Vrobot

_ROBOTS = 100


def irsim(repeats: int) -> Iterator[Row]:
    """One robot, and 100, beside ir-sim."""
    name = f"ir-sim {version('ir-sim')}"
    yield _one_robot(name, Irsim, repeats, their_sweeps=5)
    yield _fleet(name, Irsim, repeats, their_sweeps=1)


def mvsim(repeats: int) -> Iterator[Row]:
    """One robot, and 100, beside MVSim, if it is installed."""
    prefix = find_mvsim()
    if prefix is None:
        yield Row("Beside MVSim", "Not run", "MVSim is missing: there is no `mvsim` on PATH, and no MVSIM_PREFIX")
        return
    driver = compile_driver(prefix)
    name = f"MVSim {driver.version().decode()}"
    yield _one_robot(name, partial(Mvsim, driver), repeats, their_sweeps=100)
    yield _fleet(name, partial(Mvsim, driver), repeats, their_sweeps=10)


def _one_robot(name: str, make: Callable[[Scene], Peer], repeats: int, their_sweeps: int) -> Row:
    scene = make_scene()
    ours, theirs = Vrobot(scene), make(scene)
    check_driving(ours, theirs, check_polygon_ranges)
    starts = [[place] for place in scene.places]
    speeds = _speeds(name, starts, (ours, 100), (theirs, their_sweeps), repeats)
    return Row("1 robot with lidar, every sweep read", *speeds)


def _fleet(name: str, make: Callable[[Scene, int], Peer], repeats: int, their_sweeps: int) -> Row:
    scene = make_scene(places=_ROBOTS)
    ours, theirs = Vrobot(scene, _ROBOTS), make(scene, _ROBOTS)
    check_fleet(ours, theirs, check_polygon_ranges)
    speeds = _speeds(name, [scene.places], (ours, 50), (theirs, their_sweeps), repeats)
    return Row(f"{_ROBOTS} robots with lidars, every sweep read", *speeds)


def _speeds(
    name: str, starts: list[list[Place]], ours: tuple[Vrobot, int], theirs: tuple[Peer, int], repeats: int
) -> tuple[str, str, str]:
    """Race two engines, each for its own number of sweeps from each start, since a slow one would take minutes."""

    def drive(engine: Vrobot | Peer, sweeps: int) -> None:
        for places in starts:
            engine.put(*places)
            engine.drive(sweeps)

    result = race(lambda: drive(*ours), lambda: drive(*theirs), repeats)
    our_seconds, their_seconds = (len(starts) * sweeps / SWEEP_RATE for _, sweeps in (ours, theirs))
    ratios = [ratio * our_seconds / their_seconds for ratio in result.ratios]
    return (
        _times_real_time(our_seconds / result.first),
        f"{name}: {_times_real_time(their_seconds / result.second)}",
        result._replace(ratios=ratios).ratio("times as fast"),
    )


def _times_real_time(factor: float) -> str:
    return f"{factor:,.0f} x real time" if factor >= 100 else f"{factor:.3g} x real time"
