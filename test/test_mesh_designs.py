"""Meshes in a design: their size and place, mirroring, wheels, hints, storing, and robot_description."""

import base64
import gzip
import io
import re
import tracemalloc
from pathlib import Path
from urllib.parse import unquote, urlparse

import numpy as np
import pytest
import trimesh
import yourdfpy
from scipy.spatial.transform import Rotation

from mesh_samples import WEDGE, binary_stl, collada, facets, glb, obj, text_stl, volume, write
from vrobot_sim import Simulation
from vrobot_sim.design.files import read_design
from vrobot_sim.design.hints import mesh_hints, robot_hints, world_hints
from vrobot_sim.design.links import home_poses
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.design.stored_meshes import store
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.errors import DesignError

X, Y, Z = np.moveaxis(WEDGE, -1, 0)
FROM_Y_UP = np.stack([X, -Z, Y], axis=-1)
INCHES_Y_UP = '<unit meter="0.0254"/><up_axis>Y_UP</up_axis>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VROBOT_CACHE", str(tmp_path / "cache"))
    files = {
        "a.stl": binary_stl(),
        "text.stl": text_stl(),
        "a.obj": obj(),
        "a.glb": glb(),
        "a.dae": collada(INCHES_Y_UP),
    }
    for name, content in files.items():
        write(tmp_path / name, content)


def robot_with(meshes=None, **mesh):
    part = {"name": "A", "shape": {"type": "mesh", "file": "a.stl", **mesh}}
    return read_design({"robot": {"parts": [part]}, "meshes": meshes}, {})


def shape(**mesh):
    return robot_with(**mesh).robot.parts[0].shape


def world_with(**mesh):
    return read_design({"world": {"obstacles": [{"type": "mesh", "file": "a.stl", **mesh}]}}, {})


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, WEDGE / 1000),
        ({"file": "a.obj"}, WEDGE / 1000),
        ({"scale": "1e3"}, WEDGE),
        ({"units": "IN", "scale": [1, 2, 3]}, WEDGE * 0.0254 * (1, 2, 3)),
        ({"scale": [-1, 1, 1]}, WEDGE[:, ::-1] * (-1, 1, 1) / 1000),
        ({"scale": [-1, -1, 1]}, WEDGE * (-1, -1, 1) / 1000),
        ({"scale": -2}, WEDGE[:, ::-1] / -500),
        ({"anchor": "Center"}, (WEDGE - (5, 10, 15)) / 1000),
        ({"anchor": "bottom", "scale": [1, 1, -1]}, (WEDGE[:, ::-1] * (1, 1, -1) - (5, 10, -30)) / 1000),
        ({"up": "y", "scale": [1, 1, 2]}, FROM_Y_UP * (1, 1, 2) / 1000),
        ({"up": "x"}, np.stack([-Y, -Z, X], axis=-1) / 1000),
        ({"file": "a.glb"}, FROM_Y_UP),
        ({"file": "a.dae"}, FROM_Y_UP * 0.0254),
        ({"file": "a.dae", "up": "z", "units": "mm"}, WEDGE / 1000),
        ({"offset": [1, 2, 3], "rotation": [4, 5, 6]}, WEDGE / 1000),
    ],
)
def test_a_shape_has_its_triangles_in_metres_facing_outwards(keys, expected):
    triangles = shape(**keys).triangles
    assert facets(triangles.corners) == facets(expected)
    assert volume(triangles.corners) > 0


def test_an_obstacle_is_turned_and_then_stood_on_the_floor_and_sunk():
    (obstacle,) = world_with(rotation=[90, 0, 0], anchor="bottom", offset=[0, 0, -4], position=[9, 9]).world.obstacles
    assert facets(obstacle.triangles.corners) == facets((FROM_Y_UP + np.array([-5, 15, -4])) / 1000)


def test_a_color_replaces_those_of_the_file():
    assert shape(file="a.dae").triangles.colors.tolist() == [[255, 51, 0]] * 4
    assert shape(file="a.dae", color="#9aa3ad").triangles.colors is None


def test_equal_settings_share_their_triangles():
    assert shape(color="red").triangles is shape(file=".\\A.STL", offset=[1, 2, 3]).triangles


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"scale": 0}, "scale of 0"),
        ({"scale": "25,4"}, "comma"),
        ({"scale": [1, 2]}, "one number or three"),
        ({"file": "b.stl"}, r"shape\.file: b\.stl: there is no such file"),
        ({"file": "package://robot/a.stl"}, "is an address"),
        ({"anchor": "top"}, "Choose from: origin, centre, bottom"),
    ],
)
def test_mistakes(keys, cause):
    with pytest.raises(DesignError, match=cause):
        shape(**keys)


