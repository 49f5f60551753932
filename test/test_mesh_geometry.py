"""Sensors see the true triangles of meshes, and robots are stopped by those within their height."""

import math

import numpy as np
import pytest
import shapely
import trimesh

from builders import FOOTPRINT, cart, load
from oracles import placement, world_from_base
from vrobot_sim import CommandError, DesignError

NO_WALLS = {"size": ["20 m", "20 m"], "walls": False}


def block(size, centre):
    return trimesh.creation.box(size, trimesh.transformations.translation_matrix(centre))


def table(height=0.5):
    legs = [block((0.05, 0.05, height), (x, y, height / 2)) for x in (-0.5, 0.5) for y in (-0.4, 0.4)]
    return trimesh.util.concatenate([*legs, block((1.2, 1, 0.04), (0, 0, height + 0.02))])


def lumpy():
    ring = trimesh.creation.torus(0.8, 0.25, 24, 12)
    ring.vertices += np.random.default_rng(1).normal(0, 0.02, ring.vertices.shape)
    ring.apply_transform(placement((0, 0, 450), (25, 10, 0)))
    return ring


@pytest.fixture
def obstacle(tmp_path):
    def save(mesh, position=(2000, 0), **settings):
        """Return the design of an obstacle, and round the mesh as its file does."""
        mesh.vertices = mesh.vertices.astype(np.float32)
        mesh.export(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.stl")
        return {"type": "mesh", "file": str(path), "scale": 1000, "anchor": "origin", "position": position, **settings}

    return save


def among(*obstacles, robot=None, **world):
    return load(robot or cart(), {"floor": NO_WALLS, "obstacles": obstacles, **world})


def first_hits(triangles, origin, directions):
    """Solve origin + t direction = a + u (b - a) + v (c - a) for every ray and triangle."""
    nearest = np.full(len(directions), np.inf)
    for a, b, c in triangles:
        matrices = np.stack(np.broadcast_arrays(-directions, b - a, c - a), axis=-1)
        solvable = np.abs(np.linalg.det(matrices)) > 1e-14
        t, u, v = np.linalg.solve(matrices[solvable], np.broadcast_to((origin - a)[:, None], (1, 3, 1)))[..., 0].T
        nearest[solvable] = np.minimum(
            nearest[solvable], np.where((t > 0) & (u >= 0) & (v >= 0) & (u + v <= 1), t, np.inf)
        )
    return nearest


def placed(mesh, transform):
    return trimesh.transform_points(mesh.triangles.reshape(-1, 3), transform).reshape(-1, 3, 3)


def sensing(kind, rotation=(0, 0, 0), **settings):
    device = {"name": "Eye", "type": kind, "position": [0, 0, 450], "rotation": rotation, **settings}
    return {"footprint_radius": 0, "devices": [device]}


def over_nothing(*obstacles, robot):
    return load(robot, {"floor": {"size": [1, 1], "walls": False}, "obstacles": obstacles})


@pytest.mark.parametrize("pose", [(0, 0, 0), (2.1, 0.3, 2), (3, -2, -1)])
@pytest.mark.parametrize("rotation", [(0, 0, 0), (20, -10, 50)])
def test_a_lidar_meets_the_true_triangles(obstacle, pose, rotation):
    mesh = lumpy()
    robot = over_nothing(obstacle(mesh, (2000, 300), heading=30), robot=sensing("lidar", rotation, min_range=0)).robot
    robot.set_pose(*pose)
    eye, bearings = robot.get_frame("Eye"), np.linspace(-math.pi, math.pi, 360, endpoint=False)
    directions = np.outer(np.cos(bearings), eye[:3, 0]) + np.outer(np.sin(bearings), eye[:3, 1])
    expected = first_hits(placed(mesh, placement((2000, 300, 0), (0, 0, 30))), eye[:3, 3], directions)
    assert np.isfinite(expected).sum() > 10
    assert robot.get_lidar_scan() == pytest.approx(np.nan_to_num(expected, posinf=0), abs=1e-9)


@pytest.mark.parametrize("pose", [(0, 0, 0), (2.1, 0.3, 2), (1.1, 0.2, 0.5)], ids=["afar", "amid", "inside"])
def test_a_camera_sees_the_true_triangles(obstacle, pose):
    mesh, camera = lumpy(), sensing("camera", (10, 5, 0), width=50, height=37, fov=90, min_range=0)
    robot = over_nothing(obstacle(mesh, (2000, 300), heading=30), robot=camera).robot
    robot.set_pose(*pose)
    eye, (rows, columns) = robot.get_frame("Eye"), np.indices((37, 50)).reshape(2, -1)
    directions = np.column_stack([np.ones(len(rows)), (24.5 - columns) / 25, (18 - rows) / 25]) @ eye[:3, :3].T
    expected = first_hits(placed(mesh, placement((2000, 300, 0), (0, 0, 30))), eye[:3, 3], directions)
    assert np.isfinite(expected).sum() > 100
    assert robot.get_depth().ravel() == pytest.approx(expected, rel=1e-4)


def test_no_beam_or_pixel_slips_between_triangles(obstacle):
    ball = trimesh.creation.icosphere(5)
    robot = sensing("camera", fov=120)
    robot["devices"].append({"name": "Lidar", "type": "lidar", "position": [0, 0, 450], "beams": 3600})
    robot = over_nothing(obstacle(ball, (0, 0), offset=[0, 0, 450]), robot=robot).robot
    assert robot.get_lidar_scan() == pytest.approx(np.ones(3600), abs=1e-3)
    assert robot.get_depth().max() <= 1.0001


def test_a_mesh_looks_like_the_box_that_it_models(obstacle):
    look = {"position": (2000, 200), "heading": 30, "color": "teal"}
    twins = obstacle(block((0.6, 0.5, 0.25), (0, 0, 0.125)), **look), {"type": "box", "size": [600, 500, 250], **look}
    as_mesh, as_box = (among(each, robot=sensing("camera")).robot.get_image() for each in twins)
    assert (as_mesh != as_box).any(axis=2).sum() < 5


def test_a_buildings_own_floor_hides_the_worlds(obstacle):
    slab = obstacle(block((18, 18, 0.2), (0, 0, -0.1)), (0, 0), color=[200, 0, 0])
    picture = among(slab, robot=sensing("camera", (0, 30, 20))).robot.get_image()
    assert (picture[..., 1:] == 0).all()


def test_a_mesh_on_a_moving_joint_of_another_robot_is_seen_where_it_is(obstacle):
    mesh = lumpy()
    shape = {
        "type": "mesh",
        "file": obstacle(mesh)["file"],
        "scale": 1000,
        "offset": [100, 0, 0],
        "rotation": [5, 0, 0],
    }
    sim = over_nothing(robot=sensing("lidar"))
    other = sim.add_robot(
        {"parts": [{"name": "Ring", "joint": {"type": "continuous"}, "shape": shape}]}, pose=(2, 1, 1)
    )
    other.set_joint("Ring", 70)
    world_from_mesh = world_from_base(2, 1, 1) @ placement(rotation=(0, 0, 70)) @ placement((100, 0, 0), (5, 0, 0))
    bearings = np.linspace(-math.pi, math.pi, 360, endpoint=False)
    directions = np.column_stack([np.cos(bearings), np.sin(bearings), 0 * bearings])
    expected = first_hits(placed(mesh, world_from_mesh), np.array([0, 0, 0.45]), directions)
    assert sim.robot.get_lidar_scan() == pytest.approx(np.nan_to_num(expected, posinf=0), abs=1e-9)
    sim.remove_robot(other.name)
    assert not sim.robot.get_lidar_scan().any()


def test_a_ray_passes_under_a_table_and_a_cone_meets_its_legs(obstacle):
    ray, cone = (sensing("range_finder", max_range="5 m"), sensing("ultrasonic", max_range="5 m", port="D0", cone=40))
    cone["devices"][0]["position"] = [0, 0, 1000]
    assert over_nothing(obstacle(table()), robot=ray).robot.get_distance("Eye") == -1
    seen = over_nothing(obstacle(table(3)), robot=cone).robot.read("Eye")
    assert (seen.distance, seen.target) == (pytest.approx(math.hypot(1.475, 0.375), abs=1e-6), "obstacle")


@pytest.mark.parametrize(("height", "stop"), [(499, 5), (501, 1.4 - FOOTPRINT)])
@pytest.mark.parametrize("by_shape", [False, True])
def test_a_robot_drives_under_a_table_only_if_it_is_low_enough(obstacle, height, stop, by_shape):
    robot = cart() if by_shape else cart(footprint_height=height)
    if by_shape:
        robot["parts"].append(
            {"name": "Ball", "shape": {"type": "sphere", "diameter": 80, "offset": [0, 0, height - 40]}}
        )
    sim = among(obstacle(table()), robot=robot)
    sim.robot.drive(0.5)
    sim.run(10)
    assert sim.robot.get_x() == pytest.approx(stop, abs=1e-6)


def test_a_slope_overhead_stops_a_robot_where_it_comes_down_to_its_height(obstacle):
    roof = trimesh.Trimesh([(0, -5, 1), (0, 5, 1), (2, 0, 0)], [(0, 1, 2)])
    sim = among(obstacle(roof), robot=cart(footprint_height=300))
    sim.robot.drive(0.5)
    sim.run(10)
    assert sim.robot.get_x() == pytest.approx(2 + 1.4 - FOOTPRINT, abs=1e-6)


def test_a_robot_drives_over_a_carpet_and_through_a_door_and_pushes_a_piece_to_the_far_wall(obstacle):
    front = [block((0.1, 1, 2), (0, y, 1)) for y in (-0.7, 0.7)]
    rest = block((0.1, 2.4, 2), (2, 0, 1)), block((2.1, 2.4, 0.1), (1, 0, 2)), block((2, 2.4, 0.1), (1, 0, -0.042))
    ball = {"type": "sphere", "diameter": 60, "position": [1000, 0]}
    sim = among(obstacle(trimesh.util.concatenate([*front, *rest])), pieces=[ball])
    sim.robot.drive(0.5)
    sim.run(10)
    assert (sim.world.pieces[1].pose.x, sim.robot.get_x()) == pytest.approx((3.92, 3.89 - FOOTPRINT), abs=1e-5)


@pytest.mark.parametrize("corners", [None, [[200, 100], [-150, 100], [-150, -100], [200, -100]]], ids=["round", "box"])
def test_a_robot_that_drives_at_random_touches_a_mesh_but_never_enters_it(obstacle, corners):
    mesh = trimesh.creation.torus(0.8, 0.25, 24, 12)
    mesh.vertices += np.random.default_rng(1).normal(0, 0.02, mesh.vertices.shape) + np.array([0, 0, 0.3])
    robot = cart(footprint_height=200, **({"footprint": corners} if corners else {}))
    sim = among(obstacle(mesh, (0, 0), heading=20), robot=robot)
    cuts = placed(mesh, placement(rotation=(0, 0, 20)))
    low = trimesh.intersections.slice_faces_plane(
        cuts.reshape(-1, 3), np.arange(3 * len(cuts)).reshape(-1, 3), np.array([0, 0, -1.0]), np.array([0, 0, 0.2])
    )
    ring = shapely.union_all(shapely.convex_hull(shapely.multipoints(low[0][low[1]][..., :2])))
    random, gaps = np.random.default_rng(0), []
    for _ in range(200):
        sim.robot.drive(random.uniform(-0.4, 0.4), random.uniform(-1, 1))
        sim.run(1)
        x, y, yaw = sim.robot.get_pose()
        if corners:
            outline = np.divide(corners, 1000) @ world_from_base(x, y, yaw)[:2, :2].T + (x, y)
            gaps.append(ring.distance(shapely.Polygon(outline).buffer(-0.001, join_style="mitre")) - 0.001)
        else:
            gaps.append(ring.distance(shapely.Point(x, y)) - FOOTPRINT)
    assert min(gaps) > -1e-7
    assert sum(gap < 0.0005 for gap in gaps) > 10


def test_a_place_within_a_closed_mesh_is_refused_and_one_under_it_is_not(obstacle):
    sim = among(obstacle(block((2, 2, 1), (0, 0, 0.5)), name="Rock"), obstacle(table(), (-2000, 0)))
    with pytest.raises(CommandError, match="inside the obstacle 'Rock'"):
        sim.robot.set_pose(2, 0.1)
    sim.robot.set_pose(-2, 0)
    with pytest.raises(CommandError, match="inside the obstacle"):
        sim.robot.set_pose(-1.5, 0.3)
    with pytest.raises(DesignError, match="at its start"):
        among(obstacle(block((2, 2, 1), (0, 0, 0.5)), (0, 0)))


def test_a_mesh_can_be_added_moved_and_removed_while_it_runs(obstacle):
    sim = among(obstacle(table(), (-3000, 0)), robot=sensing("range_finder", max_range="9 m"))
    name = sim.world.add_obstacle(obstacle(block((1, 1, 1), (0.25, 0, 0.5))))
    assert sim.robot.get_distance("Eye") == pytest.approx(1.75)
    sim.world.move_obstacle(name, 4, 0, math.pi)
    assert sim.robot.get_distance("Eye") == pytest.approx(3.25)
    sim.reset()
    assert sim.robot.get_distance("Eye") == -1


def test_a_place_within_a_shell_is_refused_though_another_shell_floats_in_it(obstacle):
    nested = trimesh.util.concatenate([block((2, 2, 2), (0, 0, 1)), block((1, 1, 0.5), (0, 0, 1))])
    with pytest.raises(CommandError, match="inside the obstacle"):
        among(obstacle(nested)).robot.set_pose(2, 0)


def test_a_start_in_a_buildings_floor_slab_gets_the_offset_that_sinks_it(obstacle):
    slab = obstacle(block((18, 18, 0.02), (0, 0, 0.01)), (1000, 0), heading=30)
    with pytest.raises(DesignError, match=r"20 mm high, lower it, as by offset: \[0, 0, -20\]"):
        among(slab)
    assert among(slab | {"offset": [0, 0, -20]}).robot.get_x() == 0
