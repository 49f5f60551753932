"""`vrobot exec`: run a command with vrobot's ROS 2 runtime."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, NoReturn

import typer

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.runtime import ros_environment


def execute(
    command: Annotated[list[str], typer.Argument(metavar="COMMAND...", help="The program and its arguments.")],
) -> None:
    """Run any command with the ROS 2 runtime that vrobot uses, vrobot_msgs and tf2_msgs included."""
    become(command, ros_environment())


def become(command: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    program = sys.executable if command[0] in ("python", "python3") else command[0]
    sys.stdout.flush()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        # The command takes over this process, so its signals, terminal and exit status need no passing on.
        os.execvpe(program, [program, *command[1:]], environment)
    except (FileNotFoundError, ValueError):
        raise VrobotError(f"There is no command {program!r}.{_advice(program)}") from None
    except OSError as error:
        raise VrobotError(f"{program!r} cannot be run: {error.strerror}.{_advice(program)}") from None


def _advice(program: str) -> str:
    if program == "ros2":
        return " It comes with a ROS 2 installation. Without one, use vrobot topics, teleop and snapshot."
    if program.endswith(".py"):
        return f" For a script, try: vrobot exec python {program}"
    if " " in program:
        return " No shell is used, so give each word as an argument of its own."
    return ""
