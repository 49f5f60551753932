"""Drawing a world as a map, against shapely's geometry, and saving it."""

import subprocess
import sys

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image
from ruamel.yaml import YAML
from scipy import ndimage
from shapely import affinity

from builders import box, cluttered_room, drum, room
from map_files import HUT, centres, drawn, save_boxes, save_map, world_of
from samples import sample
from vrobot_sim.design.map_drawing import draw_map
from vrobot_sim.design.map_writer import write_map
from vrobot_sim.design.maps import read_map
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.errors import DesignError


def points(occupancy, value):
    found = centres(occupancy, value)
    return shapely.points(found.real, found.imag)


def at(occupancy, *places):
    x, y, _ = occupancy.origin
    side = occupancy.resolution
    return [int(occupancy.cells[int((north - y) / side), int((east - x) / side)]) for east, north in places]


def plan(obstacle):
    if obstacle.type == "cylinder":
        return shapely.Point(obstacle.position).buffer(obstacle.diameter / 2, 256)
    length, width, _ = obstacle.size
    shape = shapely.box(-length / 2, -width / 2, length / 2, width / 2)
    return affinity.translate(affinity.rotate(shape, obstacle.heading, (0, 0), True), *obstacle.position)


def assert_shows(occupancy, open_floor):
    """Walls lie on the edge of the open floor, one cell thick and without gaps, and part the free from the unknown."""
    cells, side = occupancy.cells, occupancy.resolution
    assert shapely.distance(points(occupancy, 100), open_floor.boundary).max() <= side * 0.7072
    assert shapely.contains(open_floor, points(occupancy, 0)).all()
    assert not shapely.contains(open_floor.buffer(-side * 0.7072), points(occupancy, -1)).any()
    beside_free = ndimage.binary_dilation(cells == 0, np.ones((3, 3)))
    assert np.array_equal(beside_free & (cells != 0), cells == 100)


@pytest.mark.parametrize("seed", range(6))
def test_a_cluttered_room_is_drawn_in_closed_outlines(seed):
    random = np.random.default_rng(seed)
    length, width = random.uniform(4, 9, 2)
    world = world_of(cluttered_room(random, 25, (length * 1000, width * 1000)))
    floor = shapely.box(-length / 2, -width / 2, length / 2, width / 2)
    assert_shows(
        draw_map(world, random.uniform(0.02, 0.1), 0.01), floor - shapely.union_all([*map(plan, world.obstacles)])
    )


def test_outlines_lean_neither_in_nor_out_nor_to_one_side():
    random, outwards, sideways = np.random.default_rng(1), [], []
    for _ in range(60):
        world = world_of(room(box(*random.uniform(-500, 500, 2), 2000, 1500, heading=random.uniform(0, 90))))
        occupancy, shape = draw_map(world), plan(world.obstacles[0])
        walls = points(occupancy, 100)
        walls = walls[shapely.distance(walls, shape) < 0.1]
        outwards += list(shapely.distance(walls, shape.boundary) * np.where(shapely.contains(shape, walls), -1, 1))
        sideways.append(shapely.get_coordinates(walls).mean(axis=0) - world.obstacles[0].position)
    assert abs(np.mean(outwards)) < 0.002
    assert np.abs(np.mean(sideways, axis=0)).max() < 0.002


def test_walls_run_through_the_middles_of_cells_and_a_face_on_a_cells_edge_is_drawn_behind_it():
    walls = centres(draw_map(world_of(room(box(0, 0, 450, 450), size=(4000, 3000)))))
    crate = walls[abs(walls) < 1]
    assert [walls.real.min(), walls.real.max(), walls.imag.min(), walls.imag.max()] == pytest.approx([-2, 2, -1.5, 1.5])
    assert [crate.real.min(), crate.real.max(), crate.imag.min(), crate.imag.max()] == pytest.approx([-0.2, 0.2] * 2)
    assert (len(crate), len(walls)) == (32, 32 + 280)


