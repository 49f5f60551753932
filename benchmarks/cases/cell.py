import json
import re
import socket
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import fmean, median, quantiles
from typing import Any

from benchmarks.measuring import BenchmarkError, Row
from benchmarks.processes import vrobot

_QUESTIONS = {"robotmode": "Robotmode: RUNNING", "safetystatus": "Safetystatus: NORMAL", "get robot model": "UR5"}
_CLIENTS, _ASKED, _PARTS, _SECONDS = 20, 10_000, 1000, 30
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class _Cell:
    def __init__(self, pid: int, announcement: str) -> None:
        import psutil

        self.process = psutil.Process(pid)
        self.dashboard_port = int(re.findall(r"Dashboard +\S+:(\d+)", announcement)[0])
        self._page = re.findall(r"http\S+", announcement)[0]

    def api(self, route: str, **body: object) -> Any:
        with _DIRECT.open(f"{self._page}api/{route}", json.dumps(body).encode() if body else None) as response:
            return json.load(response)

    def until(self, key: str, is_there: Any) -> Any:
        while not is_there((report := self.api("cell"))[key]):
            time.sleep(0.2)
        return report

    def start(self) -> None:
        self.api("cell", command="brake release")
        self.api("cell", command="load pick_place.urp")
        self.until("robot_mode", "RUNNING".__eq__)
        self.api("cell", command="play")

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))


@contextmanager
def _cell(*flags: str) -> Iterator[_Cell]:
    ports = [word for name in ("dashboard", "modbus", "rtde", "web") for word in (f"--{name}-port", "0")]
    with vrobot("cell", *ports, *flags) as process:
        announcement = ""
        while "To start" not in announcement:
            if not (line := process.stdout and process.stdout.readline()):
                raise BenchmarkError("`vrobot cell` did not start.")
            announcement += line.decode()
        (running := _Cell(process.pid, announcement)).start()
        yield running


def _ask(port: int, count: int) -> list[float]:
    """Return the seconds until each reply that is the right one for its question."""
    times, questions = [], list(_QUESTIONS.items())
    with socket.create_connection(("127.0.0.1", port), 10) as connection, connection.makefile("r") as lines:
        lines.readline()
        for question, reply in (questions[index % len(questions)] for index in range(count)):
            began = time.perf_counter()
            connection.sendall(f"{question}\n".encode())
            if lines.readline() == f"{reply}\n":
                times.append(time.perf_counter() - began)
    return times


def _spread(times: list[float]) -> str:
    return f"{median(times) * 1000:.2f} ms (99% within {quantiles(times, n=100)[-1] * 1000:.2f})"


def _in_real_time(label: str, *flags: str) -> Iterator[Row]:
    with _cell(*flags) as running:
        running.until("parts_taken", bool)
        began, busy = time.monotonic(), running.cpu_seconds()
        time.sleep(_SECONDS)
        share = (running.cpu_seconds() - busy) / (time.monotonic() - began)
        memory = running.process.memory_info().rss / 1e6
        yield Row(f"The cell at work, {label}", f"{share:.1%} of a core, {memory:.0f} MB", "Published: 16%, 31 MB")
        if flags:
            return
        yield Row("A dashboard question", _spread(_ask(running.dashboard_port, 2000)), "Published: 80 ms")
        with ThreadPoolExecutor(_CLIENTS) as pool:
            answered = pool.map(_ask, [running.dashboard_port] * _CLIENTS, [_ASKED // _CLIENTS] * _CLIENTS)
            times = [each for client in answered for each in client]
        if len(times) != _ASKED:
            raise BenchmarkError(f"only {len(times):,} of {_ASKED:,} questions got their own reply.")
        yield Row(f"{_ASKED:,} of them, from {_CLIENTS} clients", f"{len(times):,} answered, in {_spread(times)}")


def _flat_out() -> Iterator[Row]:
    with _cell("--no-ros", "--speed", "max") as running:
        began, first = time.monotonic(), running.api("cell")
        full_speed = running.until("parts_taken", lambda count: count >= _PARTS)
        factor = (full_speed["time"] - first["time"]) / (time.monotonic() - began)
        running.api("cell", speed=50)
        half_speed = running.until("parts_taken", lambda count: count > full_speed["parts_taken"] + 130)
        running.api("cell", command="pause")
        time.sleep(0.2)
        last = running.api("cell")
    in_hand = last["step"] in (3, 4, 5)
    if last["parts_taken"] != last["parts_placed"] + in_hand:
        raise BenchmarkError(f"the cell counted {last['parts_taken']} parts, and the robot {last['parts_placed']}.")
    yield Row("The cell flat out", f"{factor:.0f} x real time; {last['parts_taken']:,} parts, each counted once")
    for percent, report, published in ((100, full_speed, 8.72), (50, half_speed, 11.63)):
        yield Row(f"A part at {percent}%", f"{fmean(report['cycle_times']):.3f} s", f"Published: {published} s")


def cell(_repeats: int) -> Iterator[Row]:
    """`vrobot cell`: its dashboard, its share of a core, and 1,000 parts flat out."""
    yield from _in_real_time("with ROS")
    yield from _in_real_time("without ROS", "--no-ros")
    yield from _flat_out()
