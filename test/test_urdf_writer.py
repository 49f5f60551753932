"""The URDF that vrobot writes, as other people's parsers read it."""

import io
import shutil
import subprocess
from urllib.request import urlopen

import numpy as np
import pytest
import trimesh
import xacro
import yourdfpy
from scipy.spatial.transform import Rotation

from isolation import unavailable
from vrobot_sim import Simulation
from vrobot_sim.design.files import read_design
from vrobot_sim.design.urdf_visuals import read_visuals
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.paths import share_dir
from vrobot_sim.sim.devices import device_specs

SHAPES = [
    {"type": "box", "size": [30, 50, 70]},
    {"type": "sphere", "diameter": 40},
    {"type": "cylinder", "diameter": 40, "length": 90},
    {"type": "cone", "diameter": 40, "length": 90},
    {"type": "capsule", "diameter": 40, "length": 90},
    {"type": "capsule", "diameter": 40, "length": 40},
]
AWKWARD_NAMES = ['<a href="x">&amp;', "]]><!--", "${pi} $(find x)", "007", "車輪", "base_link", "Base Link", "it's"]


def design(**robot):
    return {"vrobot": 1, "robot": robot}


def spec_of(source):
    return read_design(source, device_specs(), "robot").robot


def parse(text, **options):
    return yourdfpy.URDF.load(io.BytesIO(text.encode()), **{"load_meshes": False, "mesh_dir": "", **options})


def random_design(seed):
    random = np.random.default_rng(seed)

    def three(reach):
        return random.uniform(-reach, reach, 3).tolist()

    parts = []
    for number in range(random.integers(4, 16)):
        joint = {"type": str(random.choice(["fixed", "revolute", "continuous", "prismatic"]))}
        joint |= {"position": three(200), "rotation": three(180)}
        if joint["type"] != "fixed":
            joint["axis"] = three(1) if random.random() < 0.5 else str(random.choice(["+x", "-x", "-y", "+z"]))
        shape = SHAPES[random.integers(len(SHAPES))] | {"offset": three(50), "rotation": three(180)}
        parent = {"parent": f"Part {random.integers(number)}"} if number and random.random() < 0.85 else {}
        parts.append({"name": f"Part {number}", "joint": joint, "shape": shape, **parent})
    camera = {"name": "Eye", "type": "camera", "part": parts[-1]["name"], "position": three(50), "rotation": three(180)}
    return design(parts=[parts[index] for index in random.permutation(len(parts))], devices=[camera])


def awkward_design(name):
    return design(name=name, parts=[{"name": each, "shape": SHAPES[0]} for each in AWKWARD_NAMES])


@pytest.mark.parametrize("source", ["rover", "empty", design(), awkward_design("<&>"), *map(random_design, range(3))])
def test_urdfdom_accepts_it_without_a_complaint(source, tmp_path):
    if not shutil.which("check_urdf"):
        unavailable("check_urdf, from liburdfdom-tools, is not installed")
    (tmp_path / "robot.urdf").write_text(write_urdf(spec_of(source)), encoding="utf-8")
    result = subprocess.run(["check_urdf", tmp_path / "robot.urdf"], capture_output=True, text=True, check=True)
    assert "root Link: base_footprint" in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize("seed", range(25))
def test_its_frames_are_those_of_the_simulation(seed):
    source, random = random_design(seed), np.random.default_rng(seed)
    spec, robot = spec_of(source), Simulation.load(source).robot
    urdf = parse(write_urdf(spec))
    assert urdf.validate()
    robot.set_pose(0.4, -0.3, 1.0)
    for _ in range(3):
        values = {link: random.uniform(-90, 90) for link in spec.links if link.joint}
        for link, value in values.items():
            robot.set_joint(link.design_name, value)
        urdf.update_cfg(
            {link.name: value / 1000 if link.joint.slides else np.radians(value) for link, value in values.items()}
        )
        for link in spec.links:
            expected = robot.get_frame("base_footprint") @ urdf.get_transform(link.name, "base_footprint")
            np.testing.assert_allclose(robot.get_frame(link.name), expected, rtol=0, atol=1e-9)


