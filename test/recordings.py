"""Making bags for tests, and reading them with other people's code."""

import hashlib
from collections import defaultdict

from mcap.reader import make_reader
from typer.testing import CliRunner

from vrobot_sim.cli import app
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.playing import play
from vrobot_sim.regression.recording import recording
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import prepare_runner


def drive(forward=0.2, turn=0.5, robot="rover", timeout=0):
    return Command("cmd_vel", {"robot": robot, "forward": forward, "sideways": 0.0, "turn": turn, "timeout": timeout})


IN_CIRCLES = ((0, drive()),)


def record(folder, cues=IN_CIRCLES, steps=200, **given):
    """Record commands at their steps as a live run would, and return the simulation as it ended."""
    settings = RunSettings.parse(record=folder, speed="max", **given)
    runner = prepare_runner(settings)
    with recording(runner, settings):
        play(runner, iter([*cues, (steps, None)]))
    return runner.simulation


def files_of(folder):
    return sorted(folder.glob("*.mcap"), key=lambda path: int(path.stem.rpartition("_")[2]))


def contents(folder):
    """Return each topic's times and bytes, as the mcap library reads them through the summary and the indexes."""
    found = defaultdict(list)
    for path in files_of(folder):
        with path.open("rb") as file:
            for _, channel, message in make_reader(file, validate_crcs=True).iter_messages():
                found[channel.topic].append((message.log_time, message.data))
    return dict(found)


def digest(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def vrobot(*arguments, status=0):
    """Run the command in this process, check its exit status, and return what it said."""
    result = CliRunner().invoke(app, list(map(str, arguments)))
    if isinstance(result.exception, VrobotError):
        assert status == 2, result.exception
        return str(result.exception)
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    assert result.exit_code == status, result.output
    return result.output
