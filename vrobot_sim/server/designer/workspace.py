"""The files behind a running robot and its world, as they are on disk now."""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from vrobot_sim.design.confinement import confined_to, is_shipped, noting_reads, real
from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.explain import Document
from vrobot_sim.design.files import (
    FORMAT_VERSION,
    Design,
    Kind,
    check_version,
    read_document,
    templates,
    validate_document,
)
from vrobot_sim.design.text import read_text
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import VrobotError
from vrobot_sim.server.designer.spelling import usual_spelling
from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.lineup import line_up
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation

Content = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Section:
    """The robot or the world."""

    kind: Kind
    running: Design
    text: str
    """The whole file that an edit starts from."""
    folder: Path
    """Where the paths in it lead from."""
    file: Path | None = None
    """What Save may write."""
    digest: str = ""
    """Of what that file holds."""
    is_damaged: bool = False
    """Whether the file is no design now, so that `text` is what it held when it was loaded."""

    @property
    def version(self) -> str:
        """It says which design this is, and then what its file holds."""
        return f"{_digest(os.fsencode(real(self.running.path or Path())))}-{self.digest}"

    @cached_property
    def whole(self) -> Content:
        whole: Content = usual_spelling(parse_yaml(self.text, self.label))
        return whole

    @property
    def content(self) -> Content:
        return dict(self.whole[self.kind])

    @property
    def is_template(self) -> bool:
        return self.running.path is not None and is_shipped(self.running.path)

    @property
    def label(self) -> str:
        path = self.running.path
        return "the design" if path is None else f"{path.stem} (template)" if self.is_template else path.name

    def validate(self, content: Content, options: UrdfOptions) -> Design:
        """Return what it would be with other content."""
        whole = {"vrobot": FORMAT_VERSION, "meshes": self.whole.get("meshes"), self.kind: content}
        return validate_document(Document(whole), self.file or self.folder / "draft", device_specs(), options)


class Workspace:
    """Make it on the runner's thread, and use it on another, since that reads files."""

    def __init__(self, simulation: Simulation, settings: RunSettings, robot: str | None = None) -> None:
        self.main, self._world = simulation._designs
        self.lineup = {entrant.name: entrant for entrant in simulation._fleet.lineup}
        self.entrant = (
            next(iter(self.lineup.values())) if robot is None else look_up(self.lineup, robot, "designed robot")
        )
        self.options = UrdfOptions.parse(settings.xacro_args, settings.package_paths)
        self.seed, self.rate = settings.seed, simulation.rate if settings.controller else settings.rate
        self.added = simulation._rigs.keys() - self.lineup.keys()
        """The names of the robots that commands have added."""

    @cached_property
    def folder(self) -> Path:
        paths = (design.path for design in (self.entrant.design, self._world))
        own = (path.parent for path in paths if path and path.is_file() and not is_shipped(path))
        return next((folder for folder in own if os.access(folder, os.W_OK)), Path()).absolute()

    @cached_property
    def robot(self) -> Section:
        return self._open(self.entrant.design, "robot")

    @cached_property
    def world(self) -> Section:
        return self._open(self._world, "world")

    def start_from(self, template: str) -> None:
        """Have a new file take its comments from a template, and not from the robot that this has replaced."""
        text = _template_text(look_up(templates("robot"), template, "template"))
        self.robot = replace(self.robot, text=text)

    def confined(self) -> AbstractContextManager[None]:
        """Let a draft name what is in its folders, and what the user's own files name already."""
        with noting_reads() as known:
            with suppress(VrobotError):
                self.robot.validate(self.robot.content, self.options)
            with suppress(VrobotError):
                line_up(self.main, self.world.validate(self.world.content, self.options), self.options)
        return confined_to([self.folder, self.robot.folder, self.world.folder], known)

    def _open(self, design: Design, kind: Kind) -> Section:
        path, is_spelt_out = design.path, design.urdf is not None if kind == "robot" else not design.document.text
        if path is None or is_spelt_out or not _is_plain_file(path):
            alone = replace(design, world=None) if kind == "robot" else replace(design, robot=None)
            return Section(
                kind, design, DesignCopy(alone, device_specs(), self.folder, embed=False).text(), self.folder
            )
        if is_shipped(path):
            return Section(kind, design, _template_text(path), self.folder)
        file = path.absolute()
        digest = _digest(file.read_bytes()) if file.exists() else ""  # first, so that no later change goes unnoticed
        text, is_writable = _usable_text(file, kind), os.access(file if file.exists() else file.parent, os.W_OK)
        return Section(
            kind, design, text or design.document.text, file.parent, file if is_writable else None, digest, text is None
        )


def _template_text(path: Path) -> str:
    """Its first line describes it, and would not be true of what is made from it."""
    return re.sub(r"\A#.*\n(?=#)", "", read_text(path))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _is_plain_file(path: Path) -> bool:
    """A design may have come down a pipe. One whose file has been deleted can be saved there again."""
    return path.is_file() or (not path.exists() and path.suffix.lower() in (".yaml", ".yml", ".json"))


def _usable_text(file: Path, kind: Kind) -> str | None:
    try:
        check_version(document := read_document(file, kind))
    except VrobotError:
        return None
    return document.text if isinstance(usual_spelling(document.content).get(kind), Mapping) else None
