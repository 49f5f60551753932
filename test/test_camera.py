"""The camera, against a ray caster that shares no method with it, the pinhole model and the lidar."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vrobot_sim import DesignError, Simulation

OPEN_FLOOR = {"floor": {"size": [20_000, 20_000], "walls": False}}
SHAPES = ("box", "cylinder", "sphere", "cone", "capsule")
OPTICAL_FROM_BODY = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])


def load(world=OPEN_FLOOR, parts=(), devices=(), seed=0, **camera):
    camera = {"name": "Eye", "type": "camera", "position": [0, 0, 300], "width": 160, "height": 120, **camera}
    robot = {"name": "viewer", "footprint_radius": 0, "parts": list(parts), "devices": [camera, *devices]}
    return Simulation.load(robot, world=world, seed=seed)


def with_obstacles(*obstacles):
    return {**OPEN_FLOOR, "obstacles": list(obstacles)}


def add_body(sim, *shapes):
    """Put a second body at the origin. It can have shapes in any pose, which a world's obstacles cannot."""
    parts = [{"name": f"Part {index}", "shape": shape} for index, shape in enumerate(shapes)]
    sim.add_robot({"name": "model", "footprint_radius": 0, "parts": parts})


def sample(sim, *outputs):
    return sim.robot._rig.devices["Eye"].sample(outputs)


def pixel_rays(width, height, fov):
    """Rays in the camera's body axes, each with an X of 1."""
    focal = width / (2 * math.tan(math.radians(fov) / 2))
    rows, columns = np.indices((height, width))
    return np.stack([np.ones(rows.shape), ((width - 1) / 2 - columns) / focal, ((height - 1) / 2 - rows) / focal], -1)


def outside(shape, points):
    """A convex function of points in a shape's frame, in metres, which is negative just inside the shape."""
    if shape["type"] == "box":
        x, y, z = (np.abs(points[..., axis]) - size / 2000 for axis, size in enumerate(shape["size"]))
        return np.maximum(np.maximum(x, y), z)
    radius, half = shape["diameter"] / 2000, shape.get("length", shape["diameter"]) / 2000
    out, z = np.hypot(points[..., 0], points[..., 1]), points[..., 2]
    if shape["type"] == "cylinder":
        return np.maximum(out - radius, np.abs(z) - half)
    if shape["type"] == "cone":
        return np.maximum(out - radius * (half - z) / (2 * half), -half - z)
    return np.hypot(out, np.maximum(np.abs(z) - (half - radius), 0)) - radius


def cast(shape, eye, rays):
    """Find each ray's deepest point by ternary search, and its entry by bisection. Also say which rays only graze."""
    turn = Rotation.from_euler("xyz", shape.get("rotation", [0, 0, 0]), degrees=True).as_matrix()
    eye, rays = (eye - np.array(shape["offset"]) / 1000) @ turn, rays @ turn

    def level(depths):
        return outside(shape, eye + depths[..., None] * rays)

    low, high = np.zeros(rays.shape[:-1]), np.full(rays.shape[:-1], 200.0)
    for _ in range(55):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        falling = level(left) > level(right)
        low, high = np.where(falling, left, low), np.where(falling, high, right)
    deepest, low = level(high), np.zeros_like(low)
    for _ in range(35):
        middle = (low + high) / 2
        inside = level(middle) <= 0
        low, high = np.where(inside, low, middle), np.where(inside, middle, high)
    return np.where(deepest <= 0, high, np.inf), np.abs(deepest) < 1e-4


def assert_depths_match(shapes, position, rotation=(0, 0, 0), fov=60, width=53, height=37):
    """Return the share of the picture that the shapes fill."""
    camera = {"position": list(position), "rotation": list(rotation), "fov": fov, "width": width, "height": height}
    sim = load(min_range=0.001, max_range="200 m", **camera)
    add_body(sim, *shapes)
    floor = {"type": "box", "size": [20_000, 20_000, 20], "offset": [0, 0, -10]}
    rays = pixel_rays(width, height, fov) @ Rotation.from_euler("xyz", rotation, degrees=True).as_matrix().T
    depths, grazing = zip(*(cast(shape, np.array(position) / 1000, rays) for shape in (floor, *shapes)), strict=True)
    expected, clear = np.min(depths, axis=0), ~np.any(grazing, axis=0)
    expected[expected < 1e-6] = -np.inf
    assert clear.mean() > 0.9
    np.testing.assert_allclose(sim.robot.get_depth()[clear], expected[clear], rtol=1e-4, atol=1e-6)
    return np.mean(np.min(depths[1:], axis=0) < depths[0])


