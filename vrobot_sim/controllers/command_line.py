"""From the name of a controller program to the command that starts it."""

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vrobot_sim.controllers.libraries import PYTHON_LIBRARY
from vrobot_sim.controllers.runtime_ini import RuntimeIni, read_runtime_ini
from vrobot_sim.errors import VrobotError, suggest

_LANGUAGES = {".py": "python", ".jar": "java", ".class": "java", ".java": "java", ".m": "matlab"}
_C_SOURCES = (".c", ".cpp")
_IMPORTS_THE_LIBRARY = re.compile(rb"^[ \t]*(from|import)[ \t]+controller\b", re.MULTILINE)
_LIBRARY_PATH = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"


class CommandLine(NamedTuple):
    words: Sequence[str]
    folder: Path
    environment: Mapping[str, str]


def find_program(given: str, folder: Path) -> Path:
    """It is a file, or a folder with a program of its own name in it, which may be in a project's controllers/."""
    name = os.path.expanduser(given.replace("\\", "/"))
    for place in (folder / name, folder / "controllers" / name, folder / ".." / "controllers" / name):
        path = Path(os.path.abspath(place))
        for file in (path, *(path / f"{path.name}{ending}" for ending in ("", *_LANGUAGES, *_C_SOURCES))):
            if os.path.isfile(file):
                return file
    wanted = folder / name
    if os.path.isdir(wanted):
        raise VrobotError(f"The controller's folder {wanted} has no program of its own name, such as {wanted.name}.py.")
    beside = sorted(os.listdir(wanted.parent)) if os.path.isdir(wanted.parent) else []
    hint = (
        suggest(wanted.name, programs) if (programs := [it for it in beside if Path(it).suffix in _LANGUAGES]) else ""
    )
    raise VrobotError(f"There is no controller program {wanted}. {hint}".strip())


def command_line(program: Path, arguments: Sequence[str]) -> CommandLine:
    """It runs in its own folder. Raises `VrobotError`."""
    folder = program.parent
    if program.suffix == ".py":
        _check_not_hidden(folder / "controller.py")
    ini = read_runtime_ini(folder, _with_first(os.environ, _LIBRARY_PATH, [str(folder)]))
    environment = _with_first(ini.environment, _LIBRARY_PATH, _libraries(folder, ini.environment))
    words = [*_start_of(program, ini), *arguments]
    if not shutil.which(folder / words[0] if os.sep in words[0] else words[0], path=ini.environment.get("PATH")):
        advice = "Make it executable." if words[0] == str(program) else "Install it, or set COMMAND in runtime.ini."
        raise VrobotError(f"The controller {program.name} cannot be started, since {words[0]} cannot be run. {advice}")
    return CommandLine(words, folder, with_python_library(environment))


def with_python_library(environment: Mapping[str, str]) -> dict[str, str]:
    """Python's sets are in the same order at each run, and what it prints shows at once."""
    usual = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
    return usual | _with_first(environment, "PYTHONPATH", [str(PYTHON_LIBRARY)])


def _check_not_hidden(namesake: Path) -> None:
    """Python looks in a program's own folder first."""
    with suppress(OSError):
        if namesake.is_file() and _IMPORTS_THE_LIBRARY.search(namesake.read_bytes()):
            raise VrobotError(
                f"{namesake} hides the library `controller`, and would import itself. Give it another name."
            )


def _with_first(environment: Mapping[str, str], name: str, entries: Sequence[str]) -> dict[str, str]:
    joined = os.pathsep.join(filter(None, [*entries, environment.get(name)]))
    return dict(environment) | ({name: joined} if joined else {})


def _libraries(folder: Path, environment: Mapping[str, str]) -> list[str]:
    """A project has controllers/NAME/ and libraries/. Without that layout, the program's own folder is its project."""
    project = next((each.parent for each in (folder.parent, folder) if each.name == "controllers"), folder)
    own = sorted(str(each) for each in (project / "libraries").glob("*") if each.is_dir())
    return [environment.get("WEBOTS_LIBRARY_PATH", ""), *own]


def _start_of(program: Path, ini: RuntimeIni) -> list[str]:
    if program.suffix in _C_SOURCES:
        raise VrobotError(
            f"Compile the controller first: cc {program} $(vrobot controller --c-flags) -o {program.stem}"
        )
    if (language := _LANGUAGES.get(program.suffix.lower())) is None:
        return [str(program)]
    command = ini.commands.get((language, "COMMAND")) or [sys.executable if language == "python" else language]
    options, script = ini.commands.get((language, "OPTIONS"), []), [str(program)]
    if program.suffix == ".class":
        script = [program.stem]
    elif program.suffix == ".jar" and "-jar" not in options:
        script = ["-jar", *script]
    elif os.path.basename(command[0]) == "matlab":
        script = ["-batch", program.stem]
    return [*command, *options, *script]
