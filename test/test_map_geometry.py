"""A map's occupied cells are walls, exact to their edges, for every sensor and for contact."""

import math
import re

import numpy as np
import pytest
import shapely
from PIL import Image

from builders import FOOTPRINT, box, cart, load
from oracles import pose_after, world_from_base
from vrobot_sim import CommandError, DesignError

WALL, UNKNOWN, FREE = 0, 205, 254
CELL = 0.1


@pytest.fixture
def world(tmp_path):
    def save(cells, origin=(0, 0, 0), **settings):
        """Row 0 of the cells is the one at the origin."""
        Image.fromarray(np.asarray(cells, np.uint8)[::-1]).save(tmp_path / "map.png")
        facts = f"image: map.png, resolution: {CELL}, origin: {list(origin)}, negate: 0"
        (tmp_path / "map.yaml").write_text(f"{{{facts}, occupied_thresh: 0.65, free_thresh: 0.196}}")
        return {"map": str(tmp_path / "map.yaml"), **settings}

    return save


def speckled():
    cells = np.random.default_rng(0).choice([WALL, UNKNOWN, FREE], (40, 60), p=(0.04, 0.06, 0.9))
    cells[5:8, 10:40], cells[10:35, 50], cells[14:26, 24:36] = WALL, WALL, FREE
    return cells


def twins(world, robot, origin=(-3.02, -2.01, 0.0)):
    """The same walls as a map, and as a box for each cell."""
    cells, map_to_world = speckled(), world_from_base(*origin)
    centres = [map_to_world @ (CELL * (x + 0.5), CELL * (y + 0.5), 0, 1) for y, x in np.argwhere(cells == WALL)]
    boxes = [box(1000 * x, 1000 * y, 100, 100, 600, math.degrees(origin[2])) for x, y, _, _ in centres]
    as_boxes = load(robot, {"floor": {"size": [1, 1], "walls": False}, "obstacles": boxes})
    return load(robot, world(cells, origin, floor={"wall_height": 600})), as_boxes


def carrying(kind, **settings):
    return {"footprint_radius": 0, "devices": [{"name": "Eye", "type": kind, "position": [0, 0, 300], **settings}]}


@pytest.mark.parametrize("origin", [(-3.02, -2.01, 0.0), (-1.5, -3.3, 0.5)])
@pytest.mark.parametrize("mount", [{}, {"rotation": [3, 0, 0]}, {"rotation": [0, 5, 0], "position": [0, 0, 700]}])
def test_a_lidar_sees_each_cell_as_a_box(world, origin, mount):
    lidar = carrying("lidar", max_range="5 m", min_range=0, **mount)
    in_map, among_boxes = (sim.robot for sim in twins(world, lidar, origin))
    for pose in np.random.default_rng(1).uniform((-4, -3, -3), (4, 3, 3), (60, 3)):
        in_map.set_pose(*pose)
        among_boxes.set_pose(*pose)
        assert in_map.get_lidar_scan() == pytest.approx(among_boxes.get_lidar_scan(), abs=1e-9)


def test_no_beam_slips_between_cells_that_touch_at_a_corner(world):
    rows, columns = np.indices((21, 21))
    diamond = np.where(abs(rows - 10) + abs(columns - 10) == 9, WALL, FREE)
    ranges = load(carrying("lidar"), world(diamond, (-1.05, -1.05, 0))).robot.get_lidar_scan()
    assert ranges.min() > 0
    assert ranges[::45] == pytest.approx([0.85, 0.45 * math.sqrt(2)] * 4)


def test_a_beam_crosses_a_wide_empty_map_to_the_edge_of_a_cell(world):
    cells = np.full((3, 900), UNKNOWN)
    cells[:, 850], cells[1, 0] = WALL, FREE
    ranges = load(carrying("lidar", max_range="100 m"), world(cells, (-0.05, -0.15, 0))).robot.get_lidar_scan()
    assert (ranges[180], np.count_nonzero(ranges)) == (pytest.approx(84.95), 1)


@pytest.mark.parametrize("height", [300, 900])
def test_a_camera_sees_each_cell_as_a_box(world, height):
    camera = carrying("camera", position=[0, 0, height], width=160, height=120)
    in_map, among_boxes = (sim.robot for sim in twins(world, camera, (-1.5, -3.3, 0.5)))
    for pose in np.random.default_rng(2).uniform((-3, -2, -3), (3, 2, 3), (10, 3)):
        in_map.set_pose(*pose)
        among_boxes.set_pose(*pose)
        seen, expected = in_map.get_depth(), among_boxes.get_depth()
        drop = np.maximum(np.arange(120)[:, None] - 59.5, 1e-9) / (80 / math.tan(math.pi / 6))
        only_the_floor = np.isposinf(expected) & (seen * drop > 0.9999 * height / 1000)
        assert (~np.isclose(seen, expected, rtol=1e-4) & ~only_the_floor).sum() <= 2


