"""Writing scenarios, and running them as `vrobot test` does."""

import json
import sys
import textwrap
import xml.etree.ElementTree as ET
from pathlib import Path
from typing import NamedTuple

from typer.testing import CliRunner

from vrobot_sim.cli import app
from vrobot_sim.cli.scenarios_work import work
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.bags.reading import open_bag
from vrobot_sim.regression.scenarios.jobs import Wishes
from vrobot_sim.regression.scenarios.suite import list_entries
from vrobot_sim.sim.checks import logger

VROBOT = (sys.executable, "-m", "vrobot_sim")
FORWARD = {"type": "drive", "forward": 250}
NO_CONTACT = {"type": "no_contact"}
LEAN = {"record": {"topics": ["*/ground_truth"]}, "state_rate": 10}


class Ran(NamedTuple):
    status: int
    said: str


def write(path, text=None, **keys):
    """Write the keys below `scenario:`, from YAML text or from data, and return the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is None:
        text = "\n".join(f"{key}: {json.dumps(value)}" for key, value in ({"duration": 2} | LEAN | keys).items())
    body = textwrap.indent(textwrap.dedent(text).strip("\n"), "  ")
    path.write_text(f"vrobot: 1\nscenario:\n{body}\n", encoding="utf-8")
    return path


def outcome_of(path):
    (entry,) = list_entries([path], {}, Wishes())
    return entry.outcome or work(entry.job)


def verdicts(folder, **keys):
    outcome = outcome_of(write(folder / "case.yaml", **keys))
    assert outcome.error is None, outcome.error
    return outcome.verdicts


def vrobot(*arguments):
    """Run the command in this process."""
    handlers, level = list(logger.handlers), logger.level
    try:
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    except VrobotError as error:
        return Ran(2, str(error))
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
    return Ran(result.exit_code, result.output)


def junit_cases(path="vrobot-results/junit.xml"):
    """Return each test's name, with the text of its failure or error, or else None."""
    cases = list(ET.parse(path).iter("testcase"))
    assert all(case.attrib.keys() == {"name", "classname", "time"} for case in cases)  # Jenkins' schema takes no file.
    return {case.get("name"): case.findtext("failure") or case.findtext("error") for case in cases}


def files_below(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def contents_below(folder):
    """As `files_below`, but with a bag's messages, since the wall clock has a say in where its chunks end."""
    files = files_below(folder)
    for name in [name for name in files if name.endswith(".mcap")]:
        with open_bag(Path(folder, name).parent) as bag:
            files[name] = list(bag.messages())
    return files


def commands_in(bag):
    with open_bag(bag) as opened:
        return [json.loads(opened.decode(name, data).data) for name, _, data in opened.messages(["/sim/commands"])]
