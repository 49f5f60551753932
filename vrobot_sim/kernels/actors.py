"""Actors: they turn to face their next waypoint, go straight to it, and wait while a robot is in the way."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.contact import wrap
from vrobot_sim.kernels.outlines import Twist
from vrobot_sim.kernels.pushing import travel
from vrobot_sim.kernels.records import Scene

_THERE = 1e-9
_MOST_LEGS_IN_A_STEP = 1000


@helper
def walk(scene: Scene, index: int, period: float) -> Twist:
    """Move an actor for one step, and return the twist that it made. Time left at a waypoint goes to the next leg."""
    body = scene.bodies[index]
    footprint, route = body["footprint"], body["route"]
    forward, turned, time = 0.0, 0.0, period
    route["waiting"] = False
    for _ in range(_MOST_LEGS_IN_A_STEP):
        if time <= 0 or route["next"] >= route["waypoint_count"] or route["waiting"]:
            break
        waypoint = scene.corners[footprint["first_corner"] + footprint["corner_count"] + route["next"]]
        x, y = waypoint["x"] - footprint["x"], waypoint["y"] - footprint["y"]
        distance, turn = math.sqrt(x * x + y * y), wrap(math.atan2(y, x) - body["yaw"])
        if distance < _THERE:
            route["next"] = (route["next"] + 1) % route["waypoint_count"] if route["loops"] else route["next"] + 1
            continue
        turning = abs(turn) * distance > _THERE / 2
        needed = abs(turn) / route["turn_speed"] if turning else distance / route["speed"]
        share = min(time / needed, 1.0)
        twist = (0.0, 0.0, turn * share) if turning else (distance * share, 0.0, 0.0)
        fraction = travel(scene, index, twist)
        forward, turned, time = forward + twist[0] * fraction, turned + twist[2] * fraction, time - needed
        route["waiting"] = fraction < 1
    return forward, 0.0, turned
