"""How wheels move the base, against closed forms."""

import math

import numpy as np
import pytest

from builders import HALF_TRACK, TOP_SPEED, TOP_SPIN, WHEEL_RADIUS, box, cart, load, part, room, spinner, wheel
from oracles import pose_after
from vrobot_sim import CommandError, DesignError, Simulation

PWM = [{"type": "pwm_motor", "port": f"D{n}", "direction_port": f"D{n + 1}"} for n in (0, 2)]
BRIDGES = [{"type": "h_bridge", "port_a": f"D{n}", "port_b": f"D{n + 1}", "enable_port": f"D{n + 2}"} for n in (0, 3)]


def close(pose):
    return pytest.approx(pose, abs=1e-9)


def driven(robot, seconds, *twist, **options):
    sim = load(robot, **options)
    sim.robot.drive(*twist)
    sim.run(seconds)
    return sim.robot.get_pose()


def ported(robot, seconds, **positions):
    sim = load(robot)
    for port, position in positions.items():
        sim.board(0).set_servo(port, position)
    sim.run(seconds)
    return sim.robot.get_pose()


def without(drive, key):
    return drive | {key: None}


def state(sim):
    joints = sim.robot.joint_states
    numbers = [sim.robot.get_pose(), joints.position, joints.velocity, sim.robot.get_lidar_scan()]
    return sim.time_ns, np.concatenate(numbers).tobytes()


def test_one_turn_of_the_wheels_rolls_one_circumference():
    assert ported(cart(), 0.5, D0=180, D1=180) == (pytest.approx(math.tau * WHEEL_RADIUS), 0, 0)


@pytest.mark.parametrize(
    ("d0", "d1", "left", "right"), [(1, 180, -1, 1), (90, 180, 0, 1), (135, 1, 0.5, -1), (180, 135, 1, 0.5)]
)
def test_two_wheels_make_a_differential_drive(d0, d1, left, right):
    forward, turn = TOP_SPEED * (left + right) / 2, TOP_SPEED * (right - left) / (2 * HALF_TRACK)
    assert ported(cart(), 3, D0=d0, D1=d1) == close(pose_after(3, forward, turn))


@pytest.mark.parametrize("rate", [0.1, 1, 7, 100, 10_000])
@pytest.mark.parametrize("twist", [(0.3, 0), (0.2, 0.5), (-0.1, 3), (0, -2), (0.3, 1e-9)])
def test_a_path_does_not_depend_on_the_step_rate(rate, twist):
    assert driven(cart(), 10, *twist, rate=rate) == close(pose_after(10, *twist))


def test_arcs_join_up_from_any_start():
    sim = load(cart(), {"floor": {"walls": False}, "start": {"position": [500, -200], "heading": 400}})
    expected = (0.5, -0.2, math.radians(40))
    for forward, turn in np.random.default_rng(0).uniform(-1, 1, (30, 2)) * (0.3, 2):
        assert sim.robot.get_pose() == close(expected)
        sim.robot.drive(forward, turn)
        sim.run(1.5)
        expected = pose_after(1.5, forward, turn, start=expected)
    assert (sim.robot.get_x(), sim.robot.get_y(), sim.robot.get_yaw()) == close(expected)


@pytest.mark.parametrize("ports", [("D0", "D1", "D0", "D1"), ("D0", "D1", "D2", "D3")])
def test_four_wheels_make_a_skid_steer(ports, caplog):
    places = [(100, 70), (-100, 70), (100, -70), (-100, -70)]
    robot = {"parts": [wheel(f"W{y} {x}", spinner(port), y, x) for port, (y, x) in zip(ports, places, strict=True)]}
    assert ported(robot, 2, D0=135, D1=180, D2=135, D3=180) == close(pose_after(2, 0.75 * TOP_SPEED, TOP_SPEED / 0.4))
    assert driven(robot, 2, 0.2, -1) == close(pose_after(2, 0.2, -1))
    assert not caplog.records


@pytest.mark.parametrize("x", [-60, 150])
def test_a_robot_turns_about_the_middle_of_its_axle(x):
    expected = (x / 1000 * (1 - math.cos(2)), -x / 1000 * math.sin(2), 2)
    assert driven(cart(x=x), 2, 0, 1) == close(expected)


def test_unequal_wheels_at_unequal_distances_roll_without_slip():
    robot = {
        "parts": [wheel("L", spinner("D0"), 120, radius=30), wheel("R", spinner("D1"), -50, radius=55, top_speed=360)]
    }
    left, right = 0.030 * TOP_SPIN, 0.055 * TOP_SPIN / 2
    turn = (right - left) / 0.170
    assert ported(robot, 3, D0=180, D1=180) == close(pose_after(3, left + 0.120 * turn, turn))
    assert driven(robot, 3, 0.2, 0.7) == close(pose_after(3, 0.2, 0.7))
    assert driven(robot, 3, 9, 0) == close((3 * right, 0, 0))


