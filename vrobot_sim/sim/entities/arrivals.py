"""Where the obstacles and pieces that commands have added first stood. Robots and actors know that themselves."""

from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.simulation import Simulation

Kind = Literal["robot", "obstacle", "actor", "piece"]
Key = str | int
"""A piece's id, or the name of anything else."""


class Arrival(NamedTuple):
    pose: Pose
    name: str | None
    """What a piece was called. The simulation itself knows it only by its id."""


_arrivals: WeakKeyDictionary[Simulation, dict[tuple[Kind, Key], Arrival]] = WeakKeyDictionary()


def arrivals(simulation: Simulation) -> dict[tuple[Kind, Key], Arrival]:
    return _arrivals.setdefault(simulation, {})


def note_arrival(simulation: Simulation, kind: Kind, key: Key, pose: Pose, name: str | None = None) -> None:
    arrivals(simulation)[kind, key] = Arrival(pose, name)
