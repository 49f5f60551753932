"""Each action moves what its name says, and each observation is what the robot's own getters give."""

import math
import os
import sys

import numpy as np
import pytest

from builders import HALF_TRACK, OPEN_FLOOR, TOP_SPEED, cart, part, room
from device_bench import ball
from isolation import ROOT, run
from mechanisms import servo
from oracles import pose_after
from test_bases import HALF_LENGTH, HALF_WIDTH, TRACK, WHEELBASE, car, kiwi, mecanum
from test_device_plug_ins import site, with_site  # noqa: F401 - site is a fixture
from vrobot_sim.gym import RobotEnv, Task


def made(robot, world=OPEN_FLOOR, **settings):
    env = RobotEnv(robot, world, task=Task(), **settings)
    env.reset(seed=0)
    return env


def hold(env, steps=10, **shares):
    """Repeat an action, in which all that is not named is 0, and return the last observation."""
    assert set(shares) <= set(env.action_names)
    for _ in range(steps):
        seen = env.step([shares.get(name, 0.0) for name in env.action_names])[0]
        assert seen in env.observation_space
    return seen


@pytest.mark.parametrize(
    ("robot", "names"),
    [
        ("rover", ("forward", "turn", "Pan", "Tilt")),
        ("mecanum", ("forward", "turn", "sideways", "Roller")),
        ("arm", ("Turntable", "Shoulder", "Elbow", "Wrist", "Left Finger")),
        ("empty", ()),
        (kiwi(), ("forward", "turn", "sideways")),
        (car(), ("forward", "steer")),
        (car(linked=True, driven="front"), ("forward", "steer")),
        ({"parts": cart()["parts"][:1]}, ("forward",)),
        ({"parts": [part("A", type="revolute"), part("B", type="revolute", mimic={"part": "A"})]}, ("A",)),
        ({"parts": [part("Locked", type="revolute", min=0, max=0)]}, ()),
    ],
)
def test_the_design_decides_the_actions(robot, names):
    assert made(robot).action_names == names


@pytest.mark.parametrize(
    ("robot", "shares", "twist"),
    [
        (cart(), {"forward": 1}, (TOP_SPEED, 0, 0)),
        (cart(), {"forward": -7}, (-TOP_SPEED, 0, 0)),
        (cart(), {"turn": 0.25}, (0, TOP_SPEED / HALF_TRACK / 4, 0)),
        (cart(), {"forward": 1, "turn": 1}, (TOP_SPEED / 2, TOP_SPEED / HALF_TRACK / 2, 0)),
        (mecanum(), {"sideways": 0.5}, (0, 0, TOP_SPEED / 2)),
        (mecanum(), {"turn": -1}, (0, -TOP_SPEED / (HALF_LENGTH + HALF_WIDTH), 0)),
        (kiwi(), {"sideways": -1}, (0, 0, -TOP_SPEED)),
        (kiwi(), {"forward": 1}, (TOP_SPEED / math.sin(math.pi / 3), 0, 0)),
    ],
)
def test_a_base_moves_at_that_share_of_its_top_speed(robot, shares, twist):
    seen = hold(made(robot), **shares)
    assert seen["pose"] == pytest.approx(pose_after(1, *twist), abs=1e-5)
    assert seen["odometry"] == pytest.approx(seen["pose"], abs=1e-5)
    assert seen["velocity"] == pytest.approx(twist, abs=1e-5)


@pytest.mark.parametrize(("forward", "steer"), [(0.3, 1), (-0.3, 1), (0.3, -0.5)])
def test_a_car_steers_by_that_share_of_its_tightest_curve(forward, steer, caplog):
    env = made(car())
    assert np.sign(hold(env, 1, steer=steer)["joint_positions"][0]) == np.sign(steer)
    tightest = 1 / (WHEELBASE / math.tan(math.radians(35)) + TRACK / 2)
    speed = forward * TOP_SPEED
    seen = hold(env, forward=forward, steer=steer)
    assert seen["pose"] == pytest.approx(pose_after(1, speed, speed * steer * tightest, 0), abs=1e-5)
    assert caplog.messages == []


