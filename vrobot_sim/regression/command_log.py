"""Commands as a bag keeps them: a line of JSON each, and a file for any design that one of them read."""

import hashlib
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import VrobotError
from vrobot_sim.messages.outputs import Topic
from vrobot_sim.regression.packing import (
    Files,
    load_packed,
    pack,
    pack_obstacle,
    pack_robot,
    read_packed_obstacle,
    read_packed_robot,
)
from vrobot_sim.sim.checks import quietly
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.entities.resources import Item, as_item, read_resource
from vrobot_sim.sim.simulation import Simulation

COMMANDS = Topic("/sim/commands", "std_msgs/msg/String", 100)

_READING_FILES = {"add_robot": "design", "add_obstacle": "design", "spawn_entity": "resource", "redesign": "fresh"}
"""The commands that may read files, each with the argument that takes what they read."""
_DESIGN = "design.yaml"


def write_entry(simulation: Simulation, step: int, command: Command, outcome: Any) -> tuple[str, Files]:
    """Return the line for a command that has just been applied, and the files that the line names."""
    arguments = {name: value for name, value in command.arguments.items() if not _is_loaded(command, name)}
    entry: dict[str, Any] = {"step": step, "name": command.name, "arguments": arguments}
    files: Files = {}
    if isinstance(outcome, VrobotError):
        entry["refused"] = True
    elif command.name == "redesign":
        files = pack(simulation)
        entry["designs"] = folder = f"designs_{_digest(files)}"
        files = {f"{folder}/{name}": content for name, content in files.items()}
    elif command.name in _READING_FILES and (found := _design_read(simulation, command, outcome)):
        kind, files = found
        stem = f"{kind}_{_digest(files)}"
        files = {stem + Path(name).suffix: content for name, content in files.items()}
        entry[kind] = f"{stem}.yaml"
        # Where the design came from is no part of the run, and may be a path of this machine.
        entry["arguments"] = {name: value for name, value in arguments.items() if name not in ("design", "uri", "text")}
    return json.dumps(_plain(entry), allow_nan=False), files


def read_entry(line: str, folder: Path) -> tuple[int, Command | None]:
    """Return a line's step and its command. One that failed to read a design has nothing to repeat."""
    entry = json.loads(line, object_hook=_number)
    step, name, arguments = int(entry["step"]), str(entry["name"]), dict(entry["arguments"])
    if entry.get("refused") and name in _READING_FILES:
        return step, None
    if "robot" in entry:
        arguments[_READING_FILES[name]] = read_packed_robot(folder / Path(entry["robot"]).name)
    elif "designs" in entry:
        with quietly():
            arguments[_READING_FILES[name]] = load_packed(folder / Path(entry["designs"]).name)
    elif "obstacle" in entry:
        content = read_packed_obstacle(folder / Path(entry["obstacle"]).name)
        arguments[_READING_FILES[name]] = as_item("obstacle", content) if name == "spawn_entity" else content
    (command := Command(name, arguments)).check_shape()
    return step, command


def _digest(files: Files) -> str:
    return hashlib.sha256(b"".join(files.values())).hexdigest()[:12]


def _is_loaded(command: Command, argument: str) -> bool:
    """A replay gives its commands designs that are read already, and a redesign always has them."""
    given = command.arguments[argument]
    return _READING_FILES.get(command.name) == argument and (hasattr(given, "content") or isinstance(given, Simulation))


def _design_read(simulation: Simulation, command: Command, answer: Any) -> tuple[str, Files] | None:
    name = answer["robot"]["name"] if command.name == "add_robot" else answer
    if command.name != "add_obstacle" and name in simulation._rigs:
        return "robot", pack_robot(simulation._rigs[name].design, _DESIGN)
    obstacle = simulation._context.stage.scenery.obstacles.get(name)
    if obstacle is not None and obstacle.triangles is not None:
        return "obstacle", pack_obstacle(_obstacle_content(simulation, command), _DESIGN)
    return None


def _obstacle_content(simulation: Simulation, command: Command) -> object:
    given = command.arguments
    if command.name == "add_obstacle":
        return parse_yaml(design, "the obstacle") if isinstance(design := given["design"], str) else design
    options = UrdfOptions({}, simulation._package_paths)
    item = given.get("resource") or read_resource(given.get("uri", ""), given.get("text", ""), options)
    assert isinstance(item, Item)
    return item.content


def _plain(value: Any) -> object:
    """Arrays come from ROS messages, and JSON has no NaN or infinity."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    return value if isinstance(value, str | int | float | None) else str(value)


def _number(mapping: dict[str, Any]) -> object:
    return float(mapping["float"]) if mapping.keys() == {"float"} else mapping