def test_a_wheel_rolls_by_its_axle_in_the_base_frame():
    hub = {"name": "Hub", "joint": {"position": [0, -50, 0], "rotation": [90, 0, 0]}}
    right = wheel("R", spinner("D1"), 0, radius=40, axis="+z") | {"parent": "Hub"}  # so its axle is -Y, at y = -90
    robot = {"parts": [wheel("L", spinner("D0"), 90), right, hub]}
    assert ported(robot, 1, D0=180, D1=1) == close((TOP_SPEED, 0, 0))
    assert driven(robot, 2, 0.1, 1) == close(pose_after(2, 0.1, 1))


@pytest.mark.parametrize(("given", "radius"), [(True, 0.06), ({"radius": 25}, 0.025)])
def test_a_wheels_radius_is_half_its_shapes_diameter_unless_given(given, radius):
    tyre = {"shape": {"type": "cylinder", "diameter": 120, "length": 20}, "wheel": given}
    robot = {"parts": [each | tyre for each in cart()["parts"]]}
    assert ported(robot, 1, D0=180, D1=180).x == pytest.approx(radius * TOP_SPIN)


@pytest.mark.parametrize("lean", [lambda t: [t, 1, 0], lambda t: [0, 1, t]])
def test_an_axle_may_be_one_degree_off_and_no_more(lean):
    def robot(degrees):
        axis = lean(math.tan(math.radians(degrees)))
        return {"parts": [wheel("L", spinner("D0"), 85, axis=axis), wheel("R", spinner("D1"), -85)]}

    assert driven(robot(1), 1, 0.2) == close((0.2, 0, 0))
    with pytest.raises(DesignError, match=r"'L' is 1\.01°"):
        load(robot(1.01))


@pytest.mark.parametrize("drives", [(spinner("D0", stop=70), spinner("V1")), PWM, BRIDGES, (PWM[0], BRIDGES[1])])
@pytest.mark.parametrize("invert", [False, True])
def test_drive_is_exact_through_every_kind_of_motor_even_inside_the_dead_band(drives, invert):
    sim = load(cart(drives[0], drives[1] | {"invert": invert}))
    for twist in [(0.2, 0.5), (-0.2, 0.5), (0, 0.01), (0.001, 0), (0.085, 1), (0, 0)]:
        sim.robot.set_pose(0, 0, 0)
        sim.robot.drive(*twist)
        sim.run(60)
        assert sim.robot.get_pose() == close(pose_after(60, *twist))


@pytest.mark.parametrize(("forward", "turn"), [(5, 0), (0, -100), (2, 3), (-1, 20), (0.5, 0.1), (1e308, -1e308)])
def test_a_request_that_is_too_fast_is_scaled_down_keeping_its_curvature(forward, turn):
    scale = TOP_SPEED / (abs(forward) + abs(turn) * HALF_TRACK)
    assert driven(cart(), 2, forward, turn) == close(pose_after(2, forward * scale, turn * scale))


def test_drive_works_through_the_ports():
    robot = cart()
    robot["parts"].append(part("Needle", {"type": "servo", "port": "D0", "calibration": [[1, 1], [180, 180]]}))
    sim = load(robot)
    sim.robot.drive(TOP_SPEED / 100)
    sim.run(1)
    assert sim.robot.get_joint("Needle") == pytest.approx(90.9)
    sim.board(0).set_servo("D0", 90.9)  # the same position, but now the dead band applies
    sim.step()
    assert sim.robot.joint_states.velocity[:2] == pytest.approx([0, TOP_SPIN / 100])


@pytest.mark.parametrize(
    ("right", "words"),
    [
        (without(BRIDGES[1], "enable_port"), "'Right'.*enable_port"),
        (without(PWM[1], "direction_port"), "'Right'.*direction_port"),
        ({"type": "servo", "port": "D1"}, "'Right'.*continuous_servo"),
    ],
)
def test_a_drive_that_cannot_give_the_speed_refuses_and_no_wheel_moves(right, words):
    sim = load(cart(right=right))
    with pytest.raises(CommandError, match=words):
        sim.robot.drive(-0.1)
    sim.run(1)
    assert sim.robot.get_pose() == (0, 0, 0)


def test_motors_that_cannot_reverse_can_still_pivot_on_one_wheel():
    sim = load(cart(*(without(drive, "direction_port") for drive in PWM)))
    for turn in np.linspace(-2, 2, 41):
        sim.reset()
        sim.robot.drive(round(abs(turn) * HALF_TRACK, 6), round(turn, 6))
        sim.run(1)
        assert sim.robot.get_pose() == close(pose_after(1, abs(turn) * HALF_TRACK, turn))


def test_wheels_that_need_different_signals_on_one_port_get_one_warning(caplog):
    sim = load(cart(BRIDGES[0], BRIDGES[1] | {"enable_port": "D2"}))
    sim.robot.drive(0.2)
    sim.robot.drive(0, 1)
    assert not caplog.records
    sim.robot.drive(0.2, 1)
    sim.robot.drive(0.2, 2)
    (message,) = caplog.messages
    assert "D2" in message


