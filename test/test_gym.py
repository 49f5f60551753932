"""The Gymnasium environment as a whole: its checker, seeds, vectors, pictures, mistakes and manual."""

import copy
import os
import pickle
import runpy
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from builders import cart, room
from isolation import ROOT, run
from samples import BURGER, LINOROBOT, SO100, sample
from test_bases import car, kiwi
from test_device_plug_ins import blocks
from vrobot_sim import CommandError, Simulation, UnknownNameError, VrobotError
from vrobot_sim.design.files import templates
from vrobot_sim.gym import ReachGoal, RobotEnv, Task

ID = "vrobot/Robot-v0"
HIGH = {"position": [0, 0, 200], "noise": 10}
NOISY = cart(
    odometry={"source": "wheels", "slip": "2 %"},
    devices=[
        {"name": "Lidar", "type": "lidar", "beams": 20, **HIGH},
        {"name": "Eye", "type": "camera", "width": 8, "height": 6, "depth": True, **HIGH},
        {"name": "Range", "type": "range_finder", "max_range": "9 m", **HIGH},
        {"name": "IMU", "type": "imu", "gyro_noise": 1},
    ],
)
NOISE = ["odometry", "velocity", "Lidar/scan", "Eye/depth/image_raw", "Range/range", "IMU/imu"]


def passes_the_checker(**settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, **settings).unwrapped)


def episode(env, seed, steps=15, actions_seed=0):
    env.action_space.seed(actions_seed)
    return [env.reset(seed=seed), *(env.step(env.action_space.sample()) for _ in range(steps))]


@pytest.mark.parametrize("robot", templates("robot"))
@pytest.mark.parametrize("world", templates("world"))
def test_every_template_passes_the_checker(robot, world):
    passes_the_checker(robot=robot, world=world, random_start=True)


@pytest.mark.parametrize("robot", [car(), kiwi(), *sorted((ROOT / "urdf").glob("*.xacro"))])
def test_other_bases_and_urdfs_pass_the_checker(robot):
    passes_the_checker(robot=robot)


@pytest.mark.parametrize("robot", [BURGER, LINOROBOT, SO100])
def test_real_robots_on_a_real_map_pass_the_checker(robot):
    passes_the_checker(robot=sample(robot), world=sample("maps/tb3_sandbox.yaml"), random_start=True)


def test_what_is_on_request_passes_the_checker():
    passes_the_checker(robot=NOISY, observations=["default", "Eye"], render_mode="rgb_array")
    passes_the_checker(robot="mecanum", observations=["GPS"])


@pytest.mark.parametrize(("robot", "world"), [(NOISY, "yard"), ("mecanum", "field"), ("arm", "desk"), (car(), "room")])
def test_the_same_seed_gives_the_same_bits_whatever_ran_before(robot, world):
    fresh, used = (RobotEnv(robot, world, random_start=True, action_rate=30, render_mode="rgb_array") for _ in range(2))
    episode(used, 1, steps=100, actions_seed=5)
    used.simulation.world.add_obstacle({"type": "box", "size": [50, 50, 50]}, (20, 20))
    used.simulation.add_robot("empty", "guest", (30, 30))
    used.render()
    expected = episode(fresh, 7)
    assert data_equivalence(episode(used, 7), expected, exact=True)
    assert data_equivalence(episode(used, None), episode(fresh, None), exact=True)
    assert not data_equivalence(episode(used, 8), expected)


def test_a_seed_gives_the_noise_of_a_simulation_with_that_seed():
    env, sim = RobotEnv(NOISY, observations=NOISE), Simulation.load(NOISY, seed=7)
    env.reset(seed=7)
    seen = env.step([0.0, 0.5])[0]
    sim.robot.drive(0, env.simulation.robot.joint_states.velocity[1] * 0.04 / 0.085)
    sim.run(0.1)
    assert seen["odometry"] == pytest.approx(sim.robot.get_odometry(), rel=1e-6, abs=1e-9)
    assert seen["Lidar/scan"] == pytest.approx(sim.robot.get_lidar_scan(), rel=1e-6)
    assert env.simulation.robot.get_lidar_scan() == pytest.approx(sim.robot.get_lidar_scan())
    assert seen["Range/range"] == pytest.approx(sim.robot.get_distance("Range"), rel=1e-6)


