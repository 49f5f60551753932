"""The process of a program under test, and all that it starts: one process group, with its output in a file."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.regression.scenarios.format.program import Program
from vrobot_sim.regression.scenarios.working import end_of

_SECONDS_TO_OBEY = {signal.SIGINT: 10.0, signal.SIGTERM: 3.0}
_POLL_PERIOD = 0.02
_LAST_LINES, _LAST_BYTES = 15, 4000
_MOST_READ_AT_ONCE, _OVERLAP = 2**22, 2**12
_DEATH_OF_A_NODE = re.compile(rb"\[([^\]\n]+)\]: process has died \[pid \d+, exit code (-?\d+)")
"""`ros2 launch` says this, and goes on."""


def describe_end(status: int) -> str:
    with suppress(ValueError):
        return f"was ended by {signal.Signals(-status).name}"
    return f"ended with status {status}"


class Process:
    """Its leader is not reaped until the group has been ended, so no other group can have come by its number."""

    def __init__(self, program: Program, folder: Path, environment: Mapping[str, str], log: Path) -> None:
        self._program, self._log, self._read = program, log, 0
        self.has_printed = program.ready.prints is None
        self.dead_node: str | None = None
        first, *rest = program.words
        first = sys.executable if first in ("python", "python3") else first
        with log.open("wb") as output:
            try:
                self._process = subprocess.Popen(
                    [first, *rest],
                    cwd=folder,
                    env={
                        **os.environ,
                        "PYTHONUNBUFFERED": "1",
                        "PWD": str(folder),
                        **environment,
                        **program.environment,
                    },
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except OSError as error:
                raise InvalidValueError(
                    _not_started(first, folder, error), "run" if program.run else "launch"
                ) from None
        self.group = self._process.pid

    @property
    def status(self) -> int | None:
        """Its exit status, or the negative of the signal that ended it, or None while it runs."""
        if (end := os.waitid(os.P_PID, self.group, os.WEXITED | os.WNOHANG | os.WNOWAIT)) is None:
            return None
        return end.si_status if end.si_code == os.CLD_EXITED else -end.si_status

    def follow_output(self) -> None:
        wanted = (self._program.ready.prints or "").encode()
        with self._log.open("rb") as file:
            while len(text := os.pread(file.fileno(), _MOST_READ_AT_ONCE, self._read)):
                self.has_printed |= wanted in text
                if self.dead_node is None and (found := _DEATH_OF_A_NODE.search(text)):
                    self.dead_node = f"{found[1].decode(errors='replace')} {describe_end(int(found[2]))}"
                self._read += max(len(text) - _OVERLAP, 0)
                if len(text) < _MOST_READ_AT_ONCE:
                    break

    def last_words(self) -> str:
        lines = end_of(self._log, _LAST_BYTES).decode(errors="replace").splitlines()[-_LAST_LINES:]
        return "\n".join(["Its last lines were:", *(f"  {line}" for line in lines)]) if lines else "It printed nothing."

    def close(self) -> None:
        """Ask as Ctrl-C does, then insist."""
        for number, seconds in _SECONDS_TO_OBEY.items():
            os.killpg(self.group, number)
            deadline = time.monotonic() + seconds
            while self.status is None and time.monotonic() < deadline:
                time.sleep(_POLL_PERIOD)
        os.killpg(self.group, signal.SIGKILL)
        self._process.wait()


def _not_started(name: str, folder: Path, error: OSError) -> str:
    advice = ""
    if name == "ros2":
        advice = " It comes with a ROS 2 installation: source one first."
    elif name.endswith(".py"):
        advice = f" For a script, write [python3, {name}]."
    elif "/" not in name and (folder / name).exists():
        advice = f" For the file beside the scenario, write ./{name}."
    if isinstance(error, FileNotFoundError):
        return f"there is no command {name!r}.{advice}"
    return f"{name!r} cannot be run: {str(error.strerror).lower()}.{advice}"
