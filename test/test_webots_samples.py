"""Six of Webots' own sample controllers, unchanged. WEBOTS_HOME names the folder that has them."""

import math
import os
import re
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from controlled import prepared

SAMPLES = Path(os.environ.get("WEBOTS_HOME", "/usr/local/webots"), "projects/samples/devices/controllers")
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="Webots' sample controllers are missing: set WEBOTS_HOME")

WHEELS = [
    {
        "name": f"{side} wheel motor",
        "joint": {"type": "continuous", "position": [0, y, 25], "axis": "+y", "top_speed": "10 rad/s"},
        "wheel": {"radius": 25},
    }
    for side, y in (("left", 45), ("right", -45))
]
RADIUS, HALF_THE_FLOOR = 0.05, 0.5


def ranger(name, degrees, table):
    place = [45 * math.cos(math.radians(degrees)), 45 * math.sin(math.radians(degrees)), 30]
    return {"name": name, "type": "range_finder", "position": place, "rotation": [0, 0, degrees], "lookup_table": table}


def run(tmp_path, name, devices, parts=WHEELS, look=lambda robot: robot.get_pose(), heading=20):
    """Return a minute's run, and what was seen every 64 ms."""
    robot = {"footprint_radius": 1000 * RADIUS, "controller": str(SAMPLES / name), "parts": parts, "devices": devices}
    world = {"floor": {"size": ["1 m", "1 m"]}, "start": {"heading": heading}}
    YAML().dump({"vrobot": 1, "robot": robot, "world": world}, tmp_path / "it.yaml")
    with prepared(robot=tmp_path / "it.yaml", paused=True) as done:
        seen = [done.runner.step(8) and look(done.sim.robot) for _ in range(938)]
    assert "Traceback" not in done.text
    return done, np.array(seen)


def way_and_gap(poses):
    return np.hypot(*np.diff(poses[:, :2], axis=0).T).sum(), HALF_THE_FLOOR - RADIUS - np.abs(poses[:, :2]).max()


def test_bumper_backs_up_and_turns_on_contact(tmp_path):
    bumper = {"name": "bumper", "type": "contact_switch", "position": [40, 0, 30], "size": [30, 104, 20]}
    _, seen = run(
        tmp_path,
        "bumper",
        [bumper],
        look=lambda it: (*it.get_pose(), it.get_button("bumper"), *it.joint_states.velocity),
    )
    first = np.flatnonzero(seen[:, 3])[0]
    assert seen[first : first + 17, 4:].tolist() == [[4, 4], *[[-4, -4]] * 9, *[[-2, 4]] * 6, [4, 4]]
    assert way_and_gap(seen)[0] > 3


def test_encoders_turns_each_wheel_to_goal_after_goal(tmp_path):
    done, seen = run(tmp_path, "encoders", [], look=lambda robot: robot.joint_states.position)
    goals = np.array(re.findall(r"encoders: (\S+) (\S+)", done.text), int)
    assert len(goals) > 4
    assert np.abs(seen - 4 * goals[:3].sum(axis=0)).max(axis=1).min() < 1


def test_distance_sensor_avoids_the_walls(tmp_path):
    table, bearings = [[0, 1024], [50, 1024], [150, 0]], [-30, -60, -90, -160, 160, 90, 60, 30]
    _, seen = run(tmp_path, "distance_sensor", [ranger(f"ds{index}", it, table) for index, it in enumerate(bearings)])
    way, gap = way_and_gap(seen)
    assert way > 1  # with nothing in sight its wheels turn at 1 and 0.8 rad/s, which is 1.35 m
    assert 0.005 < gap < 0.15  # it came within sight of a wall


def test_led_uses_three_kinds_of_led_and_turns_away(tmp_path):
    kinds = [{"colors": [[25 * number, 0, 0] for number in range(1, 10)]}, {"pwm": True}, {"rgb": True}]
    devices = [{"name": f"led{index}", "type": "led", "port": f"D{index}", **it} for index, it in enumerate(kinds)]
    devices += [ranger(name, it, [[0, 1024], [50, 1024], [150, 0]]) for name, it in (("ds0", 35), ("ds1", -35))]

    def look(robot):
        first, _, last = (robot._rig.devices[f"led{index}"].color for index in range(3))
        return *robot.get_pose(), first[0], robot.get_led("led1"), sum(last)

    done, seen = run(tmp_path, "led", devices, look=look)
    assert set(seen[:, 3]) == {25 * int(number) for number in re.findall(r"uses color (\d)", done.text)}
    assert (seen[:, 4].min(), seen[:, 4].max(), len(set(seen[:, 5])) > 30) == (0, 1, True)
    way, gap = way_and_gap(seen)
    assert (way > 5, gap > 0.005) == (True, True)


def test_lidar_steers_by_its_sonars(tmp_path):
    devices = [ranger(name, it, [[0, 1], [100, 1], [250, 0]]) for name, it in (("us0", 45), ("us1", -45))]
    _, seen = run(tmp_path, "lidar", [*devices, {"name": "lidar", "type": "lidar", "position": [0, 0, 80]}])
    way, gap = way_and_gap(seen)
    assert (way > 5, gap > 0.005) == (True, True)


def test_inertial_unit_reaches_target_after_target_and_is_killed_at_the_end(tmp_path):
    parts = [
        {
            "name": f"{name} motor",
            "parent": parent,
            "joint": {"type": "continuous", "axis": axis, "top_speed": "10 rad/s"},
        }
        for name, parent, axis in (("yaw", None, "z"), ("pitch", "yaw motor", "y"), ("roll", "pitch motor", "x"))
    ]
    unit = {"name": "inertial unit", "type": "imu", "part": "roll motor"}
    done, _ = run(tmp_path, "inertial_unit", [unit], parts, heading=0)
    assert done.text.count("reached target") > 50
    assert "so it was killed" in done.text
