"""The manual's pages, blocks and commands as data, and the tools that write some of them."""

import re
import shlex
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def tool(name):
    if str(ROOT / "tools") not in sys.path:
        sys.path.append(str(ROOT / "tools"))
    return import_module(name)


def fences(page):
    return _FENCE.findall(PAGES[page].read_text(encoding="utf-8"))


def blocks(page, language):
    return [text for its_language, text in fences(page) if its_language == language]


def prose(path):
    return _FENCE.sub("", path.read_text(encoding="utf-8"))


@cache
def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    found = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {name + f"-{found[:at].count(name)}" * (name in found[:at]) for at, name in enumerate(found)}


class Line(NamedTuple):
    """A command, and what the manual shows as its output, if it shows any."""

    words: list[str]
    output: str | None

    def __str__(self):
        return shlex.join(self.words)


def lines(page):
    for language, text in fences(page):
        if language == "console":
            for line, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                yield from _commands(line, output)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                yield from _commands(line, None)


def _commands(line, output):
    for command in (*re.findall(r"\$\((.*?)\)", line), *line.split(" && ")):
        if words := shlex.split(command, comments=True):
            yield Line([words[0].removeprefix(".venv/bin/"), *words[1:]], output)
