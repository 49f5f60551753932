"""Mecanum, omni and car-like bases and acceleration limits, against textbook formulas and the matrix exponential."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from builders import TOP_SPEED, TOP_SPIN, WHEEL_RADIUS, box, cart, load, room, spinner, wheel
from oracles import pose_after
from vrobot_sim import DesignError

HALF_LENGTH, HALF_WIDTH = 0.1, 0.12
CORNERS = {"FL": (100, 120), "FR": (100, -120), "RL": (-100, 120), "RR": (-100, -120)}
WHEELBASE, TRACK = 0.3, 0.2


def with_rollers(part, **settings):
    return part | {"wheel": part["wheel"] | settings}


def mecanum(ahead=0, axis="+y", **settings):
    wheels = [
        wheel(name, spinner(f"D{port}"), y, x + ahead, axis=axis if y < 0 else "+y")
        for port, (name, (x, y)) in enumerate(CORNERS.items())
    ]
    return {"parts": [with_rollers(each, type="mecanum") for each in wheels], **settings}


def kiwi():
    """Three omni wheels, 150 mm out, whose axles point away from the middle."""
    axles = [(math.cos(angle), math.sin(angle)) for angle in np.radians([60, 180, 300])]
    wheels = [wheel(f"W{n}", spinner(f"D{n}"), 150 * y, 150 * x, axis=[x, y, 0]) for n, (x, y) in enumerate(axles)]
    return {"parts": [with_rollers(each, type="omni") for each in wheels]}


def car(driven="rear", linked=False, axle=0, steered_ahead=300, **settings):
    """Steering of ±35° on D2 and D3, or on D2 alone if it is linked."""
    parts = []
    for port, (side, y) in enumerate((("Left", 100), ("Right", -100))):
        joint = {"type": "revolute", "position": [axle + steered_ahead, y, 0], "min": -35, "max": 35, "top_speed": 1e6}
        knuckle = {"name": f"{side} Knuckle", "joint": joint, "drive": {"type": "servo", "port": f"D{port + 2}"}}
        if linked and port:
            knuckle = {"name": "Right Knuckle", "joint": joint | {"mimic": {"part": "Left Knuckle"}}}
        drives = {place: spinner(f"D{port}") if place == driven else None for place in ("front", "rear")}
        front = wheel(f"{side} Front", drives["front"], 0) | {"parent": knuckle["name"]}
        parts += [knuckle, front, wheel(f"{side} Rear", drives["rear"], y, axle)]
    return {"parts": parts, **settings}


def driven(robot, *twist, seconds=2.0, **options):
    sim = load(robot, **options)
    sim.robot.drive(*twist)
    sim.run(seconds)
    return sim


TWISTS = [(0.2, 0, 0), (0, 0, 0.2), (0, 1, 0), (0.1, 0.5, -0.15), (-0.1, -0.7, 0.05)]


@pytest.mark.parametrize("twist", TWISTS)
@pytest.mark.parametrize("robot", [mecanum(), mecanum(ahead=70, axis="-y"), kiwi()], ids=["centred", "offset", "omni"])
def test_wheels_with_rollers_follow_any_twist_exactly(robot, twist):
    assert driven(robot, *twist).robot.get_pose() == pytest.approx(pose_after(2, *twist), abs=1e-9)


@pytest.mark.parametrize("twist", TWISTS)
def test_mecanum_wheels_spin_as_the_textbook_says(twist):
    forward, turn, left = twist
    swing = (HALF_LENGTH + HALF_WIDTH) * turn
    rims = [forward - left - swing, forward + left + swing, forward + left - swing, forward - left + swing]
    assert driven(mecanum(), *twist).robot.joint_states.velocity == pytest.approx(np.divide(rims, WHEEL_RADIUS))


def test_raw_ports_strafe_a_mecanum_robot_exactly_sideways():
    sim = load(mecanum())
    for port, position in enumerate((1, 180, 180, 1)):
        sim.board().set_servo(f"D{port}", position)
    sim.run(1)
    assert sim.robot.get_pose() == (0, pytest.approx(TOP_SPEED), 0)


def test_rollers_set_the_other_way_round_strafe_the_other_way():
    angles = (45, -45, -45, 45)
    sim = load({"parts": [with_rollers(p, roller_angle=a) for p, a in zip(mecanum()["parts"], angles, strict=True)]})
    for port, position in enumerate((1, 180, 180, 1)):
        sim.board().set_servo(f"D{port}", position)
    sim.run(1)
    assert sim.robot.get_pose() == pytest.approx((0, -TOP_SPEED, 0))


def test_a_diagonal_that_is_too_fast_keeps_its_direction():
    x, y, yaw = driven(mecanum(), 30, 0, 10, seconds=1).robot.get_pose()
    assert (x, y, yaw) == pytest.approx((0.75 * TOP_SPEED, 0.25 * TOP_SPEED, 0))


def test_omni_wheels_beside_a_plain_axle_turn_about_that_axle():
    front = [
        with_rollers(wheel(f"Omni {y}", spinner(f"D{n + 2}"), y, 200), type="omni") for n, y in enumerate((85, -85))
    ]
    sim = driven({"parts": cart()["parts"] + front}, 0.1, 0.8)
    assert sim.robot.get_pose() == pytest.approx(pose_after(2, 0.1, 0.8, 0), abs=1e-9)


@pytest.mark.parametrize("twist", [(0.3, 0), (0.3, 0.4), (0.3, -0.4), (-0.2, 0.3)])
@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("wheels", ["rear", "front"])
@pytest.mark.parametrize("steered_ahead", [300, -300])
def test_a_car_follows_the_arc_that_it_is_asked_for(twist, linked, wheels, steered_ahead):
    sim = driven(car(wheels, linked, steered_ahead=steered_ahead), *twist)
    assert sim.robot.get_pose() == pytest.approx(pose_after(2, *twist, 0), abs=1e-9)


def test_a_cars_wheels_steer_by_ackermanns_geometry():
    robot = driven(car(), 0.3, 0.3).robot  # a radius of 1 m
    assert robot.get_joint("Left Knuckle") == pytest.approx(math.degrees(math.atan(WHEELBASE / (1 - TRACK / 2))))
    assert robot.get_joint("Right Knuckle") == pytest.approx(math.degrees(math.atan(WHEELBASE / (1 + TRACK / 2))))


def test_a_base_ahead_of_the_fixed_axle_swings_out():
    sim = driven(car(axle=-150), 0.3, 0.4)
    assert sim.robot.get_pose() == pytest.approx(pose_after(2, 0.3, 0.4, 0.4 * 0.15), abs=1e-9)


def test_slow_steering_on_raw_ports_follows_the_bicycle_model():
    robot = car(linked=True)
    robot["parts"][0]["joint"]["top_speed"] = 10
    sim = load(robot, rate=2000)
    for port in ("D0", "D1", "D2"):
        sim.board().set_servo(port, 180)
    sim.run(5)

    def bicycle(time, pose):
        angle = math.radians(min(10 * time, 35))
        return TOP_SPEED * np.array([math.cos(pose[2]), math.sin(pose[2]), math.tan(angle) / WHEELBASE])

    x, y, yaw = solve_ivp(bicycle, (0, 5), [0, 0, 0], rtol=1e-10, atol=1e-12).y[:, -1]
    assert sim.robot.get_pose() == pytest.approx((x, y, math.remainder(yaw, math.tau)), abs=1e-3)


def test_a_turn_that_is_too_tight_becomes_the_tightest_one_with_one_warning(caplog):
    radius = WHEELBASE / math.tan(math.radians(35)) + TRACK / 2
    sim = driven(car(), 0.2, 5)
    sim.robot.drive(0.2, 6)
    assert sim.robot.get_pose() == pytest.approx(pose_after(2, 0.2, 0.2 / radius, 0), abs=1e-9)
    assert [f"less than {radius:.3g} m" in record.message for record in caplog.records] == [True]


def test_a_car_cannot_turn_on_the_spot_not_even_against_a_wall(caplog):
    assert driven(car(), 0, 1).robot.get_pose() == (0, 0, 0)
    assert "turn on the spot" in caplog.text
    sim = driven(car(), 0.3, 0.1, seconds=5, world=room(box(1000, 0, 100, 4000)))
    stopped = sim.robot.get_pose()
    sim.run(2)
    assert stopped.x == pytest.approx(0.83)
    assert sim.robot.get_pose() == pytest.approx(stopped, abs=1e-8)


def test_a_car_needs_an_axle_that_is_not_steered():
    with pytest.raises(DesignError, match=r"Left Front.*needs an axle that is not steered"):
        load({"parts": [part for part in car("front")["parts"] if "Rear" not in part["name"]]})


@pytest.mark.parametrize("rate", [7, 100, 1000])
def test_an_acceleration_limit_gives_the_distances_of_school_physics_at_any_rate(rate):
    sim = driven(cart(max_acceleration="0.25 m/s2"), 0.4, seconds=1, rate=rate)
    assert sim.robot.get_x() == pytest.approx(0.25 / 2)
    sim.run(2)
    cruised = 0.4**2 / (2 * 0.25) + 0.4 * (3 - 0.4 / 0.25)
    assert sim.robot.get_x() == pytest.approx(cruised)
    sim.robot.drive(0)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(cruised + 0.4**2 / (2 * 0.25))
    assert not sim.robot.joint_states.velocity.any()


def test_the_tighter_limit_paces_both_so_that_the_curve_is_kept():
    sim = driven(cart(max_acceleration="10 m/s2", max_turn_acceleration="0.5 rad/s2"), 0.2, 1, seconds=2)
    assert sim.robot.get_pose() == pytest.approx(pose_after(1, 0.2, 1, 0), abs=1e-9)


def test_limits_hold_for_raw_ports_and_sideways_too():
    sim = load(mecanum(max_acceleration=100))
    for port, position in enumerate((1, 180, 180, 1)):
        sim.board().set_servo(f"D{port}", position)
    sim.run(2)
    assert sim.robot.get_y() == pytest.approx(0.2)
    sim.run(4)
    assert abs(sim.robot.joint_states.velocity) == pytest.approx(TOP_SPIN)


def test_a_car_brakes_within_its_limit():
    sim = driven(car(max_acceleration=200), 0.4, seconds=3)
    sim.robot.drive(0)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(0.4 * 3)


def test_a_car_is_steered_through_a_chain_of_mimics_from_a_servo_horn():
    robot = car(linked=True)
    horn = {"type": "revolute", "min": -40, "max": 60, "top_speed": 1e6}
    robot["parts"][0] |= {"drive": None}
    robot["parts"][0]["joint"] |= {"mimic": {"part": "Horn", "multiplier": -0.5, "offset": 5}}
    robot["parts"].append({"name": "Horn", "joint": horn | {"home": 10}, "drive": {"type": "servo", "port": "D2"}})
    for turn, angle in ((0.2, math.atan(0.3)), (9, math.radians(25)), (-9, math.radians(-25))):
        joints = driven(robot, 0.2, turn).robot.joint_states
        assert (joints["Left Knuckle"], joints["Right Knuckle"]) == pytest.approx((angle, angle))


def test_the_floor_turns_wheels_that_have_no_drive():
    sim = driven(car(), 0.2, 0.2)
    spins = dict(zip(sim.robot.joint_states.name, sim.robot.joint_states.velocity, strict=True))
    rims = [0.2 * math.hypot(0.3, 1 - y) for y in (0.1, -0.1)]
    assert [spins["left_front"], spins["right_front"]] == pytest.approx([rim / 0.04 for rim in rims])
    robot = mecanum()
    robot["parts"].append(wheel("Tracker", None, 0, x=50, axis="-x") | {"wheel": {"type": "omni", "radius": 20}})
    sim = driven(robot, 0.1, 0.5, 0.15)
    assert sim.robot.joint_states["Tracker"] == pytest.approx(2 * (0.15 + 0.5 * 0.05) / 0.02)
    sim.robot.set_joint("Tracker", 30)
    sim.run(1)
    assert sim.robot.get_joint("Tracker") == 30
