import re
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import IO

from benchmarks.measuring import BenchmarkError, Row
from benchmarks.processes import ROS_DOMAIN, vrobot

_LISTENER = str(Path(__file__).parents[1] / "scan_listener.py")


def startup(repeats: int) -> Iterator[Row]:
    """`vrobot run` to the first scan in another process, its peak memory, and how soon Ctrl-C ends it."""
    _first_scan()  # fills the caches
    starts, megabytes, ends = zip(*(_first_scan() for _ in range(repeats)), strict=True)
    yield Row("`vrobot run` to the first scan", _spread(starts))
    yield Row("Its peak memory by then", f"{max(megabytes):.0f} MB")
    yield Row("Ctrl-C to its exit", _spread(ends))


def _spread(seconds: Sequence[float]) -> str:
    return f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def _first_scan() -> tuple[float, float, float]:
    """Return the seconds until a subscriber that is already waiting has a scan, the peak MB, and the seconds to end."""
    with vrobot("exec", sys.executable, _LISTENER) as listener:
        assert listener.stdout is not None
        if not any(b"listening" in line for line in listener.stdout):
            raise BenchmarkError("the subscriber did not start.")
        start = time.monotonic()
        with vrobot("run") as simulator:
            arrival = _await_arrival(listener.stdout, simulator)
            if arrival < start:
                raise BenchmarkError(f"something else publishes scans in ROS domain {ROS_DOMAIN}.")
            return arrival - start, _peak_megabytes(simulator.pid), _interrupt(simulator)


def _interrupt(simulator: subprocess.Popen[bytes]) -> float:
    start = time.monotonic()
    simulator.send_signal(signal.SIGINT)
    if simulator.wait() != 0:
        raise BenchmarkError(f"Ctrl-C ended `vrobot run` with status {simulator.returncode}.")
    return time.monotonic() - start


def _await_arrival(lines: IO[bytes], simulator: subprocess.Popen[bytes]) -> float:
    """Return the time that the listener reports. DDS may print lines of its own before it."""
    while simulator.poll() is None:
        if select.select([lines], [], [], 1.0)[0]:
            if not (line := lines.readline()):
                raise BenchmarkError("no scan came from `vrobot run`.")
            if report := re.search(rb"scan at (\S+)", line):
                return float(report[1])
    raise BenchmarkError(f"`vrobot run` ended with status {simulator.returncode}.")


def _peak_megabytes(process_id: int) -> float:
    """Read the kernel's high-water mark. That of `getrusage` would include the memory of the parent process."""
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text())
    return int(kibibytes) * 1024 / 1e6
