"""Results as JUnit XML: a suite for each scenario's file, and a test for each case."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vrobot_sim.design.saving import save
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.outcomes import BAG
from vrobot_sim.regression.scenarios.suite import Entry

_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def clear_junit(path: Path) -> None:
    """Remove the last report, which must not stand for a run that is killed. Any other file is refused."""
    with suppress(OSError):  # Writing will name the cause.
        if path.is_file() and (text := path.read_bytes().strip()) and b"<testsuite" not in text:
            raise VrobotError(f"{path} is no JUnit XML, so it is not replaced. Give --junit another name.")
        if path.is_file():
            path.unlink()


def write_junit(entries: Sequence[Entry], path: Path) -> None:
    root = Element("testsuites", {"name": "vrobot", **_counts(entries)})
    for file, group in groupby(entries, lambda entry: entry.path):
        cases = list(group)
        suite = SubElement(root, "testsuite", {"name": cases[0].name, **_counts(cases)}, file=str(file), skipped="0")
        suite.extend(map(_case, cases))
    indent(root)
    text = _NOT_IN_XML.sub("\ufffd", _COLOR_CODE.sub("", tostring(root, "unicode")))
    save({path: f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()})


def _counts(entries: Sequence[Entry]) -> dict[str, str]:
    outcomes = [entry.outcome for entry in entries if entry.outcome]
    statuses = [outcome.status for outcome in outcomes]
    counts = {"tests": len(entries), "failures": statuses.count("failed"), "errors": statuses.count("error")}
    return {key: str(count) for key, count in counts.items()} | {
        "time": f"{sum(each.seconds for each in outcomes):.3f}"
    }


def _case(entry: Entry) -> Element:
    assert entry.outcome is not None
    classname, seconds = entry.path.with_suffix("").as_posix().strip("./").replace("/", "."), entry.outcome.seconds
    case = Element("testcase", name=entry.title, classname=classname, time=f"{seconds:.3f}")
    if problems := entry.problems():
        kind = "error" if entry.outcome.status == "error" else "failure"
        text = "\n".join([*problems, f"Repeat it with: {entry.command}"])
        SubElement(case, kind, message=problems[0].partition("\n")[0]).text = text
    # Jenkins and GitLab show a file that is named in this way.
    kept = [f"Its bag is {path}" if path.name == BAG else f"[[ATTACHMENT|{path}]]" for path in entry.kept]
    SubElement(case, "system-out").text = "\n".join([*entry.details(), *kept])
    return case
