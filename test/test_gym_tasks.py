"""Goals, random starts and tasks of the user's own."""

import math

import numpy as np
import pytest
from scipy.optimize import least_squares
from shapely import Point
from shapely import box as rectangle

from builders import FOOTPRINT, box, cart, part, room
from map_files import drawn, save_map
from vrobot_sim import CommandError, Simulation, VrobotError
from vrobot_sim.gym import ReachGoal, RobotEnv, Task


def goal_of(seen):
    (x, y, yaw), (ahead, left) = seen["pose"], seen["goal"]
    place = complex(x, y) + complex(ahead, left) * np.exp(1j * yaw)
    return place.real, place.imag


def towards(goal):
    bearing = math.atan2(goal[1], goal[0])
    return [float(abs(bearing) < 0.5), bearing / 2]


def places(env, count=300):
    """Return the starts and the goals of many episodes."""
    episodes = [env.reset(seed=seed)[0] for seed in range(count)]
    return np.array([seen["pose"] for seen in episodes]), np.array([goal_of(seen) for seen in episodes])


@pytest.mark.parametrize("seed", range(5))
def test_driving_to_the_goal_earns_the_distance_and_the_bonus(seed):
    env = RobotEnv(cart(), room(), random_start=True)
    seen, _ = env.reset(seed=seed)
    goal, first, total = goal_of(seen), np.linalg.norm(seen["goal"]), 0.0
    for _ in range(300):
        seen, reward, terminated, truncated, info = env.step(towards(seen["goal"]))
        total, left = total + reward, math.dist(env.simulation.robot.get_pose()[:2], goal)
        assert (terminated, truncated, info) == (left <= 0.2, False, {"is_success": left <= 0.2})
        if terminated:
            break
    assert total == pytest.approx(first - left + 1, abs=1e-5)


def test_a_goal_can_be_given_for_good_or_for_one_episode():
    env = RobotEnv(task=ReachGoal((1, 0), tolerance=0.93))
    assert env.reset(options={"goal": (0, 2), "start": (0, 0, math.pi / 2)})[0]["goal"] == pytest.approx((2, 0))
    assert env.reset()[0]["goal"] == pytest.approx((1, 0))
    assert [env.step([1, 0, 0, 0])[2] for _ in range(2)] == [False, True]


@pytest.mark.parametrize("footprint", [{}, {"footprint": [[120, 120], [-120, 120], [-120, -120], [120, -120]]}])
def test_starts_and_goals_cover_all_that_can_be_reached_and_nothing_else(footprint):
    """A sheet shuts off all beyond x = 1 m, but for a slit. A second one leaves a door to what is beyond x = -1 m."""
    world = room(box(1000, 100, 1, 5800), box(-1000, 300, 1, 5400))
    starts, goals = places(RobotEnv(cart(**footprint), world, random_start=True))
    free = rectangle(-3, -3, 1, 3).difference(rectangle(-1.0005, -2.4, -0.9995, 3)).buffer(-FOOTPRINT + 1e-3)
    for points in (starts[:, :2], goals):
        assert all(free.contains(Point(point)) for point in points)
        assert np.histogram2d(*points.T, bins=(2, 3), range=((-3, 1), (-3, 3)))[0].min() > 25
    assert np.histogram(starts[:, 2], bins=4, range=(-math.pi, math.pi))[0].min() > 45
    assert np.linalg.norm(starts[:, :2] - goals, axis=1).min() >= 0.4


def test_on_a_map_places_are_only_where_it_is_known_to_be_free(tmp_path):
    world = save_map(tmp_path, drawn(*["....??..#.."] * 6), resolution=0.5, origin="[-1, -1, 0]")
    starts, goals = places(RobotEnv(cart(), world, random_start=True), 100)
    points = np.vstack([starts[:, :2], goals])
    assert points.min(axis=0) == pytest.approx((-1, -1), abs=0.25)
    assert points.max(axis=0) == pytest.approx((1, 2), abs=0.25)
    assert points[:, 0].max() < 1


def test_only_robots_that_drive_start_at_random_and_never_in_each_other():
    robots = [{"use": "arm"}, *({"name": f"r{n}", "start": {"position": [x, 0]}} for n, x in enumerate((-400, 400)))]
    env = RobotEnv(cart(), room(size=(1400, 1400)) | {"robots": robots}, random_start=True, observations=["pose"])
    for seed in range(50):
        seen, _ = env.reset(seed=seed)
        assert seen["arm/pose"].tolist() == [0, 0, 0]
        assert math.dist(seen["r0/pose"][:2], seen["r1/pose"][:2]) > 2 * FOOTPRINT - 1e-6
        assert (seen["arm/goal"].shape, seen["r0/goal"].shape) == ((3,), (2,))


