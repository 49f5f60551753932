"""The ur5e's tree, its controller and the published DH table agree."""

import math

import numpy as np
import pytest
from ruamel.yaml import YAML
from scipy.spatial.transform import Rotation

from arms import PARTS, flange, playing, states_until
from isolation import ROOT
from vrobot_sim import CommandError, DesignError, Simulation, UnknownNameError

RANDOM = np.random.default_rng(5).uniform(-math.pi, math.pi, (200, 6))
SINGULAR = np.radians([[0] * 6, [0, -90, 0, -90, 0, 0], [10, -60, 80, -30, 0, 20], [10, -60, 80, -30, 180, 20]])


@pytest.fixture(scope="module")
def robot():
    return Simulation.load("ur5e", world="cell").robot


def matrix(pose):
    found = np.eye(4)
    found[:3, 3], found[:3, :3] = pose[:3], Rotation.from_rotvec(pose[3:]).as_matrix()
    return found


def put(robot, degrees):
    for part, angle in zip(PARTS, degrees, strict=True):
        robot.set_joint(part, angle)


def test_the_tree_and_the_reported_pose_equal_the_dh_table(robot):
    for joints in [*RANDOM * 2, *SINGULAR]:
        put(robot, np.degrees(joints))
        assert robot.get_frame("tool0") == pytest.approx(flange(joints), abs=1e-9)
        assert matrix(robot.arm.state.tool_pose) == pytest.approx(flange(joints), abs=1e-9)


def test_it_has_the_joints_and_frames_of_urs_description(robot):
    names = ["shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3"]
    assert robot.joint_states.name[:6] == [f"{name}_joint" for name in names]
    base = np.linalg.inv(robot.get_frame("base_link")) @ robot.get_frame("base")
    assert base == pytest.approx(np.diag([-1, -1, 1, 1]), abs=1e-12)
    assert robot.get_frame("flange")[:3, 0] == pytest.approx(robot.get_frame("tool0")[:3, 2])


@pytest.mark.parametrize(
    ("degrees", "pose"),
    [
        ((0, 0, 0, 0, 0, 0), (-0.8172, -0.2329, 0.0628, 1.5708, 0, 0)),
        ((0, -90, 0, -90, 0, 0), (0, -0.2329, 1.0794, 0, 2.2214, -2.2214)),
        ((10, -60, 80, -30, 45, 20), (-0.6222, -0.3166, 0.3105, 1.3321, -0.5855, -0.3094)),
        ((127.668, -78.118, 119.407, -131.289, -90, 0), (0.4, -0.3, 0.22, -1.0142, 2.9734, 0)),
        ((201.408, -61.842, 124.252, -152.410, -90, 0), (0.4, 0.3, 0.09, -2.5954, 1.7702, 0)),
    ],
)
def test_known_poses(robot, degrees, pose):
    assert robot.arm.forward_kinematics(np.radians(degrees)) == pytest.approx(pose, abs=1e-4)


@pytest.mark.parametrize("off", [0, 1e-15, -1e-12, 1e-9, -1e-7, 1e-4])
def test_the_rotation_vector_is_right_at_half_a_turn_and_beside_it(robot, off):
    for base in np.radians(np.arange(-360, 360, 15)):
        joints = (base, -math.pi / 2, math.pi / 2, -math.pi / 2 + off, -math.pi / 2, 0)
        pose = robot.arm.forward_kinematics(joints)
        assert matrix(pose) == pytest.approx(flange(joints), abs=1e-9)
        assert math.hypot(*pose[3:]) == pytest.approx(math.pi, abs=abs(off) + 1e-12)


def test_every_inverse_solution_reaches_the_pose_and_one_is_where_it_came_from(robot):
    counts = []
    for joints in RANDOM:
        solutions = robot.arm.inverse_kinematics(robot.arm.forward_kinematics(joints))
        assert all(np.allclose(flange(each), flange(joints), atol=1e-9, rtol=0) for each in solutions)
        assert min(np.abs(np.subtract(solutions, joints)).max(axis=1)) < 1e-6
        counts.append(len(np.unique(np.round(solutions, 6), axis=0)))
    assert max(counts) == 8
    assert counts.count(8) > len(counts) / 2


def test_the_pick_has_eight_solutions_on_two_shoulders(robot):
    solutions = robot.arm.inverse_kinematics((0.4, -0.3, 0.07, 0, math.pi, 0))
    assert sorted(np.degrees(solutions)[:, 0]) == pytest.approx([-21.408] * 4 + [127.668] * 4, abs=1e-3)


@pytest.mark.parametrize("joints", SINGULAR)
def test_a_singular_pose_is_still_reached(robot, joints):
    solutions = robot.arm.inverse_kinematics(robot.arm.forward_kinematics(joints))
    assert solutions
    assert all(np.allclose(flange(each), flange(joints), atol=1e-7, rtol=0) for each in solutions)


def test_what_is_out_of_reach_has_no_solution_and_nonsense_is_refused(robot):
    assert robot.arm.inverse_kinematics((2, 0, 0, 0, 0, 0)) == robot.arm.inverse_kinematics((0, 0, 0.5, 0, 0, 0)) == []
    with pytest.raises(CommandError, match="six numbers"):
        robot.arm.inverse_kinematics((1, 2, 3))
    with pytest.raises(CommandError, match="finite"):
        robot.arm.forward_kinematics([math.nan] * 6)
    with pytest.raises(UnknownNameError, match="no arm controller"):
        _ = Simulation.load("rover").robot.arm


def test_the_tools_speed_is_the_change_of_its_pose():
    state = states_until(playing("movej: [100, -40, 20, -20, -30, 70]"), lambda state: state.time > 4)[-1]
    step = np.multiply(state.joint_speeds, 1e-6)
    before, after = flange(state.joints - step), flange(state.joints + step)
    turn = Rotation.from_matrix(after[:3, :3] @ before[:3, :3].T).as_rotvec()
    assert state.tool_speed == pytest.approx(np.r_[after[:3, 3] - before[:3, 3], turn] / 2e-6, abs=1e-8)
    assert np.abs(state.tool_speed).min() > 0.01


def changed_template(part, **joint):
    design = YAML(typ="safe").load(ROOT / "config/robots/ur5e.yaml")
    next(each for each in design["robot"]["parts"] if each["name"] == part)["joint"].update(joint)
    return design


def test_the_lengths_come_from_the_design():
    robot = Simulation.load(changed_template("Forearm", position=[-600, 0, 0]), world="cell").robot
    assert matrix(robot.arm.state.tool_pose) == pytest.approx(robot.get_frame("tool0"), abs=1e-9)
    assert robot.arm.forward_kinematics([0] * 6)[0] == pytest.approx(-0.9922)


def test_a_tree_of_another_build_is_refused():
    with pytest.raises(DesignError, match=r"joints.*as those of a Universal Robots arm"):
        Simulation.load(changed_template("Forearm", axis="+y"))
    design = changed_template("Forearm")
    design["robot"]["devices"][0]["gripper"] = "Griper"
    with pytest.raises(DesignError, match="Did you mean 'Gripper'"):
        Simulation.load(design)
