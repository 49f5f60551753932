"""Works out the files that `vrobot convert` writes."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.explain import Document
from vrobot_sim.design.files import Design, read_design
from vrobot_sim.design.hints import mesh_hints
from vrobot_sim.design.map_drawing import draw_map
from vrobot_sim.design.map_writer import map_files
from vrobot_sim.design.maps import METRES
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.saving import save
from vrobot_sim.design.units import Quantity
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.errors import VrobotError
from vrobot_sim.export.urdf import urdf_files
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.lineup import read_used

_YAML, _IMAGES = (".yaml", ".yml"), (".pgm", ".png")


class Request(NamedTuple):
    target: Path
    embed: bool
    resolution: str | None
    height: str | None
    urdf_options: UrdfOptions


@dataclass
class Conversion:
    """Files that are not written yet. One that names others comes after them."""

    files: dict[Path, bytes]
    notes: list[str] = field(default_factory=list)
    check: Callable[[Path], None] | None = None
    inputs: Iterable[Path] = ()
    """It is gone through only if a file is in the way, since that loads the robots of a world."""

    def save(self, force: bool) -> None:
        there = [path for path in self.files if os.path.lexists(path)]
        inputs = [each for each in self.inputs if each.exists()] if there else []
        for path in there:
            if path.is_dir():
                raise VrobotError(f"{path} is a folder. Name a file.")
            if path.exists() and any(map(path.samefile, inputs)):
                raise VrobotError(f"This would overwrite {path}, which is an input. Give OUT another name or folder.")
        if there and not force:
            raise VrobotError(f"{there[-1]} exists already. Give OUT another name, or overwrite it with --force.")
        save(self.files, self.check)


def plan(design: Design, request: Request) -> Conversion:
    ending = request.target.suffix.lower()
    if ending not in (*_YAML, ".urdf", *_IMAGES):
        raise VrobotError(
            f"The ending of {request.target} does not say what to write. "
            "Choose from: .yaml (a design, or a map from a world), .urdf, .pgm or .png (a map)."
        )
    if request.embed and ending not in _YAML:
        raise VrobotError("--embed makes a design, so OUT must end in .yaml.")
    only_world = design.robot is None and design.assembly is None
    if ending in _IMAGES or (ending in _YAML and only_world and not request.embed):
        conversion = _to_map(design, request)
    elif request.resolution is not None or request.height is not None:
        raise VrobotError("--resolution and --height are for a map. For one, let OUT end in .pgm or .png.")
    else:
        conversion = _to_urdf(design, request.target) if ending == ".urdf" else _to_design(design, request)
    warnings = design.urdf.texts("warning") if design.urdf else []
    conversion.notes[:0] = [*warnings, *map(str, mesh_hints(design))]
    conversion.inputs = _inputs(design, request.urdf_options)
    return conversion


def _inputs(design: Design, options: UrdfOptions) -> Iterator[Path]:
    """Yield every file that running a design would open."""
    yield from _own_files(design)
    for index, entry in enumerate(design.world.robots if design.world else ()):
        if entry.use is not None:
            yield from _own_files(read_used(entry.use, design, index, options))


def _own_files(design: Design) -> Iterator[Path]:
    yield from [design.path] if design.path else []
    yield from [design.urdf.path, *design.urdf.files] if design.urdf else []
    yield from _assembly_files(design.document)
    copy = DesignCopy(design, device_specs(), Path(), embed=False)
    yield from copy.needed
    yield from (path for mesh in copy.meshes for path in mesh.neighbours)


def _assembly_files(document: Document) -> Iterator[Path]:
    for used in document.used.values():
        yield Path(str(used.file))
        yield from _assembly_files(used)


def _to_design(design: Design, request: Request) -> Conversion:
    def check(draft: Path) -> None:
        try:
            read_design(draft, device_specs())
        except FileError as error:
            raise VrobotError(
                f"{request.target} is not written, as it would not open: {error.mistakes[0].message}"
            ) from None

    copy = DesignCopy(design, device_specs(), request.target.parent, request.embed)
    notes = [f"{path} cannot be embedded, and is still needed." for path in copy.needed if request.embed]
    return Conversion({request.target: copy.text().encode(errors="surrogateescape")}, notes, check)


def _to_map(design: Design, request: Request) -> Conversion:
    if design.world is None:
        raise design.error("there is no world in it to make a map of.")
    resolution, height = _metres(request.resolution, "--resolution"), _metres(request.height, "--height")
    occupancy = draw_map(design.world, resolution, **({} if height is None else {"lidar_height": height}))
    ending = request.target.suffix.lower()
    yaml = request.target if ending in _YAML else request.target.with_suffix(".yaml")
    return Conversion(map_files(occupancy, yaml, "png" if ending == ".png" else "pgm"))


def _metres(given: str | None, flag: str) -> float | None:
    try:
        return None if given is None else Quantity(METRES, above=0).parse(given)
    except InvalidValueError as error:
        raise VrobotError(f"{flag}: {error}") from None


def _to_urdf(design: Design, target: Path) -> Conversion:
    if design.robot is None:
        raise design.error("there is no robot in it to make a URDF of.")
    return Conversion(*urdf_files(design.robot, target))
