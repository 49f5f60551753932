"""How ports move joints: each rule of each drive, at the edges of its range."""

import math

import numpy as np
import pytest

from builders import load, part, spinner
from vrobot_sim import CommandError, UnknownNameError

SERVO = {"type": "servo", "port": "D0"}
PWM = {"type": "pwm_motor", "port": "D0", "direction_port": "D1"}
BRIDGE = {"type": "h_bridge", "port_a": "D0", "port_b": "D1"}


def bench(drive, servo_range=(1, 180), **joint):
    """One joint, J, whose top speed is 100 a second."""
    sim = load({"servo_range": servo_range, "parts": [part("J", drive, top_speed=100, **joint)]})
    return sim, sim.board(0)


def joint_after(sim, seconds):
    sim.run(seconds)
    return sim.robot.get_joint("J")


def speed(sim):
    before = sim.robot.get_joint("J")
    return joint_after(sim, 1) - before


def warnings(caplog):
    return [
        record.getMessage() for record in caplog.records if (record.name, record.levelname) == ("vrobot", "WARNING")
    ]


@pytest.mark.parametrize("kind", ["revolute", "continuous", "prismatic"])
@pytest.mark.parametrize(("position", "value"), [(1, -90), (180, 90), (90.5, 0), (90, -90 / 179), (45.75, -45)])
def test_a_servo_maps_1_to_minus_90_and_180_to_90(kind, position, value):
    sim, board = bench(SERVO, type=kind)
    board.set_servo("D0", position)
    assert joint_after(sim, 1) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("rows", [[[40, 60], [140, -20]], [[140, -20], [40, 60]], [[40, "6 cm"], [140, "-0.02 m"]]])
@pytest.mark.parametrize(("position", "value"), [(1, 60), (40, 60), (65, 40), (140, -20), (180, -20)])
def test_a_servo_follows_its_calibration_and_holds_at_the_nearer_row(rows, position, value):
    sim, board = bench(SERVO | {"calibration": rows}, type="prismatic")
    board.set_servo("D0", position)
    assert joint_after(sim, 1) == pytest.approx(value)


@pytest.mark.parametrize(
    ("port", "servo_speed", "expected"),
    [("D0", 0, 100), ("D23", 1, 50), ("D0", 9, 10), ("D0", 255, 100 / 256), ("V0", 9, 100), ("V500", 255, 100)],
)
def test_servo_speed_slows_a_d_port_but_not_a_v_port(port, servo_speed, expected):
    sim, board = bench(SERVO | {"port": port})
    board.set_servo_speed(port, servo_speed)
    board.set_servo(port, 180)
    assert joint_after(sim, 0.5) == pytest.approx(expected / 2)
    assert sim.robot.joint_states.velocity[0] == pytest.approx(math.radians(expected))


def test_a_new_servo_speed_applies_to_a_move_under_way():
    sim, board = bench(SERVO)
    board.set_servo("D0", 180)
    sim.run(0.2)
    board.set_servo_speed("D0", 3)
    assert joint_after(sim, 1) == pytest.approx(20 + 25)


def test_a_released_servo_stays_put_until_it_is_sent_a_position():
    sim, board = bench(SERVO, home=10)
    assert joint_after(sim, 1) == pytest.approx(10)
    board.set_servo("D0", 180)
    sim.run(0.3)
    board.release_servo("D0")
    assert joint_after(sim, 1) == pytest.approx(40)
    assert sim.robot.joint_states.velocity[0] == 0
    board.set_servo("D0", 1)
    assert joint_after(sim, 0.1) == pytest.approx(30)


@pytest.mark.parametrize("port", ["D0", "V3"])
@pytest.mark.parametrize(
    ("position", "share"),
    [(1, -1), (45.5, -0.5), (87.99, -2.01 / 89), (88, 0), (90, 0), (92, 0), (92.01, 2.01 / 90), (135, 0.5), (180, 1)],
)
def test_a_continuous_servo_turns_in_proportion_outside_its_dead_band(port, position, share):
    sim, board = bench(spinner(port))
    board.set_servo_speed(port, 9)
    board.set_servo(port, position)
    assert speed(sim) == pytest.approx(100 * share)


@pytest.mark.parametrize(
    ("settings", "position", "share"),
    [
        ({"invert": True}, 1, 1),
        ({"stop": 60}, 120, 0.5),
        ({"stop": 60}, 1, -1),
        ({"stop": 60, "dead_band": 10}, 50, 0),
        ({"dead_band": 0}, 90.9, 0.01),
        ({"dead_band": 0.3}, 90.3, 0),
        ({"dead_band": 0.7}, 90.7, 0),
        ({"stop": 91.3, "dead_band": 1.4}, 92.7, 0),
    ],
)
def test_a_continuous_servo_obeys_its_settings(settings, position, share):
    sim, board = bench(spinner("D0", **settings))
    board.set_servo("D0", position)
    assert speed(sim) == pytest.approx(100 * share)


