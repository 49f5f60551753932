"""Resetting a simulation's time, its state and what was spawned, each with or without the others."""

from collections.abc import Sequence
from dataclasses import replace

from vrobot_sim.sim.devices.intake import Intake
from vrobot_sim.sim.entities.arrivals import arrivals
from vrobot_sim.sim.entities.entity import ActorEntity, Entity, ObstacleEntity, PieceEntity, RobotEntity, entities
from vrobot_sim.sim.simulation import Simulation


def reset(simulation: Simulation, time: bool = False, state: bool = True, spawned: bool = True) -> None:
    """With both `state` and `spawned` all is as it was loaded, so what was deleted comes back."""
    if time:
        _rewind(simulation)
    if state and spawned:
        arrivals(simulation).clear()
        simulation.reset()
    elif state:
        _restore(simulation)
    elif spawned:
        for entity in entities(simulation).values():
            if entity.spawned:
                entity.remove()


def _rewind(simulation: Simulation) -> None:
    """Set the clock to 0. Whatever waits for a step still waits for as long as it had left."""
    context = simulation._context
    steps, context.clock.steps, simulation._overshoot = context.clock.steps, 0, 0.0
    for action in context.timers.deadlines:
        context.timers.deadlines[action] -= steps
    for rig in simulation._rigs.values():
        for device in rig.devices.values():
            if isinstance(device, Intake):
                device._next_out -= steps


def _restore(simulation: Simulation) -> None:
    """Put everything that is there back where it began."""
    context, everything = simulation._context, list(entities(simulation).values())
    stage = context.stage
    context.timers.deadlines.clear()
    obstacles = [replace(each.fixture, pose=each.start) for each in everything if isinstance(each, ObstacleEntity)]
    stage.rebuild(stage.scenery.with_obstacles(obstacles), stage.bodies)
    for board in context.boards.in_use:
        board._reset()
    for entity in everything:  # Robots come first, and let go of their pieces.
        if isinstance(entity, RobotEntity):
            entity.rig.reset(entity.start)
        elif entity.body is not None:
            stage.put(entity.body, entity.start)
            entity.body.record["route"]["next"], entity.body.record["route"]["waiting"] = 0, False
    _make_room(simulation, everything)
    simulation._network.reset(simulation._designs[1])


def _readiness_to_give_way(entity: Entity) -> tuple[bool, bool]:
    return isinstance(entity, PieceEntity), entity.spawned


def _make_room(simulation: Simulation, everything: Sequence[Entity]) -> None:
    """A thing can be spawned on the start of one that has left it. Pieces give way first, and then newcomers."""
    stage = simulation._context.stage
    for entity in sorted(everything, key=_readiness_to_give_way)[::-1]:
        if (body := entity.body) is None or (isinstance(entity, ActorEntity) and not entity.spawned):
            continue
        if (obstruction := stage.obstruction(body, body.pose)) and (clear := stage.nearest_clear_pose(body, body.pose)):
            stage.put(body, clear)
            message = f"{entity.name!r} was reset to ({clear.x:g}, {clear.y:g}), because {obstruction} is at its start."
            simulation._context.warnings.once(("start taken", entity.name), message)
