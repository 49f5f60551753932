"""`vrobot doctor`: names what is wrong on a running ROS graph."""

import json
import math
import shutil
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.errors import VrobotError, counted
from vrobot_sim.ros.runtime import activate

if TYPE_CHECKING:
    from vrobot_sim.ros.doctor.findings import Report

_SOMETHING_IS_WRONG = 1
_SHORTEST_WAIT = 2.0
_WIDEST = 120


def doctor(
    wait: Annotated[
        float, typer.Option(metavar="S", help="Seconds to wait for what seems to be missing. Raise it for slow topics.")
    ] = 5.0,
    as_json: Annotated[bool, typer.Option("--json", help="Write the findings as JSON.")] = False,
) -> None:
    """Look at the running ROS graph, and name what is wrong with it and the cure. Exits with 1 if anything is."""
    if not _SHORTEST_WAIT <= wait < math.inf:
        raise VrobotError(f"--wait is {wait:g}. Give {_SHORTEST_WAIT:g} seconds or more, so that nodes can be heard.")
    activate()
    from vrobot_sim.ros.doctor.watching import examine

    report = examine(wait)
    typer.echo(json.dumps({"ok": not report.problems, **asdict(report)}, indent=2) if as_json else _text(report))
    if report.problems:
        raise typer.Exit(_SOMETHING_IS_WRONG)


def _text(report: "Report") -> str:
    paragraphs = [
        f"{_wrapped(f'{number}. ', problem.message)}\n{_wrapped(' ' * len(f'{number}. '), f'Cure: {problem.cure}')}"
        for number, problem in enumerate(report.problems, start=1)
    ]
    paragraphs += [_wrapped("Note: ", note) for note in report.notes]
    if report.nodes:
        found = counted(len(report.problems), "problem") if report.problems else "Nothing wrong"
        paragraphs.append(f"{found} found among {counted(len(report.nodes), 'node')}.")
    return "\n\n".join(paragraphs)


def _wrapped(label: str, text: str) -> str:
    return textwrap.fill(
        text,
        min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST),
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )
