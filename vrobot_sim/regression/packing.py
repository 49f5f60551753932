"""A simulation's designs as a few files that name nothing outside their folder, and what a bag says about its run."""

import io
import json
import platform
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vrobot_sim import __version__
from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.files import Design, read_design
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.design.text import read_text
from vrobot_sim.design.units import Quantity
from vrobot_sim.design.urdf.notes import Imported
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.errors import BagError, VrobotError
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation

BAG_FORMAT = 1
RUN_FOLDER, RUN_FILE = "vrobot", "run.json"
ROBOT_FILE, WORLD_FILE = "robot.yaml", "world.yaml"

Files = dict[str, bytes]

_KEPT_SETTINGS = ("state_rate", "record_topics", "record_exclude", "record_images")
_NUMERICAL_LIBRARIES = ("numpy", "numba", "llvmlite")
_MOST_TEXTS_REMEMBERED = 32
_recent_texts: dict[str, bytes] = {}


def pack(simulation: Simulation) -> Files:
    """Return the designs that a simulation was loaded from, by their files' names."""
    robot, world = simulation._designs
    assert world.world is not None
    files = pack_robot(robot, ROBOT_FILE) if robot.robot else {}
    copy = _copy(replace(world, robot=None))
    content, names = copy.content["world"], dict[str, str]()
    if world.world.occupancy is not None:
        content["map"] = "map.yaml"
        files |= _pack_map(world.world.occupancy)
    for written, entry, entrant in zip(content.get("robots", ()), world.world.robots, simulation._fleet.lineup):  # noqa: B905
        if entry.use is not None:
            if entry.use not in names:
                names[entry.use] = f"robot_{len(names) + 1}.yaml"
                files |= pack_robot(entrant.design, names[entry.use])
            written["use"] = names[entry.use]
    return files | {WORLD_FILE: _written(copy)}


def pack_robot(design: Design, name: str) -> Files:
    """Return a robot's design, and its `robot_description` if the design alone would not give the same text."""
    assert design.robot is not None
    copy = _copy(replace(design, world=None))
    description = (design.urdf and design.urdf.description) or (copy.meshes and write_urdf(design.robot))
    beside = {_description_file(Path(name)).name: description.encode()} if description else {}
    return {name: _written(copy), **beside}


def pack_obstacle(content: Any, name: str) -> Files:
    return {name: _written(_copy(read_design({"world": {"obstacles": [content]}}, device_specs())))}


def load_packed(
    folder: Path, seed: int = 0, rate: float | None = None, robot: Design | None = None, world: Design | None = None
) -> Simulation:
    """Load what `pack` gave, once it is in a folder. `robot` and `world` take the places of its own."""
    own_world = world is None
    world = world or read_design(folder / WORLD_FILE, device_specs(), "world")
    robot = robot or (read_packed_robot(folder / ROBOT_FILE) if (folder / ROBOT_FILE).exists() else world)
    simulation = Simulation.load(robot, world, seed=seed, rate=rate)
    for entrant in simulation._fleet.lineup if own_world else ():
        if entrant.design is not robot:
            _restore_description(entrant.design)
    return simulation


def read_packed_robot(path: Path) -> Design:
    return _restore_description(read_design(path, device_specs(), "robot"))


def read_packed_obstacle(path: Path) -> dict[str, Any]:
    design = read_design(path, device_specs(), "world")
    assert design.world is not None
    content: Any = design.content
    return {**content["world"]["obstacles"][0], "file": getattr(design.world.obstacles[0], "file", None)}


def _copy(design: Design) -> DesignCopy:
    return DesignCopy(design, device_specs(), Path(), embed=True)


def _written(copy: DesignCopy) -> bytes:
    """The cases of a sweep mostly share their designs, and writing YAML takes longer than a short case does."""
    if copy.meshes:
        return copy.text().encode()
    if (text := _recent_texts.get(key := repr(copy.content))) is None:
        if len(_recent_texts) >= _MOST_TEXTS_REMEMBERED:
            _recent_texts.clear()
        _recent_texts[key] = text = copy.text().encode()
    return text