def test_a_released_continuous_servo_stops():
    sim, board = bench(spinner("D0"))
    board.set_servo("D0", 180)
    sim.run(5)
    board.release_servo("D0")
    assert joint_after(sim, 1) == pytest.approx(500)


@pytest.mark.parametrize(
    ("position", "angle", "share"), [(500, -90, -1), (1500, 0, 0), (1502, 0.18, 0), (2000, 45, 0.5), (2500, 90, 1)]
)
def test_both_kinds_of_servo_follow_a_changed_range(position, angle, share, caplog):
    for drive, expected in ((SERVO, angle), (spinner("D0"), 100 * share)):
        sim, board = bench(drive, servo_range=(500, 2500))
        board.set_servo("D0", position)
        assert joint_after(sim, 1) == pytest.approx(expected)
    assert warnings(caplog) == []


@pytest.mark.parametrize("duty", [0, 0.01, 37.5, 100])
@pytest.mark.parametrize(
    ("high", "invert", "sign"), [(False, False, 1), (True, False, -1), (False, True, -1), (True, True, 1)]
)
def test_a_pwm_motor_follows_its_duty_and_direction(duty, high, invert, sign):
    sim, board = bench(PWM | {"invert": invert})
    board.set_pwm("D0", duty)
    board.set_digital("D1", high)
    assert speed(sim) == pytest.approx(sign * duty)


def test_a_pwm_motor_needs_no_direction_port():
    sim, board = bench({"type": "pwm_motor", "port": "D0"})
    board.set_pwm("D0", 40)
    board.set_digital("D1", True)
    assert speed(sim) == pytest.approx(40)


@pytest.mark.parametrize(("a", "b", "sign"), [(False, False, 0), (True, False, 1), (False, True, -1), (True, True, 0)])
@pytest.mark.parametrize(
    ("settings", "duty", "expected"),
    [({}, 30, 100), ({"invert": True}, 30, -100), *(({"enable_port": "D2"}, duty, duty) for duty in (0, 30, 100))],
)
def test_an_h_bridge_turns_only_while_a_and_b_differ(a, b, sign, settings, duty, expected):
    sim, board = bench(BRIDGE | settings)
    board.set_digital("D0", a)
    board.set_digital("D1", b)
    board.set_pwm("D2", duty)
    assert speed(sim) == pytest.approx(sign * expected)


def test_an_enable_port_is_off_until_written_and_full_when_high():
    sim, board = bench(BRIDGE | {"enable_port": "D2"})
    board.set_digital("D0", True)
    assert speed(sim) == 0
    board.set_digital("D2", True)
    assert speed(sim) == pytest.approx(100)


def test_a_signal_of_another_kind_replaces_the_last():
    sim = load({"parts": [part("Servo", spinner("D0")), part("Motor", PWM)]})
    sim.board(0).set_servo("D0", 180)
    sim.step()
    assert sim.robot.joint_states.velocity == pytest.approx([math.tau, 0])
    sim.board(0).set_pwm("D0", 50)
    sim.board(0).release_servo("D0")
    sim.step()
    assert sim.robot.joint_states.velocity == pytest.approx([0, math.pi])


def test_joints_share_a_port_but_boards_do_not():
    mirrored = SERVO | {"calibration": [[1, 30], [180, -30]]}
    sim = load({"parts": [part("A", SERVO), part("B", mirrored), part("C", SERVO | {"board": 3})]})
    sim.board(0).set_servo("D0", 180)
    sim.run(1)
    assert [sim.robot.get_joint(name) for name in "ABC"] == pytest.approx([90, -30, 0])
    sim.board(3).set_servo("D0", 1)
    sim.run(1)
    assert [sim.robot.get_joint(name) for name in "ABC"] == pytest.approx([90, -30, -90])
    with pytest.raises(UnknownNameError, match="0, 3"):
        sim.board(1)


@pytest.mark.parametrize("kind", ["revolute", "prismatic"])
@pytest.mark.parametrize("drive", [SERVO, spinner("D0")])
def test_nothing_passes_min_or_max(kind, drive):
    sim, board = bench(drive, type=kind, min=-12, max=24)
    for position, limit in ((180, 24), (1, -12)):
        board.set_servo("D0", position)
        path = [joint_after(sim, 0.01) for _ in range(100)]
        assert all(-12 <= value <= 24 for value in path)
        assert path[-1] == limit
        assert sim.robot.joint_states.velocity[0] == 0


