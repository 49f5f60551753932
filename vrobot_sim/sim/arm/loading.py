"""Reads a program's text, and checks it against the arm that is to run it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from vrobot_sim.design.explain import Document
from vrobot_sim.design.files import check_version
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import read_text
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import CommandError, UnknownNameError, suggest
from vrobot_sim.paths import share_dir
from vrobot_sim.sim.arm.build import Build
from vrobot_sim.sim.arm.program import FORMAT_VERSION, Program
from vrobot_sim.sim.arm.waypoints import check

_MOST_CHARACTERS = 2**20


class Loaded(NamedTuple):
    name: str
    program: Program
    document: Document


def read_program(name: str) -> str:
    """Return the text of a file, or else of the shipped program with that name."""
    path = Path(os.path.expanduser(name))
    shipped = programs_dir() / path
    return read_text(shipped if os.path.isfile(shipped) and not os.path.exists(path) else path)


def shipped_program(name: str) -> str:
    if name not in (names := sorted(os.listdir(programs_dir()))):
        raise UnknownNameError(f"The program's text is empty, and none is shipped as {name!r}. {suggest(name, names)}")
    return read_text(programs_dir() / name)


def programs_dir() -> Path:
    return share_dir() / "config" / "programs"


def load_program(name: str, text: str, build: Build, has_gripper: bool) -> Loaded:
    """Raises `DesignError`, with the line of each mistake."""
    if not name.strip() or not name.isprintable():
        raise CommandError(f"A program needs a name of one line, not {name!r}.")
    if len(text) > _MOST_CHARACTERS:
        raise FileError(Mistake(f"the program is too long. The most is {_MOST_CHARACTERS:,} characters.", name))
    document = Document(parse_yaml(text, name), name, text)
    if not isinstance(document.content, Mapping):
        cause = f"this is no program of ours, which has 'vrobot: {FORMAT_VERSION}' and then 'steps:'."
        raise FileError(Mistake(f"{cause} URScript and PolyScope's files are not read.", name, 1))
    check_version(document)
    try:
        program = Program.model_validate(document.content)
    except ValidationError as error:
        raise FileError(*document.explain(error)) from None
    mistakes = []
    for index, step in enumerate(program.steps):
        try:
            if waypoint := step.movej or step.movel:
                check(build, waypoint)
            if step.grip is not None and not has_gripper:
                raise CommandError("this arm's controller has no gripper.")
        except CommandError as error:
            mistakes.append(document.mistake(str(error), ("steps", index)))
    if mistakes:
        raise FileError(*mistakes)
    return Loaded(name, program, document)
