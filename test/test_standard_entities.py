"""Listing, describing, moving and deleting entities, by the rules of `simulation_interfaces`."""

import math

import numpy as np
import pytest
import shapely

from builders import box, cart, load, room
from standard_requests import asking, filters, motion, stamped

WORLD = room(box(2000, 0, 400, 200, 300, heading=90) | {"name": "Crate"}) | {
    "pieces": [{"type": "sphere", "kind": "ball", "position": [0, 1000]}],
    "actors": [
        {"name": "Ann", "waypoints": [[-2000, -2000], [-2000, 2000]], "speed": 500},
        {"name": "Trolley 12", "type": "cart", "waypoints": [[1500, -2000]]},
    ],
}
EVERYTHING = ["bot", "Crate", "Ann", "Trolley 12", "piece 1"]


@pytest.fixture
def ask():
    robot = cart(name="bot")
    robot["parts"].append({"name": "Body", "shape": {"type": "box", "size": [200, 100, 50], "offset": [30, 0, 45]}})
    with asking(load(robot, WORLD)) as asker:
        yield asker


def xyz(vector):
    return list(vector.values())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, EVERYTHING),
        ({"pattern": "ra"}, ["Crate"]),
        ({"pattern": "^(bot|Ann)$"}, ["bot", "Ann"]),
        ({"pattern": "[[:space:]][[:digit:]]{2}$"}, ["Trolley 12"]),
        ({"pattern": "^[^[:upper:]]+$"}, ["bot", "piece 1"]),
        ({"pattern": r"[]\b]"}, ["bot"]),  # within brackets, POSIX takes both ] and \ as themselves
        ({"categories": [1, 5]}, ["bot", "Crate"]),
        ({"categories": [2]}, ["Ann"]),
        ({"categories": [4]}, ["Trolley 12", "piece 1"]),
        ({"categories": [4], "pattern": "p"}, ["piece 1"]),
        ({"tags": ["ball", "actor"]}, ["Ann", "Trolley 12", "piece 1"]),
        ({"tags": ["cart", "actor"], "mode": 1}, ["Trolley 12"]),
        ({"bounds": 3, "points": [(0, 1, 0.5), (0.43,)]}, []),
        ({"bounds": 3, "points": [(0, 1, 0.5), (0.45,)]}, ["piece 1"]),
        ({"bounds": 1, "points": [(3, 3, 3), (-3, -3, 1)]}, ["Ann"]),
    ],
)
def test_filters_pick_entities(ask, given, expected):
    assert ask.names(**given) == expected
    both = ask("GetEntitiesStates", filters=filters(**given))
    assert both["entities"] == expected
    assert both["states"] == [ask.state(name) for name in expected]


@pytest.mark.parametrize(
    ("given", "code", "cause"),
    [
        ({"pattern": "("}, 4, "not a regular expression"),
        ({"pattern": "[[:word:]]"}, 4, "no class [:word:]"),
        ({"bounds": 2, "points": [(0, 0), (1, 0), (0, 1)]}, 0, "a box (1) or a sphere (3)"),
        ({"bounds": 3, "points": [(0, 0)]}, 4, "2 points"),
        ({"bounds": 3, "points": [(0, 0), (math.nan,)]}, 4, "radius"),
        ({"bounds": 1, "points": [(0, 0), (math.nan,)]}, 4, "finite"),
        ({"tags": ["a"], "mode": 2}, 4, "filter_mode"),
    ],
)
def test_a_bad_filter_is_named(ask, given, code, cause):
    ask.names(code, **given)
    assert cause in ask.said


def test_regions_touch_a_turned_box_when_shapely_says_so(ask):
    ask.put("Crate", stamped(1.5, 1, 0.6))
    crate = shapely.affinity.rotate(shapely.box(1.3, 0.9, 1.7, 1.1), 0.6, use_radians=True)
    random, outcomes = np.random.default_rng(1), set()
    for x, y, size in random.uniform((1.1, 0.6, 0.01), (1.9, 1.4, 0.2), (100, 3)).tolist():
        in_box = crate.intersects(shapely.box(x, y, x + size, y + size))
        assert bool(ask.names(pattern="Crate", bounds=1, points=[(x, y, 0), (x + size, y + size, 1)])) == in_box
        in_sphere = crate.distance(shapely.Point(x, y)) <= size
        assert bool(ask.names(pattern="Crate", bounds=3, points=[(x, y, 0.1), (size,)])) == in_sphere
        outcomes.add((in_box, in_sphere))
    assert {(True, True), (False, False)} <= outcomes


def test_bounds_are_in_the_entitys_own_frame_with_the_upper_corner_first(ask):
    ask.put("bot", stamped(1, -1, 2))
    for name, expected in {
        "bot": [[0.13, 0.05, 0.07], [-0.07, -0.05, 0.02]],
        "Crate": [[0.2, 0.1, 0.3], [-0.2, -0.1, 0]],
        "Ann": [[0.2, 0.2, 1.7], [-0.2, -0.2, 0]],
        "piece 1": [[0.03, 0.03, 0.06], [-0.03, -0.03, 0]],
    }.items():
        bounds = ask("GetEntityBounds", entity=name)["bounds"]
        assert bounds["type"] == 1
        assert list(map(xyz, bounds["points"])) == pytest.approx(np.array(expected))


