"""The people and carts of a running world."""

import math
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.movers import ActorSpec, Person
from vrobot_sim.kernels import records
from vrobot_sim.sim.body import Body, Pose, upright_body
from vrobot_sim.sim.geometry import Triple

_HEADS_TALL = 7.5


class Walker(NamedTuple):
    spec: ActorSpec
    body: Body
    start: Pose


def make_walker(name: str, spec: ActorSpec) -> Walker:
    """Lay out an actor. It starts at its first waypoint, facing the second."""
    waypoints = spec.route
    body = upright_body(f"the {spec.type} {name!r}", records.ACTOR, spec.color, stacked_shapes(spec))
    body.corners = np.array([*body.corners.tolist(), *((x, y, 0.0, 0.0) for x, y in waypoints)], records.CORNER)
    route = body.record["route"]
    route["speed"], route["turn_speed"] = spec.speed, math.inf if isinstance(spec, Person) else spec.turn_speed
    route["waypoint_count"], route["loops"] = len(waypoints), spec.repeat != "once" and len(waypoints) > 1
    (x, y), (next_x, next_y) = waypoints[0], waypoints[:2][-1]
    return Walker(spec, body, Pose(x, y, math.atan2(next_y - y, next_x - x)))


def stacked_shapes(spec: ActorSpec) -> list[tuple[str, Triple]]:
    """Return its shapes and their sizes, from the floor up."""
    if not isinstance(spec, Person):
        return [("box", spec.size)]
    head = min(spec.height / _HEADS_TALL, spec.diameter)
    return [("cylinder", (spec.diameter, spec.diameter, spec.height - head)), ("sphere", (head, head, head))]
