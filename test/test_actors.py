"""People and carts: their routes against closed forms, and how they and robots stop each other."""

import math

import pytest

from builders import FOOTPRINT, box, cart, load, room
from vrobot_sim import CommandError, DesignError, Simulation, UnknownNameError

TRIANGLE = [[1000, 0], [1000, 1500], [-1000, 0]]  # legs of 1.5, 2.5 and 2 m
ASIDE = {"start": {"position": [0, -2000]}}


def walk(seconds, world=ASIDE, rate=None, **actor):
    sim = load(cart(), world | {"actors": [{"name": "Ada", **actor}]}, rate=rate)
    sim.run(seconds)
    return sim


def ada(sim):
    return sim.world.actors["Ada"]


@pytest.mark.parametrize("rate", [0.25, 100])
@pytest.mark.parametrize(
    ("repeat", "expected"),
    [
        ("loop", (1, 0.4, math.pi / 2)),
        ("once", (-1, 0, math.atan2(-3, -4))),
        ("back_and_forth", (0.92, 1.44, math.atan2(3, 4))),
    ],
)
def test_a_person_is_where_speed_and_time_say_at_any_step_rate(repeat, expected, rate):
    sim = walk(8, rate=rate, waypoints=TRIANGLE, speed="0.8 m/s", repeat=repeat)
    assert ada(sim).pose == pytest.approx(expected, abs=1e-7)


def test_a_cart_takes_time_to_turn_at_each_corner():
    sim = walk(2, type="cart", waypoints=[[0, 0], [1000, 0], [1000, 1000]], turn_speed=45)
    assert ada(sim).pose == pytest.approx((1, 0, math.pi / 4))
    sim.run(1.5)
    assert ada(sim).pose == pytest.approx((1, 0.5, math.pi / 2))


@pytest.mark.parametrize("waypoints", [[[500, 0]], [[500, 0], [500, 0]]])
def test_with_one_place_to_go_an_actor_stands_there(waypoints):
    assert ada(walk(1, waypoints=waypoints)).pose == (0.5, 0, 0)


def test_a_route_may_repeat_its_first_waypoint_at_the_end():
    assert ada(walk(6.5, waypoints=[*TRIANGLE, TRIANGLE[0]])).pose[:2] == pytest.approx((1, 0.5))


@pytest.mark.parametrize(("kind", "nose"), [("person", 0.2), ("cart", 0.45)])
def test_an_actor_waits_for_a_robot_and_goes_on_when_it_has_left(kind, nose):
    sim = walk(5, {}, type=kind, waypoints=[[0, -2000], [0, 2000]], repeat="once")
    assert (ada(sim).pose.y, ada(sim).waiting) == (pytest.approx(-FOOTPRINT - nose), True)
    assert sim.robot.get_pose() == (0, 0, 0)
    sim.robot.drive(0.5)
    sim.run(5)
    assert (ada(sim).pose.y, ada(sim).waiting) == (pytest.approx(2), False)
    assert sim.robot.get_x() == pytest.approx(2.5)


def test_an_actor_blocks_a_robot():
    sim = walk(0, {}, waypoints=[[1000, 0]])
    sim.robot.drive(0.5)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(1 - 0.2 - FOOTPRINT)
    with pytest.raises(CommandError, match="inside the person 'Ada'"):
        sim.robot.set_pose(1, 0.1)


def test_actors_keep_to_their_routes_through_obstacles_and_each_other_and_push_pieces():
    world = room(box(0, 1000, 200, 200)) | {"pieces": [{"type": "sphere", "position": [1000, 1000]}]}
    sim = walk(0, world, waypoints=[[-1000, 1000], [2000, 1000]], repeat="once")
    assert sim.world.add_actor({"waypoints": [[0, 1000]]}) == "actor 2"
    sim.run(4)
    assert ada(sim).pose == pytest.approx((2, 1, 0))
    assert sim.world.pieces[1].pose[:2] == pytest.approx((2.23, 1))


def test_lidars_and_cameras_see_an_actor_as_it_moves():
    mount = {"position": [0, 0, 500]}
    devices = [{"name": "Lidar", "type": "lidar", **mount}, {"name": "Eye", "type": "camera", **mount}]
    sim = load(cart(devices=devices), {"actors": [{"waypoints": [[2000, -1000], [2000, 1000]], "color": "#00ff00"}]})
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(3)
    sim.run(1)
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(1.8)
    assert sim.robot.get_depth()[240, 320] == pytest.approx(1.8, abs=1e-3)
    red, green, blue = sim.robot.get_image()[240, 320]
    assert green > 100 > red + blue


def test_actors_come_and_go_and_a_reset_restores_them():
    sim = walk(1, waypoints=TRIANGLE)
    with pytest.raises(CommandError, match="named 'Ada' already"):
        sim.world.add_actor({"name": "Ada", "waypoints": [[0, 0]]})
    with pytest.raises(CommandError, match="would be inside the robot"):
        sim.world.add_actor({"waypoints": [[0, -2000]]})
    with pytest.raises(UnknownNameError, match="Did you mean 'Ada'"):
        sim.world.remove_actor("Eda")
    sim.world.add_actor("{type: cart, name: Trolley, waypoints: [[0, 0], [1 m, 0]]}")
    sim.world.remove_actor("Ada")
    sim.run(0.5)
    assert {name: actor.pose for name, actor in sim.world.actors.items()} == {"Trolley": pytest.approx((0.5, 0, 0))}
    sim.reset()
    assert {name: actor.pose for name, actor in sim.world.actors.items()} == {"Ada": (1, 0, math.pi / 2)}


def test_an_actor_that_starts_on_the_robot_is_a_design_error():
    with pytest.raises(DesignError, match="is inside the person 'Ada'"):
        walk(0, {}, waypoints=[[100, 0], [2000, 0]])


def test_people_who_push_one_ball_at_each_other_step_over_it():
    people = [{"waypoints": [[side * 2000, 1000], [-side * 2000, 1000]], "repeat": "once"} for side in (1, -1)]
    sim = Simulation.load("rover", world={"actors": people, "pieces": [{"type": "sphere", "position": [0, 1000]}]})
    sim.run(20)
    assert [actor.pose.x for actor in sim.world.actors.values()] == pytest.approx([-2, 2])
