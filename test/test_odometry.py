"""Odometry from the wheels: its drift against closed forms, and its covariance against many runs."""

import math

import numpy as np
import pytest

from builders import HALF_TRACK, cart, load, room
from vrobot_sim import DesignError
from vrobot_sim.messages.state import odometry_filler
from vrobot_sim.messages.types import Stamp

PLANAR = np.ix_((0, 1, 5), (0, 1, 5))


def drive(odometry, forward=0.25, turn=0.0, seconds=4, **options):
    sim = load(cart(odometry=odometry), **options)
    sim.robot.drive(forward, turn)
    sim.run(seconds)
    return sim


def published(sim):
    return odometry_filler(sim.robot._rig, Stamp())()


def covariance(sim):
    return published(sim).pose.covariance.reshape(6, 6)[PLANAR]


def test_perfect_odometry_stops_with_the_robot_and_that_of_the_wheels_counts_on():
    small = room(size=(1000, 1000))
    perfect, wheels = drive({}, world=small), drive({"source": "wheels"}, world=small)
    assert perfect.robot.get_odometry() == pytest.approx((0.38, 0, 0))
    assert wheels.robot.get_odometry() == pytest.approx((1, 0, 0))
    assert wheels.robot.get_pose() == perfect.robot.get_pose()
    assert [published(sim).twist.twist.linear.x for sim in (perfect, wheels)] == pytest.approx([0, 0.25])
    assert covariance(wheels)[0, 0] > 100 * covariance(perfect)[0, 0]


def test_a_scale_error_overrates_distance_and_turn_and_the_covariance_owns_up_to_it():
    sim = drive({"scale_error": 2})
    assert sim.robot.get_odometry() == pytest.approx((1.02, 0, 0))
    assert covariance(sim)[0, 0] == pytest.approx(0.02**2, rel=0.01)
    assert drive({"scale_error": "-5 %"}, 0, 0.5).robot.get_odometry() == pytest.approx((0, 0, 1.9))


def test_one_wheel_that_is_overrated_bends_a_straight_path():
    sim = drive({"wheel_errors": {"Right": 1}})
    yaw = 0.01 / (2 * HALF_TRACK)
    radius = 1.005 / yaw
    assert sim.robot.get_odometry() == pytest.approx((radius * math.sin(yaw), radius * (1 - math.cos(yaw)), yaw))
    assert sim.robot.get_pose() == pytest.approx((1, 0, 0))
    error = np.subtract(sim.robot.get_odometry(), sim.robot.get_pose())
    assert np.sqrt(np.diag(covariance(sim)))[1:] == pytest.approx(error[1:], rel=0.02)


@pytest.mark.parametrize("rate", [20, 200])
def test_the_covariance_is_that_of_the_errors_of_many_runs_at_any_step_rate(rate):
    runs = [drive({"slip": 1}, 0.25, 0.3, seed=seed, rate=rate) for seed in range(400)]
    errors = np.array([np.subtract(sim.robot.get_odometry(), sim.robot.get_pose()) for sim in runs])
    assert len({sim.robot.get_pose() for sim in runs}) == 1
    assert errors[:, 2].std() == pytest.approx(0.01 * math.sqrt(2) / (2 * HALF_TRACK), rel=0.12)
    whitened = np.linalg.solve(np.linalg.cholesky([covariance(sim) for sim in runs]), errors[..., None])[..., 0]
    assert np.cov(whitened.T) == pytest.approx(np.eye(3), abs=0.25)


def test_a_robot_at_rest_does_not_drift():
    sim = drive({"slip": 5})
    sim.robot.drive(0)
    before = sim.robot.get_odometry(), covariance(sim).tolist()
    sim.run(5)
    assert (sim.robot.get_odometry(), covariance(sim).tolist()) == before


def test_set_pose_leaves_odometry_alone_and_reset_forgets_it():
    sim = drive({"slip": 5, "scale_error": 1})
    before = sim.robot.get_odometry()
    sim.robot.set_pose(2, 2, 1)
    assert sim.robot.get_odometry() == before
    sim.robot.reset()
    assert sim.robot.get_odometry() == (0, 0, 0)
    assert covariance(sim).max() < 1e-8


@pytest.mark.parametrize(
    ("odometry", "cause"),
    [({"source": "perfect", "slip": 1}, "has no errors"), ({"wheel_errors": {"Rigth": 1}}, "Did you mean 'Right'")],
)
def test_mistakes(odometry, cause):
    with pytest.raises(DesignError, match=cause):
        load(cart(odometry=odometry))
