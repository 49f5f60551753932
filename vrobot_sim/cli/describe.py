"""Describes what `vrobot check` found as lines for people, in a file's units."""

from collections.abc import Iterator, Mapping

from vrobot_sim.cli.describe_robot import describe_assembly, describe_robot
from vrobot_sim.cli.describe_world import describe_world
from vrobot_sim.cli.findings import Findings
from vrobot_sim.design.urdf.notes import Imported, Kind

_HEADINGS: Mapping[Kind, str] = {"read": "Read", "guessed": "Guessed", "ignored": "Ignored", "warning": "Warnings"}


def describe(findings: Findings) -> Iterator[str]:
    if findings.robot is not None:
        yield from (*describe_robot(findings.robot, findings.driving), "")
    if findings.robot is not None and findings.robot.imported:
        yield from _notes(findings.robot.imported)
    if findings.assembly is not None:
        yield from (*describe_assembly(findings.assembly), "")
    if findings.world is not None:
        yield from (*describe_world(findings.world, findings.robots, findings.start), "")
    if findings.hints:
        yield from ("Hints", *(f"  {hint}" for hint in findings.hints), "")


def _notes(imported: Imported) -> Iterator[str]:
    for kind, heading in _HEADINGS.items():
        if texts := imported.texts(kind):
            source = f" from {imported.path}" if kind == "read" else ""
            yield from (heading + source, *(f"  {text}" for text in texts), "")
