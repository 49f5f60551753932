"""The `fit_navigation` executable: writes the maps and settings that the launch files give Nav2 and slam_toolbox.

It is a program of its own because `ros2 launch` may run on a Python that lacks vrobot's libraries.
"""

import json
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from vrobot_sim.errors import VrobotError, suggest
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.navigation.plan import make_plan, parse_localization
from vrobot_sim.program import as_program
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import prepare_runner

_USAGE = "Usage: fit_navigation nav2|slam FOLDER [robot:=ROBOT] [world:=WORLD] [localization:=amcl] [params_file:=FILE]"


def _arguments(words: Sequence[str]) -> dict[str, str]:
    names, given = [*RunSettings.names(), "localization", "params_file"], {}
    for word in words:
        name, separator, given[name] = word.partition(":=")
        if not separator or name not in names:
            raise VrobotError(f"{word!r} is not an argument, such as robot:=rover. {suggest(name, names)}")
    return given


def _run(words: Sequence[str]) -> None:
    if len(words) < 2 or words[0] not in ("nav2", "slam") or ":=" in words[1]:
        raise VrobotError(_USAGE)
    nav2, folder, given = words[0] == "nav2", Path(words[1]), _arguments(words[2:])
    localization, params_file = parse_localization(given.pop("localization", "")), given.pop("params_file", "")
    settings, packages = RunSettings.parse(**given), Packages()
    logger.setLevel(logging.ERROR)  # The simulator gives the same warnings.
    try:
        plan = make_plan(
            prepare_runner(settings).simulation,
            folder,
            packages,
            localization=localization if nav2 else "slam",
            nav2=nav2,
            params_file=Path(os.path.expanduser(params_file)) if params_file else None,
            speed=settings.speed,
        )
        (folder / "plan.json").write_text(json.dumps([stack.describe() for stack in plan.stacks]), encoding="utf-8")
    except OSError as error:
        raise VrobotError(f"{error.filename or folder} cannot be written: {error.strerror}.") from None
    packages.require(name for stack in plan.stacks for name in stack.packages)
    for stack in plan.stacks:
        vehicle = stack.vehicle
        print(f"Fitted to {vehicle.name} ({vehicle.motion}, by {vehicle.scanner.topic}): {stack.folder}")
    for warning in plan.warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def main() -> None:
    with as_program():
        _run(sys.argv[1:])


if __name__ == "__main__":
    main()
