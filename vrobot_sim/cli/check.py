"""`vrobot check`: validates a design and describes it."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.cli.flags import PackagePaths, XacroArgs
from vrobot_sim.errors import VrobotError, counted

if TYPE_CHECKING:
    from vrobot_sim.design.urdf.options import UrdfOptions

_Report = list[str] | dict[str, object]


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A design, URDF, map, .urp program or template.")],
    world: Annotated[
        str | None, typer.Option(metavar="FILE", help="Check the robot in this world: a file, map or template.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the description, or the mistakes, as JSON.")] = False,
    xacro_args: XacroArgs = None,
    package_paths: PackagePaths = None,
) -> None:
    """Check a robot, a world, a map, an assembly or an arm's program for mistakes, and describe it."""
    from vrobot_sim.design.urdf.options import UrdfOptions

    try:
        options = UrdfOptions.parse(xacro_args, package_paths)
        report = _program(file, as_json) if file.lower().endswith(".urp") else _design(file, world, options, as_json)
    except VrobotError as error:
        if not as_json:
            raise
        typer.echo(json.dumps({"ok": False, "errors": _errors(error), "hints": []}, indent=2))
        raise typer.Exit(2) from None
    if isinstance(report, dict):
        typer.echo(json.dumps({"ok": True, "errors": [], "hints": [], **report}, indent=2))
    else:
        typer.echo("\n".join([*report, "No mistakes found."]))


def _design(file: str, world: str | None, options: "UrdfOptions", as_json: bool) -> _Report:
    from vrobot_sim.cli.describe import describe
    from vrobot_sim.cli.facts import facts
    from vrobot_sim.cli.findings import examine

    findings = examine(file, world, options)
    return {"hints": list(map(asdict, findings.hints)), **facts(findings)} if as_json else list(describe(findings))


def _program(file: str, as_json: bool) -> _Report:
    from vrobot_sim.design.files import read_design
    from vrobot_sim.sim.arm.loading import load_program, read_program
    from vrobot_sim.sim.devices import device_specs
    from vrobot_sim.sim.devices.ur_controller import UrControllerSpec

    robot = read_design("ur5e", device_specs(), "robot").robot
    assert robot is not None
    build = next(each.measure(robot) for each in robot.devices if isinstance(each, UrControllerSpec))
    loaded = load_program(file, read_program(file), build, has_gripper=True)
    steps, hints = loaded.program.steps, loaded.hints
    if as_json:
        return {"hints": list(map(asdict, hints)), "steps": [step.model_dump(exclude_none=True) for step in steps]}
    return [f"A program for the ur5e, of {counted(len(steps), 'step')}.", *map(str, hints)]


def _errors(error: VrobotError) -> list[dict[str, object]]:
    from vrobot_sim.design.mistakes import FileError, Mistake

    return [asdict(mistake) for mistake in (error.mistakes if isinstance(error, FileError) else [Mistake(str(error))])]