def random_shape(random, kind, offset):
    x, y, z = random.uniform(100, 1200, 3).tolist()
    sizes = {"box": {"size": [x, y, z]}, "sphere": {"diameter": x}, "capsule": {"diameter": x, "length": x + z}}
    size = sizes.get(kind, {"diameter": x, "length": z})
    return {"type": kind, **size, "offset": list(offset), "rotation": random.uniform(-180, 180, 3).tolist()}


@pytest.mark.parametrize("kind", SHAPES)
@pytest.mark.parametrize(
    ("distance", "fovs"), [(400, (90, 170)), (900, (30, 170)), (3000, (10, 60)), (90_000, (0.5, 2))]
)
def test_depth_matches_a_ray_caster_for_any_pose(kind, distance, fovs):
    random, filled = np.random.default_rng([SHAPES.index(kind), distance]), []
    for _ in range(8):
        position, rotation = np.array([0, 0, 1000 + distance]), random.uniform(-180, 180, 3)
        ahead = Rotation.from_euler("xyz", rotation, degrees=True).apply([distance, *random.uniform(-300, 300, 2)])
        shape = random_shape(random, kind, position + ahead)
        filled.append(assert_depths_match([shape], position, rotation, random.uniform(*fovs)))
    assert np.mean(filled) > 0.02


@pytest.mark.parametrize("seed", range(3))
def test_nearer_solids_hide_farther_ones_in_a_crowd(seed):
    random = np.random.default_rng(seed)
    places = random.uniform([1500, -3000, 0], [7000, 3000, 1500], (30, 3))
    shapes = [random_shape(random, SHAPES[index % 5], place) for index, place in enumerate(places)]
    assert assert_depths_match(shapes, [0, 0, 700], random.uniform(-15, 15, 3), width=96, height=64) > 0.3


@pytest.mark.parametrize("kind", ["cylinder", "cone", "capsule"])
@pytest.mark.parametrize("aside", [0, 100, 250])
@pytest.mark.parametrize(("z", "pitch"), [(3000, 90), (1000, -90)])
def test_round_solids_are_right_when_seen_along_their_axis_or_side(kind, aside, z, pitch):
    shape = {"type": kind, "diameter": 500, "length": 1000, "offset": [0, 0, 2000]}
    assert assert_depths_match([shape], [aside, 0, z], [0, pitch, 0], width=54, height=38) > 0.05


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 40), (40, 1), (16, 16), (17, 33)])
def test_any_size_of_picture_is_right(width, height):
    ball = {"type": "sphere", "diameter": 1600, "offset": [2000, 100, 500]}
    assert assert_depths_match([ball], [0, 0, 400], fov=30, width=width, height=height) > 0


def test_no_crack_opens_along_an_edge_that_runs_through_pixel_centres():
    for distance in range(1000, 9000, 370):
        box = {"type": "box", "position": [distance, 0], "heading": 45, "size": [700, 700, 5000]}
        depths = load(with_obstacles(box), width=33, height=31, fov=5, position=[0, 0, 2000]).robot.get_depth()
        np.testing.assert_allclose(depths[:, 16], distance / 1000 - 0.7 / math.sqrt(2), rtol=1e-5)


@pytest.mark.parametrize("kind", SHAPES)
def test_inside_a_solid_it_is_dark_and_too_near_as_for_the_lidar(kind):
    sim = load(position=[0, 0, 2000], devices=[{"name": "Lidar", "type": "lidar", "position": [0, 0, 2000]}])
    add_body(sim, random_shape(np.random.default_rng(1), kind, [0, 0, 2000]))
    assert np.isneginf(sim.robot.get_depth()).all()
    assert np.isneginf(sim.robot._rig.devices["Lidar"].sample(["scan"])["scan"].ranges).all()
    assert sim.robot.get_image().max() < 40


def test_a_camera_at_the_height_of_the_floor_sees_sky_above_and_floor_too_near_below():
    depths = load(position=[0, 0, 0]).robot.get_depth()
    assert np.isposinf(depths[:60]).all()
    assert np.isneginf(depths[60:]).all()


