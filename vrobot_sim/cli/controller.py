"""`vrobot controller`: start a controller program by hand."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from vrobot_sim.cli.execute import become
from vrobot_sim.cli.flags import option
from vrobot_sim.controllers.libraries import ADDRESS_VARIABLE, C_LIBRARY, DEFAULT_PORT, PYTHON_LIBRARY, ROBOT_VARIABLE
from vrobot_sim.errors import VrobotError


def controller(
    command: Annotated[
        list[str] | None,
        Argument(metavar="PROGRAM [ARGUMENTS]...", help="A controller, or any command, such as python -m pdb mine.py."),
    ] = None,
    robot: Annotated[str | None, option("NAME", "The robot, if several wait for a controller.")] = None,
    address: Annotated[str | None, option("HOST:PORT", f"The simulator's. Default: 127.0.0.1:{DEFAULT_PORT}.")] = None,
    python_path: Annotated[bool, Option("--python-path", help="Print what an IDE needs in PYTHONPATH.")] = False,
    c_flags: Annotated[bool, Option("--c-flags", help="Print what a C compiler needs, to build a controller.")] = False,
) -> None:
    """Start a controller program by hand, for a simulator that runs with --controller extern."""
    if python_path or c_flags:
        typer.echo(
            PYTHON_LIBRARY
            if python_path
            else shlex.join([f"-I{C_LIBRARY}", str(C_LIBRARY / "vrobot_controller.c"), "-lm"])
        )
        return
    if not command:
        raise VrobotError("Name the program, as in: vrobot controller mine.py")
    from vrobot_sim.controllers.command_line import command_line, find_program, with_python_library

    given = {name: value for name, value in ((ROBOT_VARIABLE, robot), (ADDRESS_VARIABLE, address)) if value}
    if os.path.basename(command[0]).startswith("python") or (os.sep not in command[0] and shutil.which(command[0])):
        become(command, with_python_library(os.environ) | given)
    found = command_line(find_program(command[0], Path()), command[1:])
    os.chdir(found.folder)
    become(found.words, {**found.environment, **given})
