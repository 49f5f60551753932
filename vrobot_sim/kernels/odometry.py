"""What a robot believes of its own motion."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.contact import wrap
from vrobot_sim.kernels.noise import normal
from vrobot_sim.kernels.outlines import Twist, arc
from vrobot_sim.kernels.records import Record, Records

_LEAST_SLIP = 0.001
"""What the covariance assumes of wheels that are set not to slip, since even they count on against a wall."""


@helper
def count_motion(odometry: Record, twist: Twist, fraction: float) -> tuple[float, float]:
    """Add a fraction of a twist to the pose, and return how far that moved it along X and Y."""
    pose = odometry["pose"]
    forward, left = arc(twist, fraction)
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    x, y = cos * forward - sin * left, sin * forward + cos * left
    pose[0], pose[1], pose[2] = pose[0] + x, pose[1] + y, wrap(pose[2] + twist[2] * fraction)
    return x, y


@helper
def count_wheels(odometry: Record, joints: Records, step: int, period: float) -> None:
    """Move the pose by what the wheels report, and let its uncertainty grow."""
    forward = left = turn = 0.0
    for index in range(len(joints)):
        wheel, travel = joints[index]["wheel"], joints[index]["travel"]
        if wheel["radius"] != 0 and travel != 0:
            slip = odometry["slip"] * _spread(wheel, travel) * normal(odometry["noise_key"], step, index)
            counted, twist = travel * (1 + wheel["scale_error"]) + slip, wheel["twist"]
            forward, left, turn = forward + counted * twist[0], left + counted * twist[1], turn + counted * twist[2]
    heading = odometry["pose"][2] + turn / 2
    x, y = count_motion(odometry, (forward, left, turn), 1.0)
    odometry["twist"][0], odometry["twist"][1], odometry["twist"][2] = forward / period, left / period, turn / period
    _carry_errors(odometry, x, y)
    _add_errors(odometry, joints, heading, period)


@helper
def _spread(wheel: Record, travel: float) -> float:
    """Return the standard deviation of a wheel's travel for a slip of 1. Variance grows with the distance rolled."""
    return math.sqrt(abs(travel / wheel["radius"]))


@helper
def _carry_errors(odometry: Record, x: float, y: float) -> None:
    """An error in the heading turns a move into an error in the position."""
    bias, covariance = odometry["bias"], odometry["covariance"]
    bias[0], bias[1] = bias[0] - y * bias[2], bias[1] + x * bias[2]
    for column in range(3):
        covariance[0, column] -= y * covariance[2, column]
        covariance[1, column] += x * covariance[2, column]
    for row in range(3):
        covariance[row, 0] -= y * covariance[row, 2]
        covariance[row, 1] += x * covariance[row, 2]


@helper
def _add_errors(odometry: Record, joints: Records, heading: float, period: float) -> None:
    cos, sin = math.cos(heading), math.sin(heading)
    for axis in range(3):
        odometry["twist_variance"][axis] = 0.0
    for joint in joints:
        wheel = joint["wheel"]
        if wheel["radius"] == 0:
            continue
        twist = wheel["twist"]
        moves = (cos * twist[0] - sin * twist[1], sin * twist[0] + cos * twist[1], twist[2])
        variance = (max(odometry["slip"], _LEAST_SLIP) * _spread(wheel, joint["travel"])) ** 2
        bias = joint["travel"] * wheel["scale_error"]
        for row in range(3):
            odometry["bias"][row] += bias * moves[row]
            odometry["twist_variance"][row] += (variance + bias**2) * (twist[row] / period) ** 2
            for column in range(3):
                odometry["covariance"][row, column] += variance * moves[row] * moves[column]
