"""Robots in maps. The expected ranges come from the image's pixels and plain geometry."""

import logging

import numpy as np
import pytest
from PIL import Image

from builders import FOOTPRINT, box, cart, drum, load, room
from map_files import drawn, pgm, save_map, world_of
from samples import sample
from vrobot_sim import Simulation
from vrobot_sim.design.map_drawing import draw_map
from vrobot_sim.design.map_writer import write_map

LIDAR = {"name": "Lidar", "type": "lidar", "position": [0, 0, 200], "beams": 360, "min_range": 1, "max_range": "50 m"}
SCOUT = cart(devices=[LIDAR], footprint_radius=FOOTPRINT * 1000)


def ranges_to_pixels(dark, resolution, origin, pose, bearings):
    """Try every beam against every dark pixel's square."""
    rows, columns = np.nonzero(dark)
    low = np.column_stack([columns, len(dark) - 1 - rows]) * resolution
    start = (complex(*pose[:2]) - complex(*origin[:2])) * np.exp(-1j * origin[2])
    angles = bearings + pose[2] - origin[2]
    directions = np.column_stack([np.cos(angles), np.sin(angles)])[:, None]
    sides = np.array([(edge - (start.real, start.imag)) / directions for edge in (low, low + resolution)])
    enter, leave = sides.min(axis=0).max(axis=2), sides.max(axis=0).min(axis=2)
    return np.where((enter <= leave) & (enter > 0), enter, np.inf).min(axis=1)


def assert_scan_matches(robot, dark, resolution, origin):
    bearings = np.radians(np.arange(-180, 180))
    expected = ranges_to_pixels(dark, resolution, origin, tuple(robot.get_pose()), bearings)
    assert np.isfinite(expected).mean() > 0.3
    np.testing.assert_allclose(robot.get_lidar_scan(), np.nan_to_num(expected, posinf=0), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "origin", "pose"),
    [("depot", (-7.14, -7.83, 0), (3.013, -1.007, 0.71)), ("tb3_sandbox", (-10, -10, 0), (-1.987, -0.511, -2.3))],
)
def test_a_scan_in_a_sample_map_ends_on_its_dark_pixels(name, origin, pose):
    robot = Simulation.load({"robot": SCOUT}, world=sample(f"maps/{name}.yaml")).robot
    robot.set_pose(*pose)
    assert_scan_matches(robot, np.asarray(Image.open(sample(f"maps/{name}.pgm"))) < 89, 0.05, origin)


@pytest.mark.parametrize("yaw", [0, 0.6, -2.5])
def test_walls_follow_the_origin_and_only_occupied_cells_stop_a_beam(tmp_path, caplog, yaw):
    greys = np.random.default_rng(2).choice([0, 128, 205, 254], (70, 90), p=[0.03, 0.2, 0.3, 0.47])
    greys[35:45, 35:45] = 205
    path = save_map(tmp_path, pgm(greys), resolution=0.07, origin=f"[13, -21, {yaw}]", mode="scale")
    with caplog.at_level(logging.WARNING):
        robot = Simulation.load({"robot": SCOUT}, world=path).robot
    assert ("AMCL ignore this yaw" in caplog.text) == bool(yaw)
    middle = 13 - 21j + (2.81 + 2.12j) * np.exp(1j * yaw)
    robot.set_pose(middle.real, middle.imag, 0.123)
    assert_scan_matches(robot, greys == 0, 0.07, (13, -21, yaw))


def test_a_robot_crosses_unknown_cells_and_stops_at_a_walls_edge(tmp_path):
    path = save_map(tmp_path, drawn("..??.#", "..??.#"), resolution=0.3, origin="[-0.3, -0.3, 0]")
    sim = Simulation.load({"robot": SCOUT}, world=path)
    sim.robot.drive(0.4)
    sim.run(5)
    assert sim.robot.get_pose().x == pytest.approx(1.2 - FOOTPRINT, abs=1e-6)


def test_obstacles_stand_on_top_of_a_map(tmp_path):
    path = save_map(tmp_path, drawn("#.......#"), resolution=1, origin="[-4.5, -0.5, 0]")
    ranges = load(SCOUT, {"map": path, "obstacles": [drum(2000, 0, 500)]}).robot.get_lidar_scan()
    assert (ranges[0], ranges[180]) == pytest.approx((3.5, 1.75))


def test_a_world_saved_as_a_map_gives_the_same_scan_to_within_a_cell(tmp_path):
    world = room(box(1500, 900, 1000, 600, heading=20), drum(-1200, -1500, 800), size=(6000, 5000))
    write_map(draw_map(world_of(world), 0.02), tmp_path / "a.yaml")
    true, mapped = (
        np.array(load(SCOUT, each).robot.get_lidar_scan()) for each in (world, {"map": tmp_path / "a.yaml"})
    )
    assert (mapped <= true + 1e-6).all()
    assert np.quantile(true - mapped, 0.9) < 0.03