@pytest.mark.parametrize("keys", [{}, {"anchor": "bottom", "scale": [2, -1, 3]}, {"file": "a.dae", "scale": 0.01}])
def test_a_mirrored_assembly_is_the_mirror_image(keys):
    mesh = {"type": "mesh", "file": "a.stl", "offset": [5, 6, 7], "rotation": [10, 20, 30], **keys}
    limb = {"parts": [{"name": "Limb", "joint": {"position": [1, 20, 3], "rotation": [40, 50, 60]}, "shapes": [mesh]}]}
    uses = [{"name": "Left", "use": limb}, {"name": "Right", "use": limb, "mirror": True}]
    links = read_design({"robot": {"assemblies": uses}}, {}).robot.links
    left, right = (
        (Rotation.from_euler("xyz", each.rotation).apply(each.triangles.corners.reshape(-1, 3)) + each.offset)
        @ pose[:3, :3].T
        + pose[:3, 3]
        for link, pose in zip(links, home_poses(links), strict=True)
        for each in (link.part.all_shapes if link.part else ())
    )
    assert facets(right.reshape(-1, 3, 3)) == facets((left * (1, -1, 1)).reshape(-1, 3, 3)[:, ::-1])


def wheel_radius(**mesh):
    write(Path("tyre.stl"), binary_stl(trimesh.creation.cylinder(35, 90, sections=12).triangles + np.array([50, 0, 0])))
    joint, tyre = {"type": "continuous", "axis": "+y"}, {"type": "mesh", "file": "tyre.stl", **mesh}
    part = {"name": "Wheel", "joint": joint, "shape": tyre, "wheel": True}
    return read_design({"robot": {"parts": [part]}}, {}).robot.parts[0].wheel_radius


def test_a_wheel_takes_its_radius_from_a_mesh_that_is_round_about_its_axle():
    assert wheel_radius(anchor="centre", rotation=[90, 0, 0]) == pytest.approx(0.035)
    for keys in ({"anchor": "centre"}, {"rotation": [90, 0, 0]}):
        with pytest.raises(DesignError, match=r"round.*radius"):
            wheel_radius(**keys)


def test_a_mesh_in_metres_gets_a_hint_that_cures_it():
    write(Path("m.stl"), binary_stl(WEDGE / 100))
    (hint,) = robot_hints(robot_with(file="m.stl"))
    assert "only 0.3 mm across" in hint.message
    assert "scale: 1000 if it was drawn in metres (300 mm)" in hint.message
    assert mesh_hints(robot_with(file="m.stl")) == [hint]
    assert robot_hints(robot_with(file="m.stl", scale=1000)) == []


def test_loading_warns_of_an_absurd_size(caplog):
    Simulation.load(robot_with(scale=0.001), world=world_with(position=["2 m", 0]))
    assert "is only 0.03 mm across" in caplog.text
    assert "is only 30 mm across" in caplog.text


def test_a_huge_mesh_gets_a_hint():
    (hint,) = mesh_hints(robot_with(file="a.glb"))
    assert "30 m across. Write scale: 0.001 if it was drawn in millimetres (30 mm)" in hint.message


def test_a_building_in_metres_gets_a_hint_unless_its_unit_is_given():
    (hint,) = world_hints(world_with())
    assert "scale: 1000 if it was drawn in metres (30 m)" in hint.message
    assert world_hints(world_with(units="mm")) == world_hints(world_with(units="m")) == []


@pytest.mark.parametrize("name", ["a.stl", "a.dae", "a.glb", "fine.obj", "seam.stl", "repeats.stl"])
def test_a_stored_mesh_loses_nothing(name):
    write(Path("fine.obj"), obj(np.random.default_rng(0).normal(size=(4, 3))))
    a, b, c, middle = *WEDGE[0], WEDGE[0, :2].mean(axis=0)
    write(Path("seam.stl"), binary_stl([*WEDGE[1:], (a, middle, c), (middle, b, c), (a, b, middle)]))
    write(Path("repeats.stl"), binary_stl(np.tile(WEDGE, (5000, 1, 1))))
    original = read_mesh(Path(name))
    stored = shape(meshes={"kept": store(original)}, file="kept").file
    np.testing.assert_array_equal(stored.corners, original.corners)
    np.testing.assert_array_equal(stored.colors, original.colors)
    assert (stored.unit, stored.up, stored.closed) == (original.unit, original.up, original.closed)


def test_a_stored_mesh_is_a_ply_file_that_others_read():
    ply = trimesh.load_mesh(io.BytesIO(gzip.decompress(base64.b64decode(store(read_mesh(Path("a.dae")))))), "ply")
    assert facets(ply.triangles) == facets(WEDGE)
    assert ply.visual.face_colors[:, :3].tolist() == [[255, 51, 0]] * 4


