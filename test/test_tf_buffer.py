"""The tf buffer, against scipy, and against the real tf2 where that is sourced."""

import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from ros_probe import matrix
from tf_samples import edge, for_rclpy
from vrobot_sim.ros.tf_buffer import SECOND, TfBuffer, TooOldError, TransformError

TREE = {"base": "odom", "world": "odom", "mast": "base", "head": "mast", "laser": "head", "wheel": "base"}
STATIC = {"mast", "laser"}


def buffer_of(*edges):
    buffer = TfBuffer()
    buffer.add(edges)
    return buffer


def x_at(buffer, seconds):
    return buffer.look_up("odom", "base", round(seconds * SECOND))[0, 3]


def test_it_interpolates_as_scipy_does():
    random = np.random.default_rng(0)
    for _ in range(100):
        places, turns, share = random.normal(size=(2, 3)), Rotation.random(2, random), random.integers(1000) / 1000
        quaternions = turns.as_quat() * random.choice([-1.002, 1], (2, 1))
        buffer = buffer_of(*(edge("odom", "base", 1 + n, places[n], xyzw=quaternions[n]) for n in (0, 1)))
        pose = buffer.look_up("odom", "base", round((1 + share) * SECOND))
        assert pose[:3, 3] == pytest.approx(places[0] + share * (places[1] - places[0]))
        assert pose[:3, :3] == pytest.approx(Slerp([0, 1], turns)(share).as_matrix())


def test_a_route_needs_only_the_edges_below_its_fork():
    buffer = buffer_of(edge("map", "base", 99))
    buffer.add([edge("base", "a", 0, (1, 0, 0), (0, 0, math.pi / 2)), edge("/base", "/b", 0, (3, 0, 1))], static=True)
    assert buffer.look_up("a", "/b", SECOND)[:3, 3] == pytest.approx([0, -2, 1])
    assert not buffer.can_look_up("map", "b", SECOND)


def test_it_says_why_it_cannot_answer():
    buffer = buffer_of(*(edge("odom", "base", seconds) for seconds in range(1, 21)))
    buffer.add([edge("x", "y"), edge("p", "q"), edge("q", "p")])
    with pytest.raises(TooOldError, match=r"odom -> base from 10\.000 s to 20\.000 s, but not at 9\.000 s"):
        x_at(buffer, 9)
    with pytest.raises(TransformError, match=r"not at 20\.001 s") as later:
        x_at(buffer, 20.001)
    assert not isinstance(later.value, TooOldError)
    for frame, reason in {"z": "no frame 'z'", "y": "does not join 'odom' and 'y'", "p": "a loop"}.items():
        with pytest.raises(TransformError, match=reason):
            buffer.look_up("odom", frame, 0)


def test_unsound_transforms_are_left_out():
    nan, short = edge("odom", "base", position=(math.nan, 0, 0)), edge("odom", "base", xyzw=(0, 0, 0, 0))
    assert not buffer_of(nan, short, edge("base", "base"), edge("", "base")).knows("base")


def test_a_late_transform_is_fitted_in_and_a_repeated_stamp_is_corrected():
    samples = (1, 0), (1.2, 0), (1.1, 4), (1.2, 8)
    buffer = buffer_of(*(edge("odom", "base", seconds, (x, 0, 0)) for seconds, x in samples))
    assert [x_at(buffer, seconds) for seconds in (1.05, 1.15, 1.2)] == pytest.approx([2, 6, 8])


def test_a_jump_back_forgets_what_came_before():
    buffer = buffer_of(*(edge("odom", "base", seconds, (5, 0, 0)) for seconds in range(5)), edge("odom", "base", 0))
    assert x_at(buffer, 0) == 0
    assert not buffer.can_look_up("odom", "base", SECOND)


def test_it_agrees_with_the_real_tf2():
    tf2_ros = pytest.importorskip("tf2_ros", reason="tf2_ros is not installed: source a ROS 2 that has it")
    from rclpy.duration import Duration
    from rclpy.time import Time

    random, ours, theirs = np.random.default_rng(1), TfBuffer(60), tf2_ros.Buffer(Duration(seconds=60))
    for child, parent in TREE.items():
        stamps = [0] if child in STATIC else np.cumsum(random.uniform(0.05, 0.3, 80))
        for seconds in stamps:
            sample = for_rclpy(edge(parent, child, seconds, random.normal(size=3), random.uniform(-3, 3, 3)))
            ours.add([sample], static=child in STATIC)
            (theirs.set_transform_static if child in STATIC else theirs.set_transform)(sample, "test")
    answered = refused = 0
    for target, source in itertools.permutations(["odom", *TREE], 2):
        for stamp in random.integers(1, 20 * SECOND, 50).tolist():
            try:
                found = theirs.lookup_transform(target, source, Time(nanoseconds=stamp)).transform
            except tf2_ros.ExtrapolationException:
                assert not ours.can_look_up(target, source, stamp)
                refused += 1
            else:
                expected = matrix(found.translation, found.rotation)
                assert ours.look_up(target, source, stamp) == pytest.approx(expected, abs=1e-7)
                answered += 1
    assert min(answered, refused) > 500
