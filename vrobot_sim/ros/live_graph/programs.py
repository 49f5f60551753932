"""The child processes of a test's graph. None outlasts it, even if the test's own process is killed. No rclpy."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from vrobot_sim.errors import RosError

_SECONDS_TO_OBEY = {signal.SIGINT: 10.0, signal.SIGTERM: 2.0}
_LAST_LINES = 40
_WITH_A_WATCHER = """exec 3<&0 </dev/null; ( (trap '' INT TERM; read _ <&3; kill -s KILL 0) & ); exec "$@" 3<&-"""
"""Becomes the command, and leaves a watcher in its process group that kills the group when standard input closes."""


class Program(subprocess.Popen[bytes]):
    """A process that leads a group of its own."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], label: str) -> None:
        self._label = label
        self._was_signalled = False
        self._last_output: str | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - `_end` closes it
        super().__init__(
            ["/bin/sh", "-c", _WITH_A_WATCHER, "vrobot", *command],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.args = list(command)
        self._lifeline, self.stdin = self.stdin, None

    @property
    def output(self) -> str:
        """All that it has printed so far, on both streams."""
        if self._last_output is not None:
            return self._last_output
        log = self._log.fileno()
        return os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace")

    def send_signal(self, sig: int) -> None:
        """A test may end with `terminate()` or `kill()`, and the end that it asked for is no crash."""
        self._was_signalled = True
        super().send_signal(sig)

    def _obituary(self) -> str:
        status = self.returncode
        how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
        said = "\n".join(self.output.splitlines()[-_LAST_LINES:])
        return f"{self._label[0].upper()}{self._label[1:]} {how}." + (f" It said:\n{said}" if said else "")

    def _end(self) -> None:
        """Ask as Ctrl-C does, then insist. Whatever it has started goes too."""
        try:
            for number, seconds in _SECONDS_TO_OBEY.items():
                if self.poll() is None:
                    self._signal_group(number)
                    with suppress(subprocess.TimeoutExpired):
                        self.wait(seconds)
        finally:
            self._signal_group(signal.SIGKILL)  # The watcher is still there, so no other group can have this number.
            self.wait()
            self._last_output = self.output
            self._log.close()
            assert self._lifeline is not None
            self._lifeline.close()
        if self.output.strip():
            print(f"--- {self._label} ---\n{self.output.rstrip()}")  # pytest shows it if the test has failed

    def _signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)


class Programs(ExitStack):
    """Starts programs in one environment, and on leaving ends them, the latest first."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__()
        self.environment = environment
        self._started: list[Program] = []

    def start(self, command: Sequence[str], label: str | None = None) -> Program:
        if not command:
            raise RosError('start needs a command, as in start(sys.executable, "my_node.py").')
        if not shutil.which(command[0], path=self.environment.get("PATH")):
            hint = " Give each word of the command as an argument of its own." if " " in command[0] else ""
            raise RosError(f"There is no program {command[0]!r} to start, or it is not executable.{hint}")
        program = Program(command, {**self.environment, "PYTHONUNBUFFERED": "1"}, label or f"`{shlex.join(command)}`")
        self.callback(program._end)
        self._started.append(program)
        return program

    def new_failures(self) -> list[Program]:
        """Return those that have ended with a status other than 0, unless the test has seen or been told so."""
        return [program for program in self._started if program.returncode is None and program.poll()]
