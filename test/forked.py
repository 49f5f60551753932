"""`vrobot` commands that start in a fraction of the usual time, forked from a process with all of vrobot loaded.

They are real processes, with their own signals, exit status and DDS participant. A test of importing, of what Python
reads as it starts (the locale, site folders, library path) or of how it ends, needs a new one from `subprocess`, and
so does one test of each command.
"""

import multiprocessing.forkserver
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

PATIENCE = 280
_STARTING = threading.Lock()


def _start_server():
    """In older Pythons it takes the path to what it preloads from the environment alone."""
    multiprocessing.set_forkserver_preload(["pytest", "forked", "preloaded"])  # a child imports the main module too
    before = os.environ.get("PYTHONPATH", "")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent), before]))
    try:
        multiprocessing.forkserver.ensure_running()
    finally:
        os.environ["PYTHONPATH"] = before
        if not before:
            del os.environ["PYTHONPATH"]


def _become_vrobot(arguments, environment, folder, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    sys.stdout.reconfigure(line_buffering=True)
    sys.argv = ["vrobot", *arguments]
    runpy.run_module("vrobot_sim", run_name="__main__", alter_sys=True)


class Forked:
    """As `subprocess.Popen` of `vrobot` with these arguments. Its two streams are added to files that exist."""

    def __init__(self, arguments, stdout, stderr, env=None, cwd=None):
        given = list(map(str, arguments)), dict(env or os.environ), cwd or os.getcwd(), (stdout, stderr)
        self._process = multiprocessing.get_context("forkserver").Process(target=_become_vrobot, args=given)
        with _STARTING:
            _start_server()
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=PATIENCE):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.pid, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def completed(*arguments, merged=False, **options):
    """Run a `vrobot` command to its end, and return it as `subprocess.run` does."""
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        process = Forked(arguments, out.name, (out if merged else err).name, **options)
        try:
            status = process.wait()
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, status, *(Path(it.name).read_text("utf-8") for it in (out, err)))


def run_vrobot(*arguments, status=0, **options):
    """As `isolation.run`, of a `vrobot` command."""
    result = completed(*arguments, merged=True, **options)
    assert result.returncode == status, f"{arguments} ended with {result.returncode}:\n{result.stdout}"
    return result.stdout