def packed(faces=1, indexes=(0, 1, 2), extra=b""):
    """The format as docs/meshes.md has it."""
    header = (
        "ply\nformat binary_little_endian 1.0\ncomment up z\ncomment unit 0.5\nelement vertex 3\n"
        f"property float x\nproperty float y\nproperty float z\nelement face {faces}\n"
        "property list uchar uint vertex_indices\nend_header\n"
    )
    body = np.eye(3, dtype="<f4").tobytes() + b"\3" + np.array(indexes, "<u4").tobytes()
    return base64.b64encode(gzip.compress(header.encode() + body + extra)).decode()


def test_the_stored_format_is_as_documented():
    assert shape(meshes={"kept": packed()}, file="kept").triangles.corners.tolist() == [(np.eye(3) / 2).tolist()]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: packed()[:-8], "damaged"),
        (lambda: "not base64!", "damaged"),
        (lambda: packed(indexes=(0, 1, 3)), "damaged"),
        (lambda: base64.b64encode(gzip.compress(b"solid")).decode(), "not a mesh as"),
        (lambda: packed(extra=bytes(30_000_000)), "damaged"),
        (lambda: packed(faces=2_000_001, extra=bytes(26_000_000)), "far more than a real one"),
        (lambda: packed(faces=10**9), "more than 5,000,000 triangles"),
    ],
)
def test_a_damaged_stored_mesh_or_a_bomb_is_refused_without_being_unpacked(make, cause):
    text = make()
    shape()
    tracemalloc.start()
    try:
        with pytest.raises(DesignError, match=f"meshes.kept: .*{cause}"):
            shape(meshes={"kept": text}, file="kept")
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("keys", "opened", "expected"),
    [
        ({"scale": [1, 2, 3]}, "a.stl", WEDGE * (1, 2, 3) / 1000),
        ({"file": "a.dae", "up": "z", "units": "cm"}, "a.dae", WEDGE / 100),
        ({"file": "text.stl"}, "cache/meshes/*.stl", WEDGE / 1000),
        ({"scale": [1, -1, 1]}, "cache/meshes/*.stl", WEDGE[:, ::-1] * (1, -1, 1) / 1000),
        ({"anchor": "centre"}, "cache/meshes/*.stl", (WEDGE - (5, 10, 15)) / 1000),
        ({"file": "kept"}, "cache/meshes/*.stl", np.eye(3)[None] / 2),
        ({"file": "a.glb"}, "cache/meshes/*.stl", FROM_Y_UP),
        ({"file": "a.dae", "scale": 0.1}, "cache/meshes/*.dae", FROM_Y_UP * 0.00254),
        ({"file": "a.dae", "up": "z", "scale": 0.1, "color": "red"}, "cache/meshes/*.stl", WEDGE * 0.00254),
    ],
)
def test_robot_description_names_a_file_that_rviz_shows_rightly(keys, opened, expected):
    text = write_urdf(robot_with({"kept": packed()}, **keys).robot)
    urdf = yourdfpy.URDF.load(io.BytesIO(text.encode()), load_meshes=False, mesh_dir="")
    mesh = urdf.link_map["a"].visuals[0].geometry.mesh
    address = urlparse(mesh.filename)
    assert address.scheme == "file"
    path = Path(unquote(address.path))
    assert path.match(opened)
    scene = trimesh.load(path, force="scene")
    unit = 0.0254 if opened == "a.dae" else 1  # Like rviz, this applies the unit and ignores the up axis.
    assert facets(scene.triangles * unit * mesh.scale) == facets(expected)
    if path.suffix == ".dae":
        assert [each.visual.material.main_color[:3].tolist() for each in scene.geometry.values()] == [[255, 51, 0]]


@pytest.mark.parametrize("anchor", ["origin", "centre", "bottom"])
def test_a_part_is_anchored_as_an_obstacle_is(anchor):
    keys = {"anchor": anchor, "rotation": [100, 20, 30], "offset": [1, 2, 3]}
    part, (obstacle,) = shape(**keys), world_with(**keys).world.obstacles
    placed = Rotation.from_euler("xyz", part.rotation).apply(part.triangles.corners.reshape(-1, 3)) + part.offset
    assert placed == pytest.approx(obstacle.triangles.corners.reshape(-1, 3))


@pytest.mark.parametrize("kind", ["robot", "world"])
@pytest.mark.parametrize("name", ["a.stl", "a.dae"])
def test_a_mesh_in_place_of_a_design_gets_the_keys_that_use_it(kind, name):
    with pytest.raises(DesignError, match="this is a mesh") as caught:
        read_design(name, {}, kind)
    write(Path("site.yaml"), re.search(r"\{.*\}", str(caught.value))[0])
    assert read_design("site.yaml", {}).world.obstacles[0].file.name == name
