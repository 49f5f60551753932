"""Grippers and intakes."""

import math

import pytest

from builders import FOOTPRINT, cart, load, part
from device_bench import ball, bench, device, with_pieces
from vrobot_sim import Simulation

CLAW = device("gripper", port="D4", position=[200, 0, 30])
INTAKE = device("intake", port="D4", reverse_port="D5", position=[150, 0, 30], capacity=2)


def held(sim):
    return sim.robot.read("It").held


def holding(*pieces, **settings):
    sim = load(cart(devices=[CLAW | settings]), with_pieces(*(pieces or [ball(200, 0)])))
    sim.board().set_digital("D4", True)
    sim.step()
    return sim


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize(
    ("write", "high", "low"), [("set_digital", True, False), ("set_pwm", 5, 0), ("set_servo", 91, 90)]
)
def test_a_gripper_picks_up_carries_and_puts_down(write, high, low, invert):
    sim = load(cart(devices=[CLAW | {"invert": invert}]), with_pieces(ball(210, 10)))
    send, (close, release) = getattr(sim.board(), write), (low, high) if invert else (high, low)
    sim.step()
    send("D4", close)
    assert held(sim) == ()
    sim.step()
    assert (held(sim), sim.world.pieces[1].held_by) == ((1,), "robot")
    sim.robot.drive(0, math.pi / 2)
    sim.run(1)
    sim.robot.drive(0)
    send("D4", release)
    sim.step()
    assert (held(sim), sim.world.pieces[1].held_by) == ((), None)
    assert sim.world.pieces[1].pose[:2] == pytest.approx((0, 0.2))


def test_it_shares_a_port_with_a_finger_and_keeps_hold_when_that_is_released():
    finger = part("Finger", {"type": "servo", "port": "D4"}, type="revolute")
    sim = bench(CLAW | {"threshold": 150}, parts=[finger], world=with_pieces(ball(200, 0)))
    for position, expected in ((140, ()), (180, (1,))):
        sim.board().set_servo("D4", position)
        sim.run(1)
        assert held(sim) == expected
    sim.board().release_servo("D4")
    sim.run(1)
    assert (held(sim), sim.robot.get_joint("Finger")) == ((1,), 90)


def test_it_takes_the_nearest_piece_of_its_kinds_that_touches_its_reach():
    assert held(holding(ball(260, 0))) == (1,)
    assert held(holding(ball(260.01, 0))) == held(holding(position=[200, 0, 90.01])) == ()
    assert held(holding(ball(200, 40), ball(200, -25))) == (2,)
    assert held(holding(ball(200, 31, id=9), ball(200, -31, id=4))) == (4,)
    assert held(holding(ball(200, 40, kind="ore"), ball(200, -25), kinds=["ore"])) == (1,)


def test_it_takes_another_when_its_piece_is_taken_away():
    sim = holding(ball(200, 40), ball(200, -25))
    sim.run(1)
    sim.world.remove_piece(2)
    sim.step()
    assert held(sim) == (1,)


def test_a_piece_that_is_let_go_over_the_footprint_lands_beside_it():
    sim = holding(position=[100, 0, 30], size=[200, 60, 60])
    sim.board().set_digital("D4", False)
    sim.step()
    assert sim.world.pieces[1].pose[:2] == pytest.approx((FOOTPRINT + 0.03, 0), abs=0.011)


@pytest.mark.parametrize(("robot_at", "clearance"), [((1.0, 1.0), None), ((-0.2, 0.0), FOOTPRINT + 0.03)])
def test_a_reset_of_the_robot_leaves_the_piece_where_it_was_but_not_under_the_robot(robot_at, clearance):
    sim = holding()
    sim.robot.set_pose(*robot_at)
    sim.robot.reset()
    sim.step()
    x, y, _ = sim.world.pieces[1].pose
    assert (held(sim), sim.robot.get_pose()) == ((), (0, 0, 0))
    assert math.hypot(x, y) == pytest.approx(clearance, abs=0.011) if clearance else (x, y) == pytest.approx((1.2, 1))


def test_a_reset_of_the_simulation_restores_the_pieces():
    sim = holding(ball(215, 5))
    sim.reset(time=True)
    sim.run(1)
    assert (held(sim), sim.world.pieces[1].pose) == ((), (0.215, 0.005, 0))


