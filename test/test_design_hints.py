"""Hints appear for designs that are hardly what was meant, and for no others."""

import json

import pytest

from builders import box, cart, load, part, spinner, wheel
from vrobot_sim.design.files import read_design, templates
from vrobot_sim.design.hints import robot_hints, world_hints
from vrobot_sim.sim.devices import device_specs


def hints(source):
    design = read_design(source, device_specs())
    return [str(hint) for hint in robot_hints(design) + world_hints(design)]


def block(name, *size):
    return {"name": name, "shape": {"type": "box", "size": size}}


@pytest.mark.parametrize("name", [*templates("robot"), *templates("world")])
def test_templates_get_none(name):
    assert hints(name) == []


@pytest.mark.parametrize(
    "robot",
    [
        cart(footprint_radius=0),
        {"parts": [block("Sheet", 200, 100, 0.5), block("Grain", 2, 2, 2)]},
        {"parts": [*cart()["parts"], wheel("Idler", None, 85, x=-100)]},
        {"parts": [wheel("Middle", spinner("D0"), 0)]},
        {"parts": [part("Pan", {"type": "servo", "port": "D0"}, type="revolute")]},
        {"parts": [part("Lift", spinner("D0"), type="prismatic")]},
    ],
)
def test_an_unusual_but_sound_robot_gets_none(robot):
    assert hints({"robot": robot}) == []


@pytest.mark.parametrize(
    ("robot", "words"),
    [
        ({"parts": [block("A", 0.2, 0.1, 0.05)]}, "parts['A'].shape: this measures only 0.2 mm. "),
        ({"parts": [block("A", 1, 1, 1), block("B", 1, 1, 1)]}, "(one of 2 sizes under 2 mm)"),
        ({"parts": [wheel("A", spinner("D0"), 0, radius=0.04)]}, "as in 0.04 m."),
        ({"devices": [{"name": "A", "type": "lidar", "min_range": 0.1, "max_range": 1.5}]}, "['A'].max_range: "),
        ({"parts": [wheel("A", None, 85), wheel("B", None, -85)]}, "parts['A']: no wheel has a drive"),
        ({"parts": [wheel("A", spinner("D0"), 85), wheel("B", spinner("D1"), 85)]}, "wheel is on the left"),
        ({"parts": [wheel("A", None, 85), wheel("B", spinner("D1"), -85)]}, "wheel is on the right"),
    ],
)
def test_a_slip_in_a_robot_gets_one(robot, words):
    (hint,) = hints({"robot": robot})
    assert words in hint


def test_a_wheels_side_is_measured_from_the_base():
    axle = {"name": "Axle", "joint": {"position": [0, 200, 0]}}
    (hint,) = hints({"robot": {"parts": [axle, *(each | {"parent": "Axle"} for each in cart()["parts"])]}})
    assert "on the left" in hint


def test_an_obstacle_in_metres_gets_one():
    (hint,) = hints({"world": {"obstacles": [box(900, 0, 400, 400), box(1, 1, 0.4, 0.4, 0.3)]}})
    assert hint.startswith("world.obstacles[1]: this measures only 0.4 mm")


def test_the_calibration_offered_for_a_slide_spans_its_limits():
    drive = {"type": "servo", "port": "D0"}
    robot = {"servo_range": [500, 2500], "parts": [part("Lift", drive, type="prismatic", min=10, max="0.3 m")]}
    (hint,) = hints({"robot": robot})
    drive["calibration"] = json.loads(hint.partition("calibration: ")[2].rstrip("."))
    assert hints({"robot": robot}) == []
    sim = load(robot)
    for position, millimetres in ((2500, 300), (1500, 155), (500, 10)):
        sim.board(0).set_servo("D0", position)
        sim.run(5)
        assert sim.robot.get_joint("Lift") == pytest.approx(millimetres)
