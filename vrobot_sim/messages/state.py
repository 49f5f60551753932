"""The messages that say where a robot and its joints are.

Each function returns another that fills one message with the present state. The message is made once and reused.
"""

from collections.abc import Callable

import numpy as np

from vrobot_sim.design.links import BASE_FOOTPRINT, ODOM, WORLD
from vrobot_sim.messages.geometry import set_planar
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.rig import Rig

Filler = Callable[[], Message]

ODOMETRY_TYPE = "nav_msgs/msg/Odometry"
JOINT_STATE_TYPE = "sensor_msgs/msg/JointState"

LEAST_VARIANCE = 1e-9
"""The variance of a perfect measurement. 0 would mean unknown, and filters cannot invert it."""
_PLANAR = np.ix_((0, 1, 5), (0, 1, 5))


def _odometry(stamp: Stamp, frame: str) -> Message:
    odometry = message(ODOMETRY_TYPE, header=stamp.header(frame), child_frame_id=BASE_FOOTPRINT)
    odometry.pose.covariance[::7] = odometry.twist.covariance[::7] = LEAST_VARIANCE
    return odometry


def _set_motion(odometry: Message, pose: tuple[float, ...], body_twist: list[float]) -> Message:
    set_planar(odometry.pose.pose.position, odometry.pose.pose.orientation, *pose)
    twist = odometry.twist.twist
    twist.linear.x, twist.linear.y, twist.angular.z = body_twist
    return odometry


def odometry_filler(rig: Rig, stamp: Stamp) -> Filler:
    odometry, body = _odometry(stamp, ODOM), rig.body

    def perfect() -> Message:
        return _set_motion(odometry, body.record["odometry"]["pose"].tolist(), body.record["twist"].tolist())

    def from_wheels() -> Message:
        counted = body.record["odometry"]
        # A filter knows nothing of the scale errors, so what they have added up to counts as uncertainty too.
        errors = counted["covariance"] + np.outer(counted["bias"], counted["bias"])
        odometry.pose.covariance.reshape(6, 6)[_PLANAR] = errors + LEAST_VARIANCE * np.eye(3)
        odometry.twist.covariance.reshape(6, 6)[_PLANAR] = np.diag(counted["twist_variance"] + LEAST_VARIANCE)
        return _set_motion(odometry, counted["pose"].tolist(), counted["twist"].tolist())

    return from_wheels if rig.spec.odometry.from_wheels else perfect


def ground_truth_filler(rig: Rig, stamp: Stamp) -> Filler:
    odometry, body = _odometry(stamp, WORLD), rig.body
    odometry.pose.pose.position.z = rig.spec.links[0].position[2]
    return lambda: _set_motion(odometry, body.pose, body.record["twist"].tolist())


def joint_states_filler(rig: Rig, stamp: Stamp) -> Filler:
    states = message(JOINT_STATE_TYPE, header=stamp.header(""), name=[joint.ros_name for joint in rig.joints.values()])

    def fill() -> Message:
        states.position = np.ascontiguousarray(rig.body.joints["position"])
        states.velocity = np.ascontiguousarray(rig.body.joints["velocity"])
        return states

    return fill
