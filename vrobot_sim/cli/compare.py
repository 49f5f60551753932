"""`vrobot compare`: say whether two bags are the same, and where they first differ."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from vrobot_sim.cli.flags import Ignores, Report, Tolerances


def compare(
    a: Annotated[Path, Argument(metavar="A", help="A bag: its folder, or a .mcap or .db3 file.", show_default=False)],
    b: Annotated[Path, Argument(metavar="B", help="The bag to compare it with.", show_default=False)],
    tolerances: Tolerances = None,
    ignore: Ignores = None,
    topics: Annotated[
        list[str] | None,
        Option("--topic", metavar="TOPIC", help="Compare only this topic or glob. Repeatable.", show_default=False),
    ] = None,
    pair: Annotated[
        str | None,
        Option(
            metavar="time|order|stamp",
            help="Which messages go together. Default: time for two of vrobot's bags, else order.",
            show_default=False,
        ),
    ] = None,
    overlap: Annotated[bool, Option("--overlap", help="Compare only the part that both bags cover.")] = False,
    ignore_folders: Annotated[
        bool, Option("--ignore-folders", help="Compare file:// addresses by the file's name alone.")
    ] = False,
    report: Report = None,
) -> None:
    """Compare two ROS 2 bags. The exit status is 0 if they are the same, 1 if they differ and 2 for bad input."""
    from vrobot_sim.regression.compare import Rules, compare_bags

    rules = Rules.parse(tolerances, ignore, ignore_folders, topics=topics, pair=pair, overlap=overlap)
    comparison = compare_bags(a, b, rules, report)
    typer.echo(comparison.text())
    if report:
        typer.echo(f"\nThe report is in {report}")
    raise typer.Exit(0 if comparison.same else 1)
