"""Runs a scenario that has a program: in a process of its own, in a ROS domain of its own, on loopback. No rclpy."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from vrobot_sim.errors import RosError
from vrobot_sim.regression.scenarios.format.program import WAYS_OFF_THE_MACHINE
from vrobot_sim.regression.scenarios.jobs import Job
from vrobot_sim.regression.scenarios.outcomes import Outcome
from vrobot_sim.regression.scenarios.working import end_of
from vrobot_sim.ros.domains import free_domain
from vrobot_sim.ros.runtime import ros_environment

ORDER, ANSWER, GROUP = "order.pickle", "answer.pickle", "program.group"

_OUTPUT = "simulator.log"
_LAST_WORDS = 2000


def perform_live(job: Job, folder: Path) -> Outcome:
    """The simulator's process ends the program, and then itself, when its standard input closes: however we end."""
    program_folder = folder / job.program_folder
    program_folder.mkdir(parents=True, exist_ok=True)
    (folder / ORDER).write_bytes(pickle.dumps((job.scenario, job.seed, program_folder)))
    environment = {name: value for name, value in ros_environment().items() if name not in WAYS_OFF_THE_MACHINE}
    environment |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_LOG_DIR": str(folder / "ros_log")}
    with free_domain() as domain, (folder / _OUTPUT).open("wb") as output:
        simulator = subprocess.Popen(
            [sys.executable, "-m", "vrobot_sim.ros.live_scenario.host", str(folder)],
            env=environment | {"ROS_DOMAIN_ID": domain},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            simulator.wait()
        finally:
            simulator.communicate()
            _end_orphans(folder / GROUP)
    if not (folder / ANSWER).exists():
        said = end_of(folder / _OUTPUT, _LAST_WORDS).decode(errors="replace").strip()
        raise RosError(f"The simulator of this case ended with status {simulator.returncode}. {said}".strip())
    outcome: Outcome = pickle.loads((folder / ANSWER).read_bytes())
    return outcome


def _end_orphans(note: Path) -> None:
    """The note is still there only if the simulator died before it had ended the program."""
    with suppress(FileNotFoundError, ProcessLookupError, ValueError):
        os.killpg(int(note.read_text()), signal.SIGKILL)
