"""The frames of random part trees, against scipy's rotations."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from builders import load
from oracles import placement, world_from_base
from vrobot_sim import Simulation, UnknownNameError

AXES = {sign + name: float(f"{sign}1") * np.eye(3)[index] for sign in "+-" for index, name in enumerate("xyz")}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def triples(limit):
    return st.tuples(*[st.floats(-limit, limit)] * 3)


places = st.fixed_dictionaries({"position": triples(500), "rotation": triples(360) | st.just((90, -90, 180))})
axes = st.sampled_from(list(AXES)) | triples(5).filter(lambda axis: math.hypot(*axis) > 1e-3)


@st.composite
def trees(draw):
    """Parts, each after its parent, and a value for each one that moves."""
    parts, values = [], {}
    for number in range(draw(st.integers(1, 8))):
        name, parent = f"Part {number}", draw(st.sampled_from([*(each["name"] for each in reversed(parts)), None]))
        joint = {"type": draw(st.sampled_from(["revolute", "prismatic", "continuous", "fixed"])), **draw(places)}
        if joint["type"] != "fixed":
            joint |= {"axis": draw(axes), "home": draw(st.floats(-90, 90))}
            values[name] = draw(st.floats(-90, 90))
        parts.append({"name": name, "parent": parent, "joint": joint})
    return parts, values


def expected_frames(parts, values, pose):
    frames = {None: world_from_base(*pose)}
    for each in parts:
        joint, motion = each["joint"], np.eye(4)
        if joint["type"] != "fixed":
            axis = np.array(AXES.get(joint["axis"], joint["axis"]))
            move = axis / np.linalg.norm(axis) * values.get(each["name"], joint["home"])
            if joint["type"] == "prismatic":
                motion[:3, 3] = move / 1000
            else:
                motion[:3, :3] = Rotation.from_rotvec(move, degrees=True).as_matrix()
        frames[each["name"]] = frames[each["parent"]] @ placement(joint["position"], joint["rotation"]) @ motion
    return frames


def assert_frames(robot, frames):
    for name, expected in frames.items():
        np.testing.assert_allclose(robot.get_frame(name or "base_link"), expected, rtol=0, atol=1e-9)


@seeded
@given(trees(), triples(10), places, st.randoms(use_true_random=False))
def test_frames_follow_the_tree_whatever_the_order_of_its_parts(tree, pose, mount, random):
    parts, values = tree
    carrier = random.choice([None, *(each["name"] for each in parts)])
    device = {"name": "Eye", "type": "lidar", "part": carrier, **mount}
    robot = load({"parts": random.sample(parts, len(parts)), "devices": [device]}).robot
    at_home = expected_frames(parts, {}, (0, 0, 0))
    assert_frames(robot, at_home)
    robot.set_pose(*pose)
    assert_frames(robot, expected_frames(parts, {}, pose))
    for name, value in values.items():
        robot.set_joint(name, value)
    frames = expected_frames(parts, values, pose)
    assert_frames(robot, frames | {"Eye": frames[carrier] @ placement(**mount)})
    robot.reset()
    assert_frames(robot, at_home)


@seeded
@given(trees())
def test_frames_follow_joints_that_ports_move(tree):
    parts, values = tree
    ports = {name: f"D{number}" for number, name in enumerate(values)}
    drives = {name: {"type": "servo", "port": port} for name, port in ports.items()}
    sim = load({"parts": [each | {"drive": drives.get(each["name"])} for each in parts]})
    assert_frames(sim.robot, expected_frames(parts, {}, (0, 0, 0)))
    for name, value in values.items():
        sim.board(0).set_servo(ports[name], 1 + (value + 90) / 180 * 179)
    sim.run(2)
    assert_frames(sim.robot, expected_frames(parts, values, (0, 0, 0)))


@seeded
@given(trees(), triples(500), triples(180))
def test_a_shapes_offset_and_rotation_move_no_frame(tree, offset, rotation):
    parts, _ = tree
    shape = {"type": "cone", "diameter": 30, "length": 80, "offset": offset, "rotation": rotation}
    robot = load({"parts": [each | {"shape": shape} for each in parts]}).robot
    assert_frames(robot, expected_frames(parts, {}, (0, 0, 0)))


def test_a_chain_deeper_than_pythons_stack_loads():
    link = {"joint": {"position": [1, 0, 0]}}
    parts = [link | {"name": f"P{n}", "parent": f"P{n - 1}" if n else None} for n in range(1200)]
    assert_frames(load({"parts": parts}).robot, {"P1199": placement((1200, 0, 0))})


def test_the_optical_frame_has_z_forward_x_right_and_y_down():
    robot = Simulation.load("rover").robot
    expected = robot.get_frame("Camera") @ [[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]]
    assert_frames(robot, {"camera_optical": expected})


def test_a_frame_is_the_callers_own_copy():
    robot = Simulation.load("rover").robot
    robot.get_frame("Chassis")[:] = 9
    assert_frames(robot, {"Chassis": placement((0, 0, 40))})


def test_an_unknown_frame_is_refused_with_the_nearest_name():
    with pytest.raises(UnknownNameError, match="Did you mean 'Left Wheel'"):
        Simulation.load("rover").robot.get_frame("Left Whel")
