"""The IMU against finite differences of poses, and the GPS against the forward formulas of WGS 84."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from builders import OPEN_FLOOR, cart, load, spinner, wheel
from device_bench import GIMBAL, ON_GIMBAL, bench, device, pose_gimbal, world_from_gimbal
from oracles import placement
from vrobot_sim import Simulation

GRAVITY = np.array([0, 0, 9.80665])
MECANUM = [
    wheel(f"Wheel {n}", spinner(f"D{n}"), y, x) | {"wheel": {"type": "mecanum", "radius": 40}}
    for n, (x, y) in enumerate([(90, 90), (90, -90), (-90, 90), (-90, -90)])
]


@pytest.mark.parametrize("rotation", [(0, 0, 0), (180, 0, 0), (30, 90, 10), (20, -35, 130)])
def test_at_rest_it_feels_gravity_upwards(rotation):
    reading = bench(device("imu", rotation=list(rotation))).robot.read("It")
    turned = placement(rotation=rotation)[:3, :3]
    assert reading.linear_acceleration == pytest.approx(turned.T @ GRAVITY)
    assert reading.angular_velocity == (0, 0, 0)
    assert Rotation.from_quat(reading.orientation).as_matrix() == pytest.approx(turned)


def test_the_orientation_is_also_given_as_angles():
    reading = bench(device("imu", rotation=[20, -35, 130])).robot.read("It")
    assert np.degrees(reading.roll_pitch_yaw) == pytest.approx([20, -35, 130])


def test_on_a_circle_it_feels_the_pull_to_the_centre():
    sim = load(cart(devices=[device("imu", position=[100, 50, 0])]))
    sim.robot.drive(0.3, 1.5)
    sim.run(1)
    to_centre = np.array([-0.1, 0.3 / 1.5 - 0.05, 0])
    assert sim.robot.read("It").linear_acceleration == pytest.approx(1.5**2 * to_centre + GRAVITY)
    assert sim.robot.read("It").angular_velocity == pytest.approx([0, 0, 1.5])


@pytest.mark.parametrize("limits", [{}, {"max_acceleration": 400, "max_turn_acceleration": 90}])
def test_on_moving_joints_and_a_sliding_base_it_matches_finite_differences(limits):
    sim = load({"parts": MECANUM + GIMBAL, "devices": [device("imu", **ON_GIMBAL)], **limits}, OPEN_FLOOR, rate=5000)
    robot, period, poses, readings = sim.robot, 1 / 5000, [], []
    robot.drive(0.2, 0.8, 0.15)
    sim.board().set_servo("D5", 180)
    sim.board().set_servo("D6", 20)
    robot._rig.joint("Slide").command_velocity(0.25)
    sim.run(0.3)
    for _ in range(3):
        sim.step()
        poses.append(
            world_from_gimbal(robot.get_pose(), *(robot.joint_states[name] for name in ("Pan", "Slide", "Tilt")))
        )
        readings.append(robot.read("It"))
    before, now, after = poses
    acceleration = (before - 2 * now + after)[:3, 3] / period**2
    spin = Rotation.from_matrix(before[:3, :3].T @ after[:3, :3]).as_rotvec() / (2 * period)
    assert np.linalg.norm(acceleration) > 1
    assert readings[1].linear_acceleration == pytest.approx(now[:3, :3].T @ (acceleration + GRAVITY), abs=1e-3)
    assert readings[1].angular_velocity == pytest.approx(spin, abs=1e-3)
    assert Rotation.from_quat(readings[1].orientation).as_matrix() == pytest.approx(now[:3, :3])


def test_a_joint_that_starts_is_felt_for_one_step():
    parts = [wheel("Arm", spinner("D0"), 0, axis="+z", top_speed="2 rad/s") | {"wheel": None}]
    sim = bench(device("imu", part="Arm", position=[500, 0, 0]), parts=parts)
    sim.board().set_servo("D0", 180)
    for tangential in (0.5 * 2 / 0.01, 0):
        sim.step()
        assert sim.robot.read("It").linear_acceleration == pytest.approx([-0.5 * 2**2, tangential, 9.80665])
    sim.robot.reset()
    assert sim.robot.read("It").linear_acceleration == pytest.approx(GRAVITY)


def earth_centred(latitude, longitude, altitude):
    """Return a place, and the directions east, north and up there."""
    equator, pole, (phi, lam) = 6378137.0, 6356752.314245179, np.radians([latitude, longitude])
    up = np.array([math.cos(phi) * math.cos(lam), math.cos(phi) * math.sin(lam), math.sin(phi)])
    east, radii = np.array([-math.sin(lam), math.cos(lam), 0]), np.array([equator, equator, pole])
    return radii**2 * up / np.linalg.norm(radii * up) + altitude * up, np.array([east, np.cross(up, east), up])


@pytest.mark.parametrize("origin", [(0, 0, 0), (48.1, 11.6, 520), (-33.9, 180, -20), (90, 0, 2800)])
def test_gps_gives_the_world_position_and_its_place_on_earth(origin):
    settings = {"latitude": origin[0], "longitude": origin[1], "altitude": f"{origin[2]} m"}
    robot, random = bench(device("gps", **ON_GIMBAL, **settings), parts=GIMBAL).robot, np.random.default_rng(3)
    centre, axes = earth_centred(*origin)
    for far in (0, 0, 5000, -5000):
        expected = pose_gimbal(robot, random)[:3, 3] + (far, far, 0)
        robot.set_pose(robot.get_x() + far, robot.get_y() + far, robot.get_yaw())
        fix = robot.read("It")
        assert (fix.x, fix.y, fix.z) == pytest.approx(expected)
        assert abs(fix.longitude) <= 180
        place, _ = earth_centred(fix.latitude, fix.longitude, fix.altitude)
        assert axes @ (place - centre) == pytest.approx(expected, abs=1e-6)


def test_an_imu_does_not_feel_set_pose():
    sim = Simulation.load("rover")
    sim.robot.drive(0.3)
    sim.run(0.5)
    sim.robot.set_pose(1, -1, 2)
    sim.step()
    assert sim.robot.read("IMU").linear_acceleration == pytest.approx((0, 0, 9.80665), abs=1e-9)