def test_wheels_in_one_line_ignore_a_turn_with_one_warning(caplog):
    assert driven({"parts": [wheel("Only", spinner("D0"), 85)]}, 1, 0.1, 2) == close((0.1, 0, 0))
    (message,) = caplog.messages
    assert "cannot turn" in message


def test_plain_wheels_ignore_sideways_with_one_warning(caplog):
    sim = load(cart())
    sim.robot.drive(0.1, sideways=1)
    sim.robot.drive(0.2, 0.5, sideways=1e300)
    sim.run(1)
    assert sim.robot.get_pose() == close(pose_after(1, 0.2, 0.5))
    (message,) = caplog.messages
    assert "sideways" in message


@pytest.mark.parametrize("bad", [(math.nan, 0, 0), (0, math.inf, 0), (0, 0, None)])
def test_a_bad_twist_or_pose_is_refused_and_changes_nothing(bad):
    sim = load(cart())
    sim.robot.drive(0.1)
    for command in (sim.robot.drive, sim.robot.set_pose):
        with pytest.raises(CommandError, match="finite"):
            command(*bad)
    sim.run(1)
    assert sim.robot.get_pose() == close((0.1, 0, 0))


def test_a_held_wheel_is_a_pivot_and_setting_it_does_not_roll_the_base():
    sim = load(cart())
    sim.robot.drive(0.17)
    sim.robot.set_joint("Left", 1000)
    sim.run(1)
    assert sim.robot.get_pose() == close(pose_after(1, 0.085, 1))


def test_batching_and_watching_leave_the_same_bits():
    def run(batches):
        sim, states = Simulation.load("rover"), []
        for forward, turn, pan in np.random.default_rng(1).uniform((0.2, -0.3, 1), (0.5, 0.3, 180), (6, 3)):
            sim.robot.drive(forward, turn)
            sim.board(0).set_servo("D2", pan)
            for steps in batches:
                sim.step(steps)
                seen = state(sim)
            states.append(seen)
        return states

    assert run([1000]) == run([1] * 1000) == run([7, 0, 593, 400])


def test_a_very_long_batch_leaves_the_same_bits_as_short_ones():
    whole, pieces = Simulation.load("rover"), Simulation.load("rover")
    for sim, batches in ((whole, [25_000]), (pieces, [125] * 200)):
        sim.robot.drive(0.4, 0.2)
        for steps in batches:
            sim.step(steps)
    assert state(whole) == state(pieces)


@pytest.mark.parametrize("whole_simulation", [False, True])
def test_reset_restores_pose_and_joints_and_releases_ports_while_time_goes_on(whole_simulation):
    sim = Simulation.load("rover", world={"start": {"position": [300, 400], "heading": 90}})
    sim.robot.drive(0.2, 1)
    sim.board(0).set_servo("D2", 180)
    sim.board(0).set_servo_speed("D2", 9)
    sim.robot.set_joint("Tilt", 20)
    sim.run(1)
    (sim if whole_simulation else sim.robot).reset()
    assert not sim.robot.joint_states.velocity.any()
    sim.run(1)
    assert sim.time == 2
    assert sim.robot.get_pose() == close((0.3, 0.4, math.pi / 2))
    assert not sim.robot.joint_states.position.any()
    sim.board(0).set_servo("D2", 180)
    sim.board(0).set_servo("D3", 180)
    sim.run(0.1)
    assert (sim.robot.get_joint("Pan"), sim.robot.get_joint("Tilt")) == pytest.approx((30, 30))


def test_a_run_after_a_reset_of_time_repeats_the_first_bit_for_bit():
    sim = load(cart(devices=[{"name": "L", "type": "lidar", "noise": 10}]), room())
    states = []
    for _ in range(2):
        sim.robot.drive(0.5, 0.1)
        sim.run(12)
        states.append(state(sim))
        sim.reset(time=True)
    assert states[0] == states[1]


def test_set_pose_wraps_the_yaw_and_leaves_the_wheels_running():
    sim = load(cart())
    sim.robot.drive(0.1, 0.3)
    sim.robot.set_pose(1, -2, 0.5 + 3 * math.tau)
    assert sim.robot.get_pose() == close((1, -2, 0.5))
    sim.run(2)
    assert sim.robot.get_pose() == close(pose_after(2, 0.1, 0.3, start=(1, -2, 0.5)))


@pytest.mark.parametrize(("x", "y", "words"), [(1, 0, "'Crate'"), (0.69, 0, "'Crate'"), (0, -2.9, "wall at -Y")])
def test_set_pose_refuses_a_place_inside_something_and_offers_a_clear_one(x, y, words):
    robot = load(cart(), room(box(1000, 0, 400, 400) | {"name": "Crate"})).robot
    with pytest.raises(CommandError, match=words) as refusal:
        robot.set_pose(x, y, 1)
    assert robot.get_pose() == (0, 0, 0)
    offered = [float(number) for number in str(refusal.value).rpartition("(")[2].rstrip(").").split(",")]
    robot.set_pose(*offered)
    assert math.dist(robot.get_pose()[:2], (x, y)) < 0.4
