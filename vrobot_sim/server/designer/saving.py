"""Decides which files a draft goes to, writes them, and loads the run that they make."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from vrobot_sim.design.confinement import is_shipped, real
from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.editing.edit import edit_text
from vrobot_sim.design.files import Design, Kind, Source
from vrobot_sim.design.saving import save
from vrobot_sim.errors import VrobotError
from vrobot_sim.server.designer.drafts import KINDS, Draft, judge
from vrobot_sim.server.designer.spelling import usual_spelling
from vrobot_sim.server.designer.workspace import Content, Section, Workspace
from vrobot_sim.server.replies import RefusalError
from vrobot_sim.sim.checks import quietly
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.simulation import Simulation

_NAME = re.compile(r"\w[\w .+()-]{0,99}")


class Outcome(NamedTuple):
    files: list[Path]
    fresh: Simulation
    name: str
    """What the robot that was edited is called now."""


def save_draft(
    workspace: Workspace, draft: Draft, versions: Mapping[str, object], name: str | None, overwrite: bool
) -> Outcome:
    """With `name` it makes a new file. With `overwrite`, a file that has changed meanwhile is first copied aside."""
    designs = dict(zip(KINDS, judge(workspace, draft).sound(), strict=True))
    sections = {section.kind: section for section in (workspace.robot, workspace.world)}
    stale = {
        it.file for kind, it in sections.items() if it.file and (it.is_damaged or versions.get(kind) != it.version)
    }
    if name is None:
        _check_same_designs(sections, versions)
        targets = _own_files(workspace, draft)
    else:
        targets = _with_new_file(workspace, draft, _new_file(workspace.folder, name), stale)
    users = _users_to_redirect(workspace, draft) if name is not None and "robot" in targets else []
    if users:
        own = workspace.world.file
        targets.setdefault("world", own if own and own not in stale else targets["robot"])

    contents = {kind: draft.get(kind, sections[kind].content) for kind in targets}
    for kind in (kind for kind, file in targets.items() if file.parent != sections[kind].folder):
        copy = DesignCopy(designs[kind], device_specs(), targets[kind].parent, embed=False)
        contents[kind] = usual_spelling(copy.content[kind])  # Its paths now lead from there.
    if users:
        use = {"use": os.path.relpath(targets["robot"], targets["world"].parent)}
        entries = [entry | use if index in users else entry for index, entry in enumerate(contents["world"]["robots"])]
        contents["world"] = contents["world"] | {"robots": entries}

    files: dict[Path, bytes] = {}
    for file in dict.fromkeys(targets.values()):
        if file in stale and not overwrite:
            raise RefusalError("changed_on_disk", f"{file.name} has changed on disk.")
        if file in stale and file.exists():
            files[_backup_of(file)] = file.read_bytes()
        going = {sections[kind]: contents[kind] for kind in targets if targets[kind] == file}
        files[file] = _file_content(file, going, list(sections.values()))
    with _written({real(file): content for file, content in files.items()}):
        return Outcome(list(files), *_load(workspace, targets))


@contextmanager
def _written(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Take the files back if they do not load, as when a robot has grown into its neighbour's start."""
    before = {file: file.read_bytes() for file in files if file.exists()}
    save(files)
    try:
        yield
    except VrobotError:
        save(before)
        for file in files.keys() - before.keys():
            file.unlink()
        raise


def _check_same_designs(sections: Mapping[Kind, Section], versions: Mapping[str, object]) -> None:
    for kind, section in sections.items():
        if str(versions.get(kind, section.version)).partition("-")[0] != section.version.partition("-")[0]:
            cause = f"vrobot now runs {section.label}, which is not what these edits were made to."
            raise RefusalError("needs_name", f"{cause} Give a name for a new file.")


def _own_files(workspace: Workspace, draft: Draft) -> dict[Kind, Path]:
    """A world that has no file of its own joins the robot in its file."""
    robot, world = workspace.robot, workspace.world
    has_room = workspace.entrant.design is workspace.main and "world" not in robot.whole
    files = {"robot": robot.file, "world": world.file or (robot.file if has_room else None)}
    for kind in (kind for kind in draft if files[kind] is None):
        label = (robot if kind == "robot" else world).label
        raise RefusalError("needs_name", f"{label} is not a file that Save may write. Give a name for a new file.")
    return {kind: file for kind in draft if (file := files[kind])}


def _with_new_file(workspace: Workspace, draft: Draft, new: Path, stale: set[Path]) -> dict[Kind, Path]:
    """The new file gets the robot, and the world unless that has a file to itself that it can still be saved in."""
    robot, world = workspace.robot, workspace.world
    together = world.running.path == robot.running.path
    targets: dict[Kind, Path] = {}
    if "robot" in draft or together or (robot.is_template and workspace.entrant.design is workspace.main):
        targets["robot"] = new
    if "world" in draft or together:
        targets["world"] = world.file if world.file and targets and not together and world.file not in stale else new
    return targets or {"robot": new}


