"""Actors' routes through maps and meshes, against shapely's geometry."""

import numpy as np
import pytest
import shapely
from shapely import affinity

from map_files import HUT, pgm, save_boxes, save_map, world_of
from vrobot_sim.design.files import read_design
from vrobot_sim.design.hints import world_hints
from vrobot_sim.design.hints.routes import crossings


def assert_judged_as(solid, what, **world):
    random = np.random.default_rng(0)
    routes = random.uniform(-4, 4, (200, 1, 2)) + random.uniform(-1, 1, (200, 2, 2))
    actors = [{"waypoints": (route * 1000).tolist(), "diameter": 300, "height": 1700} for route in routes]
    world = world_of(actors=actors, **world)
    met = [{thing for _, thing in crossings(actor, world)} for actor in world.actors]
    expected = [{what} if shapely.LineString(route).distance(solid) < 0.15 else set() for route in routes]
    assert met == expected
    assert 20 < expected.count({what}) < 180


def test_a_route_meets_the_walls_of_a_turned_map_and_not_its_unknown_cells_or_its_edge(tmp_path):
    greys = np.random.default_rng(1).choice([0, 205, 254], (12, 14), p=[0.15, 0.3, 0.55])
    path = save_map(tmp_path, pgm(greys), resolution=0.5, origin="[-2, -4, 0.4]")
    walls = shapely.union_all([shapely.box(x, y, x + 0.5, y + 0.5) for y, x in np.argwhere(greys[::-1] == 0) / 2])
    assert_judged_as(
        affinity.translate(affinity.rotate(walls, 0.4, (0, 0), True), -2, -4), "a wall of the map", map=path
    )


def test_a_route_meets_a_buildings_walls_and_not_its_floor_or_its_roof(tmp_path):
    hut = save_boxes(tmp_path / "hut.stl", *HUT) | {"name": "Hut", "position": [500, 0], "heading": 30}
    walls = shapely.union_all([shapely.box(*low[:2], *high[:2]) for low, high in HUT[:3]])
    walls = affinity.translate(affinity.rotate(walls, 30, (0, 0)), 0.5, 0)
    assert_judged_as(walls, "'Hut'", obstacles=[hut], floor={"walls": False})


@pytest.mark.parametrize(("height", "hints"), [(600, 0), (1700, 1)])
def test_only_an_actor_that_is_low_enough_passes_under_a_table(tmp_path, height, hints):
    top = save_boxes(tmp_path / "top.stl", [(-1, -1, 0.7), (1, 1, 0.75)])
    cart = {"type": "cart", "size": [500, 400, height], "waypoints": [[-2000, 0], [2000, 0]]}
    found = world_hints(read_design({"obstacles": [top], "actors": [cart]}, {}, "world"))
    assert sum("runs into 'obstacle 1'" in hint.message for hint in found) == hints


def test_the_floors_walls_are_round_the_map(tmp_path):
    path = save_map(tmp_path, pgm(np.full((4, 4), 254)), resolution=1, origin="[10, 10, 0]")
    world = world_of(map=path, floor={"walls": True}, actors=[{"waypoints": [["11 m", "11 m"], ["14 m", "12 m"]]}])
    assert list(crossings(world.actors[0], world)) == [(1, "a wall")]
