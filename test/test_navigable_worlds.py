"""The templates that are meant for navigation can be driven through, and localised in."""

from itertools import combinations

import numpy as np
import pytest
import shapely

from floor_plans import BEAMS, free_space, most_alike, scans
from vrobot_sim import Simulation
from vrobot_sim.cli.findings import examine
from vrobot_sim.design.urdf.options import UrdfOptions

FLOORS = {"warehouse": (16, 11), "maze": (8.6, 7)}
TURTLEBOT_REACH = 3.5
each_world = pytest.mark.parametrize("name", FLOORS)


def checked(name):
    return examine("rover", name, UrdfOptions())


@each_world
def test_check_has_no_hint(name):
    findings = checked(name)
    assert not findings.hints
    assert findings.world.floor.size == pytest.approx(FLOORS[name])


@each_world
@pytest.mark.parametrize(
    "radius", [0.1, 0.12, 0.22, 0.3, 0.45]
)  # TurtleBot3 Burger, rover, Waffle, and with room to spare
def test_a_robot_can_get_from_the_start_to_wherever_it_fits(name, radius):
    sim = Simulation.load("rover", world=name)
    (space,) = shapely.get_parts(free_space(sim.world, FLOORS[name], radius))
    assert space.contains(shapely.Point(sim.robot.get_pose()[:2]))


@each_world
def test_nothing_is_too_low_for_a_lidar(name):
    assert min(obstacle.size[2] for obstacle in Simulation.load("rover", world=name).world.obstacles.values()) >= 0.6


@each_world
def test_no_two_places_look_the_same_to_a_short_lidar(name):
    sim = Simulation.load("rover", world=name)
    difference, *places = most_alike(free_space(sim.world, FLOORS[name], 0), TURTLEBOT_REACH)
    assert difference > 0.2, places


def test_two_places_do_look_the_same_in_a_bare_room():
    assert most_alike(shapely.box(-2, -1.5, 2, 1.5), TURTLEBOT_REACH)[0] < 0.1


def test_the_scans_that_are_compared_are_what_the_lidar_sees():
    sim = Simulation.load("rover", world="maze")
    sim.robot.set_pose(0.71, -0.23, np.pi)  # its first beam points backwards
    (drawn,) = scans(free_space(sim.world, FLOORS["maze"], 0), np.array([[0.71, -0.23]]), 12)
    assert drawn == pytest.approx(sim.robot.get_lidar_scan()[:: 360 // BEAMS], abs=1e-3)


def test_the_maze_has_one_loop_and_room_at_its_finish():
    space = free_space(Simulation.load("rover", world="maze").world, FLOORS["maze"], 0.3)
    assert len(space.interiors) == 1
    assert space.contains(shapely.Point(3.6, 2.9))


def test_the_people_in_the_warehouse_cross_nothing_and_leave_every_aisle_passable():
    sim, radius = Simulation.load("rover", world="warehouse"), 0.3
    people = checked("warehouse").world.actors
    routes = [shapely.LineString([*each.route, each.route[0]]) for each in people]
    assert len(routes) == 3
    assert all(free_space(sim.world, FLOORS["warehouse"], 0.25).contains(route) for route in routes)
    assert all(one.distance(other) > 0.4 for one, other in combinations(routes, 2))
    assert min(route.distance(shapely.Point(sim.robot.get_pose()[:2])) for route in routes) > 1
    space = free_space(sim.world, FLOORS["warehouse"], radius)
    for route in routes:
        for place in shapely.line_interpolate_point(route, np.arange(0, route.length, 0.25)):
            around = space.difference(place.buffer(0.2 + radius))
            assert len(shapely.get_parts(around)) == 1
            assert len(around.interiors) >= len(space.interiors), f"a person at {place} blocks an aisle"