def test_info_has_the_category_and_the_tags(ask):
    assert ask("GetEntityInfo", entity="Ann")["info"] == {"category": {"category": 2}, "tags": ["actor", "person"]}


def test_twist_and_acceleration_are_the_derivatives_of_the_pose_in_the_world(ask):
    ask.put("bot", stamped(0, 0, math.pi / 2), motion(y=0.2, turn=0.5))
    ask.step(100)
    before, start = ask.state("bot"), ask.pose("bot")
    ask.step(1)
    after, end = ask.state("bot"), ask.pose("bot")
    assert after["header"] == {"stamp": {"sec": 1, "nanosec": 10_000_000}, "frame_id": "world"}
    assert end[2] == pytest.approx(math.pi / 2 + 0.505)
    twist = [*xyz(after["twist"]["linear"])[:2], after["twist"]["angular"]["z"]]
    assert twist == pytest.approx(np.subtract(end, start) / 0.01, abs=1e-3)
    change = np.subtract(xyz(after["twist"]["linear"]), xyz(before["twist"]["linear"])) / 0.01
    assert xyz(after["acceleration"]["linear"]) == pytest.approx(change, abs=1e-3)
    assert xyz(ask.state("Ann")["twist"]["linear"]) == pytest.approx([0, 0.5, 0])
    assert ask.said == ""


@pytest.mark.parametrize("name", EVERYTHING)
def test_anything_can_be_moved_and_deleted(ask, name):
    ask.put(name, stamped(-1, 0.5, -2, frame="world", z=0.1))
    assert ask.pose(name) == pytest.approx((-1, 0.5, -2))
    assert ask.state(name)["pose"]["position"]["z"] == 0
    ask("DeleteEntity", entity=name)
    assert ask.names() == [other for other in EVERYTHING if other != name]
    for service in ("DeleteEntity", "GetEntityState", "GetEntityInfo", "GetEntityBounds"):
        ask(service, 2, entity=name)
    ask.put(name, stamped(), expect=2)


def test_a_state_may_be_given_in_another_entitys_frame(ask):
    ask.put("bot", stamped(1, 0.5, 0, frame="Crate"), motion(x=0.1))
    assert ask.pose("bot") == pytest.approx((1.5, 1, math.pi / 2))
    ask.step(100)
    assert ask.pose("bot") == pytest.approx((1.5, 1.1, math.pi / 2))
    ask.put("bot", stamped())
    ask.step(100)
    assert ask.pose("bot") == (0, 0, 0)


@pytest.mark.parametrize(
    ("name", "at", "twist", "code", "cause"),
    [
        ("bot", stamped(2, 0), motion(0.1), 101, "inside the obstacle 'Crate'"),
        ("bot", stamped(1000, 0), None, 101, "beyond the walls"),
        ("bot", stamped(math.nan), None, 101, "not a pose"),
        ("bot", stamped(1, xyzw=(0, 0, 0, 0)), None, 101, "not a pose"),
        ("bot", stamped(1, xyzw=(0.7, 0, 0, 0.7)), None, 101, "tilted by 90°"),
        ("bot", stamped(1, frame="crate"), None, 101, "Did you mean 'Crate'?"),
        ("bot", stamped(1), motion(up=1), 4, "stay on the floor"),
        ("bot", stamped(1), motion(math.inf), 4, "finite"),
        ("Crate", stamped(), None, 101, "would stand on the robot"),
        ("Crate", stamped(1), motion(0.1), 4, "twist must be zero"),
        ("piece 1", stamped(1), motion(turn=1), 4, "twist must be zero"),
    ],
)
def test_a_state_that_is_refused_changes_nothing(ask, name, at, twist, code, cause):
    before = ask.pose(name)
    ask.put(name, at, twist, code)
    assert cause in ask.said
    ask.step(10)
    assert ask.pose(name) == before


def test_an_obstacle_takes_no_acceleration_and_an_actor_keeps_to_its_route(ask):
    ask.put("Crate", stamped(1), acceleration=motion(1), expect=4)
    ask.put("Ann", stamped(-2, 1, math.pi / 2), motion(3))
    assert "follows its waypoints" in ask.said
    ask.step(1)
    assert xyz(ask.state("Ann")["twist"]["linear"]) == pytest.approx([0, -0.5, 0])


def test_the_flags_of_release_2_choose_what_is_set(ask):
    ask.put("bot", stamped(xyzw=(0, 0, 0, 0)), motion(0.1), set_pose=False, set_twist=True)
    ask.put("bot", stamped(-1, 0), set_pose=True, set_twist=False)
    ask.step(100)
    assert ask.pose("bot") == pytest.approx((-0.9, 0, 0))


def test_things_of_different_kinds_with_one_name_are_told_apart(ask):
    ask.do(lambda: ask.sim.world.add_obstacle(box(-1000, 0, 100, 100) | {"name": "bot"}))
    assert ask.names(pattern="bot") == ["bot", "obstacle/bot"]
    ask("DeleteEntity", entity="obstacle/bot")
    assert (list(ask.sim.robots), list(ask.sim.world.obstacles)) == (["bot"], ["Crate"])
