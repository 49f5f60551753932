"""A world as lines for people."""

from collections.abc import Iterator, Sequence

from vrobot_sim.cli.facts import map_facts
from vrobot_sim.cli.findings import Listed
from vrobot_sim.cli.tables import mesh_cells, short_table
from vrobot_sim.design.maps import Map
from vrobot_sim.design.movers import ActorSpec
from vrobot_sim.design.units import ANGLE
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.errors import counted
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.naming import name_all


def describe_world(world: WorldSpec, robots: Sequence[Listed], start: Pose | None) -> Iterator[str]:
    floor = world.floor
    walls = f"walls {floor.wall_height:g} m high" if floor.walls or world.map else "no walls"
    counts = [counted(len(world.obstacles), "obstacle")]
    counts += [counted(len(each), noun) for noun, each in (("piece", world.pieces), ("actor", world.actors)) if each]
    counts += [counted(len(robots), "robot")] if robots else []
    yield f"World: a floor of {_metres(floor.size, ' x ')}, {walls}, {', '.join(counts)}"
    yield from _map(world.map) if world.map else ()
    starting = f"Start at {_pose_text(*start)}. " if start else ""
    if start and start[:2] != world.start.position:
        starting += f"That is the nearest clear place to {_metres(world.start.position)}. "
    yield f"  {starting}{world.rate:g} steps a second."
    yield from short_table(["Robot", "Design", "Namespace", "Boards", "Start"], list(map(_robot_row, robots)))
    obstacles = [
        [each.name or "(no name)", each.type, _metres(each.position), _metres(each.size, " x "), *mesh_cells(each)]
        for each in world.obstacles
    ]
    yield from short_table(["Obstacle", "Type", "Position", "Size", "Mesh", "Triangles"], obstacles)
    pieces = [
        [
            each.kind,
            "" if each.id is None else str(each.id),
            each.type,
            _metres(each.position),
            _metres(each.size, " x "),
        ]
        for each in world.pieces
    ]
    yield from short_table(["Piece", "Id", "Type", "Position", "Size"], pieces)
    names = name_all([actor.name for actor in world.actors], "actor")
    yield from short_table(["Actor", "Type", "Speed", "Route"], list(map(_actor_row, names, world.actors)))


def _map(found: Map) -> Iterator[str]:
    facts = map_facts(found)
    (columns, rows), (x, y, yaw) = facts["cells"], facts["origin"]
    origin = _pose_text(x, y, yaw) if yaw else _metres((x, y))
    yield f"  Map {found.path}: {columns} x {rows} cells of {facts['resolution']:g} m, origin {origin}."
    counts = [f"{facts[name]:,} {name}" for name in ("occupied", "free", "unknown")]
    between = columns * rows - facts["occupied"] - facts["free"] - facts["unknown"]
    yield f"  Cells: {', '.join(counts)}{f', {between:,} in between, which block nothing' if between else ''}."


def _robot_row(robot: Listed) -> list[str]:
    design, namespace = robot.use or "(the one that is run)", f"/{robot.namespace}"
    return [robot.name, design, namespace, ", ".join(map(str, robot.boards)), _pose_text(*robot.start)]


def _actor_row(name: str, actor: ActorSpec) -> list[str]:
    start, repeat = _metres(actor.waypoints[0]), actor.repeat.replace("_", " ")
    route = f"{len(actor.waypoints)} waypoints from {start}, {repeat}" if actor.route[1:] else f"stands at {start}"
    return [name, actor.type, f"{actor.speed:g} m/s", route]


def _pose_text(x: float, y: float, heading: float) -> str:
    return f"{_metres((x, y))}, heading {ANGLE.show(heading)}"


def _metres(values: Sequence[float], between: str = ", ") -> str:
    return between.join(f"{value:g}" for value in values) + " m"
