"""What `vrobot test` shows: its progress, a table for each scenario, and each failure with the way to repeat it."""

import io
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from rich.cells import cell_len
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from vrobot_sim.cli.console import console
from vrobot_sim.regression.scenarios.format.values import show_time
from vrobot_sim.regression.scenarios.outcomes import Outcome, Verdict
from vrobot_sim.regression.scenarios.suite import Entry

_STYLES = {"passed": "green", "failed": "red", "error": "magenta"}
_MOST_ROWS, _MOST_EXPLAINED = 50, 20
_LINES_IN_A_LOG = 10
_BAR = 20


@contextmanager
def progress(total: int) -> Iterator[Callable[[Outcome], None]]:
    """Yield what to call with each outcome. A terminal gets a live bar, and a log a line for each tenth."""
    statuses = Counter[str]()
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def count(outcome: Outcome) -> None:
            statuses[outcome.status] += 1
            bar.update(task, completed=(done := statuses.total()), description=_tally(statuses))
            is_news = done * _LINES_IN_A_LOG // total > (done - 1) * _LINES_IN_A_LOG // total
            if is_news and total > 1 and not console.is_terminal:
                console.print(f"[{'#' * (_BAR * done // total):{_BAR}}] {done}/{total}  {_tally(statuses)}")

        yield count


def show_results(entries: Sequence[Entry], junit: Path, verbose: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may have letters that the log's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    for _, group in groupby(entries, lambda entry: entry.path):
        _show_scenario(list(group), verbose)
    _show_problems([entry for entry in entries if entry.problems()], junit)
    statuses = Counter[str](entry.outcome.status for entry in entries if entry.outcome)
    worst = next(status for status in ("error", "failed", "passed") if statuses[status])
    console.print()
    console.print(Text.assemble((f"{_tally(statuses)}.", f"bold {_STYLES[worst]}"), f" The JUnit XML is {junit}"))


def _tally(statuses: Counter[str]) -> str:
    words = {"passed": "passed", "failed": "failed", "error": "error" if statuses["error"] == 1 else "errors"}
    return ", ".join(f"{statuses[status]:,} {word}" for status, word in words.items() if statuses[status])


def _show_scenario(entries: Sequence[Entry], verbose: bool) -> None:
    first = entries[0]
    console.print()
    console.print(Text.assemble((first.name, "bold"), (f"  {first.path}", "dim")))
    shown = entries
    if len(entries) > _MOST_ROWS and not verbose:
        shown = [entry for entry in entries if entry.problems()][:_MOST_ROWS] or entries[:_MOST_ROWS]
    _show_table(shown)
    if len(shown) < len(entries):
        console.print(f"  ... and {len(entries) - len(shown):,} more, which --verbose shows.")
    passes = (
        f"{each.name}: {each.text}" for it in entries if it.outcome for each in it.outcome.verdicts if each.passed
    )
    notes = (f"Note: {note}" for entry in entries if entry.outcome for note in entry.outcome.notes)
    for line in dict.fromkeys([*(passes if verbose and len(entries) == 1 else ()), *notes]):
        console.print(f"  {line}")


def _show_table(entries: Sequence[Entry]) -> None:
    """It is never wrapped or cut to fit, since a log has no width."""
    rows = [_row(entry) for entry in entries]
    columns = list(dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row))
    table = [[Text(name, "dim") for name, _ in columns], *([row.get(key, Text()) for key in columns] for row in rows)]
    widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*table, strict=True)]
    for cells in table:
        line = Text("  ").join(
            [Text(), *(cell + " " * (width - cell.cell_len) for cell, width in zip(cells, widths, strict=True))]
        )
        line.rstrip()
        console.print(line)


def _row(entry: Entry) -> dict[tuple[str, object], Text]:
    """Return cells by their headings, each with what tells it from another of that name."""
    assert entry.outcome is not None
    row: dict[tuple[str, object], Text] = {(str(it.subject), "varied"): Text(it.text) for it in entry.case.varied}
    row["result", None] = Text(entry.outcome.status, _STYLES[entry.outcome.status])
    seen = Counter[tuple[str, int | None]]()
    for verdict in entry.outcome.verdicts:
        seen[verdict.name, verdict.line] += 1
        row[verdict.name, (verdict.line, seen[verdict.name, verdict.line])] = _cell(verdict)
    return row


def _cell(verdict: Verdict) -> Text:
    return Text(verdict.figure or "ok") if verdict.passed else Text(f"failed at {show_time(verdict.time)}", "red")


def _show_problems(entries: Sequence[Entry], junit: Path) -> None:
    """Cases that share one mistake are told once."""
    alike: dict[object, list[Entry]] = {}
    for entry in entries:
        alike.setdefault(id(entry) if entry.kept else (entry.path, *entry.problems()), []).append(entry)
    for first, *rest in list(alike.values())[:_MOST_EXPLAINED]:
        assert first.outcome is not None
        status, more = first.outcome.status, f", and {len(rest):,} more alike" if rest else ""
        console.print()
        console.print(Text.assemble((status.upper(), f"bold {_STYLES[status]}"), f" {first.title}{more}"))
        lines = [*first.problems(), *(f"Kept: {path}" for path in first.kept), f"Repeat it with: {first.command}"]
        console.print(textwrap.indent("\n".join(lines), "  "))
    if len(alike) > _MOST_EXPLAINED:
        console.print(f"\n... and {len(alike) - _MOST_EXPLAINED:,} more. {junit} explains each, with its command.")
