"""The noise of every small sensor: its size, and that nothing disturbs it."""

import math
from operator import attrgetter

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.transform import Rotation

from builders import load, part, room
from device_bench import SEED, ball, bench, device, over_steps

WORLD = room(size=(1000, 1000)) | {"pieces": [ball(100, 0, color=[100, 100, 100])]}
ARM = [part("Arm", type="revolute")]
HIGH = {"position": [0, 0, 300]}


def imu_values(reading):
    turn = Rotation.from_quat(reading.orientation).as_rotvec()
    return [*turn, *reading.angular_velocity, *reading.linear_acceleration]


CASES = {
    "ultrasonic": ({"port": "D0", **HIGH}, {"noise": 5}, attrgetter("distance"), 0.005),
    "infrared": ({"port": "ADC0", **HIGH}, {"noise": 5}, attrgetter("distance"), 0.005),
    "range_finder": ({"cone": 10, **HIGH}, {"noise": 5}, attrgetter("distance"), 0.005),
    "analog": ({"port": "ADC0", "value": 2000}, {"noise": 30}, float, 30),
    "joint_feedback": ({"port": "ADC0", "part": "Arm"}, {"noise": 30}, float, 30),
    "encoder": ({"part": "Arm"}, {"noise": 30}, attrgetter("ticks"), 30),
    "gps": ({}, {"noise": "2 m"}, attrgetter("x", "y", "z"), 2),
    "color_probe": (
        {"position": [0, 0, 30]},
        {"noise": 50, "distance_noise": 2},
        attrgetter("red", "green", "blue", "distance"),
        [50, 50, 50, 0.002],
    ),
    "imu": (
        {},
        {"orientation_noise": 1, "gyro_noise": "0.1 rad/s", "acceleration_noise": 50},
        imu_values,
        np.repeat([math.radians(1), 0.1, 0.05], 3),
    ),
}


@pytest.mark.parametrize("type_name", CASES)
def test_noise_is_off_by_default_and_otherwise_white_and_of_the_size_given(type_name):
    settings, noise, values, deviation = CASES[type_name]
    clean, noisy = device(type_name, "Clean", **settings), device(type_name, **settings, **noise)
    sim = bench(clean, noisy | ({"board": 1} if "port" in settings else {}), world=WORLD, parts=ARM)
    truth = over_steps(sim, lambda: values(sim.robot.read("Clean")), 5)
    assert (truth == truth[0]).all()
    errors = ((over_steps(sim, lambda: values(sim.robot.read("It"))) - truth[0]) / deviation).reshape(3000, -1)
    assert errors.mean(axis=0) == pytest.approx(0, abs=0.08)
    assert stats.kurtosis(errors) == pytest.approx(0, abs=0.4)
    with_the_step_before = np.hstack([errors[1:], errors[:-1]])
    assert np.cov(with_the_step_before.T) == pytest.approx(np.eye(2 * errors.shape[1]), abs=0.1)
    assert sim.robot.read("It") == sim.robot.read("It")


@pytest.mark.parametrize(
    "switch",
    [device("button", port="D0", bumper_range=495), device("contact_switch", size=[990, 20, 20])],
    ids=["bumper", "contact"],
)
def test_a_noisy_switch_chatters_near_its_threshold(switch):
    sim = bench(switch | HIGH | {"noise": 5}, world=WORLD)
    assert over_steps(sim, lambda: sim.robot.get_button("It")).mean() == pytest.approx(stats.norm.sf(1), abs=0.025)


def test_noise_keeps_readings_within_their_range():
    ranger = device("range_finder", "Ray", **HIGH, max_range=510, noise=400)
    sim = bench(device("analog", port="ADC0", noise=3000), ranger, world=WORLD)
    readings = over_steps(sim, lambda: (sim.board().get_adc("ADC0"), sim.robot.get_distance("Ray")), 300)
    assert (readings.min(axis=0).tolist(), readings.max(axis=0).tolist()) == ([0, 0], [4095, 0.51])


def test_noise_depends_on_the_seed_the_robot_the_device_and_the_step_alone():
    def reading(seed=SEED, robot="a", name="It", others=(), batches=(10,)):
        devices = [device("gps", each, noise=100) for each in (*others, name)]
        sim = load({"name": robot, "devices": devices}, seed=seed)
        for steps in batches:
            sim.step(steps)
            last = [sim.robot.read(each["name"]) for each in devices][-1]
        return last

    assert reading() == reading(others=["Other"], batches=(3, 3, 4))
    assert len({reading(), reading(seed=1), reading(robot="b"), reading(name="Else"), reading(batches=(11,))}) == 5
