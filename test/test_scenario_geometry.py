"""Contact and clearance are true geometry at every step. shapely is the judge."""

import math

import numpy as np
import pytest
import shapely
import trimesh
from shapely import affinity

from builders import OPEN_FLOOR, box, cart, cluttered_room, drum, load, room
from map_files import pgm, save_map
from scenario_runs import FORWARD, NO_CONTACT, verdicts
from vrobot_sim import Simulation
from vrobot_sim.regression.scenarios.judging.outlines import Outlines, cut_between
from vrobot_sim.regression.scenarios.judging.surroundings import Surroundings

WEDGE = [[200, 0], [-100, 130], [-140, 20], [-100, -110]]
ROBOTS = {"round": cart(), "wedge": cart(footprint=WEDGE)}


def placed(shape, x, y, yaw):
    return affinity.translate(affinity.rotate(shape, yaw, (0, 0), use_radians=True), x, y)


def upright(kind, size, pose):
    """Return a shape and a radius, so that a circle is exact."""
    if kind == "box":
        return placed(shapely.box(-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2), *pose), 0
    return shapely.Point(pose[:2]), size[0] / 2


def footprint(robot, spec=None):
    spec = spec or robot._rig.spec
    if spec.footprint:
        return placed(shapely.Polygon(spec.footprint), *robot.get_pose()), 0
    return shapely.Point(robot.get_pose()[:2]), spec.footprint_radius


def true_gap(sim, more=(), spec=None):
    world, floor = sim.world, sim.world._spec.floor
    things = [upright(it.type, it.size, it.pose) for it in world.obstacles.values() if it.type != "mesh"]
    things += [upright(it.type, it.size, it.pose) for it in world.pieces.values()]
    for kind, actor in zip(world._spec.actors, world.actors.values(), strict=True):
        things.append(upright("box", kind.size, actor.pose) if kind.type == "cart" else upright("", [0.4], actor.pose))
    things += [footprint(robot) for robot in list(sim.robots.values())[1:]]
    things += [(upright("box", floor.size, (0, 0, 0))[0].boundary, 0)] if floor.walls else []
    own, radius = footprint(sim.robot, spec)
    return min(max(own.distance(shape) - radius - other, 0) for shape, other in [*things, *((it, 0) for it in more)])


def wander(sim, random, steps, more=()):
    """Drive at random, check the gap at every step, and return the gaps."""
    surroundings, gaps = Surroundings(sim), []
    for step in range(steps):
        for robot in sim.robots.values() if step % 40 == 0 else ():
            robot.drive(random.uniform(-0.1, 0.5), random.uniform(-1.5, 1.5))
        sim.step()
        surroundings.follow_step()
        gaps.append(true_gap(sim, more))
        assert surroundings.gap(sim.robot._rig.body).metres == pytest.approx(gaps[-1], abs=1e-9)
    return gaps


def test_the_distance_between_any_two_convex_outlines_is_that_of_shapely():
    random, overlaps = np.random.default_rng(1), 0

    def outline():
        points = random.normal(size=2) + random.normal(size=(random.choice([1, 2, 3, 9]), 2)) * random.choice([0.1, 1])
        hull = shapely.MultiPoint(points).convex_hull
        corners = shapely.get_coordinates(hull)[:: random.choice([1, -1])] @ [1, 1j]
        return hull, Outlines(corners[None], random.choice([0, 0.2], 1))

    for _ in range(300):
        (shape, one), others = outline(), [outline() for _ in range(8)]
        true = [max(shape.distance(hull) - one.radii[0] - each.radii[0], 0) for hull, each in others]
        assert Outlines.joined([each for _, each in others]).gaps_to(one) == pytest.approx(true, abs=1e-12)
        overlaps += true.count(0)
    assert 200 < overlaps < 2000


