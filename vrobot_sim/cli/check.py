"""`vrobot check`: validates a design and describes it."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.errors import VrobotError

if TYPE_CHECKING:
    from vrobot_sim.design.files import Design


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A design file, or the name of a template.")],
    world: Annotated[str | None, typer.Option(help="Check the robot in this world: a file or a template.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the description, or the mistakes, as JSON.")] = False,
) -> None:
    """Check a robot or a world for mistakes, and describe it."""
    from vrobot_sim.cli.describe import describe_robot, describe_world, robot_facts, world_facts
    from vrobot_sim.design.hints import robot_hints, world_hints

    try:
        design, place = _load(file, world)
    except VrobotError as error:
        if not as_json:
            raise
        typer.echo(json.dumps({"ok": False, "errors": _errors(error), "hints": []}, indent=2))
        raise typer.Exit(2) from None
    robot_spec, world_spec = design.robot, place.world
    hints = [*robot_hints(design), *world_hints(place)]
    if as_json:
        facts = {"robot": robot_spec and robot_facts(robot_spec), "world": world_spec and world_facts(world_spec)}
        typer.echo(json.dumps({"ok": True, "errors": [], "hints": list(map(asdict, hints)), **facts}, indent=2))
        return
    if robot_spec is not None:
        typer.echo("\n".join(describe_robot(robot_spec)) + "\n")
    if world_spec is not None:
        typer.echo("\n".join(describe_world(world_spec)) + "\n")
    if hints:
        typer.echo("\n  ".join(["Hints", *map(str, hints)]) + "\n")
    typer.echo("No mistakes found.")


def _load(file: str, world: str | None) -> tuple["Design", "Design"]:
    """Return the design to take the robot from, and the one to take the world from."""
    from vrobot_sim import Simulation
    from vrobot_sim.design.files import read_design
    from vrobot_sim.sim.devices import device_specs

    design = read_design(file, device_specs(), None if world is None else "robot")
    place = design if world is None else read_design(world, device_specs(), "world")
    # Only a simulation knows whether the robot fits where it starts.
    Simulation.load(design if design.robot else "empty", world=place if place.world else None)
    return design, place


def _errors(error: VrobotError) -> list[dict[str, object]]:
    from vrobot_sim.design.mistakes import FileError, Mistake

    return [asdict(mistake) for mistake in (error.mistakes if isinstance(error, FileError) else [Mistake(str(error))])]