def _description_file(design: Path) -> Path:
    return design.with_suffix(".description")


def _restore_description(design: Design) -> Design:
    assert design.robot is not None
    if design.path is not None and (path := _description_file(design.path)).exists():
        design.robot._imported = Imported(path, read_text(path), (), ())
    return design


def _pack_map(occupancy: Occupancy) -> Files:
    """In Nav2's raw mode a grey is a cell's value, so no threshold can change one."""
    image = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(occupancy.cells[::-1]).view(np.uint8)).save(image, "PNG", compress_level=1)
    keys = {"image": "map.png", "mode": "raw", "resolution": occupancy.resolution, "origin": list(occupancy.origin)}
    keys |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
    return {
        "map.yaml": "".join(f"{key}: {value}\n" for key, value in keys.items()).encode(),
        "map.png": image.getvalue(),
    }


@dataclass(frozen=True)
class Run:
    """How a bag was recorded."""

    folder: Path
    settings: RunSettings
    seed: int
    rate: float
    versions: dict[str, str]

    @property
    def foreignness(self) -> str | None:
        """What stands against the same bits being computed here, if anything does."""
        changed = {name: now for name, now in _versions().items() if self.versions.get(name) != now}
        if not changed:
            return None
        then = ", ".join(f"{name} {self.versions.get(name, 'unknown')}" for name in changed)
        return f"It was recorded with {then}, and this is {', '.join(map(' '.join, changed.items()))}."

    def topics_added_since(self, recorded: Iterable[str], new: Iterable[str]) -> list[str]:
        """Return the topics that a later version may have added. In the same version, a new topic is a difference."""
        return sorted({*new} - {*recorded}) if self.versions.get("vrobot") != __version__ else []


def describe_run(simulation: Simulation, settings: RunSettings) -> Files:
    run = {"format": BAG_FORMAT, "versions": _versions(), "seed": simulation._context.seed, "rate": simulation.rate}
    run |= {name: getattr(settings, name) for name in _KEPT_SETTINGS}
    return {RUN_FILE: f"{json.dumps(run, indent=2)}\n".encode()}


def read_run(bag: Path) -> Run | None:
    """Return what a bag's folder, or the folder of one of its files, says about its run. None: it is not vrobot's."""
    path = (bag if bag.is_dir() else bag.parent) / RUN_FOLDER / RUN_FILE
    if not bag.exists() or not path.exists():
        return None
    try:
        run = json.loads(read_text(path))
        if _number(run, "format") <= BAG_FORMAT:
            settings = RunSettings.parse(record=bag, **{name: run[name] for name in ("seed", "rate", *_KEPT_SETTINGS)})
            return Run(path.parent, settings, settings.seed, _number(run, "rate"), dict(run["versions"]))
    except KeyError as error:
        raise BagError(f"{path} is damaged: the key {error} is missing.") from None
    except (ValueError, TypeError, VrobotError) as error:
        raise BagError(f"{path} is damaged: {error}") from None
    raise BagError(f"{bag} has format {run['format']}, and this vrobot reads up to format {BAG_FORMAT}. Upgrade it.")


def _number(run: Any, key: str) -> float:
    try:
        return Quantity(above=0).parse(run[key])
    except InvalidValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _versions() -> dict[str, str]:
    """Return all that the last bits of a result may depend on."""
    from llvmlite.binding import get_host_cpu_name

    system = {"platform": f"{platform.system()} {platform.machine()}", "libc": "-".join(platform.libc_ver())}
    python = {"Python": ".".join(platform.python_version_tuple()[:2])}
    libraries = {name: version(name) for name in _NUMERICAL_LIBRARIES}
    return {"vrobot": __version__, **system, "processor": get_host_cpu_name(), **python, **libraries}