def test_numbers_read_back_bit_for_bit():
    joint = {"type": "revolute", "position": [1 / 3, 1e-7, -123456.789], "min": -100 / 7, "max": 0.1, "top_speed": 1e-3}
    spec = spec_of(design(parts=[{"name": "Arm", "joint": joint}]))
    written, read = spec.parts[0].joint, parse(write_urdf(spec)).joint_map["arm"]
    assert tuple(read.origin[:3, 3]) == written.position
    assert (read.limit.lower, read.limit.upper, read.limit.velocity) == (written.min, written.max, written.top_speed)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_fills_the_space_that_it_was_given(shape):
    offset, rotation = [10, -20, 30], [20, 50, -70]
    text = write_urdf(spec_of(design(parts=[{"name": "A", "shape": shape | {"offset": offset, "rotation": rotation}}])))
    urdf = parse(text, load_meshes=True, load_collision_meshes=True, build_collision_scene_graph=True)
    size = shape.get("size") or [shape["diameter"], shape["diameter"], shape.get("length", shape["diameter"])]
    ours = np.concatenate([visual.points for visual in read_visuals(text)["a"]])
    for points in (urdf.scene.to_mesh().vertices, urdf.collision_scene.to_mesh().vertices, ours):
        local = Rotation.from_euler("xyz", rotation, degrees=True).inv().apply(points * 1000 - offset)
        np.testing.assert_allclose([-local.min(axis=0), local.max(axis=0)], [np.divide(size, 2)] * 2, atol=0.3)


def test_a_cone_is_a_shipped_closed_mesh_that_points_up_at_an_address_that_opens(tmp_path, monkeypatch):
    share = tmp_path / "my clone #1"
    shutil.copytree(share_dir() / "urdf", share / "urdf")
    monkeypatch.setattr("vrobot_sim.design.urdf_writer.share_dir", lambda: share)
    text = write_urdf(spec_of(design(parts=[{"name": "Nose", "shape": SHAPES[3]}])))
    address = parse(text).link_map["nose"].visuals[0].geometry.mesh.filename
    assert address.startswith(f"{share.as_uri()}/")
    with urlopen(address) as file:
        cone = trimesh.load(io.BytesIO(file.read()), file_type="stl")
    assert cone.is_volume
    assert cone.center_mass == pytest.approx([0, 0, -0.25], abs=1e-6)
    (visual,) = read_visuals(text)["nose"]
    assert len(visual.points) == 3 * len(cone.faces)


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_awkward_names_stay_text(name):
    robot = parse(write_urdf(spec_of(awkward_design(name)))).robot
    assert robot.name == name
    assert len({link.name for link in robot.links}) == len(AWKWARD_NAMES) + 2


def test_a_character_that_xml_forbids_is_replaced():
    assert parse(write_urdf(spec_of(design(name="a\uffffb")))).robot.name == "a\ufffdb"


def facts(urdf):
    """Flatten all that a URDF says, apart from the names of its materials."""
    colors = {material.name: material.color.rgba for material in urdf.robot.materials}
    found = {}
    for joint in urdf.robot.joints:
        limits = [value for value in vars(joint.limit).values() if value is not None] if joint.limit else []
        found[joint.name, joint.type, joint.parent, joint.child] = [*joint.origin.flat, *joint.axis, *limits]
    for link in urdf.robot.links:
        found[link.name, "colors"] = [level for visual in link.visuals for level in colors[visual.material.name]]
        for number, piece in enumerate(link.visuals + link.collisions):
            ((kind, shape),) = ((kind, shape) for kind, shape in vars(piece.geometry).items() if shape)
            found[link.name, number, kind] = [*piece.origin.flat, *np.hstack(list(vars(shape).values()))]
    return found


@pytest.mark.parametrize("name", ["rover", "arm"])
def test_the_shipped_xacro_is_the_template(name):
    expanded = facts(parse(xacro.process_file(str(share_dir() / "urdf" / f"{name}.urdf.xacro")).toxml()))
    template = facts(parse(write_urdf(spec_of(name))))
    assert expanded == {key: pytest.approx(values, abs=1e-12) for key, values in template.items()}
