"""Doing one job, in this process or on a worker, in a folder that is gone afterwards."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from vrobot_sim import __version__
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.folders import below, read_folder, write_folder
from vrobot_sim.regression.scenarios.golden import GOLDEN, judge_golden, renew_golden
from vrobot_sim.regression.scenarios.jobs import Job
from vrobot_sim.regression.scenarios.outcomes import BAG, LOG, PICTURE, REPORT, Outcome, View
from vrobot_sim.regression.scenarios.trial import perform

_LONGEST_LOG = 16 * 2**20


def do_job(job: Job, perform_live: Callable[[Job, Path], Outcome], draw: Callable[[View], bytes]) -> Outcome:
    if job.version != __version__:
        return Outcome(error=f"A worker has vrobot {__version__}, and this is {job.version}. Install the same on all.")
    began, outcome = time.monotonic(), Outcome()
    with tempfile.TemporaryDirectory(prefix="vrobot-case-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        try:
            write_folder(folder, job.files)
            for executable in job.executables:
                (folder / executable).chmod(0o755)
            outcome = (
                perform_live(job, folder) if job.scenario.spec.program else perform(job.scenario, job.seed, folder)
            )
            if job.golden is not None and job.wishes.update_golden:
                renew_golden(folder, outcome)
            elif job.golden is not None and outcome.error is None and not outcome.is_cut_short:
                judge_golden(job.scenario, folder, outcome)
        except VrobotError as error:
            outcome.error = str(error).replace(str(folder / GOLDEN), str(job.golden))
        if outcome.status != "passed" or job.wishes.keep:
            _gather(folder, outcome, draw)
    outcome.notes[:0] = job.notes
    outcome.view, outcome.seconds = None, time.monotonic() - began
    return outcome


def _gather(folder: Path, outcome: Outcome, draw: Callable[[View], bytes]) -> None:
    outcome.files = below(BAG, read_folder(folder / BAG))
    if (view := outcome.view) is not None:
        causes = [*filter(None, [view.caption, outcome.error]), *(verdict.text for verdict in outcome.failures)]
        outcome.files[PICTURE] = draw(view._replace(caption=causes[0].partition("\n")[0] if causes else ""))
    if (folder / REPORT).exists():
        outcome.files[REPORT] = (folder / REPORT).read_bytes()
    if (folder / LOG).exists():
        outcome.files[LOG] = end_of(folder / LOG, _LONGEST_LOG)


def end_of(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - most_bytes, 0))
        return file.read(most_bytes)