def test_a_triangle_is_cut_to_what_lies_between_two_heights():
    triangles = np.random.default_rng(2).uniform(-1, 1, (400, 3, 3))
    weights = np.array([(a, b, 120 - a - b) for a in range(121) for b in range(121 - a)]) / 120
    for triangle in triangles:
        points = weights @ triangle
        inside = shapely.MultiPoint(points[(points[:, 2] >= 0.01) & (points[:, 2] <= 0.4), :2]).convex_hull
        cut = cut_between(triangle[None], 0.01, 0.4)
        if not inside.is_empty:
            ring = shapely.Polygon(np.column_stack([cut.corners[0].real, cut.corners[0].imag]))
            assert ring.area == pytest.approx(ring.convex_hull.area)  # its corners are in order
            assert ring.convex_hull.buffer(1e-9).contains(inside)
            heights = np.c_[cut.corners[0].real, cut.corners[0].imag, np.ones(6)] @ np.linalg.solve(
                np.c_[triangle[:, :2], [1] * 3], triangle[:, 2]
            )
            assert heights.min() > 0.01 - 1e-6
            assert heights.max() < 0.4 + 1e-6


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("seed", range(3))
def test_the_gap_at_every_step_among_obstacles_robots_actors_and_pieces(robot, seed):
    random = np.random.default_rng(seed)
    world = room(box(900, 700, 600, 20, heading=25), drum(-800, -600, 300), size=(3000, 3000)) | {
        "robots": [{"name": "a"}, {"name": "b", "start": {"position": [-700, 600]}}],
        "pieces": [{"type": "box", "position": [500, 0], "heading": 20}, {"type": "sphere", "position": [0, -400]}],
        "actors": [
            {"waypoints": [[1000, -1000], [-1000, 0]]},
            {"type": "cart", "size": [500, 200, 300], "waypoints": [[-200, -1100], [900, 0]]},
        ],
    }
    gaps = wander(load(ROBOTS[robot], world, rate=25), random, 300)
    assert min(gaps) < 1e-6 < 0.1 < max(gaps)


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("origin", [(-1.4, -1.6, 0.3), (500000, 4000000, 0)])
def test_the_gap_at_every_step_in_a_map(tmp_path, robot, origin):
    random = np.random.default_rng(3)
    walls = random.random((30, 30)) < 0.03
    walls[[0, -1]] = walls[:, [0, -1]] = True
    path = save_map(tmp_path, pgm(np.where(walls, 0, 254)[::-1].tolist()), resolution=0.125, origin=list(origin))
    rows, columns = np.nonzero(walls)
    cells = shapely.union_all(shapely.box(columns / 8, rows / 8, (columns + 1) / 8, (rows + 1) / 8))
    start = {"position": [f"{origin[0] + 1.5} m", f"{origin[1] + 2} m"]}
    sim = load(ROBOTS[robot], {"map": str(path), "start": start}, rate=25)
    surroundings, solid, gaps = Surroundings(sim), placed(cells, *origin), []
    for step in range(400):
        if step % 40 == 0:
            sim.robot.drive(random.uniform(-0.2, 0.5), random.uniform(-1.5, 1.5))
        sim.step()
        surroundings.follow_step()
        gaps.append(true_gap(sim, [solid]))
        assert surroundings.gap(sim.robot._rig.body).metres == pytest.approx(gaps[-1], abs=1e-8)
    assert min(gaps) < 1e-6 < 0.1 < max(gaps)


@pytest.mark.parametrize("robot", ROBOTS)
def test_only_the_part_of_a_mesh_within_a_robots_height_counts(tmp_path, robot):
    """A pyramid on its point, which is 0.6 m wide at the robot's top; a carpet; and a roof."""
    pyramid = trimesh.convex.convex_hull([(0, 0, 0), (-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)])
    flat = [trimesh.creation.box(bounds=[(-3, -3, low), (3, 3, high)]) for low, high in ((-0.1, 0.005), (1.2, 1.3))]
    trimesh.util.concatenate([pyramid, *flat]).export(tmp_path / "hall.stl")
    hall = {"type": "mesh", "file": str(tmp_path / "hall.stl"), "scale": 1000, "anchor": "origin"}
    world = room(hall | {"position": [700, 100], "heading": 30}, size=(3000, 3000))
    sim = load(ROBOTS[robot] | {"footprint_height": 300}, world, rate=25)
    within_reach = placed(shapely.box(-0.3, -0.3, 0.3, 0.3), 0.7, 0.1, math.radians(30))
    gaps = wander(sim, np.random.default_rng(4), 300, [within_reach])
    assert min(gaps) < 1e-6 < 0.1 < max(gaps)


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("seed", range(4))
def test_a_scenario_fails_at_the_very_step_that_shapely_names(tmp_path, robot, seed):
    """The way comes from a ghost that nothing stops, so the simulator's own contact has no say in it."""
    random = np.random.default_rng(seed)
    world = cluttered_room(random, 12, size=(5000, 5000)) | {"actors": [{"waypoints": [[-2000, 1500], [2000, 900]]}]}
    world["obstacles"] = [each for each in world["obstacles"] if math.hypot(*each["position"]) > 1100]
    sim, spec = load(cart(footprint_radius=0), world), load(ROBOTS[robot]).robot._rig.spec
    turn = int(random.integers(-8, 8))
    sim.robot.drive(0.4, math.radians(turn))
    gaps = [true_gap(sim, spec=spec)]
    while gaps[-1] > 1e-6:
        sim.step()
        gaps.append(true_gap(sim, spec=spec))
    wanted, before = round(gaps[0] * 500), (len(gaps) - 20) / 100
    expect = [NO_CONTACT, {"type": "clearance", "min": wanted}, {"type": "clearance", "min": 0.01, "until": before}]
    commands = [{"type": "drive", "forward": 400, "turn": turn}]
    contact, clearance, least = verdicts(
        tmp_path, robot=ROBOTS[robot], world=world, duration=len(gaps) / 100 + 0.5, commands=commands, expect=expect
    )
    assert (contact.passed, round(contact.time * 100)) == (False, len(gaps) - 1)
    first_too_near = next(step for step, gap in enumerate(gaps) if gap < wanted / 1000)
    assert (clearance.passed, round(clearance.time * 100)) == (False, first_too_near)
    assert float(least.figure.removesuffix(" mm")) == pytest.approx(min(gaps[:-19]) * 1000, abs=1e-3)


