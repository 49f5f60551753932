"""The benchmark's judge finds fault where there is some."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from builders import box, cart, load, room
from isolation import ROOT

truth = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/navigation/truth.py")))


def test_a_robot_that_the_simulator_stops_has_no_gap_and_one_that_stays_short_has_its_own():
    sim = load(cart(), room(box(1000, 0, 200, 600, heading=20)))
    solid, robot = truth.solid_ground(sim.world._spec), sim.robot._rig.spec
    track = []
    sim.robot.drive(0.4)
    for _ in range(30):
        sim.run(0.1)
        track.append((sim.time, *sim.robot.get_pose()))
    track = np.array(track)
    assert truth.clearance(solid, [(robot, track)]) < 0.001
    assert truth.clearance(solid, [(robot, track[:5])]) > 0.5
    beside = track[:5] + np.array([0, 0, 0.3, 0])
    assert truth.clearance(solid, [(robot, track[:5]), (robot, beside)]) == pytest.approx(0.06, abs=0.001)


def test_a_map_is_marked_down_for_a_shift_and_for_a_missing_wall_but_not_for_what_is_out_of_range():
    solid = truth.solid_ground(load(cart(), room()).world._spec)
    walls = shapely.get_coordinates(shapely.box(-3, -3, 3, 3).exterior.segmentize(0.05))
    route, without_one = np.array([[-1.0, 0.0], [-0.9, 0.0]]), walls[walls[:, 0] < 2.99]
    assert truth.score_map(solid, walls, route, 12) == (1, 1)
    assert max(truth.score_map(solid, walls + np.array([0.15, 0]), route, 12)) < 0.55
    assert truth.score_map(solid, without_one, route, 12) == pytest.approx((1, 0.75), abs=0.01)
    assert truth.score_map(solid, without_one, route, 3.5) == (1, 1)
