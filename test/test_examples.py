"""The programs in examples/ do what their first lines say."""

import cmath
import itertools
import math
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"]()


def test_the_wall_follower_goes_round_the_room_near_its_walls():
    path = run("wall_follower")
    places = [complex(pose.x, pose.y) for pose in path]
    assert sum(cmath.phase(after / before) for before, after in itertools.pairwise(places)) < -math.tau
    assert min(max(abs(pose.x), abs(pose.y)) for pose in path) > 1.5


def test_the_sorter_leaves_every_ball_on_the_side_of_its_colour():
    pieces = run("sorter").world.pieces.values()
    assert len(pieces) == 6
    for piece in pieces:
        assert piece.held_by is None
        assert piece.pose.y * {"red": 1, "blue": -1}[piece.kind] > 1.1


def test_each_robot_of_the_fleet_goes_round_twice():
    corners = run("fleet")
    assert list(corners) == ["a", "b", "c", "d"]
    assert min(corners.values()) >= 8


def test_the_arm_puts_the_red_block_down_80_degrees_to_the_left():
    block = run("pick_and_place").world.pieces[1]
    assert (block.held_by, block.z) == (None, pytest.approx(0.015))
    turntable = math.radians(-90 + 180 * (170 - 1) / 179)
    assert cmath.polar(complex(*block.pose[:2])) == pytest.approx((0.24, turntable), abs=1e-3)