def step_at_which_it_is_held_up(sim, name, speed):
    while sim.robots[name]._rig.body.record["twist"][0] > speed - 1e-9 or not sim.step_count:
        sim.step()
    return sim.step_count


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("watched", ["fast", "slow"])
def test_a_bump_counts_though_the_other_has_moved_on_by_the_end_of_the_step(tmp_path, order, watched):
    world = OPEN_FLOOR | {"robots": [{"name": "fast"}, {"name": "slow", "start": {"position": [501, 0]}}][::order]}
    sim = load(cart(), world)
    sim.robots["fast"].drive(0.5)
    sim.robots["slow"].drive(0.3)
    step = step_at_which_it_is_held_up(sim, "fast", 0.5)
    assert true_gap(sim) == pytest.approx(0.003 if order == 1 else 0, abs=1e-6)
    commands = [{"type": "drive", "robot": "fast", "forward": 500}, {"type": "drive", "robot": "slow", "forward": 300}]
    (verdict,) = verdicts(
        tmp_path, robot=cart(), world=world, commands=commands, expect=[NO_CONTACT | {"robot": watched}]
    )
    assert (verdict.passed, round(verdict.time * 100)) == (False, step)


def test_a_bump_counts_though_the_robot_has_turned_away_by_the_end_of_the_step(tmp_path):
    robot, world = cart(footprint=[[200, 0], [-50, 60], [-50, -60]]), room(box(300, 0, 100, 4000)) | {"rate": 2}
    sim = load(robot, world)
    sim.robot.drive(0.3, 1.5)
    assert step_at_which_it_is_held_up(sim, "robot", 0.3) == 1
    assert true_gap(sim) > 0.02
    commands = [{"type": "drive", "forward": 300, "turn": "1.5 rad/s"}]
    (verdict,) = verdicts(tmp_path, robot=robot, world=world, duration=0.5, commands=commands, expect=[NO_CONTACT])
    assert verdict.text.startswith("At 0.5 s, wanted no contact, but saw 'robot' touch the obstacle 'obstacle 1'")


@pytest.mark.parametrize(("aside", "is_touched"), [(149, True), (150.01, False)])
def test_grazing_a_piece_within_one_step_counts(tmp_path, aside, is_touched):
    world = OPEN_FLOOR | {"rate": 2, "pieces": [{"type": "sphere", "position": [190, aside], "diameter": 60}]}
    sim = Simulation.load(cart(), world)
    sim.robot.drive(0.25)
    sim.run(2)
    assert (sim.world.pieces[1].pose.y > aside / 1000 + 1e-9) == is_touched
    (verdict,) = verdicts(tmp_path, robot=cart(), world=world, commands=[FORWARD], expect=[NO_CONTACT])
    assert verdict.passed != is_touched


def test_sliding_past_a_wall_by_a_hair_is_no_contact(tmp_path):
    world = room(box(0, 170.01, 4000, 100))
    contact, clearance = verdicts(
        tmp_path, robot=cart(), world=world, commands=[FORWARD], expect=[NO_CONTACT, {"type": "clearance", "min": 0.01}]
    )
    assert (contact.passed, clearance.passed, clearance.figure) == (True, True, "0.01 mm")


@pytest.mark.parametrize(
    "command",
    [
        {"type": "add_obstacle", "obstacle": drum(0, 200, 100)},
        {"type": "move_obstacle", "name": "obstacle 1", "position": [0, -200]},
        {"type": "set_pose", "position": [1800, 0]},
        {"type": "add_piece", "piece": {"type": "sphere", "position": [180, 0], "diameter": 60}},
        {"type": "add_actor", "actor": {"waypoints": [[-350, 0]]}},
        {"type": "add_robot", "use": "rover", "name": "b", "start": {"position": [270, 0]}},
    ],
    ids=lambda command: command["type"],
)
def test_what_a_command_brings_near_is_seen_at_the_next_step(tmp_path, command):
    expect = [{"type": "clearance", "robot": "robot", "min": 50}]
    (verdict,) = verdicts(
        tmp_path, robot=cart(), world=room(drum(2000, 0, 100)), commands=[command | {"at": 1}], expect=expect
    )
    assert verdict.text.startswith("At 1.01 s, wanted a clearance of 50 mm, but saw 'robot' 30 mm from ")


@pytest.mark.parametrize("ignore", ["pieces", "Ball", "piece 1", ["walls", "ball"]])
def test_what_is_ignored_does_not_count(tmp_path, ignore):
    world = room(box(700, 0, 100, 100) | {"position": [700, 500]}) | {
        "pieces": [{"type": "sphere", "kind": "ball", "position": [300, 0]}]
    }
    expect = [NO_CONTACT, NO_CONTACT | {"ignore": ignore}]
    counted, ignored = verdicts(tmp_path, robot=cart(), world=world, commands=[FORWARD], expect=expect)
    assert counted.text == "At 0.6 s, wanted no contact, but saw 'robot' touch piece 1 (ball), at [150, 0]."
    assert ignored.passed
