"""One step of a body's joints, and how far its wheels ask the base to go."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.outlines import Twist
from vrobot_sim.kernels.records import Record, Records


@helper
def move_joints(body: Record, joints: Records, period: float) -> Twist:
    """Move the joints of one body, and return the twist of its wheels."""
    ramp_time = _ramp_time(body, joints)
    for joint in joints:
        joint["previous_velocity"] = joint["velocity"]
        if ramp_time > 0 and _rolls_freely(joint):
            _ramp(joint, ramp_time, period)
        elif not joint["wheel"]["idles"]:
            _head_for_goal(joint, period)
    _follow_leaders(body, joints, period)
    if body["car_like"]:
        _steer(body, joints)
    forward = left = turn = 0.0
    for joint in joints:
        if joint["travel"] != 0:
            body["placed"] = False
            forward += joint["travel"] * joint["wheel"]["twist"][0]
            left += joint["travel"] * joint["wheel"]["twist"][1]
            turn += joint["travel"] * joint["wheel"]["twist"][2]
    return forward, left, turn


@helper
def roll_idlers(joints: Records, twist: Twist, period: float) -> None:
    """Turn the wheels that have no drive, by the twist that the base has truly made."""
    for joint in joints:
        wheel = joint["wheel"]
        if wheel["idles"]:
            spin = wheel["idle_spin"]
            if wheel["steered_by"] < 0:
                travel = spin[0] * twist[0] + spin[1] * twist[1] + spin[2] * twist[2]
            else:
                travel = spin[0] * _rim_travel(joints, wheel, twist[0], twist[2])
            joint["position"], joint["velocity"] = joint["position"] + travel, travel / period


@helper
def _head_for_goal(joint: Record, period: float) -> None:
    way = joint["goal"] - joint["position"]
    if way == 0 or joint["speed"] == 0:
        joint["velocity"] = joint["travel"] = 0.0
    elif abs(way) > joint["speed"] * period:
        joint["velocity"] = math.copysign(joint["speed"], way)
        joint["travel"] = joint["velocity"] * period
        joint["position"] += joint["travel"]
    else:
        joint["velocity"], joint["travel"], joint["position"] = way / period, way, joint["goal"]


@helper
def _rolls_freely(joint: Record) -> bool:
    is_free_wheel = joint["wheel"]["radius"] != 0 and not joint["mimic"]["active"]
    return bool(is_free_wheel and (joint["speed"] == 0 or math.isinf(joint["goal"])))


@helper
def _wanted_velocity(joint: Record) -> float:
    return math.copysign(joint["speed"], joint["goal"]) + 0.0


@helper
def _ramp_time(body: Record, joints: Records) -> float:
    """Return how long the wheels need to reach their speeds together, within the base's limits of acceleration."""
    limits = body["most_acceleration"]
    if limits[0] == math.inf and limits[1] == math.inf:
        return 0.0
    forward = left = turn = 0.0
    for joint in joints:
        if _rolls_freely(joint):
            change, twist = _wanted_velocity(joint) - joint["velocity"], joint["wheel"]["twist"]
            forward, left, turn = forward + change * twist[0], left + change * twist[1], turn + change * twist[2]
    return float(max(math.sqrt(forward**2 + left**2) / limits[0], abs(turn) / limits[1]))


@helper
def _ramp(joint: Record, ramp_time: float, period: float) -> None:
    wanted = _wanted_velocity(joint)
    time = min(ramp_time, period)
    reached = wanted if ramp_time <= period else joint["velocity"] + (wanted - joint["velocity"]) * period / ramp_time
    joint["travel"] = (joint["velocity"] + reached) / 2 * time + reached * (period - time)
    joint["position"] += joint["travel"]
    joint["velocity"] = reached


@helper
def _follow_leaders(body: Record, joints: Records, period: float) -> None:
    index = body["first_follower"]
    while index >= 0:
        joint = joints[index]
        mimic = joint["mimic"]
        if mimic["active"]:
            position = mimic["multiplier"] * joints[mimic["leader"]]["position"] + mimic["offset"]
            position = min(max(position, mimic["low"]), mimic["high"])
            joint["travel"], joint["position"] = position - joint["position"], position
            joint["velocity"] = joint["travel"] / period
        index = mimic["next"]


@helper
def _steering_angle(joint: Record) -> float:
    return float(joint["wheel"]["steers"] * (joint["position"] - joint["wheel"]["straight"]))


@helper
def _turning_radius(joints: Records) -> float:
    """Return how far to the left a car turns about: the mean of where each steered wheel's axle meets the fixed one."""
    total, count, side = 0.0, 0, 0.0
    for joint in joints:
        if joint["wheel"]["steers"] != 0:
            across = joint["wheel"]["ahead"] / math.tan(_steering_angle(joint))
            if math.isinf(across) or across * side < 0:
                return math.inf
            total, count, side = total + across + joint["wheel"]["left"], count + 1, across
    return total / count


@helper
def _rim_travel(joints: Records, wheel: Record, forward: float, turn: float) -> float:
    """Return how far a car's wheel rolls when the base goes forward and round."""
    if wheel["steered_by"] < 0:
        return float(forward - turn * wheel["left"])
    steering = joints[wheel["steered_by"]]
    pivot, angle = steering["wheel"], _steering_angle(steering)
    along = (forward - turn * pivot["left"]) * math.cos(angle) + turn * pivot["ahead"] * math.sin(angle)
    return float(along - turn * (wheel["left"] - pivot["left"]))


@helper
def _steer(body: Record, joints: Records) -> None:
    """Set each drive wheel's twist from the steering. The wheels share the way as through a differential."""
    radius = _turning_radius(joints)
    forward, turn = (1.0, 1 / radius) if abs(radius) > 1 else (radius, 1.0)
    total = 0.0
    for joint in joints:
        if joint["wheel"]["radius"] != 0:
            total += abs(_rim_travel(joints, joint["wheel"], forward, turn))
    for joint in joints:
        wheel = joint["wheel"]
        if wheel["radius"] != 0:
            share = wheel["radius"] / math.copysign(total, _rim_travel(joints, wheel, forward, turn))
            share = share if total > 1e-6 else 0.0
            wheel["twist"][0], wheel["twist"][2] = share * forward, share * turn
            wheel["twist"][1] = -share * turn * body["axle"]
