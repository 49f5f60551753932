"""What `vrobot run` shows while it runs."""

import os
import shlex
import shutil
import sys
import threading
from pathlib import Path

import pytest

from isolation import plain_environment, run, unavailable
from vrobot_sim import Simulation
from vrobot_sim.cli import status
from vrobot_sim.sim.runner import Runner


@pytest.mark.parametrize("on_path", [False, True])
def test_the_next_commands_work_in_the_users_own_shell(on_path, ros_env, tmp_path):
    program = shutil.which("vrobot", path=Path(sys.executable).parent) or unavailable("no vrobot beside this Python")
    path = os.pathsep.join(([os.path.dirname(program)] if on_path else []) + [str(tmp_path)])
    shell = plain_environment(PATH=path + os.pathsep + os.defpath, ROS_DOMAIN_ID=ros_env["ROS_DOMAIN_ID"])
    output = run(program, "run", "--duration", "0.1", env=shell, cwd=tmp_path, timeout=200)
    (line,) = (line for line in output.splitlines() if " teleop " in line)
    assert shlex.split(line)[1] == ("vrobot" if on_path else program)


def test_a_log_ends_with_stopped_even_if_a_status_line_is_under_way(monkeypatch):
    lines, writing, stopped = [], threading.Event(), threading.Event()

    class SlowLog:
        is_terminal = False

        def print(self, line):
            if not line.endswith("Stopped."):
                writing.set()
                stopped.wait(0.5)  # gives "Stopped." every chance to overtake
            lines.append(line)
            stopped.set()

    monkeypatch.setattr(status, "console", SlowLog())
    monkeypatch.setattr(status, "_FIRST_LOG_LINE", 0)
    with status.status_line(Runner(Simulation.load("empty"), 1.0, False)):
        assert writing.wait(60)
    assert [line.endswith("Stopped.") for line in lines] == [False, True]