def test_a_low_obstacle_is_drawn_but_does_not_hide_the_wall_behind_it():
    low, tall = box(2800, 1000, 400, 1000, height=100), box(2800, -1000, 400, 1000)
    occupancy = draw_map(world_of(room(low, tall)))
    assert at(occupancy, (2.6, 1), (2.8, 1), (3, 1)) == [100, -1, 100]
    assert at(occupancy, (2.6, -1), (2.8, -1), (3, -1)) == [100, -1, -1]


def test_an_open_floor_is_free_as_far_as_its_obstacles_and_shows_nothing_that_moves():
    movers = {"pieces": [{"type": "sphere", "diameter": 300}], "actors": [{"waypoints": [[1000, 0]]}]}
    occupancy = draw_map(world_of(room(drum(5000, 0, 1000), walls=False) | movers))
    assert at(occupancy, (0, 0), (-3.1, -3.1), (4, 0), (5, 0), (5.6, 0)) == [0, 0, 0, -1, 0]
    assert np.abs(np.abs(centres(occupancy) - 5) - 0.5).max() < 0.036


def test_a_mesh_is_cut_at_the_lidars_height(tmp_path):
    hut = save_boxes(tmp_path / "hut.stl", *HUT) | {"position": [300, 100], "heading": 25}
    table = save_boxes(tmp_path / "table.stl", [(3, 3, 0), (3.3, 3.3, 0.7)], [(2.5, 2.5, 0.7), (3.8, 3.8, 0.8)])
    kerb = save_boxes(tmp_path / "kerb.stl", [(-3.8, 3, 0), (-3, 3.4, 0.1)])
    world, floor = world_of(room(hut, table, kerb, size=(8000, 8000))), shapely.box(-4, -4, 4, 4)
    walls = shapely.union_all([shapely.box(*low[:2], *high[:2]) for low, high in HUT[:3]])
    floor = floor - affinity.translate(affinity.rotate(walls, 25, (0, 0)), 0.3, 0.1) - shapely.box(-3.8, 3, -3, 3.4)
    assert_shows(draw_map(world), floor - shapely.box(3, 3, 3.3, 3.3))
    assert_shows(draw_map(world, lidar_height=0.75), floor - shapely.box(2.5, 2.5, 3.8, 3.8))


@pytest.mark.parametrize(("start", "inside"), [([0, 0], 0), ([2500, 0], -1)])
def test_walls_of_single_sheets_are_a_room_if_the_robot_starts_between_them(tmp_path, start, inside):
    mesh = trimesh.creation.box(bounds=[(-2, -1, 0), (2, 1, 2)])
    mesh.update_faces(np.abs(mesh.face_normals[:, 2]) < 0.5)
    mesh.export(tmp_path / "a.stl")
    sheets = {"type": "mesh", "file": str(tmp_path / "a.stl"), "scale": 1000}
    occupancy = draw_map(world_of(room(sheets) | {"start": {"position": start}}))
    assert at(occupancy, (0, 0), (2, 0), (2.5, 0)) == [inside, 100, 0]


def test_a_base_map_keeps_its_cells_and_grows_only_for_what_lies_outside_it(tmp_path):
    path = save_map(tmp_path, drawn("#?......", *["........"] * 6, "......##"), resolution=0.5, origin="[1, 2, 0.3]")
    base = read_map(path).occupancy
    middle = 1 + 2j + (2 + 2j) * np.exp(0.3j)
    crate = box(middle.real * 1000, middle.imag * 1000, 1500, 1500, heading=np.degrees(0.3))
    expected = base.cells.copy()
    expected[2:6, 2:6], expected[3:5, 3:5] = 100, -1
    inside = draw_map(world_of(map=path, obstacles=[crate]))
    assert (inside.cells.tolist(), inside.origin) == (expected.tolist(), base.origin)
    walled = draw_map(world_of(map=path, floor={"walls": True}))
    assert np.array_equal(walled.cells, np.pad(base.cells, 1, constant_values=100))
    assert centres(walled, 0) == pytest.approx(centres(base, 0))


