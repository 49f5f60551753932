"""`vrobot replay`: run a bag again."""

import logging
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vrobot_sim.cli.flags import Ignores, PackagePaths, Report, Tolerances, XacroArgs, option
from vrobot_sim.errors import VrobotError

if TYPE_CHECKING:
    from vrobot_sim.regression.bags.reading import Bag
    from vrobot_sim.regression.playing import Cue
    from vrobot_sim.sim.settings import RunSettings
    from vrobot_sim.sim.simulation import Simulation

_DIFFERENT = 1


def replay(
    bag: Annotated[Path, Argument(metavar="BAG", help="A bag of vrobot, or any with cmd_vel.", show_default=False)],
    robot: Annotated[str | None, option("FILE", "Put in this robot. Default: the bag's, or rover.")] = None,
    world: Annotated[str | None, option("FILE", "Put in this world. Default: the bag's, or room.")] = None,
    xacro_args: XacroArgs = None,
    package_paths: PackagePaths = None,
    publish: Annotated[bool, Option("--publish", help="Publish the run on the ROS 2 graph.")] = False,
    speed: Annotated[str | None, option("N|max", "A multiple of real time. Default: max, or 1 to publish.")] = None,
    record: Annotated[str | None, option("DIR", "Keep the new run, as a bag in this new folder.")] = None,
    tolerances: Tolerances = None,
    ignore: Ignores = None,
    report: Report = None,
    remap: Annotated[list[str] | None, option("FROM:=TO", "Other bags: feed a topic to an input. Repeatable.")] = None,
    seed: Annotated[str | None, option("N", "Other bags: the seed of all noise. Default: 0.")] = None,
    cmd_vel_timeout: Annotated[str | None, option("S", "Other bags: as for vrobot run. Default: 0.5.")] = None,
) -> None:
    """Run a bag's commands again, and say whether every message is the same."""
    if publish:
        from vrobot_sim.ros.runtime import activate

        activate()
    from vrobot_sim.cli.console import show_log
    from vrobot_sim.design.urdf.options import UrdfOptions
    from vrobot_sim.regression.bags.reading import open_bag
    from vrobot_sim.regression.replay import Changes, Judge, load_run, recorded_cues
    from vrobot_sim.regression.run_file import read_run
    from vrobot_sim.sim.settings import RunSettings

    given = {"robot": robot, "world": world, "xacro_args": xacro_args, "package_paths": package_paths, "seed": seed}
    pace = speed or (1 if publish else "max")
    settings = RunSettings.parse(**given, speed=pace, record=record, cmd_vel_timeout=cmd_vel_timeout)
    run = read_run(bag.expanduser())
    show_log(logging.ERROR if run and not robot and not world else logging.INFO)  # The same run has warned already.
    with ExitStack() as stack:
        source = stack.enter_context(open_bag(run.folder.parent if run else bag))
        if not source.finished:
            print(f"Warning: {bag} is unfinished: {source.unfinished}. All that is whole is used.", file=sys.stderr)
        if run is None:
            reason = "vrobot did not record this bag, so there is nothing to compare. Use --record, then vrobot compare"
            _refuse(reason, tolerance=tolerances, ignore=ignore, report=report)
            _drive(source, settings, remap or [], publish)
            return
        _refuse("this bag has its own commands and seed", remap=remap, seed=seed, cmd_vel_timeout=cmd_vel_timeout)
        changes = Changes(robot, world, UrdfOptions.parse(xacro_args, package_paths))
        judge, simulation = Judge(source, run, changes, tolerances or [], ignore or []), load_run(run, changes)
        again = settings.record or Path(stack.enter_context(TemporaryDirectory(prefix="vrobot-")), "replay")
        settings = replace(run.settings, speed=settings.speed, record=again)
        _play(simulation, settings, recorded_cues(source, run, simulation), publish)
        same, text = judge.verdict(again, report)
    print(text)
    if not same:
        raise typer.Exit(_DIFFERENT)


def _refuse(reason: str, **flags: object) -> None:
    for name in (name for name, value in flags.items() if value):
        raise VrobotError(f"--{name.replace('_', '-')} does not apply: {reason}.")


def _drive(bag: "Bag", settings: "RunSettings", remaps: list[str], publish: bool) -> None:
    from vrobot_sim.regression.driving import find_inputs, input_cues
    from vrobot_sim.sim.body import show_place
    from vrobot_sim.sim.startup import load_simulation

    simulation = load_simulation(settings)
    inputs = find_inputs(bag, simulation, settings.cmd_vel_timeout, remaps)
    _play(simulation, settings, input_cues(bag, inputs, simulation), publish)
    print(f"Drove for {simulation.time:,.2f} s from {', '.join(inputs)}. Only vrobot's own bags are compared.")
    for name, robot in simulation.robots.items():
        print(f"{name} ended at {show_place(robot.get_pose())}, with a yaw of {robot.get_yaw():.4f} rad.")
    if settings.record:
        both = shlex.join(["vrobot", "compare", str(bag.path), str(settings.record)])
        print(f"To see the two paths side by side: {both} --topic '*odom' --report paths.html")


def _play(simulation: "Simulation", settings: "RunSettings", cues: Iterator["Cue"], publish: bool) -> None:
    from vrobot_sim.regression.playing import play
    from vrobot_sim.regression.recording import recording
    from vrobot_sim.sim.runner import Runner

    runner = Runner(simulation, settings.speed)
    with ExitStack() as stack:
        stack.enter_context(recording(runner, settings, check_topics=False))
        if publish:
            from vrobot_sim.ros.graph import publishing_only

            stack.enter_context(publishing_only(runner, settings))
        play(runner, cues)