@pytest.mark.parametrize("seeds", [(1, 2), (1, None)])
def test_each_episode_has_new_noise_in_every_sensor(seeds):
    env = RobotEnv(NOISY, observations=["pose", *NOISE])
    first, second = (episode(env, seed, steps=1)[-1][0] for seed in seeds)
    assert np.array_equal(first["pose"], second["pose"])
    assert [name for name in NOISE if np.array_equal(first[name], second[name])] == []


def test_environments_that_are_given_no_seed_differ():
    assert not np.array_equal(RobotEnv().reset()[0]["goal"], RobotEnv().reset()[0]["goal"])


def test_a_reset_reads_no_file(tmp_path):
    (design := tmp_path / "mine.yaml").write_text(templates("robot")["rover"].read_text())
    env = RobotEnv(design)
    design.unlink()
    episode(env, 0)
    assert (env.reset()[0]["pose"].tolist(), env.simulation.time) == ([0, 0, 0], 0)


def test_actions_last_as_long_as_their_rate_says_and_episodes_are_truncated():
    env = gymnasium.make(ID, action_rate=30, task=Task(), observations=["pose"])
    env.reset()
    ends = [env.step(np.zeros(4))[3] for _ in range(500)]
    assert ends == [False] * 499 + [True]
    assert env.unwrapped.simulation.time == pytest.approx(500 / 30, abs=0.01)
    assert (env.metadata["render_fps"], RobotEnv.metadata["render_fps"]) == (30, 10)


@pytest.mark.parametrize(
    ("mode", "options"), [("sync", {}), ("async", {"context": "fork"}), ("async", {"context": "spawn"})]
)
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_vector_of_environments_equals_each_on_its_own(mode, options):
    settings = {"robot": NOISY, "task": ReachGoal(), "random_start": True, "observations": ["default", "Eye"]}
    envs = gymnasium.make_vec(ID, 2, mode, options, max_episode_steps=3, **settings)
    try:
        actions = np.array([[1.0, 0.2], [-0.5, 1.0]], np.float32)
        together = [envs.reset(seed=10)[0], *(envs.step(actions)[0] for _ in range(5))]
    finally:
        envs.close()
    for index, action in enumerate(actions):
        env = RobotEnv(**settings)
        alone = [env.reset(seed=10 + index)[0], *(env.step(action)[0] for _ in range(3))]
        alone += [env.reset()[0], env.step(action)[0]]
        assert data_equivalence(alone, [{name: each[name][index] for name in each} for each in together], exact=True)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_has_a_simulation_of_its_own(copied):
    env = RobotEnv(actions=["forward"])
    twin = copied(env)
    twin.reset(seed=0)
    assert twin.step([1])[0]["pose"][0] > 0
    assert env.simulation.robot.get_x() == 0


def test_observations_can_be_flattened():
    env = gymnasium.wrappers.FlattenObservation(gymnasium.make(ID, observations=["Lidar", "velocity"]))
    assert env.reset()[0].shape == (360 + 3 + 2,)


def centre_of(picture, is_wanted):
    rows, columns = np.nonzero(is_wanted(*picture.astype(int).transpose(2, 0, 1)))
    return np.array([columns.mean() - 319.5, 239.5 - rows.mean()])


def blue(red, _green, blue):
    return (blue > 180) & (red < 70)


def magenta(red, green, blue):
    return (red > 100) & (green == 0) & (blue > 100)


def test_the_picture_shows_the_robot_and_its_goal_where_they_are():
    env = RobotEnv(world=room(), render_mode="rgb_array")
    env.reset(options={"start": (2, 1), "goal": (-1, -2)})
    picture, pixels_per_metre = env.render(), 480 / (6 * 1.12)
    assert (picture.shape, picture.dtype) == ((480, 640, 3), np.uint8)
    assert centre_of(picture, blue) / pixels_per_metre == pytest.approx((2, 1), abs=0.05)
    assert centre_of(picture, magenta) / pixels_per_metre == pytest.approx((-1, -2), abs=0.02)
    assert RobotEnv().render() is None


