"""Golden bags: where a case's is, whether a run matches it, and when it may be replaced."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from vrobot_sim.design.text import path_from, read_text
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.bags.reading import open_bag
from vrobot_sim.regression.bags.storage.folder import METADATA
from vrobot_sim.regression.command_log import COMMANDS
from vrobot_sim.regression.compare import RuleError, Rules, compare_bags
from vrobot_sim.regression.packing import ROBOT_FILE, WORLD_FILE
from vrobot_sim.regression.run_file import RUN_FILE, RUN_FOLDER, read_run
from vrobot_sim.regression.scenarios.cases import Case, folder_name
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.folders import read_folder
from vrobot_sim.regression.scenarios.format.expectations import Golden
from vrobot_sim.regression.scenarios.format.values import show_time
from vrobot_sim.regression.scenarios.outcomes import BAG, REPORT, Outcome, Verdict
from vrobot_sim.sim.clock import NANOSECONDS

GOLDEN = "golden"

_LABELS = ("golden", "this run")
_PACKED = (RUN_FILE, ROBOT_FILE, WORLD_FILE, "robot.description", "map.yaml", "map.png")
_PACKED_BY_NUMBER = re.compile(r"robot_([1-9][0-9]*|[0-9a-f]{12})\.(yaml|description)|obstacle_[0-9a-f]{12}\.yaml")


def golden_path(scenario: Scenario, case: Case) -> Path | None:
    if (golden := scenario.spec.golden) is None:
        return None
    return path_from(scenario.path, golden.bag) / (folder_name(case.swept) if case.swept else "")


def check_golden(scenario: Scenario, path: Path, updating: bool) -> None:
    """Refuse bad rules, a bag that is missing, and to replace anything but a bag of vrobot's."""
    golden = scenario.spec.golden
    assert golden is not None
    place = ("expect", scenario.spec.expect.index(golden))
    try:
        _rules(golden)
    except VrobotError as error:
        raise scenario.error(str(error), *place) from None
    if os.path.lexists(path) and not path.is_dir():
        raise scenario.error(f"{path} is no folder. Name a bag's folder.", *place, "bag")
    names = os.listdir(path) if path.exists() else []
    if not updating and not names:
        raise scenario.error(f"there is no golden bag at {path}. Record it with --update-golden.", *place, "bag")
    strangers = list(_strangers(path)) if updating and names else []
    if updating and names and (strangers or not (path / RUN_FOLDER / RUN_FILE).is_file()):
        cause = f"holds {min(strangers)!r}, which is no part of a bag" if strangers else "was not recorded by vrobot"
        raise scenario.error(f"{path} {cause}, so it is not replaced. Move that away first.", *place, "bag")


def _strangers(bag: Path) -> Iterator[str]:
    """Yield all in a bag's folder that a recording does not write, and that would be lost with it."""
    own = {METADATA, *_message_files(bag)}
    for path in bag.iterdir():
        if path.name == RUN_FOLDER and path.is_dir():
            yield from (f"{RUN_FOLDER}/{each.name}" for each in path.iterdir() if not _is_packed(each))
        elif path.name not in own or not path.is_file():
            yield path.name


def _is_packed(path: Path) -> bool:
    return path.is_file() and (path.name in _PACKED or bool(_PACKED_BY_NUMBER.fullmatch(path.name)))


def _message_files(bag: Path) -> Iterator[str]:
    """They count from 0, and are named after the folder in which the bag was recorded."""
    stem = BAG
    with suppress(VrobotError, LookupError, TypeError):  # A damaged one is taken for a scenario's.
        metadata: Any = parse_yaml(read_text(bag / METADATA), METADATA)
        stem = str(metadata["rosbag2_bagfile_information"]["relative_file_paths"][0]).removesuffix("_0.mcap")
    return takewhile(lambda name: os.path.isfile(bag / name), (f"{stem}_{number}.mcap" for number in count()))


def judge_golden(scenario: Scenario, folder: Path, outcome: Outcome) -> None:
    """Compare the bag in a folder with the golden one beside it."""
    golden = scenario.spec.golden
    assert golden is not None
    rules, run = _rules(golden), read_run(folder / GOLDEN)
    if run is not None and run.foreignness:
        rules = rules.across_platforms()
        outcome.notes.append(f"The golden bag was compared within tolerances, not bit for bit. {run.foreignness}")
        with open_bag(folder / GOLDEN) as recorded, open_bag(folder / BAG) as new:
            added = run.topics_added_since(recorded.topics, new.topics)
        if added:
            rules = rules.ignoring(*added)
            outcome.notes.append(f"Not compared, since the golden bag is older than they are: {', '.join(added)}.")
    place = ("expect", scenario.spec.expect.index(golden))
    line = scenario.place("", *place).line
    try:
        comparison = compare_bags(folder / GOLDEN, folder / BAG, rules, labels=_LABELS)
    except RuleError as error:
        raise scenario.error(str(error), *place) from None
    if set(comparison.topics) == {COMMANDS.name}:
        raise scenario.error("only the commands are left to compare, and nothing that the robot did.", *place, "ignore")
    if comparison.same:
        outcome.verdicts.append(Verdict(golden.name, True, "It matches the golden bag.", outcome.time, line=line))
        return
    compare_bags(folder / GOLDEN, folder / BAG, rules, folder / REPORT, _LABELS)
    time = comparison.first.elapsed_ns / NANOSECONDS if comparison.first else 0.0
    text = f"At {show_time(time)}, wanted what the golden bag has, but saw otherwise.\n{comparison.text().rstrip()}"
    outcome.verdicts.append(Verdict(golden.name, False, text, time, line=line))


def renew_golden(folder: Path, outcome: Outcome) -> None:
    """Offer the run's bag as the golden one, if the run met all else that was expected and its bag is news."""
    if outcome.status != "passed":
        outcome.notes.append("The golden bag was not updated, because the run did not pass.")
    elif not _is_current(folder):
        outcome.new_golden = read_folder(folder / BAG)


def _is_current(folder: Path) -> bool:
    try:
        if not (folder / GOLDEN).exists() or (run := read_run(folder / GOLDEN)) is None or run.foreignness:
            return False
        return compare_bags(folder / GOLDEN, folder / BAG, Rules.parse(ignore_folders=True)).same
    except VrobotError:  # A damaged one is replaced.
        return False


def _rules(golden: Golden) -> Rules:
    return Rules.parse(tolerances=list(golden.tolerances), ignore=list(golden.ignore), ignore_folders=True)