@pytest.mark.parametrize("cone", [0, 10])
def test_a_sonar_sees_each_cell_as_a_box(world, cone):
    sonar = carrying("ultrasonic", port="D0", cone=cone, max_range="3 m")
    in_map, among_boxes = (sim.robot for sim in twins(world, sonar))
    for pose in np.random.default_rng(3).uniform((-3, -2, -3), (3, 2, 3), (60, 3)):
        in_map.set_pose(*pose)
        among_boxes.set_pose(*pose)
        assert in_map.get_distance("Eye") == pytest.approx(among_boxes.get_distance("Eye"), abs=1e-6)
        assert in_map.read("Eye").target == ("wall" if in_map.get_distance("Eye") >= 0 else "nothing")


@pytest.mark.parametrize("footprint", [{}, {"footprint": [[150, 80], [-100, 80], [-100, -80], [150, -80]]}])
def test_a_robot_is_stopped_where_boxes_would_stop_it(world, footprint):
    sims = twins(world, cart(**footprint))
    (in_map, among_boxes), stops = (sim.robot for sim in sims), 0
    for forward, turn in np.random.default_rng(4).uniform((-0.4, -0.5), (0.4, 0.5), (150, 2)):
        if max(map(abs, in_map.get_pose()[:2])) > 1.5:
            in_map.set_pose(0, 0, 10 * turn)
        among_boxes.set_pose(*in_map.get_pose())
        unhindered = pose_after(2, forward, turn, start=in_map.get_pose())
        for sim in sims:
            sim.robot.drive(forward, turn)
            sim.run(2)
        assert in_map.get_pose() == pytest.approx(among_boxes.get_pose(), abs=1e-5)
        stops += math.dist(unhindered[:2], in_map.get_pose()[:2]) > 0.01
    assert stops > 20


def test_a_place_deep_inside_a_wall_is_refused(world):
    cells = np.full((40, 40), WALL)
    cells[:10] = FREE
    with pytest.raises(CommandError, match="inside a wall of the map"):
        load(cart(), world(cells, (-2, -0.5, 0))).robot.set_pose(0, 2)


@pytest.mark.parametrize(
    ("start", "cause"),
    [((1000, 1000), "in unknown space"), ((9950, 7000), "inside a wall of the map"), ((-50000, 0), "off the map")],
)
def test_a_start_that_is_not_free_moves_to_the_nearest_clear_place_and_says_so(world, caplog, start, cause):
    cells = np.full((100, 150), UNKNOWN)
    cells[59:81, 99:141], cells[60:80, 100:140], cells[10:12, 12:14] = WALL, FREE, FREE
    sim = load(cart(), world(cells, start={"position": start, "heading": 90}))
    x, y, yaw = sim.robot.get_pose()
    assert re.search(f"would be {cause}. It starts at \\({x:g}, {y:g}\\)", caplog.text)
    roomy, wanted = shapely.box(10, 6, 14, 8).buffer(-FOOTPRINT), shapely.Point(np.divide(start, 1000))
    assert roomy.contains(shapely.Point(x, y))
    assert wanted.distance(shapely.Point(x, y)) < wanted.distance(roomy) + 2 * CELL
    sim.robot.drive(0.1)
    sim.run(1)
    sim.add_robot("rover", pose=(12, 7))
    sim.reset()
    assert sim.robot.get_pose() == (x, y, yaw) == (x, y, math.pi / 2)


def test_robots_with_one_start_on_a_map_each_get_a_place(world):
    sim = load(cart(), world(np.full((30, 30), FREE), (-1.5, -1.5, 0), robots=[{}, {}, {}]))
    first, second, third = (robot.get_pose()[:2] for robot in sim.robots.values())
    assert first == (0, 0)
    assert min(math.dist(*pair) for pair in ((first, second), (second, third), (first, third))) >= 2 * FOOTPRINT


def test_obstacles_come_and_go_on_top_of_a_map(world):
    cells = np.full((20, 60), FREE)
    cells[:, 50] = WALL
    sim = load(carrying("lidar"), world(cells, (-1, -1, 0), obstacles=[box(2000, 0, 200, 200) | {"name": "Crate"}]))
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(1.9)
    sim.world.remove_obstacle("Crate")
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(4)


def test_a_robot_that_is_added_with_no_pose_gets_a_clear_place_on_a_map_in_utm_coordinates(world, caplog):
    cells = np.full((30, 30), FREE)
    cells[0] = cells[:, 0] = WALL
    sim = load(cart(), world(cells, (500_000, 4_000_000, 0)))
    assert "It starts at (500000.35, 4000000.35)" in caplog.text
    x, y, _ = sim.add_robot("rover").get_pose()
    assert 2 * FOOTPRINT <= math.dist((x, y), sim.robot.get_pose()[:2]) < 0.4
    sim.robot.set_pose(500_002, 4_000_002, math.pi)
    sim.robot.drive(0.5)
    sim.run(10)
    assert sim.robot.get_x() == pytest.approx(500_000.1 + FOOTPRINT, abs=1e-6, rel=0)


def test_a_robot_a_thousand_times_too_large_is_told_so(world):
    giant = cart(footprint=[["200 m", 0], ["-100 m", "100 m"], ["-100 m", "-100 m"]])
    with pytest.raises(DesignError, match="It is 400 m across"):
        load(giant, world(speckled()))