def test_an_episode_with_several_agents_ends_when_the_last_arrives():
    env = RobotEnv(cart(), "yard", agents=["a", "c"], actions=["forward"])
    env.reset(options={"goal": {"a": (-1.7, -1.5), "c": (1.2, 1.5)}})
    steps = [env.step([1, 1]) for _ in range(12)]
    assert [index for index, step in enumerate(steps) if step[1] > 1] == [1, 11]
    assert [step[2] for step in steps] == [False] * 11 + [True]


@pytest.mark.parametrize("seed", range(3))
def test_an_arm_can_bring_its_gripper_to_its_goal(seed):
    env, model = RobotEnv("arm", "desk"), Simulation.load("arm").robot
    seen, _ = env.reset(seed=seed)
    assert seen["joint_positions"].tolist() == [0] * 6
    goal = model.get_frame("Gripper")[:3, 3] + seen["goal"]

    def miss(shares):
        for name, share in zip(env.action_names, shares, strict=False):
            model.set_joint(name, 90 * share)
        return model.get_frame("Gripper")[:3, 3] - goal

    guesses = np.random.default_rng(0).uniform(-1, 1, (10, 4))
    best = min((least_squares(miss, guess, bounds=(-1, 1)) for guess in guesses), key=lambda fit: fit.cost)
    ends = [env.step([*best.x, -1])[2] for _ in range(10)]
    assert (goal[2] >= 0, ends[0], ends[-1]) == (True, False, True)


def test_the_hand_is_the_frame_that_moves_most_or_the_one_that_is_named():
    parts = [part("Boom", type="revolute"), {"name": "Middle", "parent": "Boom", "joint": {"position": [100, 0, 0]}}]
    parts.append({"name": "Tip", "parent": "Middle", "joint": {"position": [200, 0, 0]}})
    for frame, radius in ((None, 0.3), ("Middle", 0.1)):
        env = RobotEnv({"parts": parts}, task=ReachGoal(frame=frame))
        ahead, left, _ = env.reset(seed=0, options={"start": (1, 0, 2)})[0]["goal"]
        assert math.hypot(radius + ahead, left) == pytest.approx(radius)


@pytest.mark.parametrize(
    ("robot", "task", "words"),
    [
        ("rover", {"tolerance": 0}, "tolerance must be above 0"),
        ("rover", {"goal": (1, 2, 3)}, r"is \(x, y\) in metres"),
        ("rover", {"goal": (1, math.nan)}, "goal's y must be a finite number"),
        ("arm", {"goal": 1}, r"is \(x, y, z\) in metres"),
        ("arm", {"frame": "Griper"}, "Did you mean 'gripper'|Did you mean 'Gripper'"),
        ("arm", {"frame": "Base"}, "No action brings 'base'"),
        ("empty", {"goal": (1, 1)}, "no action moves it"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(robot, task, words):
    with pytest.raises(VrobotError, match=words):
        RobotEnv(robot, task=ReachGoal(**task))


class Counting(Task):
    def reset(self, env, options):
        self.left = options.get("count", 3)
        env.simulation.add_robot("empty", "guest", (env.np_random.uniform(0.5, 1), 1))

    def observe(self, env):
        return {"left": self.left, "guest": env.simulation.robots["guest"].get_pose()}

    def step(self, env):
        self.left -= 1
        return np.float32(env.agents[0].get_x()), np.bool_(self.left == 0), {"note": "mine"}


def test_a_task_of_ones_own_sets_up_observes_rewards_and_ends():
    task = Counting()
    env = RobotEnv(cart(), task=task)
    first, _ = env.reset(seed=3, options={"count": 2})
    steps = [env.step([1, 0]) for _ in range(2)]
    assert [(seen["left"].item(), ended, info) for seen, _, ended, _, info in steps] == [
        (1, False, {"note": "mine"}),
        (0, True, {"note": "mine"}),
    ]
    assert steps[-1][1] == pytest.approx(steps[-1][0]["pose"][0])
    assert steps[-1][1] > 0.09
    assert np.array_equal(env.reset(seed=3)[0]["guest"], first["guest"])
    assert vars(task) == {}


@pytest.mark.parametrize(
    ("method", "answer", "words"),
    [
        ("step", lambda env: 1.0, r"must return \(reward, terminated, info\), not 1.0"),
        ("step", lambda env: (math.nan, False, {}), "reward must be a finite number"),
        ("observe", lambda env: {"pose": 1}, "observes 'pose', which is the name of one of the robot's"),
        ("observe", lambda env: {"a": [0] * (1 + env.simulation.step_count)}, "the same names and shapes"),
        ("observe", lambda env: {"a": math.nan}, "'a' holds NaN"),
    ],
)
def test_a_mistake_in_a_task_is_named(method, answer, words):
    with pytest.raises(CommandError, match=words):
        RobotEnv(cart(), task=type("Mine", (Task,), {method: staticmethod(answer)})()).step([0, 0])