def test_depth_out_of_range_follows_rep_117_and_colour_is_still_drawn():
    boxes = [
        {"type": "box", "position": [x, y], "size": [100, 100, 900], "color": "red"}
        for x, y in ((400, 150), (1050, 0), (3000, -900))
    ]
    robot = load(with_obstacles(*boxes), min_range=500, max_range="2 m").robot
    columns = [20, 80, 122]
    assert robot.get_depth()[59, columns] == pytest.approx([-math.inf, 1.0, math.inf])
    assert (robot.get_image()[59, columns, 1:] == 0).all()


@pytest.mark.parametrize("fov", [25, 60, 130])
def test_a_point_lands_on_the_pixel_that_the_pinhole_model_and_the_optical_frame_give(fov):
    sim = load(fov=fov, width=641, height=400, position=[50, -20, 1000], rotation=[20, 10, -15])
    sim.robot.set_pose(0.3, -0.2, 0.4)
    optical, info = sim.robot.get_frame("eye_optical"), sample(sim, "camera_info")["camera_info"]
    assert optical[:3, :3] == pytest.approx(sim.robot.get_frame("Eye")[:3, :3] @ OPTICAL_FROM_BODY.T)
    assert (info.width, info.height) == (641, 400)
    assert info.focal_length == pytest.approx(641 / (2 * math.tan(math.radians(fov) / 2)))

    point = np.array([150 / info.focal_length, -90 / info.focal_length, 1]) * 2
    ball = {"type": "sphere", "diameter": 24_000 / info.focal_length, "color": "red"}
    add_body(sim, {**ball, "offset": list(1000 * (optical @ [*point, 1])[:3])})
    rows, columns = np.nonzero(sim.robot.get_image()[..., 1] == 0)
    assert (columns.mean(), rows.mean()) == pytest.approx((320 + 150, 199.5 - 90), abs=0.3)


@pytest.mark.parametrize("fov", [37, 60, 111, 170])
def test_depth_agrees_with_the_lidar(fov):
    """A lidar of three beams is given the bearings of a pair of columns."""
    mount = {"position": [30, 10, 250], "rotation": [8, 3, 12], "min_range": 10}
    rays, columns = pixel_rays(161, 121, fov)[60], range(0, 80, 3)
    angles = {column: 2 * math.degrees(math.atan(rays[column, 1])) for column in columns}
    lidars = [{"name": f"L{c}", "type": "lidar", "beams": 3, "angle": angle, **mount} for c, angle in angles.items()]
    robot = load("room", devices=lidars, fov=fov, width=161, height=121, **mount).robot
    for yaw in (-0.5, 0.1, 2.0, 3.7):
        robot.set_pose(0.4, 0.1, yaw)
        ranges = robot.get_depth()[60] * np.linalg.norm(rays, axis=1)
        assert np.isfinite(ranges).mean() > 0.7
        for column in columns:
            expected = np.nan_to_num(ranges[[160 - column, 80, column]], posinf=0)
            assert robot.get_lidar_scan(f"L{column}") == pytest.approx(expected, abs=1e-4)


def test_the_camera_does_not_see_its_own_robot():
    blindfold = {"name": "Plate", "shape": {"type": "box", "size": [10, 900, 900], "offset": [200, 0, 300]}}
    housing = {"name": "Housing", "shape": {"type": "sphere", "diameter": 100, "offset": [0, 0, 300]}}
    bare, dressed = load("room").robot, load("room", parts=[blindfold, housing]).robot
    assert np.array_equal(bare.get_image(), dressed.get_image())
    assert np.array_equal(bare.get_depth(), dressed.get_depth())


def test_the_camera_turns_with_its_part():
    rover = Simulation.load("rover", world="room").robot
    rover.get_depth()
    rover.set_joint("Tilt", -90)
    assert rover.get_depth() == pytest.approx(np.full((480, 640), rover.get_frame("Camera")[2, 3]), rel=1e-5)


