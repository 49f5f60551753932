"""`vrobot test`: run scenarios, and sweeps of them."""

# ruff: noqa: PT028 - a command is named after its function, and this one is no test of pytest's

from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vrobot_sim.cli.flags import option
from vrobot_sim.errors import VrobotError

if TYPE_CHECKING:
    from vrobot_sim.regression.scenarios.outcomes import Outcome
    from vrobot_sim.regression.scenarios.suite import Entry

_EXIT_STATUS = {"passed": 0, "failed": 1, "error": 2}
_INTERRUPTED = 130


def test(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Scenario files, or folders with some below them.")],
    seeds: Annotated[
        list[str] | None, Option("--seed", metavar="N|A..B", help="Seeds, in place of the file's.")
    ] = None,
    starts: Annotated[
        list[str] | None, Option("--start", metavar="YAML", help="A start, as in '{position: [1 m, 0], heading: 90}'.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A value of the robot or world. Repeat a key to sweep it."),
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", min=0, help="Local processes; 0 is none. Default: one a core for a sweep.")
    ] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on the Dask cluster that has this scheduler.")] = None,
    results: Annotated[Path, Option(metavar="DIR", help="Where bags and pictures are kept.")] = Path("vrobot-results"),
    junit: Annotated[Path | None, option("FILE", "The JUnit XML. Default: junit.xml among the results.")] = None,
    keep: Annotated[bool, Option("--keep", help="Keep the bags and pictures of cases that pass too.")] = False,
    update_golden: Annotated[bool, Option("--update-golden", help="Record the golden bags anew.")] = False,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show every case, and what was seen of each pass.")
    ] = False,
) -> None:
    """Run scenarios as tests. The exit status is 1 if one fails, and 2 if one has a mistake."""
    from vrobot_sim.cli.console import show_log
    from vrobot_sim.cli.scenarios_report import show_results
    from vrobot_sim.regression.scenarios.cases import parse_overrides
    from vrobot_sim.regression.scenarios.files import find_scenarios
    from vrobot_sim.regression.scenarios.jobs import Wishes
    from vrobot_sim.regression.scenarios.junit import clear_junit, write_junit
    from vrobot_sim.regression.scenarios.outcomes import Outcome
    from vrobot_sim.regression.scenarios.suite import list_entries

    if scheduler is not None and workers is not None:
        raise VrobotError(
            "--workers starts local processes, and --scheduler uses those of a cluster. Give one of them."
        )
    show_log()
    overrides, junit = parse_overrides(seeds or (), starts or (), settings or ()), junit or results / "junit.xml"
    clear_junit(junit)
    entries = list(list_entries(find_scenarios(files), overrides, Wishes(keep, update_golden, scheduler is not None)))
    cause, was_interrupted = "", False
    try:
        _run(entries, results, scheduler, workers)
    except KeyboardInterrupt:
        cause, was_interrupted = "It was interrupted.", True
    except VrobotError as error:
        cause = str(error)
    outcomes = []
    for entry in entries:  # So that no report takes a case that never ran for one that passed.
        entry.outcome = entry.outcome or Outcome(error=f"This case was not run. {cause}")
        outcomes.append(entry.outcome)
    show_results(entries, junit, verbose)
    write_junit(entries, junit)
    raise typer.Exit(_INTERRUPTED if was_interrupted else max(_EXIT_STATUS[outcome.status] for outcome in outcomes))


def _run(entries: Sequence["Entry"], results: Path, scheduler: str | None, workers: int | None) -> None:
    from vrobot_sim.cli.scenarios_report import progress
    from vrobot_sim.cli.scenarios_work import work
    from vrobot_sim.regression.scenarios.cluster import HOW_TO_GET_DASK, has_dask, on_dask
    from vrobot_sim.regression.scenarios.suite import settle
    from vrobot_sim.sim.checks import logger

    waiting, jobs = [entry for entry in entries if entry.job], [entry.job for entry in entries if entry.job]
    is_sweep = len({entry.path for entry in waiting}) < len(waiting)
    if is_sweep and workers is None and scheduler is None and not has_dask():
        logger.info("The cases run one after another, since all cores would need Dask. %s", HOW_TO_GET_DASK)
        workers = 0
    outcomes: Generator[tuple[int, Outcome], None, None]
    if jobs and (scheduler is not None or workers or (is_sweep and workers is None)):
        outcomes = on_dask(work, jobs, scheduler, workers)
    else:
        outcomes = ((index, work(job)) for index, job in enumerate(jobs))
    with progress(len(jobs)) as count, closing(outcomes):
        for index, outcome in outcomes:
            settle(waiting[index], outcome, results)
            count(outcome)