def _users_to_redirect(workspace: Workspace, draft: Draft) -> list[int]:
    """Return the indexes of the world's robots that name the design which is being edited."""
    world = workspace.world.running.world
    if world is None or workspace.entrant.design is workspace.main:
        return []
    use = world.robots[list(workspace.lineup).index(workspace.entrant.name)].use
    entries = draft.get("world", workspace.world.content).get("robots", [])
    return [index for index, entry in enumerate(entries) if entry.get("use") == use]


def _new_file(folder: Path, name: str) -> Path:
    name = re.sub(r"\.ya?ml$", "", name.strip(), flags=re.IGNORECASE)
    if not _NAME.fullmatch(name):
        cause = "Use up to 100 letters, digits, spaces, dots and dashes, with no folder."
        raise RefusalError("bad_name", f"{name!r} cannot be a file's name. {cause}")
    if is_shipped(file := folder / f"{name}.yaml"):
        raise RefusalError("bad_name", f"{folder} holds vrobot's templates. Run vrobot from another folder.")
    if os.path.lexists(file):
        raise RefusalError("name_taken", f"{file.name} exists already. Choose another name.")
    return file


def _backup_of(file: Path) -> Path:
    names = (file.with_name(f"{file.stem}.backup{number or ''}{file.suffix}") for number in count())
    return next(name for name in names if not os.path.lexists(name))


def _file_content(file: Path, going: Mapping[Section, Content], sections: list[Section]) -> bytes:
    """Edit the file's own text, or for a new one that of what it is made from, so that comments and units stay."""
    owner = next((section for section in sections if section.file == file), None)
    base = owner or next(iter(going))
    whole = dict(base.whole) if owner else {"vrobot": base.whole["vrobot"]}
    meshes = dict(whole.get("meshes", {}))
    for section, content in going.items():
        whole[section.kind] = content
        for name, text in section.whole.get("meshes", {}).items():
            if meshes.setdefault(name, text) != text:
                raise RefusalError("refused", f"The robot and the world each store another mesh named {name!r}.")
    text = edit_text(base.text, whole | {"meshes": meshes or None}, as_json=file.suffix.lower() == ".json")
    has_windows_endings = file.exists() and b"\r\n" in file.read_bytes()
    return (text.replace("\n", "\r\n") if has_windows_endings else text).encode(errors="replace")


def _load(workspace: Workspace, targets: Mapping[Kind, Path]) -> tuple[Simulation, str]:
    robot: Source = targets.get("robot") or _source(workspace.robot)
    world: Source = targets.get("world") or _source(workspace.world)
    if workspace.entrant.design is not workspace.main:
        robot = workspace.main if workspace.main.robot else world
    options = workspace.options
    with quietly():
        fresh = Simulation.load(
            robot, world, rate=workspace.rate, xacro_args=options.xacro_args, package_paths=options.package_paths
        )
    fresh._fleet.close()
    names, place = list(fresh.robots), list(workspace.lineup).index(workspace.entrant.name)
    return fresh, workspace.entrant.name if workspace.entrant.name in names else names[min(place, len(names) - 1)]


def _source(section: Section) -> Path | Design:
    """A file that was not edited may have changed on disk, and the designer has shown it as it is now."""
    is_newer = section.file is not None and section.text != section.running.document.text
    return section.file if section.file and is_newer else section.running


def redesign_command(workspace: Workspace, outcome: Outcome, draft: Draft) -> Command:
    """Only what has changed starts again."""
    lineup, before = outcome.fresh._fleet.lineup, workspace.lineup
    edited = next(entrant.design for entrant in lineup if entrant.name == outcome.name) if "robot" in draft else None
    robots = [
        each.name
        for each in lineup
        if each.design is edited or each.name not in before or _differs(before[each.name].design, each.design, "robot")
    ]
    world = _differs(workspace.world.running, outcome.fresh._designs[1], "world")
    return Command("redesign", {"fresh": outcome.fresh, "robots": robots, "world": world}, "the designer")


def _differs(one: Design, other: Design, kind: Kind) -> bool:
    return one is not other and bool(usual_spelling(one.content).get(kind) != usual_spelling(other.content).get(kind))


def command_line(fresh: Simulation) -> str:
    robot, world = (_as_typed(design) for design in fresh._designs)
    is_implied = world == robot or (world == "room" and fresh._designs[0].world is None)
    return shlex.join(["vrobot", "run", robot, *([] if is_implied else ["--world", world])])


def _as_typed(design: Design) -> str:
    if design.path is None or (is_shipped(design.path) and design.path.suffix == ".yaml"):
        return design.path.stem if design.path else design.label
    path = design.path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