@pytest.mark.parametrize("robot", ["arm", ROOT / "urdf" / "arm.urdf.xacro"])
def test_each_joint_of_an_arm_goes_to_its_share_of_its_travel_alone(robot):
    env = made(robot)
    for index, name in enumerate(env.action_names[:4]):
        expected = [-math.pi / 4 * (other == index) for other in range(4)]
        assert hold(env, **{name: -0.5})["joint_positions"][:4] == pytest.approx(expected, abs=1e-3)


def test_a_joint_keeps_to_its_top_speed_and_to_the_reach_of_its_servo():
    env = made({"parts": [part("A", servo("D0", calibration=[[1, 10], [180, 50]]), type="revolute", top_speed=100)]})
    assert hold(env, 1, A=1)["joint_positions"] == pytest.approx([math.radians(10)])
    assert hold(env, A=1)["joint_positions"] == pytest.approx([math.radians(50)])
    assert hold(env, A=0)["joint_positions"] == pytest.approx([math.radians(30)])


ONE_WAY, BRIDGE = {"type": "pwm_motor", "port": "D0"}, {"type": "h_bridge", "port_a": "D0", "port_b": "D1"}


@pytest.mark.parametrize(
    ("drive", "turns"),
    [
        (None, [-0.8, 0.25, 0.8]),
        ({"type": "continuous_servo", "port": "D0", "invert": True}, [-0.8, 0.25, 0.8]),
        (ONE_WAY | {"direction_port": "D1"}, [-0.8, 0.25, 0.8]),
        (BRIDGE | {"enable_port": "D2"}, [-0.8, 0.25, 0.8]),
        (ONE_WAY, [0, 0.25, 0.8]),
        (ONE_WAY | {"invert": True}, [-0.8, 0, 0]),
        (BRIDGE, [-1, 0, 1]),
        (BRIDGE | {"invert": True}, [-1, 0, 1]),
    ],
)
def test_a_joint_with_no_end_turns_as_well_as_its_drive_allows(drive, turns):
    env = made({"parts": [part("A", drive, top_speed=360)]})
    for share, expected in zip([-0.8, 0.25, 0.8], turns, strict=True):
        seen = hold(env, 7, A=share)
        assert seen["joint_velocities"] == pytest.approx([expected * math.tau], abs=1e-5)
        angle = math.radians(env.simulation.robot.get_joint("A"))
        assert seen["joint_positions"] == pytest.approx([math.remainder(angle, math.tau)], abs=1e-5)


def test_wheels_that_cannot_take_every_speed_are_actions_of_their_own():
    env = RobotEnv(cart(BRIDGE, BRIDGE | {"port_a": "D2", "port_b": "D3"}))
    assert env.action_names == ("Left", "Right")
    seen = hold(env, Left=1, Right=1)
    assert (seen["pose"], seen["goal"].shape) == (pytest.approx((TOP_SPEED, 0, 0)), (2,))


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("kind", ["gripper", "intake"])
def test_a_gripper_or_an_intake_takes_and_lets_go(kind, invert):
    hand = {"name": "Hand", "type": kind, "port": "D4", "position": [200, 0, 30], "invert": invert}
    env = made(cart(devices=[hand]), OPEN_FLOOR | {"pieces": [ball(200, 0)]})
    keep = 0.3 if kind == "gripper" else -0.3
    assert [hold(env, 2, Hand=share)["Hand/held"].item() for share in (0, 1, keep, -1)] == [0, 1, 1, 0]


def test_the_arms_finger_closes_both_fingers_and_picks_a_block_up():
    env = made("arm", "desk")
    down = {name: (at - 90.5) / 89.5 for name, at in (("Shoulder", 150), ("Elbow", 145), ("Wrist", 155))}
    assert hold(env, **down, **{"Left Finger": -1})["Gripper/held"] == 0
    seen = hold(env, **down, **{"Left Finger": 1})
    assert (seen["Gripper/held"], seen["joint_positions"][-2:]) == (1, pytest.approx([0.022, 0.022]))


