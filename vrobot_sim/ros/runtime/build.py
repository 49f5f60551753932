"""Builds one interface package with CMake, showing progress."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from vrobot_sim.errors import RosError
from vrobot_sim.ros.runtime.installation import Installation, find_wheels
from vrobot_sim.ros.runtime.search_path import prepend
from vrobot_sim.ros.runtime.tools import check_tools

_PERCENT_DONE = re.compile(r"\[ *(\d+)%\]")
_FAILURE = re.compile(r"^CMake Error|^FAILED|\berror\b")
_LOG_LINES_SHOWN = 20


def build(package: str, sources: dict[str, bytes], installation: Installation, work: Path, log: Path) -> Path:
    """Build the package in the empty folder `work`, and return its prefix, which can be moved."""
    python = check_tools(installation)
    for name, content in sources.items():
        (work / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (work / "source" / name).write_bytes(content)
    # The flags of a `make` that started vrobot are not meant for this build.
    environment = {
        name: value for name, value in installation.environment.items() if name not in ("MAKEFLAGS", "DESTDIR")
    }
    environment["NINJA_STATUS"] = "[%p] "
    quicken_generators(environment, work / "site")
    jobs = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    commands = [
        ["cmake", "-S", "source", "-B", "build", *_cmake_options(installation, python, work / "prefix")],
        ["cmake", "--build", "build", "--target", "install", "--parallel", str(jobs)],
    ]
    log.write_text("")
    console = Console(stderr=True)
    print(f"Building the ROS 2 messages of {package}. This happens once.", file=sys.stderr, flush=True)
    columns = (TextColumn(package), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(package, total=None)
        for command in commands:
            if not _run(command, work, environment, log, lambda done: progress.update(task, completed=done, total=100)):
                cause = _first_failure(log.read_text(encoding="utf-8"))
                raise RosError(f"{package} did not build. --no-ros runs without it. From {log}:\n{cause}")
    return work / "prefix"


def quicken_generators(environment: dict[str, str], folder: Path) -> None:
    """Have every Python in the environment start with `quick_generators`, which keeps its files in the new folder."""
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("quick_generators.py"), folder / "sitecustomize.py")
    prepend(environment, "PYTHONPATH", folder)


def _cmake_options(installation: Installation, python: str, prefix: Path) -> list[str]:
    wheels = find_wheels()
    variables = {
        "BUILD_TESTING": "OFF",
        "CMAKE_IGNORE_PREFIX_PATH": wheels.prefix if wheels and installation.sourced else "",
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_INSTALL_RPATH": "$ORIGIN",
        "CMAKE_PREFIX_PATH": ";".join(map(str, installation.prefixes)),
        "CMAKE_PROJECT_INCLUDE": Path(__file__).with_name("quick_build.cmake"),
        "PYTHON_INSTALL_DIR": "python",
        "Python3_EXECUTABLE": python,
        "VROBOT_PYTHON_ONLY": installation.python_only,
    }
    generator = "Ninja" if shutil.which("ninja", path=installation.environment.get("PATH")) else "Unix Makefiles"
    return ["-G", generator, "-Wno-dev", *(f"-D{name}={value}" for name, value in variables.items())]


def _run(command: list[str], work: Path, environment: dict[str, str], log: Path, show: Callable[[int], None]) -> bool:
    """Run one step, and return whether it succeeded. An interruption ends the compilers too."""
    with (
        log.open("a", encoding="utf-8") as record,
        subprocess.Popen(
            command,
            cwd=work,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                record.write(line)
                if percent := _PERCENT_DONE.match(line):
                    show(int(percent[1]))
        except BaseException:
            os.killpg(process.pid, signal.SIGTERM)
            raise
    return process.returncode == 0


def _first_failure(output: str) -> str:
    lines = [line for line in output.splitlines() if line.strip()]
    start = next((index for index, line in enumerate(lines) if _FAILURE.search(line)), -_LOG_LINES_SHOWN)
    return "\n".join(lines[start:][:_LOG_LINES_SHOWN])
