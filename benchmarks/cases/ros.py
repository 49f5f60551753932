import time
from collections.abc import Iterator

from benchmarks.live import circling_rovers, subscribed
from benchmarks.measuring import BenchmarkError, Row
from benchmarks.scene import SWEEP_RATE

_SECONDS = 15
_LEAST_SHARE_OF_SCANS = 0.98


def ros(_repeats: int) -> Iterator[Row]:
    """1, 20 and 50 rovers over ROS, each with its scan, odometry and tf subscribed."""
    yield _row("The rover over ROS, flat out", 1, "max")
    yield _row("The rover over ROS", 1, "1")
    for robots in 20, 50:
        yield _row(f"{robots} rovers over ROS", robots, "1")


def _row(work: str, robots: int, speed: str) -> Row:
    with circling_rovers(robots, "--speed", speed) as live, subscribed(live) as counts:
        before = counts()
        load = live.watch(lambda: time.sleep(_SECONDS))
        scans = sum(count for topic, count in (counts() - before).items() if topic.endswith("/scan"))
    share = scans / (load.real_time_factor * load.wall_seconds * SWEEP_RATE * robots)
    if share < _LEAST_SHARE_OF_SCANS:
        raise BenchmarkError(f"{work}: {load}, but only {share:.1%} of the scans came.")
    return Row(work, str(load))