def test_an_obstacle_keeps_its_hue_and_each_face_has_its_own_shade():
    box = {"type": "box", "position": [1500, 0], "heading": 45, "size": [500, 500, 400], "color": [200, 100, 40]}
    image = load(with_obstacles(box), position=[0, 0, 900], rotation=[0, 25, 0]).robot.get_image()
    assert (image.shape, image.dtype) == ((120, 160, 3), np.uint8)
    shades = np.unique(image[image[..., 0] > image[..., 2]], axis=0).astype(float)
    assert len(shades) == 3
    assert np.diff(shades[:, 0]).min() > 10
    assert shades[-1] == pytest.approx([200, 100, 40], abs=1)
    assert shades / shades[:, :1] == pytest.approx(np.tile([1, 0.5, 0.2], (3, 1)), abs=0.01)


def test_a_cylinder_is_shaded_smoothly():
    drum = {"type": "cylinder", "position": [1000, 0], "diameter": 600, "height": 900, "color": "red"}
    row = load(with_obstacles(drum)).robot.get_image()[59].astype(int)
    reds = row[row[:, 1] == 0, 0]
    assert np.ptp(reds) > 40
    assert np.abs(np.diff(reds[2:-2])).max() < 8


def test_the_sky_is_bluer_higher_up_and_the_floor_is_grey_and_ends():
    robot = load({"floor": {"size": [4000, 4000], "walls": False, "grid": False}}).robot
    image, depths = robot.get_image().astype(int), robot.get_depth()
    floor = np.isfinite(depths)
    assert 1.9 < depths[floor].max() <= 2.0
    assert len(np.unique(image[floor])) == 1
    blueness = image[..., 2] - image[..., 0]
    assert blueness[~floor].min() > 10
    assert (blueness[0] > blueness[30]).all()
    assert (blueness[30] > blueness[59]).all()


def test_grid_lines_lie_every_half_metre_and_are_smooth():
    robot = load(position=[130, 70, 2000], rotation=[0, 90, 20], width=400, height=400).robot
    grey = robot.get_image()[..., 0]
    pose = robot.get_frame("Eye")
    points = (pose[:3, 3] + 2 * pixel_rays(400, 400, 60) @ pose[:3, :3].T)[..., :2]
    to_line = np.abs((points + 0.25) % 0.5 - 0.25).min(-1)
    assert (grey[to_line > 0.012] == grey.max()).all()
    assert (grey[to_line < 0.002] < 0.7 * grey.max()).all()
    assert len(np.unique(grey)) > 20


def test_a_distant_grid_fades_and_does_not_flicker():
    robot = load({"floor": {"size": ["200 m", "200 m"], "walls": False}}, rotation=[0, 0, 10]).robot
    depths = robot.get_depth()
    assert np.ptp(robot.get_image()[np.isfinite(depths) & (depths > 25)]) <= 3


def test_pictures_are_the_same_bits_however_they_are_asked_for():
    first, second = (load("room", depth=True, noise=5) for _ in range(2))
    for _ in range(3):
        first.robot.set_pose(1.0, 1.0, 2.0)
        first.robot.get_image()
        first.robot.reset()
    both = sample(second, "image_raw", "depth/image_raw")
    assert np.array_equal(first.robot.get_image(), both["image_raw"].pixels)
    assert np.array_equal(first.robot.get_depth(), both["depth/image_raw"].metres)
    assert set(sample(second, "camera_info")) == {"camera_info"}


def test_a_picture_is_not_overwritten_by_the_next():
    robot = load("room").robot
    image, kept = robot.get_image(), robot.get_image().copy()
    robot.set_pose(0, 0, 2.0)
    assert not np.array_equal(robot.get_image(), kept)
    assert np.array_equal(image, kept)


def test_depth_noise_has_its_deviation_and_changes_with_step_and_seed():
    exact, sim = load("room").robot.get_depth(), load("room", noise=20)
    noisy, valid = sim.robot.get_depth(), np.isfinite(exact)
    assert np.array_equal(noisy[~valid], exact[~valid])
    errors = noisy[valid] - exact[valid]
    assert (errors.mean(), errors.std()) == pytest.approx((0, 0.02), abs=0.001)
    assert not np.array_equal(noisy, load("room", noise=20, seed=1).robot.get_depth())
    sim.step()
    assert not np.array_equal(noisy, sim.robot.get_depth())


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"fov": 180}, "The most is 170"), ({"width": 0}, "The least is 1"), ({"max_range": 8}, "millimetres")],
)
def test_an_impossible_camera_is_refused_with_the_cause(keys, cause):
    with pytest.raises(DesignError, match=cause):
        load(**keys)