def test_chosen_actions_leave_the_rest_alone():
    env = made("rover", actions=["Pan", "forward"])
    env.simulation.board().set_servo("D3", 180)
    seen = hold(env, forward=0.5, Pan=-1)
    assert env.action_names == ("forward", "Pan")
    assert seen["joint_positions"][2:] == pytest.approx([-math.pi / 2, math.pi / 2])
    assert seen["pose"] == pytest.approx((TOP_SPEED / 2, 0, 0))


def test_each_of_several_robots_has_its_own_actions_and_observations():
    env = made("rover", "yard", agents=["c", "a"], actions=["forward", "a/Pan"], observations=["pose", "c/Lidar"])
    assert env.action_names == ("c/forward", "a/forward", "a/Pan")
    seen = hold(env, **{"c/forward": 1})
    assert list(seen) == ["a/pose", "c/Lidar/scan", "c/pose"]
    assert (seen["a/pose"][0], seen["c/pose"][0]) == pytest.approx((-2, 2 - TOP_SPEED))
    assert made("rover", "yard", agents="b").action_names == ("forward", "turn", "Pan", "Tilt")


def test_observations_are_what_the_getters_give():
    env = made("mecanum", "field", observations=["default", "GPS/fix"])
    env.reset(options={"start": (0.6, 0.2)})
    seen, robot = hold(env, 5, forward=0.2, Roller=1), env.simulation.robot
    imu, gps, encoder = robot.read("IMU"), robot.read("GPS"), robot.read("Rear Left Encoder")
    expected = {
        "Lidar/scan": robot.get_lidar_scan(),
        "IMU/imu": [*imu.orientation, *imu.angular_velocity, *imu.linear_acceleration],
        "GPS/position": [gps.x, gps.y, gps.z],
        "GPS/fix": [gps.latitude, gps.longitude, gps.altitude],
        "Rear Left Encoder/ticks": [encoder.ticks],
        "Rear Left Encoder/ticks_per_second": [encoder.ticks_per_second],
        "Range/range": [robot.get_distance("Range")],
        "Probe/color": np.array([5200, 1900, 1100]) / 65535,
        "Intake/held": [1],
        "Loaded/pressed": [1],
        "Bumper/pressed": [0],
        "joint_velocities": robot.joint_states.velocity,
    }
    assert {name: seen[name] for name in expected} == {name: pytest.approx(each) for name, each in expected.items()}


def test_too_near_is_zero_and_no_echo_is_the_greatest_range():
    lidar = {"name": "L", "type": "lidar", "beams": 4, "position": [0, 0, 100], "min_range": 600, "max_range": "2 m"}
    env = made({"devices": [lidar]}, room(size=(3000, 9000)))
    seen, _ = env.reset(options={"start": (1, 0)})
    assert seen["L/scan"].tolist() == [2, 2, 0, 2]


def test_cameras_are_observed_only_on_request():
    assert not [name for name in made("rover").observation_space if name.startswith("Camera")]
    env = made("rover", "room", observations=["Camera"])
    seen, robot = hold(env, 1, turn=0.1), env.simulation.robot
    assert list(seen) == ["Camera/depth/image_raw", "Camera/image_raw"]
    assert np.array_equal(seen["Camera/image_raw"], robot.get_image())
    assert np.array_equal(seen["Camera/depth/image_raw"], np.minimum(robot.get_depth(), 100))


def test_a_device_from_another_package_is_observed(site):  # noqa: F811
    program = """
from vrobot_sim.gym import RobotEnv
edge = {"name": "Edge", "type": "cliff", "port": "D9", "position": [100, 0, 20]}
env = RobotEnv({"devices": [edge]}, {"floor": {"size": ["2 m", "2 m"], "walls": False}})
print(*(env.reset(options={"start": (x, 0)})[0]["Edge/detected"] for x in (0, 0.95)))
"""
    assert run(sys.executable, "-c", program, env=with_site(os.environ, site)) == "[0.] [1.]\n"
