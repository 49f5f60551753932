"""The step: joints head for their goals, wheels roll the bases, and obstacles stop them."""

import math

from vrobot_sim.kernels.compiling import helper, hot_kernel
from vrobot_sim.kernels.contact import free_fraction
from vrobot_sim.kernels.grid import refile_body
from vrobot_sim.kernels.outlines import Twist, arc
from vrobot_sim.kernels.records import Record, Records, Scene


@hot_kernel
def advance(scene: Scene, steps: int, period: float) -> None:
    """Run steps of `period` seconds. The result does not depend on how they are split between calls."""
    for _ in range(steps):
        for index in range(len(scene.bodies)):
            body = scene.bodies[index]
            twist = _move_joints(body, scene.joints, period)
            done = _roll(scene, index, twist)
            body["twist"][0], body["twist"][1], body["twist"][2] = done[0] / period, done[1] / period, done[2] / period


@helper
def _move_joints(body: Record, joints: Records, period: float) -> Twist:
    """Move a body's joints for one step, and return how far its wheels ask the base to go."""
    forward = left = turn = 0.0
    for index in range(body["first_joint"], body["first_joint"] + body["joint_count"]):
        joint = joints[index]
        travel = joint["goal"] - joint["position"]
        if travel == 0 or joint["speed"] == 0:
            joint["velocity"] = 0.0
            continue
        if abs(travel) > joint["speed"] * period:
            joint["velocity"] = math.copysign(joint["speed"], travel)
            travel = joint["velocity"] * period
            joint["position"] += travel
        else:
            joint["velocity"] = travel / period
            joint["position"] = joint["goal"]
        body["placed"] = False
        forward += travel * joint["twist"][0]
        left += travel * joint["twist"][1]
        turn += travel * joint["twist"][2]
    return forward, left, turn


@helper
def _roll(scene: Scene, index: int, twist: Twist) -> Twist:
    """Move a body as far along a twist as it can go, and return the twist that it made."""
    body = scene.bodies[index]
    body["blocked"] = False
    if twist[0] == 0 and twist[1] == 0 and twist[2] == 0:
        return twist
    fraction = free_fraction(scene, index, twist)
    _follow(body, twist, fraction)
    turned = twist[2] * fraction
    if fraction < 1:
        body["blocked"] = True
        on_the_spot = (0.0, 0.0, twist[2] - turned)
        rest = free_fraction(scene, index, on_the_spot)
        _follow(body, on_the_spot, rest)
        turned += on_the_spot[2] * rest
    refile_body(scene.grid[0], scene.cells, scene.bodies, index)
    return twist[0] * fraction, twist[1] * fraction, turned


@helper
def _follow(body: Record, twist: Twist, fraction: float) -> None:
    footprint, odometry = body["footprint"], body["odometry"]
    forward, left = arc(twist, fraction)
    footprint["x"] += footprint["cos"] * forward - footprint["sin"] * left
    footprint["y"] += footprint["sin"] * forward + footprint["cos"] * left
    body["yaw"] = _wrap(body["yaw"] + twist[2] * fraction)
    footprint["cos"], footprint["sin"] = math.cos(body["yaw"]), math.sin(body["yaw"])
    cos, sin = math.cos(odometry[2]), math.sin(odometry[2])
    odometry[0] += cos * forward - sin * left
    odometry[1] += sin * forward + cos * left
    odometry[2] = _wrap(odometry[2] + twist[2] * fraction)


@helper
def _wrap(angle: float) -> float:
    return angle if abs(angle) <= math.pi else angle - math.tau * math.floor(angle / math.tau + 0.5)
