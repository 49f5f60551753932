"""All the cases of one `vrobot test`, and what is kept of each."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.cases import Axes, Case, folder_name, is_own, list_cases
from vrobot_sim.regression.scenarios.files import read_scenario
from vrobot_sim.regression.scenarios.folders import replace_folder
from vrobot_sim.regression.scenarios.jobs import Job, Packer, Wishes
from vrobot_sim.regression.scenarios.outcomes import BAG, LOG, PICTURE, REPORT, Outcome

SUMMARY = "outcome.txt"

_NO_CASE = Case((), (), ())


@dataclass
class Entry:
    """One case, or a file that gave none. Until it has an outcome it has a job."""

    path: Path
    name: str
    case: Case = _NO_CASE
    job: Job | None = None
    outcome: Outcome | None = None
    kept: tuple[Path, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.name} [{self.case.label}]" if self.case.varied else self.name

    @property
    def command(self) -> str:
        """What runs this case alone, from the same working folder."""
        path = f"./{self.path}" if str(self.path).startswith("-") else str(self.path)
        return shlex.join(["vrobot", "test", path, *(word for choice in self.case.varied for word in choice.flag)])

    def problems(self) -> list[str]:
        assert self.outcome is not None
        places = [(f"{self.path}:{each.line}: " if each.line else "", each) for each in self.outcome.failures]
        return [*filter(None, [self.outcome.error]), *(f"{place}{each.name}: {each.text}" for place, each in places)]

    def details(self) -> list[str]:
        assert self.outcome is not None
        passes = [f"{each.name}: {each.text}" for each in self.outcome.verdicts if each.passed]
        return [*passes, *(f"Note: {note}" for note in self.outcome.notes)]


def list_entries(files: Sequence[Path], overrides: Axes, wishes: Wishes) -> Iterator[Entry]:
    """A mistake makes an error of its own cases, and leaves the others to run."""
    goldens: dict[Path, Entry] = {}
    for path in files:
        try:
            scenario = read_scenario(path)
            if wishes.update_golden and scenario.spec.golden and not is_own(scenario, overrides):
                cause = "a golden bag is recorded only from what the file says. Leave out --seed, --start and --set."
                raise scenario.error(cause)
            cases, packer = list_cases(scenario, overrides), Packer(scenario, wishes)
        except VrobotError as error:
            yield Entry(path, path.stem, outcome=Outcome(error=str(error)))
            continue
        for case in cases:
            entry = Entry(path, scenario.name, case)
            try:
                job = packer.job(case)
                if wishes.update_golden and job.golden is not None:
                    _claim(goldens, job.golden, entry)
                entry.job = job
            except VrobotError as error:
                entry.outcome = Outcome(error=str(error))
            yield entry


def _claim(goldens: dict[Path, Entry], golden: Path, entry: Entry) -> None:
    if (first := goldens.setdefault(Path(os.path.realpath(golden)), entry)) is not entry:
        raise VrobotError(f"{entry.path}: {first.path} records the golden bag {golden} too. Update only one of them.")


def settle(entry: Entry, outcome: Outcome, results: Path) -> None:
    """Put an outcome's files on disk and out of memory, in place of those of the case's last run."""
    entry.outcome, job, entry.job = outcome, entry.job, None
    try:
        if job is not None and job.golden is not None and outcome.new_golden is not None:
            replace_folder(job.golden, outcome.new_golden)
            outcome.notes.append(f"Recorded the golden bag {job.golden}.")
        _keep(entry, outcome, results / _folder_of(entry.path) / (folder_name(entry.case.varied) or "run"))
    except VrobotError as error:
        outcome.error = "\n".join(filter(None, [outcome.error, str(error)]))
    outcome.files, outcome.new_golden = {}, None


def _keep(entry: Entry, outcome: Outcome, folder: Path) -> None:
    is_ours = (folder / SUMMARY).is_file()
    if outcome.files:
        if os.path.lexists(folder) and not is_ours:
            raise VrobotError(f"{folder} holds no results of vrobot's, so it is not replaced. Give other --results.")
        lines = [f"{entry.title}: {outcome.status}", entry.command, *entry.problems(), *entry.details(), ""]
        replace_folder(folder, outcome.files | {SUMMARY: "\n".join(lines).encode(errors="replace")})
        entry.kept = tuple(folder / name for name in (BAG, PICTURE, REPORT, LOG) if (folder / name).exists())
    elif is_ours:
        shutil.rmtree(folder, ignore_errors=True)


def _folder_of(scenario: Path) -> str:
    """Scenarios of one name in different folders get different ones."""
    way = os.path.relpath(os.path.realpath(scenario))
    stem = re.sub(r"[^\w.-]+", "_", scenario.stem)[:60]
    return stem if way == f"{stem}.yaml" else f"{stem}_{hashlib.sha256(os.fsencode(way)).hexdigest()[:6]}"
