"""Our serialiser, against that of rosbags."""

import os
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rosbags.interfaces import Nodetype
from scipy.spatial.transform import Rotation

from isolation import run
from vrobot_sim.messages.definitions import type_store
from vrobot_sim.messages.types import encode
from vrobot_sim.sim.rotations import quaternion_of

STORE = type_store()
PACKAGES = ("vrobot_msgs", "sensor_msgs", "nav_msgs", "tf2_msgs", "std_msgs", "visualization_msgs", "rosgraph_msgs")
TYPES = sorted(name for name in STORE.types if name.startswith(PACKAGES))


def filled(kind, random):
    node, details = kind
    if node == Nodetype.NAME:
        return STORE.types[details](**{name: filled(inner, random) for name, inner in STORE.fielddefs[details][1]})
    if node == Nodetype.BASE:
        if details[0] == "string":
            return "".join(random.choice(list("aé€"), random.integers(9)))
        if details[0] == "bool":
            return bool(random.integers(2))
        return random.normal() if "float" in details[0] else int(random.integers(128))
    item, length = details
    items = [filled(item, random) for _ in range(length if node == Nodetype.ARRAY else random.integers(4))]
    if item[0] == Nodetype.BASE and item[1][0] != "string":
        return np.array(items, {"byte": "uint8", "char": "uint8"}.get(item[1][0], item[1][0]))
    return items


@pytest.mark.parametrize("package", PACKAGES)
def test_every_type_has_the_bytes_that_rosbags_gives_whatever_its_lengths(package):
    random, names = np.random.default_rng(0), [name for name in TYPES if name.startswith(package)]
    assert names
    for name in names * 20:
        message = filled((Nodetype.NAME, name), random)
        assert encode(message) == bytes(STORE.serialize_cdr(message, name, little_endian=True)), name


@settings(deadline=None)
@given(st.tuples(*[st.sampled_from([0, 90, 180, -90]) | st.floats(-180, 180)] * 3))
def test_a_quaternion_turns_as_its_matrix_does(angles):
    matrix = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
    w, x, y, z = quaternion_of(matrix.tolist())
    assert w >= 0
    assert np.hypot.reduce([w, x, y, z]) == pytest.approx(1, abs=1e-15)
    assert Rotation.from_quat([x, y, z, w]).as_matrix() == pytest.approx(matrix, abs=1e-14)


def test_definitions_come_from_the_cache_without_rosbags_and_a_damaged_one_heals(tmp_path):
    program = """
import sys
from vrobot_sim.messages.definitions import definitions
told = sorted(definitions().items())
print("rosbags.typesys" in sys.modules, told)
"""

    def asks_rosbags():
        asked, told = run(sys.executable, "-c", program, env=os.environ | {"VROBOT_CACHE": str(tmp_path)}).split(" ", 1)
        assert told == f"{sorted(STORE.fielddefs.items())}\n"
        return asked == "True"

    assert [asks_rosbags(), asks_rosbags()] == [True, False]
    (kept,) = tmp_path.glob("messages/*")
    kept.write_bytes(kept.read_bytes()[:1000])
    assert [asks_rosbags(), asks_rosbags()] == [True, False]
