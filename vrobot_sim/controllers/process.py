"""A controller's process: its output, and its end."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress

from vrobot_sim.controllers.command_line import CommandLine
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.checks import logger

_GRACE = 1.0
_LONGEST_LINE = 4096


class Process:
    """It has a session of its own, so Ctrl-C reaches it only as a step that returns -1."""

    def __init__(self, robot: str, command: CommandLine, variables: Mapping[str, str]) -> None:
        try:
            self._process = subprocess.Popen(
                command.words,
                cwd=command.folder,
                env={**command.environment, **variables},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise VrobotError(f"The controller of {robot!r} cannot be started: {error.strerror}.") from None
        self._robot, self._is_dismissed = robot, False
        self._ended = threading.Event()
        self._threads = [threading.Thread(target=it, daemon=True) for it in (self._relay, self._await_end)]
        for thread in self._threads:
            thread.start()

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def dismiss(self, has_left: bool) -> threading.Thread:
        """Kill it and all that it started, unless it ends within a second. Return the thread that sees to that."""
        self._is_dismissed = not has_left
        (thread := threading.Thread(target=self._kill_soon, daemon=True)).start()
        return thread

    def _kill_soon(self) -> None:
        if not self._ended.wait(_GRACE):
            logger.warning(
                "The controller of %r did not end within %g s of being told, so it was killed.", self._robot, _GRACE
            )
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        for thread in self._threads:
            thread.join(_GRACE)
        self._process.wait()

    def _relay(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while line := output.readline(_LONGEST_LINE):
                logger.info("[%s] %s", self._robot, line.decode(errors="replace").rstrip())

    def _await_end(self) -> None:
        """It is not reaped here, so that its number stays its own until its group has been killed."""
        with suppress(ChildProcessError):
            end = os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOWAIT)
            self._ended.set()
            self._threads[0].join(_GRACE)  # Its last words come first.
            if end and end.si_code != os.CLD_EXITED and not self._is_dismissed:
                logger.warning(
                    "The controller of %r was ended by a signal: %s.", self._robot, signal.strsignal(end.si_status)
                )
            elif end and end.si_code == os.CLD_EXITED and end.si_status:
                logger.warning("The controller of %r ended with status %d.", self._robot, end.si_status)
            elif not self._is_dismissed:
                logger.info("The controller of %r has ended.", self._robot)
