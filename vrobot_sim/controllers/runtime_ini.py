"""Reads the runtime.ini beside a controller program."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import read_text
from vrobot_sim.errors import suggest
from vrobot_sim.sim.checks import logger

_VARIABLES = "environment variables"
_WITH_PATHS = f"{_VARIABLES} with paths", f"{_VARIABLES} with relative paths"
_IS_LINUX, _IS_64 = sys.platform == "linux", sys.maxsize > 2**32
_APPLIES = {
    **dict.fromkeys((_VARIABLES, *_WITH_PATHS), True),
    f"{_VARIABLES} for linux": _IS_LINUX,
    f"{_VARIABLES} for linux 32": _IS_LINUX and not _IS_64,
    f"{_VARIABLES} for linux 64": _IS_LINUX and _IS_64,
    f"{_VARIABLES} for macos": sys.platform == "darwin",
    f"{_VARIABLES} for mac os x": sys.platform == "darwin",
    f"{_VARIABLES} for windows": False,
}
_LANGUAGES, _KEYS = ("python", "java", "matlab"), ("COMMAND", "OPTIONS")
_REFERENCE = re.compile(r"\$\((\w+)\)")
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^;]|(?<=\S);)*')
_SECTION = re.compile(r"\[(.*)\]")
_LONGEST = 65_536
_TOO_LONG = f"a line, and what its $(NAME)s stand for, may each have {_LONGEST:,} characters at most."


@dataclass
class RuntimeIni:
    environment: dict[str, str]
    commands: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """The words of each language's COMMAND and OPTIONS."""


def read_runtime_ini(folder: Path, environment: Mapping[str, str]) -> RuntimeIni:
    """Its lines take effect in order, so `$(NAME)` sees the earlier ones. Raises `DesignError`."""
    ini, path = RuntimeIni(dict(environment)), folder / "runtime.ini"
    for number, section, key, written in _entries(path) if path.exists() else ():
        if sum(len(ini.environment.get(name, "")) for name in _REFERENCE.findall(written)) > _LONGEST:
            raise FileError(Mistake(_TOO_LONG, str(path), number))
        value = _REFERENCE.sub(lambda found: ini.environment.get(found[1], ""), written)
        if section in _LANGUAGES:
            try:
                ini.commands[section, key.upper()] = _words(key, value, folder)
            except ValueError as error:
                raise FileError(Mistake(str(error), str(path), number)) from None
        elif section in _WITH_PATHS:
            entries = filter(None, (each.strip().strip('"') for each in _unquoted(value).split(":")))
            ini.environment[key] = os.pathsep.join(os.path.normpath(folder / each) for each in entries)
        elif _APPLIES[section]:
            ini.environment[key] = _unquoted(value)
    return ini


def _entries(path: Path) -> Iterator[tuple[int, str, str, str]]:
    section = None
    for number, whole in enumerate(read_text(path).split("\n"), 1):
        if len(whole) > _LONGEST:
            raise FileError(Mistake(_TOO_LONG, str(path), number))
        line = _BEFORE_COMMENT.findall(whole.strip())[0].strip()
        key, equals, value = line.partition("=")
        if not line or line.startswith("#"):
            continue
        if heading := _SECTION.fullmatch(line):
            if (section := " ".join(heading[1].casefold().split())) not in (known := (*_APPLIES, *_LANGUAGES)):
                logger.warning("%s:%d: [%s] is ignored. %s", path, number, heading[1], suggest(section, known))
        elif not equals or not key.strip() or section is None:
            cause = (
                "expected a [section] first." if equals and key.strip() else "expected NAME = value, or a [section]."
            )
            raise FileError(Mistake(cause, str(path), number))
        elif section in (*_APPLIES, *_LANGUAGES):
            yield number, section, key.strip(), value.strip()


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


def _words(key: str, value: str, folder: Path) -> list[str]:
    if key.upper() not in _KEYS:
        raise ValueError(f"unknown key {key!r}. {suggest(key, _KEYS)}")
    if key.upper() == "COMMAND" and value and os.path.isfile(folder / value):  # A path may have spaces in it.
        return [str(folder / value)]
    try:
        return shlex.split(value)
    except ValueError:
        raise ValueError("a quote is not closed.") from None
