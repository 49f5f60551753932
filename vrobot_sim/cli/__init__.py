"""The `vrobot` command. Each subcommand is a file, which imports what is heavy only when it runs."""

from typing import Annotated

import typer

from vrobot_sim import __version__
from vrobot_sim.cli.call import EPILOG, call
from vrobot_sim.cli.cell import cell
from vrobot_sim.cli.check import check
from vrobot_sim.cli.compare import compare
from vrobot_sim.cli.controller import controller
from vrobot_sim.cli.convert import convert
from vrobot_sim.cli.doctor import doctor
from vrobot_sim.cli.execute import execute
from vrobot_sim.cli.repair import repair
from vrobot_sim.cli.replay import replay
from vrobot_sim.cli.run import run
from vrobot_sim.cli.scenarios import test
from vrobot_sim.cli.snapshot import snapshot
from vrobot_sim.cli.teleop import teleop
from vrobot_sim.cli.topics import topics
from vrobot_sim.program import as_program

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run, cell, check, convert, teleop, topics, snapshot, doctor, test, replay, compare, repair):
    app.command()(command)
# Negative numbers look like unknown options.
app.command(epilog=EPILOG, context_settings={"ignore_unknown_options": True})(call)
for name, runs_another in (("controller", controller), ("exec", execute)):
    app.command(name, context_settings={"allow_interspersed_args": False, "ignore_unknown_options": True})(runs_another)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"vrobot {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """A robot that exists only in software, for ROS 2."""


def main() -> None:
    with as_program():
        app(prog_name="vrobot")
