"""`vrobot check`: validates a design and describes it."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from vrobot_sim.cli.urdf_flags import PackagePaths, XacroArgs
from vrobot_sim.errors import VrobotError


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A design, URDF, xacro or map file, or a template.")],
    world: Annotated[str | None, typer.Option(help="Check the robot in this world: a file, map or template.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the description, or the mistakes, as JSON.")] = False,
    xacro_args: XacroArgs = None,
    package_paths: PackagePaths = None,
) -> None:
    """Check a robot, a world, a map or an assembly for mistakes, and describe it."""
    from vrobot_sim.cli.describe import describe
    from vrobot_sim.cli.facts import facts
    from vrobot_sim.cli.findings import examine
    from vrobot_sim.design.urdf.options import UrdfOptions

    try:
        findings = examine(file, world, UrdfOptions.parse(xacro_args, package_paths))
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
