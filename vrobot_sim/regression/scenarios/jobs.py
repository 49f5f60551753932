"""A case with all that it needs, so that it can run on a machine that has none of the user's files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vrobot_sim import __version__
from vrobot_sim.design.text import path_from
from vrobot_sim.design.urdf.merging import value_of
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.yaml_tree import YamlMapping
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.packing import Files, pack, pack_obstacle, pack_robot
from vrobot_sim.regression.scenarios.cases import SEED, Case
from vrobot_sim.regression.scenarios.designs import load_case, read_source
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.folders import below, read_folder
from vrobot_sim.regression.scenarios.format.world_commands import AddObstacle, AddRobot
from vrobot_sim.regression.scenarios.golden import GOLDEN, check_golden, golden_path
from vrobot_sim.regression.scenarios.hearing import hearing
from vrobot_sim.regression.scenarios.script import design_file
from vrobot_sim.regression.scenarios.trial import DESIGNS

_PROGRAM = "program"


@dataclass(frozen=True)
class Wishes:
    """What the command line asks of every case."""

    keep: bool = False
    """Keep the bag and the picture of one that passes too."""
    update_golden: bool = False
    is_remote: bool = False


@dataclass(frozen=True)
class Job:
    scenario: Scenario
    seed: int
    wishes: Wishes
    files: Files
    """They are written into a folder of the job's own."""
    executables: tuple[str, ...]
    program_folder: Path
    """Where the program runs: from the job's folder, or an absolute path."""
    golden: Path | None
    notes: tuple[str, ...]
    version: str = __version__


class Packer:
    """Makes the jobs of one scenario. Those that have a file alike share its memory."""

    def __init__(self, scenario: Scenario, wishes: Wishes) -> None:
        self._scenario, self._wishes = scenario, wishes
        self._designs: dict[tuple[str, ...], tuple[Files, tuple[str, ...]] | VrobotError] = {}
        self._contents: dict[bytes, bytes] = {}
        self._common = below(DESIGNS, _added_designs(scenario))
        self._executables: tuple[str, ...] = ()
        self._program_folder = Path(os.path.abspath(scenario.path)).parent
        needed = list(_program_files(scenario))
        if wishes.is_remote:
            self._pack_program(needed)

    def job(self, case: Case) -> Job:
        """Raises `VrobotError`."""
        scenario, wishes = self._scenario, self._wishes
        files, notes = self._packed(case)
        if (golden := golden_path(scenario, case)) is not None:
            check_golden(scenario, golden, wishes.update_golden)
            files = files | self._shared(below(GOLDEN, read_folder(golden)))
        return Job(scenario, case.seed, wishes, files, self._executables, self._program_folder, golden, notes)

    def _packed(self, case: Case) -> tuple[Files, tuple[str, ...]]:
        if (key := tuple(str(choice) for choice in case.varied if choice.axis != SEED)) not in self._designs:
            notes: list[str] = []
            try:
                with hearing(notes):
                    files = below(DESIGNS, pack(load_case(self._scenario, case)))
                self._designs[key] = self._common | self._shared(files), tuple(notes)
            except VrobotError as error:
                self._designs[key] = error
        if isinstance(packed := self._designs[key], VrobotError):
            raise packed.with_traceback(None)
        return packed

    def _shared(self, files: Files) -> Files:
        return {name: self._contents.setdefault(content, content) for name, content in files.items()}

    def _pack_program(self, needed: list[Path]) -> None:
        """The files keep their places, as seen from the scenario's folder."""
        top = Path(os.path.commonpath([self._program_folder, *needed]))
        self._program_folder = _PROGRAM / self._program_folder.relative_to(top)
        for path in needed:
            name = (_PROGRAM / path.relative_to(top)).as_posix()
            try:
                found = below(name, read_folder(path)) if path.is_dir() else {name: path.read_bytes()}
            except OSError as error:
                raise self._scenario.error(
                    f"{path} cannot be read: {str(error.strerror).lower()}.", "program"
                ) from None
            self._common |= found
            self._executables += tuple(
                each for each in found if os.access(top / Path(each).relative_to(_PROGRAM), os.X_OK)
            )


def _added_designs(scenario: Scenario) -> Files:
    files: Files = {}
    for index, cue in enumerate(scenario.spec.commands):
        place = scenario.place("", "commands", index)
        if isinstance(cue, AddRobot):
            design = read_source(scenario, cue.use, "robot", place, UrdfOptions())
            if design.robot is None:
                raise scenario.error("it lists robots, but has no robot of its own.", "commands", index, "use")
            files |= pack_robot(design, design_file(index))
        elif isinstance(cue, AddObstacle) and cue.is_mesh:
            assert isinstance(cue.obstacle, YamlMapping)
            mesh = os.path.abspath(path_from(scenario.path, value_of(cue.obstacle, "file")))
            keys = {key: value for key, value in cue.obstacle.items() if key.casefold() != "file"}
            files |= pack_obstacle({**keys, "file": mesh}, design_file(index))
    return files


def _program_files(scenario: Scenario) -> Iterator[Path]:
    """Yield what a program lists, and the files that its arguments name from the scenario's folder."""
    if (program := scenario.spec.program) is None:
        return
    listed = [("files", name) for name in program.files]
    for key, name in [*listed, *([("launch", program.launch)] if program.launch and not program.package else [])]:
        if not os.path.exists(path := path_from(scenario.path, name)):
            raise scenario.error(f"there is no {str(path)!r}.", "program", key)
        yield Path(os.path.abspath(path))
    for word in (*program.run, *program.arguments.values()):
        if not os.path.isabs(word) and os.path.isfile(path := scenario.path.parent / word):
            yield Path(os.path.abspath(path))