def test_on_a_large_floor_the_picture_follows_the_robot():
    env = RobotEnv(world=room(size=(90_000, 90_000)), render_mode="rgb_array", task=Task())
    env.reset(options={"start": (30, -20)})
    assert centre_of(env.render(), blue) == pytest.approx((0, 0), abs=3)


def test_an_arm_is_seen_from_the_side():
    env = RobotEnv("arm", "desk", render_mode="rgb_array")
    heights = []
    for height in (0.1, 0.3):
        env.reset(options={"goal": (0.2, 0, height)})
        right, up = centre_of(env.render(), magenta)
        assert right > 50
        heights.append(up)
    assert heights[1] > heights[0] + 50


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"robot": "rovre"}, "rover"),
        ({"actions": ["foward"]}, "no action named 'foward'. Did you mean 'forward'"),
        ({"actions": ["sideways"]}, "no action named 'sideways'"),
        ({"actions": [1]}, "actions must be a list of names"),
        ({"observations": "Lidra"}, "Did you mean 'Lidar'"),
        ({"observations": [], "task": Task()}, "nothing to observe"),
        ({"agents": ["d"], "world": "yard"}, "no robot named 'd'"),
        ({"agents": []}, "at least one robot"),
        ({"action_rate": 0}, "above 0"),
        ({"action_rate": 101}, "at most the world's 100 Hz"),
        ({"action_rate": "fast"}, "action_rate must be a finite number"),
        ({"render_mode": "human"}, "'rgb_array' or None"),
        ({"task": ReachGoal}, "an instance of a Task"),
        ({"world": room(size=(400, 400))}, "no clear place on the floor at least 0.4 m away"),
    ],
)
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises(VrobotError, match=words):
        RobotEnv(**settings)


@pytest.mark.parametrize("action", [[1], [1, 0, 0, np.nan], [1, 0, 0, np.inf], [[1, 0, 0, 0]], "ahead", None, {"a": 1}])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = RobotEnv()
    with pytest.raises(CommandError, match="An action is 4 finite numbers, for forward, turn, Pan, Tilt; not"):
        env.step(action)
    assert (env.simulation.time, env.simulation.board().get_servo("D0")) == (0, 0)


def test_bad_options_are_named():
    with pytest.raises(CommandError, match="inside the obstacle 'Crate'"):
        RobotEnv().reset(options={"start": (2, 0.65)})
    with pytest.raises(CommandError, match=r"no option 'gaol'. Did you mean 'goal'"):
        RobotEnv().reset(options={"gaol": (1, 1)})
    with pytest.raises(CommandError, match="mapping from their names: a, b, c"):
        RobotEnv(world="yard").reset(options={"start": (0, 2)})
    with pytest.raises(UnknownNameError, match="goal names 'd', which is no agent"):
        RobotEnv(world="yard").reset(options={"goal": {"d": (0, 2)}})


def test_without_gymnasium_the_error_names_the_extra(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    output = run(tmp_path / "bin/python", "-E", "-c", "import vrobot_sim.gym", cwd=ROOT, status=1)
    assert "ModuleNotFoundError: vrobot_sim.gym needs Gymnasium" in output
    assert "pip install '.[gymnasium]'" in output


@pytest.mark.parametrize("program", blocks("gymnasium.md", "python"))
def test_the_manuals_programs_run(program):
    assert run(sys.executable, "-W", "error::UserWarning", "-c", program, env=os.environ) == ""


def test_the_example_learns_a_policy_that_reaches_new_goals():
    example = runpy.run_path(str(ROOT / "examples" / "gymnasium_goal.py"))
    weights = example["main"]()
    env = RobotEnv(world=example["OPEN_ROOM"], actions=["forward", "turn"], observations=[], random_start=True)

    def arrives(seed):
        seen, _ = env.reset(seed=seed)
        for _ in range(500):
            seen, _, terminated, _, _ = env.step(weights @ seen["goal"] / np.linalg.norm(seen["goal"]))
            if terminated:
                return True
        return False

    assert sum(map(arrives, range(100, 120))) >= 18
