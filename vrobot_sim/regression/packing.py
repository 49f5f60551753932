"""A simulation's designs as a few files that name nothing outside their folder."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.files import Design, read_design
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.design.text import read_text
from vrobot_sim.design.urdf.notes import Imported
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.simulation import Simulation

ROBOT_FILE, WORLD_FILE = "robot.yaml", "world.yaml"

Files = dict[str, bytes]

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