@pytest.mark.parametrize(("joint", "home"), [({}, 0), ({"home": 25}, 25), ({"min": 10}, 10), ({"max": -5}, -5)])
def test_an_undriven_joint_stays_at_home_and_returns_there(joint, home):
    sim, board = bench(None, type="revolute", **joint)
    board.set_servo("D0", 180)
    assert joint_after(sim, 1) == pytest.approx(home)
    sim.robot.set_joint("J", -40 if home < 0 else 40)
    sim.robot.release_joint("J")
    assert joint_after(sim, 1) == pytest.approx(home)


def test_a_held_joint_ignores_its_drive_until_it_is_released():
    sim, board = bench(SERVO)
    board.set_servo("D0", 180)
    sim.robot.set_joint("J", 50)
    assert sim.robot.get_joint("J") == pytest.approx(50)
    board.set_servo("D0", 1)
    assert joint_after(sim, 1) == pytest.approx(50)
    sim.robot.release_joint("J")
    assert joint_after(sim, 0.2) == pytest.approx(30)


@pytest.mark.parametrize(("kind", "si"), [("revolute", math.pi / 180), ("prismatic", 0.001)])
def test_get_joint_gives_back_what_was_set_and_joint_states_gives_si(kind, si, caplog):
    sim, _ = bench(None, type=kind, min=-89.7, max=89.7)
    for value in np.arange(-897, 898, 3) / 10:
        sim.robot.set_joint("J", value)
        assert sim.robot.get_joint("J") == value
        assert sim.robot.joint_states["J"] == pytest.approx(value * si)
    assert warnings(caplog) == []


@pytest.mark.parametrize(
    ("drive", "command", "expected", "limits"),
    [
        (spinner("D0"), lambda sim, extra: sim.board(0).set_servo("D0", 180 + extra), 100, "1 to 180"),
        (spinner("D0"), lambda sim, extra: sim.board(0).set_servo("d0", 1 - extra), -100, "1 to 180"),
        (PWM, lambda sim, extra: sim.board(0).set_pwm("D0", 100 + extra), 100, "0 to 100"),
        (PWM, lambda sim, extra: sim.board(0).set_pwm("D0", -extra), 0, "0 to 100"),
        (SERVO, lambda sim, extra: sim.board(0).set_servo_speed("D0", -extra), 0, "0 to 255"),
        (SERVO, lambda sim, extra: sim.robot.set_joint("J", 150 + extra), 150, "-150 to 150"),
    ],
)
def test_a_value_out_of_range_is_clamped_with_one_warning(drive, command, expected, limits, caplog):
    sim, _ = bench(drive, type="revolute", min=-150, max=150)
    for extra in (1, 1e300, 0.001):
        command(sim, extra)
    assert joint_after(sim, 1) == pytest.approx(expected)
    (message,) = warnings(caplog)
    assert limits in message


NOT_NUMBERS = [math.nan, math.inf, -math.inf, None, "90", [1, 2], 10**400, 1j]


@pytest.mark.parametrize(
    ("method", "arguments", "words"),
    [
        *(("set_servo", (port, 1), "D0 to D23") for port in ("D24", "D-1", "ADC0", "", "X1", 0, None)),
        ("set_pwm", ("V0", 1), "D0 to D23"),
        ("set_digital", ("V0", True), "D0 to D23"),
        ("release_servo", ("D99",), "D0 to D23"),
        *(("set_digital", ("D0", bad), "True or False") for bad in ("low", None, 2, math.nan, np.array([1, 0]))),
        ("set_joint", ("K", 1), "Choose from: J"),
        ("release_joint", (["J"],), "Choose from: J"),
        ("drive", (0.1,), "no wheels"),
    ],
)
def test_a_refused_command_names_the_cause_and_changes_nothing(method, arguments, words):
    sim, board = bench(spinner("D0"))
    board.set_servo("D0", 135)
    with pytest.raises(CommandError, match=words):
        getattr(board if hasattr(board, method) else sim.robot, method)(*arguments)
    assert speed(sim) == pytest.approx(50)


def test_what_is_not_a_finite_number_is_refused_and_changes_nothing():
    sim, board = bench(spinner("D0"))
    board.set_servo("D0", 135)
    commands = [
        (board.set_servo, "D0"),
        (board.set_servo_speed, "D0"),
        (board.set_pwm, "D0"),
        (sim.robot.set_joint, "J"),
    ]
    for command, target in commands:
        for bad in NOT_NUMBERS:
            with pytest.raises(CommandError, match="finite number"):
                command(target, bad)
    assert speed(sim) == pytest.approx(50)


def test_ports_and_numbers_are_taken_as_people_write_them():
    sim, board = bench(PWM)
    board.set_pwm(" d00 ", np.float32(25))
    board.set_digital("d 1", np.True_)
    assert speed(sim) == pytest.approx(-25)
    board.set_digital("D1", 0)
    assert speed(sim) == pytest.approx(25)
