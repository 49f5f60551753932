"""Pieces that a gripper lays on an obstacle, and on each other."""

import pytest

from vrobot_sim import Simulation

CRANE = """
vrobot: 1
robot:
  footprint_radius: 0
  parts:
    - {name: Mast, joint: {position: [0, 0, 600]}}
    - {name: Hook, parent: Mast, joint: {type: prismatic, position: [0, 300, -600], axis: +z, min: 0, max: 500}}
  devices:
    - {name: Gripper, type: gripper, part: Hook, port: D0, size: [10, 10, 10]}
    - {name: Eye, type: range_finder, position: [-300, 300, 50]}
world:
  obstacles: [{name: Table, type: box, position: [1000, 0], size: [200, 200, 40]}]
"""


@pytest.fixture
def sim(tmp_path):
    (tmp_path / "crane.yaml").write_text(CRANE)
    return Simulation.load(tmp_path / "crane.yaml")


def grip(sim, x, height, closed):
    sim.robot.set_pose(x, -0.3)
    sim.robot.set_joint("Hook", height)
    sim.board(0).set_digital("D0", closed)
    sim.step()


def carry(sim, x=1.0, height=200, shape="type: box, size: [50, 50, 20]"):
    number = sim.world.add_piece(f"{{{shape}}}", (0, 0))
    grip(sim, 0, 10, True)
    grip(sim, x, height, False)
    return number


def places(sim):
    return {number: (round(it.pose.x, 2), round(it.z, 6)) for number, it in sim.world.pieces.items() if not it.held_by}


def test_pieces_stack_on_an_obstacle_where_sensors_see_them_and_grippers_take_them(sim):
    carry(sim), carry(sim), carry(sim, x=1.06)
    assert places(sim) == {1: (1, 0.05), 2: (1, 0.07), 3: (1.06, 0.05)}
    sim.robot.set_pose(1, -0.3)
    assert sim.robot.get_distance("Eye") == pytest.approx(0.275)
    grip(sim, 1, 50, True)
    assert places(sim) == {2: (1, 0.05), 3: (1.06, 0.05)}
    grip(sim, 0, 50, False)
    assert places(sim)[1] == (0, 0.01)


def test_they_come_down_when_what_is_under_them_goes(sim):
    for _ in range(3):
        carry(sim)
    sim.world.remove_piece(1)
    assert places(sim) == {2: (1, 0.05), 3: (1, 0.07)}
    sim.world.move_piece(2, 0.5, 0.5)
    assert places(sim) == {2: (0.5, 0.01), 3: (1, 0.05)}
    sim.world.move_obstacle("Table", 2, 2)
    assert places(sim)[3] == (1, 0.01)


def test_nothing_lies_on_a_ball_or_on_a_piece_that_can_be_pushed_away(sim):
    carry(sim, shape="type: sphere, diameter: 20"), carry(sim, x=0.5), carry(sim, x=0.5)
    first, second = sim.world.pieces[2], sim.world.pieces[3]
    assert (places(sim)[1], first.z, second.z) == ((1, 0.05), 0.01, 0.01)
    assert max(abs(first.pose.x - second.pose.x), abs(first.pose.y - second.pose.y)) >= 0.05 - 1e-9
    carry(sim)
    assert places(sim)[4] == (1, 0.05)
