import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rosbags.rosbag2 import StoragePlugin, Writer

from benchmarks.measuring import BenchmarkError, Row
from vrobot_sim.messages.definitions import type_store
from vrobot_sim.messages.types import encode, message

_MINUTES = 10
_MOST_REPEATS = 3
_PEAK_MEMORY = """
import atexit, re, sys
from vrobot_sim.cli import main
atexit.register(lambda: print(re.findall(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[0]))
main()
"""


class _Cost(NamedTuple):
    seconds: float
    megabytes: float


def bags(repeats: int) -> Iterator[Row]:
    """Recording, replaying and comparing ten minutes of the rover, as whole commands."""
    with TemporaryDirectory() as folder:
        _costs(Path(folder, "warm"), 0.1)
        short = _costs(Path(folder, "short"), 1)
        runs = [_costs(Path(folder, str(number)), _MINUTES) for number in range(min(repeats, _MOST_REPEATS))]
    for work, brief in short.items():
        seconds, peak = [run[work].seconds for run in runs], max(run[work].megabytes for run in runs)
        ours = f"{median(seconds):.1f} s ({min(seconds):.1f} to {max(seconds):.1f}), {peak:.0f} MB"
        yield Row(work, ours, f"1 minute: {brief.megabytes:.0f} MB", f"{peak / brief.megabytes:.2f} times the memory")


def _costs(folder: Path, minutes: float) -> dict[str, _Cost]:
    folder.mkdir()
    source, first, second, other = (folder / name for name in ("source", "first", "second", "other"))
    _write_driving(source, minutes, 0.2)
    _write_driving(folder / "faster", minutes, 0.202)
    _vrobot("replay", folder / "faster", "--record", other)
    return {
        f"Record {_MINUTES} minutes": _vrobot("replay", source, "--record", first),
        "Replay and judge them": _vrobot("replay", first, "--record", second),
        "Compare two that are the same": _vrobot("compare", first, second),
        "Compare two that differ throughout": _vrobot("compare", first, other, status=1),
    }


def _write_driving(folder: Path, minutes: float, speed: float) -> None:
    """Circles, commanded four times a second."""
    twist = message("geometry_msgs/msg/Twist")
    twist.linear.x, twist.angular.z = speed, 0.6
    with Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP) as writer:
        connection = writer.add_connection("/cmd_vel", twist.__msgtype__, typestore=type_store())
        for tick in range(round(minutes * 240) + 1):
            writer.write(connection, tick * 250_000_000, encode(twist))


def _vrobot(*arguments: str | os.PathLike[str], status: int = 0) -> _Cost:
    start = time.monotonic()
    ended = subprocess.run([sys.executable, "-c", _PEAK_MEMORY, *arguments], capture_output=True, check=False)
    if ended.returncode != status:
        raise BenchmarkError(f"`vrobot {arguments[0]}` ended with {ended.returncode}: {ended.stderr.decode()}")
    return _Cost(time.monotonic() - start, int(ended.stdout.split()[-1]) * 1024 / 1e6)