def test_it_polls_only_while_it_could_take_something():
    sim = holding(capacity=2)
    timers = sim._context.timers.deadlines
    assert timers
    sim.remove_robot("robot")
    assert not timers
    assert (sim.world.pieces[1].held_by, sim.world.pieces[1].pose) == (None, (0.2, 0, 0))
    for sim in (holding(), holding(invert=True)):
        sim.step()
        assert not sim._context.timers.deadlines


def sweep_up(batch, intake=INTAKE, write="set_pwm", value=60):
    sim = load(cart(devices=[intake]), with_pieces(ball(401, 0), ball(600, 20), ball(800, 0)))
    getattr(sim.board(), write)("D4", value)
    sim.robot.drive(0.4)
    for _ in range(200 // batch):
        sim.step(batch)
    sim.robot.drive(0)
    return sim


def test_an_intake_takes_in_at_the_first_step_at_which_it_can():
    sim = sweep_up(201)
    sim.robot.drive(0.4)
    sim.step(47)  # the ball's surface is 191 mm beyond its reach, and a step is 4 mm
    assert held(sim) == ()
    sim.step()
    assert held(sim) == (1,)


def test_an_intake_fills_up_and_puts_out_one_by_one_whatever_the_batches():
    outcomes = []
    for batch in (1, 8, 200):
        sim = sweep_up(batch)
        sim.board().set_pwm("D4", 0)
        sim.run(1)
        assert held(sim) == (1, 2)
        sim.board().set_digital("D5", True)
        for steps, expected in ((1, (1,)), (24, (1,)), (1, ())):
            sim.step(steps)
            assert held(sim) == expected
        outcomes.append(sim.world.pieces)
    assert outcomes[0] == outcomes[1] == outcomes[2]
    places = [piece.pose[:2] for piece in outcomes[0].values()]
    assert min(math.dist(places[n], places[n - 1]) for n in range(3)) >= 0.06 - 1e-6


@pytest.mark.parametrize(("invert", "inwards", "outwards"), [(False, 180, 1), (True, 1, 180)])
def test_an_intake_follows_a_continuous_servo(invert, inwards, outwards):
    sim = sweep_up(200, INTAKE | {"invert": invert}, "set_servo", inwards)
    for position, expected in ((88, (1, 2)), (92, (1, 2)), (outwards, ())):
        sim.board().set_servo("D4", position)
        sim.run(1)
        assert held(sim) == expected


def at_a_divider(thickness, *pieces):
    divider = {"type": "box", "size": [thickness, 6000, 300], "position": [600 + thickness / 2, 0]}
    balls = [{"type": "sphere", "diameter": 30, "position": [x, 0]} for x in pieces]
    sim = Simulation.load("mecanum", world={"obstacles": [divider], "pieces": balls})
    sim.board(0).set_servo("D8", 180)
    sim.robot.drive(0.3)
    sim.run(3)
    return sim


@pytest.mark.parametrize("thickness", [10, 100])
def test_an_intake_puts_a_piece_out_on_its_own_side_of_a_divider(thickness):
    sim = at_a_divider(thickness, 300)
    assert sim.world.pieces[1].held_by
    sim.board(0).set_servo("D8", 1)
    sim.run(1)
    assert (sim.world.pieces[1].held_by, sim.world.pieces[1].pose.x <= 0.585) == (None, True)


def test_an_intake_takes_nothing_through_a_divider():
    assert at_a_divider(10, 630).world.pieces[1].held_by is None


def test_an_arm_reaches_over_a_low_divider():
    block = {"type": "box", "position": [240, 0], "size": [30, 30, 30]}
    divider = {"type": "box", "size": [10, 600, 60], "position": [150, 0]}
    sim = Simulation.load("arm", world={"obstacles": [divider], "pieces": [block]})
    for port, position in enumerate((90, 150, 145, 155, 180)):
        sim.board(0).set_servo(f"D{port}", position)
    sim.run(1)
    assert sim.world.pieces[1].held_by == "arm"
    sim.board(0).set_servo("D4", 1)
    sim.run(1)
    assert sim.world.pieces[1].pose.x == pytest.approx(0.24, abs=0.002)