def test_an_obstacle_in_or_beyond_the_unknown_part_of_a_base_map_is_drawn(tmp_path):
    path = save_map(tmp_path, drawn("#.", ".."), resolution=0.1)
    occupancy = draw_map(world_of(map=path, obstacles=[box(-950, 50, 400, 400)]))
    assert at(occupancy, (0.05, 0.15), (0.15, 0.15), (-0.35, 0.05), (-0.75, 0.05), (-0.95, 0.05)) == [
        100,
        0,
        -1,
        100,
        -1,
    ]


@pytest.mark.parametrize("image_format", ["pgm", "png"])
@pytest.mark.parametrize("values", [(-1, 0, 100), range(-1, 101)], ids=["three values", "all values"])
def test_a_saved_map_reloads_unchanged(tmp_path, image_format, values):
    cells = np.random.default_rng(0).choice(values, (37, 53)).astype(np.int8)
    path = tmp_path / 'Büro #2: "a".v1.yaml'
    image = write_map(Occupancy(cells, 0.1 / 3, (-1e-5, 123456.789012, 0.25)), path, image_format)
    again = read_map(path).occupancy
    assert np.array_equal(again.cells, cells)
    assert (again.resolution, again.origin) == (0.1 / 3, (-1e-5, 123456.789012, 0.25))
    assert tmp_path / YAML(typ="safe").load(path)["image"] == image == path.with_suffix(f".{image_format}")


def test_the_unknown_grey_lies_strictly_between_the_saved_thresholds(tmp_path):
    image = write_map(Occupancy(np.array([[0, -1], [100, 0]], np.int8), 0.05, (0, 0, 0)), tmp_path / "a.yaml")
    keys = YAML(typ="safe").load(tmp_path / "a.yaml")
    assert np.asarray(Image.open(image)).tolist() == [[0, 254], [254, 205]]
    assert 1 / 255 < keys["free_thresh"] < 50 / 255 < keys["occupied_thresh"] < 1
    assert (keys["negate"], keys["mode"]) == (0, "trinary")


@pytest.mark.parametrize("name", ["depot", "tb3_sandbox"])
def test_a_sample_map_comes_through_a_world_unchanged(tmp_path, name):
    world = world_of(sample(f"maps/{name}.yaml"))
    write_map(draw_map(world), tmp_path / "a.yaml")
    again = read_map(tmp_path / "a.yaml").occupancy
    assert np.array_equal(again.cells, world.occupancy.cells)
    assert (again.resolution, again.origin) == (world.occupancy.resolution, world.occupancy.origin)


def test_what_cannot_be_drawn_or_saved_is_refused(tmp_path):
    plain, mapped = world_of(room()), world_of(save_map(tmp_path, drawn("#.")))
    for attempt, cause in (
        (lambda: draw_map(plain, 0), "resolution must be from"),
        (lambda: draw_map(plain, float("nan")), "resolution must be from"),
        (lambda: draw_map(plain, 0.0002), "the most is 100,000,000"),
        (lambda: draw_map(plain, 50), "leaves no free cell"),
        (lambda: draw_map(plain, lidar_height=-1), "above 0"),
        (lambda: draw_map(mapped, 0.1), "cells of 0.05 m"),
        (lambda: write_map(mapped.occupancy, tmp_path / "a.pgm"), "Name its YAML file"),
        (lambda: write_map(mapped.occupancy, tmp_path / "a.yaml", "jpg"), "Choose from: pgm, png"),
    ):
        with pytest.raises(DesignError, match=cause):
            attempt()


def test_the_writer_imports_no_simulation():
    code = "import sys, vrobot_sim.design.map_drawing, vrobot_sim.design.map_writer; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "vrobot_sim.design.map_writer" in modules
    assert not {"numba", "trimesh", "vrobot_sim.sim"} & set(modules)
