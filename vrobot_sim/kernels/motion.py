"""The step: joints head for their goals, wheels roll the bases, actors walk, and obstacles stop them."""

from vrobot_sim.kernels.actors import walk
from vrobot_sim.kernels.compiling import hot_kernel, inlined
from vrobot_sim.kernels.joints import move_joints, roll_idlers
from vrobot_sim.kernels.odometry import count_motion, count_wheels
from vrobot_sim.kernels.outlines import Twist
from vrobot_sim.kernels.pushing import travel
from vrobot_sim.kernels.records import PIECE, ROBOT, Scene


@hot_kernel
def advance(scene: Scene, first_step: int, end_step: int, period: float) -> None:
    """Run steps of `period` seconds. The result does not depend on how they are split between calls."""
    for step in range(first_step, end_step):
        for index in range(len(scene.bodies)):
            body = scene.bodies[index]
            if body["category"] == PIECE:
                continue
            done = _drive(scene, index, step, period) if body["category"] == ROBOT else walk(scene, index, period)
            if body["has_idlers"]:
                roll_idlers(scene.joints[body["first_joint"] :][: body["joint_count"]], done, period)
            for axis in range(3):
                body["previous_twist"][axis] = body["twist"][axis]
                body["twist"][axis] = done[axis] / period


@inlined
def _drive(scene: Scene, index: int, step: int, period: float) -> Twist:
    """Move a robot as far as its wheels take it and obstacles let it, and return the twist that it made."""
    body = scene.bodies[index]
    joints, odometry = scene.joints[body["first_joint"] : body["first_joint"] + body["joint_count"]], body["odometry"]
    twist = move_joints(body, joints, period)
    if odometry["from_wheels"]:
        count_wheels(odometry, joints, step, period)
    if twist[0] == 0 and twist[1] == 0 and twist[2] == 0:
        return twist
    fraction = _roll(scene, index, twist)
    turned = twist[2] * fraction
    if turned != twist[2] and not body["car_like"]:  # stopped, it may still turn on the spot
        turned += (twist[2] - turned) * _roll(scene, index, (0.0, 0.0, twist[2] - turned))
    return twist[0] * fraction, twist[1] * fraction, turned


@inlined
def _roll(scene: Scene, index: int, twist: Twist) -> float:
    fraction = travel(scene, index, twist)
    odometry = scene.bodies[index]["odometry"]
    if not odometry["from_wheels"]:
        count_motion(odometry, twist, fraction)
    return fraction
