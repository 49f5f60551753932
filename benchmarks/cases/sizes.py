import json
import math
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import BenchmarkError, Row, race
from vrobot_sim import Simulation

Work = Callable[[], object]

_OPEN = {"floor": {"walls": False, "size": ["100 m", "100 m"]}}
_BOX = {"type": "box", "size": [200, 200, 200]}
_LIDAR = {"name": "Lidar", "type": "lidar"}
_SWEEPS = 100


def _require(what: str, found: int, wanted: int) -> None:
    if found != wanted:
        raise BenchmarkError(f"there are {found:,} {what}, and there should be {wanted:,}.")


def _design(path: Path, **sections: object) -> Path:
    path.write_text(json.dumps({"vrobot": 1, **sections}), "utf-8")
    return path


def _places(count: int) -> list[list[int]]:
    across = math.ceil(math.sqrt(count))
    return [[1000 + index % across * 1000, index // across * 1000] for index in range(count)]


def _run(robot: Any, world: Any) -> Simulation:
    sim = Simulation.load(robot, world)
    for _ in range(10):
        sim.step(10)
        for each in sim.robots.values():
            each.get_lidar_scan()
    return sim


def _parts(path: Path, count: int) -> Work:
    parts = [
        {
            "name": f"p{index}",
            "parent": f"p{index - 1}" if index else None,
            "joint": {"type": "revolute"},
            "shape": _BOX,
        }
        for index in range(count)
    ]
    _design(path, robot={"parts": parts, "devices": [_LIDAR]})
    return lambda: _require("joints", len(_run(path, _OPEN).robot.joint_states), count)


def _obstacles(path: Path, count: int) -> Work:
    _design(path, world=_OPEN | {"obstacles": [_BOX | {"position": place} for place in _places(count)]})
    return lambda: _require("obstacles", len(_run({"devices": [_LIDAR]}, path).world.obstacles), count)


def _robots(path: Path, count: int) -> Work:
    _design(path, world=_OPEN | {"robots": [{"start": {"position": place}} for place in _places(count)]})
    return lambda: _require("robots", len(_run("rover", path).robots), count)


def _links(path: Path, count: int) -> Work:
    links = "".join(
        f'<link name="l{index + 1}"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual></link>'
        f'<joint name="j{index}" type="continuous"><parent link="l{index}"/><child link="l{index + 1}"/>'
        '<origin xyz="0 0 0.01"/><axis xyz="0 1 0"/></joint>'
        for index in range(count)
    )
    path.write_text(f'<robot name="chain"><link name="l0"/>{links}</robot>', "utf-8")
    return lambda: _require("joints", len(Simulation.load(path, _OPEN).robot.joint_states), count)


def _triangles(path: Path, count: int) -> Work:
    random, records = np.random.default_rng(0), np.zeros(count, "3f4, (3,3)f4, u2")
    records["f1"] = random.uniform((1000, -2000, 0), (5000, 2000, 500), (count, 1, 3)) + random.random((count, 3, 3))
    (mesh := path.with_suffix(".stl")).write_bytes(bytes(80) + count.to_bytes(4, "little") + records.tobytes())

    def work() -> None:
        os.utime(mesh, ns=(0, mesh.stat().st_mtime_ns + 10**9))  # or it would not be read again
        _run({"devices": [_LIDAR]}, _OPEN | {"obstacles": [{"type": "mesh", "file": str(mesh)}]})

    return work


def _cells(path: Path, count: int) -> Work:
    side = round(math.sqrt(count))
    pixels = np.full((side, side), 254, np.uint8)
    pixels[::-60], pixels[:, ::60] = 0, 0
    (image := path.with_suffix(".pgm")).write_bytes(f"P5 {side} {side} 255\n".encode() + pixels.tobytes())
    keys = {"resolution": 0.05, "origin": [-1, -1, 0], "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.2}
    path.write_text(json.dumps({"image": image.name, **keys}), "utf-8")
    return lambda: _run({"devices": [_LIDAR]}, path)


def _beams(_: Path, count: int) -> Work:
    robot = Simulation.load({"devices": [_LIDAR | {"beams": count, "position": [0, 0, 100]}]}, "room").robot
    return lambda: _require("beams", sum(len(robot.get_lidar_scan()) for _ in range(_SWEEPS)), _SWEEPS * count)


def _pixels(_: Path, count: int) -> Work:
    height = round(math.sqrt(count * 3 / 4))
    camera = {"name": "Eye", "type": "camera", "width": height * 4 // 3, "height": height, "position": [0, 0, 100]}
    return Simulation.load({"devices": [camera]}, "room").robot.get_image_and_depth


def _steps(_: Path, count: int) -> Work:
    arm = Simulation.load("ur5e", "cell").robot.arm
    text = "vrobot: 1\nsteps:\n" + "".join(f"- movel: [400, -300, {70 + index % 150}]\n" for index in range(count))
    return lambda: arm.load_program("sizes.urp", text)


USUAL: dict[str, tuple[Callable[[Path, int], Work], int]] = {
    "parts": (_parts, 30),
    "obstacles": (_obstacles, 100),
    "robots": (_robots, 10),
    "URDF links": (_links, 30),
    "triangles": (_triangles, 10_000),
    "map cells": (_cells, 250_000),
    "beams": (_beams, 360),
    "pixels": (_pixels, 307_200),
    "program steps": (_steps, 10),
}


def sizes(repeats: int) -> Iterator[Row]:
    """Loading and using a file of ten times the usual size, against the usual."""
    with tempfile.TemporaryDirectory() as folder:
        for what, (prepare, count) in USUAL.items():
            usual, tenfold = (prepare(Path(folder, f"{size}.yaml"), size) for size in (count, 10 * count))
            result = race(usual, tenfold, repeats)
            yield Row(
                f"{10 * count:,} {what}",
                f"{1000 * result.second:.1f} ms",
                f"{count:,}: {1000 * result.first:.1f} ms",
                result.ratio("times the cost"),
            )
