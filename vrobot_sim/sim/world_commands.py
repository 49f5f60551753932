"""The commands that change or list what is in a simulation. They take and return plain data."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrobot_sim.design.files import Design, Source, read_item
from vrobot_sim.design.urdf.wrapping import check_received
from vrobot_sim.design.values import BoardNumber
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import CommandError, DesignError
from vrobot_sim.sim.entities.arrivals import note_arrival
from vrobot_sim.sim.entities.resets import reset
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation

_YAML_TEXT = re.compile(r"^\s*\{|\n|: ")


def _robot_state(rig: Rig) -> dict[str, Any]:
    place = rig.body.pose._asdict()
    return {"name": rig.name, "ros_namespace": rig.namespace, "first_board": rig.wiring.first_board, **place}


def _states(things: Mapping[Any, Any]) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in vars(thing).items() if key != "pose"} | thing.pose._asdict()
        for thing in things.values()
    ]


def _get_robots(simulation: Simulation) -> dict[str, Any]:
    return {"robots": [_robot_state(rig) for rig in simulation._rigs.values()]}


def _get_world(simulation: Simulation) -> dict[str, Any]:
    things = {group: _states(getattr(simulation.world, group)) for group in ("obstacles", "pieces", "actors")}
    return {"time_ns": simulation.time_ns, **_get_robots(simulation), **things}


def _source(design: str | Design) -> Source:
    if isinstance(design, Design):  # from a replay
        return design
    check_received(design)
    if not _YAML_TEXT.search(design):
        return design
    if not isinstance(content := parse_yaml(design, "the design"), Mapping):
        raise DesignError("the design: expected a template's name, a path, or YAML text with keys and values.")
    check_received(content)
    return content


def _add_robot(
    simulation: Simulation,
    design: str | Design,
    pose: Sequence[float] | None = None,
    name: str | None = None,
    first_board: int | None = None,
) -> dict[str, Any]:
    if first_board is not None:
        read_item(BoardNumber, first_board, "first_board")
    robot = simulation.add_robot(_source(design), name, pose, first_board=first_board)
    return {"robot": _robot_state(robot._rig)}


def _add_obstacle(simulation: Simulation, design: str, pose: Sequence[float] | None = None) -> str:
    name = simulation.world.add_obstacle(design, pose)
    note_arrival(simulation, "obstacle", name, simulation.world.obstacles[name].pose)
    return name


def _add_piece(simulation: Simulation, design: str, pose: Sequence[float] | None = None) -> int:
    number = simulation.world.add_piece(design, pose)
    note_arrival(simulation, "piece", number, simulation._context.pieces.find(number).body.pose)
    return number


def _place(pose: Sequence[float]) -> Sequence[float]:
    if len(pose) not in (2, 3):
        raise CommandError(f"A pose is x, y and perhaps yaw, in metres and radians, not {list(pose)}.")
    return pose


WORLD_ACTIONS: Mapping[str, Callable[..., object]] = {
    "get_world": _get_world,
    "get_robots": _get_robots,
    "add_robot": _add_robot,
    "remove_robot": Simulation.remove_robot,
    "add_obstacle": _add_obstacle,
    "move_obstacle": lambda simulation, name, pose: simulation.world.move_obstacle(name, *_place(pose)),
    "remove_obstacle": lambda simulation, name: simulation.world.remove_obstacle(name),
    "add_piece": _add_piece,
    "move_piece": lambda simulation, id, pose: simulation.world.move_piece(id, *_place(pose)),  # noqa: A006
    "remove_piece": lambda simulation, id: simulation.world.remove_piece(id),  # noqa: A006
    "add_actor": lambda simulation, design: simulation.world.add_actor(design),
    "remove_actor": lambda simulation, name: simulation.world.remove_actor(name),
    "reset_simulation": reset,
}
