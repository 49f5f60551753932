"""The commands that treat every entity alike. They take and return plain data."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.checks import finite, look_up
from vrobot_sim.sim.entities import filters
from vrobot_sim.sim.entities.entity import ActorEntity, Entity, RobotEntity, entities, turned
from vrobot_sim.sim.entities.placement import Placement, floor_pose, frame_pose, setting_down
from vrobot_sim.sim.entities.spawning import spawn
from vrobot_sim.sim.simulation import Simulation

_DIGITS = 9
"""What is left of a twist beyond these is the rounding of a change of axes."""


def _describe(simulation: Simulation, entity: Entity) -> dict[str, Any]:
    return {
        "name": entity.name,
        "tags": list(entity.tags),
        "time_ns": simulation.time_ns,
        "pose": list(entity.pose),
        "z": entity.z,
        "twist": list(entity.twist),
        "acceleration": list(entity.acceleration),
    }


def _get_entity(simulation: Simulation, name: str) -> dict[str, Any]:
    entity = look_up(entities(simulation), name, "entity")
    return _describe(simulation, entity) | {"bounds": entity.bounds.tolist()}


def _get_entities(
    simulation: Simulation,
    pattern: str = "",
    tags: Sequence[str] = (),
    all_tags: bool = False,
    sphere: tuple[Sequence[float], float] | None = None,
    box: Sequence[Sequence[float]] | None = None,
) -> list[dict[str, Any]]:
    tests = [filters.named(pattern)]
    tests += [filters.tagged(tags, all_tags)] if tags else []
    tests += [filters.in_sphere(*sphere)] if sphere else []
    tests += [filters.in_box(*box)] if box else []
    return [_describe(simulation, each) for each in entities(simulation).values() if all(test(each) for test in tests)]


def _set_entity_state(
    simulation: Simulation,
    name: str,
    placement: Placement,
    set_pose: bool = True,
    twist: Sequence[float] | None = None,
    accelerates: bool = False,
) -> None:
    """`twist` is linear and then angular, along the axes of the placement's frame. None leaves the motion alone."""
    entity = look_up(known := entities(simulation), name, "entity")
    pose = floor_pose(placement, known) if set_pose else entity.pose
    frame_yaw = frame_pose(placement["frame"], known).yaw
    if accelerates and not isinstance(entity, RobotEntity | ActorEntity):
        raise CommandError(f"{entity.name!r} does not move by itself, so its acceleration must be zero.")
    planar = None if twist is None else _check_twist(simulation, entity, twist)
    if set_pose:
        with setting_down(simulation._context, pose):
            entity.move(pose)
    if planar is not None and isinstance(entity, RobotEntity):
        forward, left, turn = (round(value, _DIGITS) for value in turned(planar, frame_yaw - pose.yaw))
        entity.rig.drivetrain.drive(forward, left, turn)


def _check_twist(simulation: Simulation, entity: Entity, twist: Sequence[float]) -> Sequence[float] | None:
    """Return the twist on the floor if the entity can be driven. If not, it must be zero."""
    x, y, *out_of_plane, turn = (finite(value, "The twist") for value in twist)
    if any(round(value, _DIGITS) for value in out_of_plane):
        raise CommandError("Things stay on the floor, so linear.z, angular.x and angular.y must be zero.")
    problem = f"{entity.name!r} does not move by itself, so its twist must be zero."
    if isinstance(entity, RobotEntity):
        try:
            entity.rig.drivetrain._motors()
        except CommandError as error:
            problem = str(error)
        else:
            return x, y, turn
    if isinstance(entity, ActorEntity) and (x or y or turn):
        message = f"{entity.name!r} follows its waypoints, so its twist is not set."
        simulation._context.warnings.once(("twist of an actor", entity.name), message)
    elif x or y or turn:
        raise CommandError(problem)
    return None


ENTITY_ACTIONS: Mapping[str, Callable[..., object]] = {
    "get_entity": _get_entity,
    "get_entities": _get_entities,
    "set_entity_state": _set_entity_state,
    "spawn_entity": spawn,
    "delete_entity": lambda simulation, name: look_up(entities(simulation), name, "entity").remove(),
}
