"""`vrobot topics`: lists a running simulator's topics."""

from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.ros.runtime import activate

if TYPE_CHECKING:
    from vrobot_sim.ros.survey import TopicReport

_MEASURING_SECONDS = 2.0


def topics(
    robot: Annotated[str | None, typer.Option(metavar="NAME", help="Leave out the topics of other robots.")] = None,
) -> None:
    """List the topics of a running simulator, with their types, directions and measured rates."""
    activate()
    from vrobot_sim.ros.client import connect
    from vrobot_sim.ros.survey import survey

    with connect("topics") as client:
        reports = survey(client, robot, _MEASURING_SECONDS)
    rows = [("Topic", "Type", "Direction", "Rate")]
    rows += [(each.name, ", ".join(each.types), each.direction, _rate_text(each)) for each in reports]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, types, direction, rate in rows:
        typer.echo(f"{name:<{widths[0]}}  {types:<{widths[1]}}  {direction:<{widths[2]}}  {rate:>{widths[3]}}")
    if not any(each.rate for each in reports if each.name == "/ports"):
        typer.echo("\nNo new state was published: the simulator is paused, or very slow.")


def _rate_text(report: "TopicReport") -> str:
    if report.rate is None:
        return "unknown type"
    if report.rate:
        return f"{report.rate:.1f} Hz"
    return "latched" if report.latched else "silent"
