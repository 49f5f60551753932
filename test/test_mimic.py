"""Joints that mimic others."""

import math

import numpy as np
import pytest

from builders import load, part, spinner, wheel
from mechanisms import command, mistake_in, read_urdf, robot_of, servo
from vrobot_sim.design.links import home_poses


def follower(name, leader, multiplier=1, offset=0, kind="revolute", **joint):
    return part(name, type=kind, mimic={"part": leader, "multiplier": multiplier, "offset": offset}, **joint)


def chain():
    """Degrees lead millimetres, which lead degrees. The followers come first."""
    parts = [
        follower("C", "B", -2, "0.1 rad", position=[0, 0, 50], min=-170, max=170),
        follower("B", "A", 0.5, "1 cm", "prismatic", axis="+x", min=-50, max=40),
        part("A", servo("D0"), type="revolute", home=20, top_speed=100),
    ]
    parts[0]["parent"] = "B"
    return {"parts": parts}


def values(sim):
    return [sim.robot.get_joint(name) for name in "ABC"]


def expected(a):
    b = min(0.5 * a + 10, 40)
    return pytest.approx([a, b, -2 * b + math.degrees(0.1)])


def test_followers_start_where_their_leaders_put_them():
    sim, robot = load(chain()), robot_of(chain())
    assert values(sim) == expected(20)
    for link, pose in zip(robot.links, home_poses(robot.links), strict=True):
        assert sim.robot.get_frame(link.name) == pytest.approx(pose)


def test_a_chain_follows_in_the_same_step_and_stops_at_a_followers_limit():
    sim = load(chain())
    sim.board(0).set_servo("D0", 180)
    for step in range(1, 71):
        sim.step()
        assert values(sim) == expected(20 + step)
        velocities = dict(zip(sim.robot.joint_states.name, sim.robot.joint_states.velocity, strict=True))
        moving = step <= 40
        assert (velocities["b"], velocities["c"]) == pytest.approx((0.05 * moving, -math.radians(100) * moving))


def test_setting_a_leader_moves_its_followers_at_once():
    sim = load(chain())
    sim.robot.set_joint("A", -60)
    assert values(sim) == expected(-60)
    assert sim.robot.get_frame("C")[0, 3] == pytest.approx(-0.02)


def test_a_follower_that_is_set_leads_its_own_and_rejoins_when_released():
    sim = load(chain())
    sim.robot.set_joint("B", -30)
    sim.board(0).set_servo("D0", 1)
    sim.run(2)
    assert values(sim) == pytest.approx([-90, -30, 60 + math.degrees(0.1)])
    sim.robot.release_joint("B")
    assert values(sim) == expected(-90)


@pytest.mark.parametrize("held", ["A", "B", "C"])
def test_reset_frees_them_all(held):
    sim = load(chain())
    sim.robot.set_joint(held, 33)
    sim.robot.reset()
    assert values(sim) == expected(20)
    sim.board(0).set_servo("D0", 1)
    sim.run(2)
    assert values(sim) == expected(-90)


def test_a_command_to_a_follower_is_left_out_and_the_rest_is_followed(caplog):
    sim = load(chain())
    command(sim, b=-0.04, a=math.radians(-10))
    sim.run(1)
    assert values(sim) == expected(-10)
    assert "'b' mimics 'a'. Command that joint instead." in caplog.text


@pytest.mark.parametrize("angle", [-90, 0, 55])
def test_a_reader_of_the_urdf_follows_the_same_chain(angle):
    sim, urdf = load(chain()), read_urdf(chain())
    assert urdf.actuated_joint_names == ["a"]
    sim.robot.set_joint("A", angle)
    urdf.update_cfg([math.radians(angle)])
    for name in "abc":
        assert urdf.get_transform(name, "base_link") == pytest.approx(sim.robot.get_frame(name))


@pytest.mark.parametrize("limits", [{}, {"max_acceleration": 100}])
def test_wheels_geared_to_a_motor_roll_as_far_as_they_turn(limits):
    wheels = [wheel("Left", None, 85), wheel("Right", None, -85)]
    for each in wheels:
        each["joint"]["mimic"] = {"part": "Motor", "multiplier": 0.25}
    sim = load({"parts": [part("Motor", spinner("D0"), top_speed=720), *wheels], **limits})
    sim.board(0).set_servo("D0", 180)
    sim.run(2)
    assert sim.robot.get_pose() == pytest.approx((2 * np.pi * 0.04, 0, 0))


@pytest.mark.parametrize(
    ("parts", "where", "words"),
    [
        ([follower("A", "A")], "joint.mimic.part", "cycle: A -> A"),
        ([follower("A", "B"), follower("B", "A")], "joint.mimic.part", "cycle: A -> B -> A"),
        ([follower("A", "B"), {"name": "B"}], "joint.mimic.part", "no moving joint"),
        ([follower("A", "B", offset="5 mm"), part("B")], "joint.mimic.offset", "not a unit of angle"),
        ([follower("A", "B", home=5), part("B")], "joint.home", "starts where that one puts it"),
        ([follower("A", "B") | {"drive": servo("D0")}, part("B")], "drive", "cannot have a drive too"),
    ],
)
def test_mistakes(parts, where, words):
    mistake = mistake_in({"parts": parts})
    assert mistake.where == f"robot.parts['A'].{where}"
    assert words in mistake.message
