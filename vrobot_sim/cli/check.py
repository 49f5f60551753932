"""`vrobot check`: validates a design and describes it."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from vrobot_sim.errors import VrobotError


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A design file, or the name of a template.")],
    world: Annotated[str | None, typer.Option(help="Check the robot in this world: a file or a template.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the description, or the mistakes, as JSON.")] = False,
) -> None:
    """Check a robot, a world or an assembly for mistakes, and describe it."""
    from vrobot_sim.cli.describe import describe
    from vrobot_sim.cli.facts import facts
    from vrobot_sim.cli.findings import examine

    try:
        findings = examine(file, world)
    except VrobotError as error:
        if not as_json:
            raise
        typer.echo(json.dumps({"ok": False, "errors": _errors(error), "hints": []}, indent=2))
        raise typer.Exit(2) from None
    if as_json:
        hints = list(map(asdict, findings.hints))
        typer.echo(json.dumps({"ok": True, "errors": [], "hints": hints, **facts(findings)}, indent=2))
    else:
        typer.echo("\n".join([*describe(findings), "No mistakes found."]))


def _errors(error: VrobotError) -> list[dict[str, object]]:
    from vrobot_sim.design.mistakes import FileError, Mistake

    return [asdict(mistake) for mistake in (error.mistakes if isinstance(error, FileError) else [Mistake(str(error))])]
