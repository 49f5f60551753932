"""Swaps other designs into a running simulation, with every robot where it stands."""

from collections.abc import Mapping, Sequence

from vrobot_sim.sim.body import show_place
from vrobot_sim.sim.entities.arrivals import arrivals
from vrobot_sim.sim.lineup import Entrant
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation


def redesign(simulation: Simulation, fresh: Simulation, robots: Sequence[str], world: bool) -> None:
    """Take over the designs that `fresh` was loaded from, as if this simulation had been.

    `robots` names those of `fresh` that are built anew, and `world` says whether all else starts again.
    """
    fleet, context = simulation._fleet, simulation._context
    successors = _successors(fleet.lineup, fresh._fleet.lineup)
    newcomers = [entrant for entrant in fresh._fleet.lineup if not any(entrant is it for it in successors.values())]
    for entrant in fleet.lineup:
        if entrant.name not in successors and entrant.name in fleet.rigs:
            fleet.remove(entrant.name)
    for name, entrant in successors.items():
        if name in fleet.rigs:
            fleet.rigs[name].start = entrant.start
            if entrant.name in robots or entrant.name != name:
                fleet.replace(name, entrant)
    fleet.adopt(fresh._fleet.lineup)
    simulation._designs, simulation._start = fresh._designs, fresh._start
    simulation._world._adopt(fresh._world)
    if world:
        arrivals(simulation).clear()
        simulation._world._renew([rig.body for rig in fleet.rigs.values()])
    for entrant in newcomers:
        fleet.join(entrant)
    simulation._network.follow_designs(simulation._designs[1])
    for rig in reversed(fleet.rigs.values()):
        with context.pieces.making_room(rig.body):
            _step_clear(rig)
    if any(rig.wiring.first_board != fresh._rigs.get(name, rig).wiring.first_board for name, rig in fleet.rigs.items()):
        message = "The robots keep their board numbers until the next reset, so until then two may share a board."
        context.warnings.once(("redesigned", message), message)


def _successors(before: Sequence[Entrant], after: Sequence[Entrant]) -> Mapping[str, Entrant]:
    """Return who takes each robot's place: the one of its name, or else a new name at its place in the list."""
    known = {entrant.name for entrant in before}
    successors = {entrant.name: entrant for entrant in after if entrant.name in known}
    for old, new in zip(before, after, strict=True) if len(before) == len(after) else ():
        if old.name not in successors and new.name not in known:
            successors[old.name] = new
    return successors


def _step_clear(rig: Rig) -> None:
    stage, pose = rig.context.stage, rig.body.pose
    if obstruction := stage.obstruction(rig.body, pose):
        stage.put(rig.body, clear := stage.nearest_clear_pose(rig.body, pose) or rig.start)
        message = f"In the new design {rig.name!r} stood inside {obstruction}, so it was moved to {show_place(clear)}."
        rig.context.warnings.once(("redesigned", message), message)
