"""The links, joints and shapes of a URDF, and where its tree stands."""

import math
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import trimesh

from urdfs import (
    BODY,
    RADIUS,
    cart,
    frame_error,
    gazebo,
    hung,
    joint,
    limit,
    link,
    notes,
    pair,
    read,
    robot,
    save,
    start,
)
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.errors import DesignError


def tf_parents(design):
    links = design.robot.links
    return {each.name: links[each.parent].name for each in links[1:]}


def part(design, name):
    return next(each for each in design.robot.parts if each.name == name)


@pytest.mark.parametrize("seed", range(5))
def test_a_random_tree_agrees_with_yourdfpy(tmp_path, seed):
    random, pieces, leaders = np.random.default_rng(seed), [link("L0")], []

    def three():
        return " ".join(map(repr, random.uniform(-3, 3, 3).tolist()))

    for index in range(1, 16):
        kind = random.choice(["fixed", "revolute", "continuous", "prismatic"])
        more = limit(-0.7, 1.3) if kind != "fixed" else ""
        if kind != "fixed" and leaders and index % 4 == 0:
            more += f'<mimic joint="{random.choice(leaders)}" multiplier="-1.7" offset="0.3"/>'
        elif kind in ("revolute", "prismatic"):
            leaders.append(f"J{index}")
        axis = random.normal(size=3)
        axis = " ".join(map(repr, (axis / np.linalg.norm(axis)).tolist()))
        parent = f"L{random.integers(index)}"
        pieces += [link(f"L{index}"), joint(f"J{index}", parent, f"L{index}", kind, three(), three(), axis, more)]
    text = robot(*pieces)
    assert frame_error(save(tmp_path, text), text) < 1e-9


def test_omitted_attributes_have_their_defaults_and_stray_ones_are_passed_over(tmp_path):
    ends = '<parent link="{}"/><child link="{}"/>'.format
    text = robot(
        *map(link, "abcd"),
        f'<joint name="1" type="fixed">{ends(*"ab")}<origin xyz="1 0 0"/></joint>',
        f'<joint name="2" type="fixed">{ends(*"bc")}<origin rpy="0 0 {math.pi / 2}"/><odd/></joint>',
        f'<joint name="3" type="prismatic" mood="x">{ends(*"cd")}<axis rpy="0 0 0"/><limit upper="2"/></joint>',
        '<sensor:camera name="undeclared prefix"/>',
    )
    path = save(tmp_path, text)
    moved = start(path).robot
    moved.set_joint("3", 500)
    assert moved.get_frame("d")[:3, 3] == pytest.approx((1, 0.5, 0))
    assert part(read(path), "d").joint.limits == (0, 2)
    assert "<sensor:camera>" in notes(read(path), "ignored")
    assert fromstring(read(path).urdf.description).get("name") == "bot"


@pytest.mark.parametrize(
    ("kind", "limits", "expected"),
    [
        ("revolute", "", (-math.inf, math.inf)),
        ("revolute", limit(0, 0, velocity=0), (-math.inf, math.inf)),
        ("revolute", limit(-1e16, 1e16), (-math.inf, math.inf)),
        ("revolute", limit(-1, 2, velocity=0), (-1, 2)),
        ("revolute", limit(0, 0), (0, 0)),
        ("prismatic", "", (-1, 1)),
    ],
)
def test_a_joint_with_limits_left_blank_still_moves(tmp_path, kind, limits, expected):
    found = part(read(save(tmp_path, robot(link("base_link"), hung("arm", kind=kind, more=limits)))), "arm").joint
    assert found.limits == expected
    assert found.top_speed > 0


@pytest.mark.parametrize("kind", ["floating", "planar"])
def test_floating_and_planar_joints_stay_at_their_origins(tmp_path, kind):
    path = save(tmp_path, cart(hung("load", kind=kind, xyz="0.1 0 0")))
    assert start(path).robot.get_frame("load")[:3, 3] == pytest.approx((0.1, 0, RADIUS))
    assert "load_joint" in notes(read(path), "ignored")


@pytest.mark.parametrize(
    ("more", "height"),
    [
        ([], 0),
        ([link("base_footprint"), joint("j", "base_footprint", "base_link", xyz=f"0.1 0 {RADIUS}")], 0),
        ([link("base_footprint"), joint("j", "base_footprint", "base_link")], RADIUS),
        ([hung("base_footprint", xyz=f"0.1 0 {-RADIUS}")], 0),
        ([hung("base_footprint")], RADIUS),
        ([link("world"), joint("j", "world", "base_link", xyz="3 2 1")], 0),
        ([link("odom"), joint("j", "odom", "base_link", "fixed", xyz="0 0 1")], 0),
    ],
)
def test_whatever_the_root_the_wheels_stand_on_the_floor_under_base_footprint(tmp_path, more, height):
    text = cart(*more)
    path = save(tmp_path, text)
    parents, stood = tf_parents(read(path)), start(path).robot
    assert parents == {"base_link": "base_footprint", "left": "base_link", "right": "base_link"}
    assert stood.get_frame("left")[2, 3] == pytest.approx(RADIUS)
    assert stood.get_frame("base_footprint")[:3, 3] == pytest.approx((0, 0, height))
    assert abs(stood.get_frame("base_link")[0, 3]) <= 0.1
    assert frame_error(path, text.replace('"odom"', '"world"')) < 1e-9


def test_an_arm_stays_where_its_world_root_puts_it(tmp_path):
    text = robot(link("foot", BODY), joint("bolt", "world", "foot", xyz="0.5 0 0.7", rpy="0 0 1"))
    path = save(tmp_path, text)
    assert tf_parents(read(path)) == {"base_link": "base_footprint", "foot": "base_link"}
    assert start(path).robot.get_frame("foot")[:3, 3] == pytest.approx((0.5, 0, 0.7))


def test_a_link_named_like_a_frame_outside_the_robot_is_renamed_in_the_description_too(tmp_path):
    design = read(save(tmp_path, cart(hung("map"))))
    assert "map_2" in tf_parents(design)
    assert design.urdf.description is None
    assert "map" in notes(design, "warning")


def test_names_are_kept_to_the_letter(tmp_path):
    names = ["Left Arm", "left_arm", 'a<b & "c"', "車輪", "Épaule"]
    escaped = [name.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;") for name in names]
    path = save(tmp_path, robot(link("base_link"), *(hung(name, kind="continuous") for name in escaped)))
    design = read(path)
    assert list(tf_parents(design)) == ["base_link", *names]
    assert start(path).robot.joint_states.name == [f"{name}_joint" for name in names]
    for text in (design.urdf.description, write_urdf(design.robot)):
        assert [each.get("name") for each in fromstring(text).iterfind("link")][-5:] == names


@pytest.mark.parametrize("template", ["rover", "arm", "mecanum"])
def test_our_own_urdf_comes_back_with_the_same_frames(tmp_path, template):
    design = read(template)
    text = write_urdf(design.robot)
    path = save(tmp_path, text)
    assert tf_parents(read(path)) == tf_parents(design)
    assert frame_error(path, text) < 1e-9


def test_the_content_of_an_import_is_a_design_that_needs_no_urdf(tmp_path):
    design = read(save(tmp_path, cart(hung("Lidar Link", xyz="0.1234567890123 0 0.1", rpy="0 0 0.7"))))
    (tmp_path / "bot.urdf").unlink()
    again = read(design.content)
    assert again.urdf is None
    assert again.robot.links == design.robot.links
    assert again.robot.devices == design.robot.devices
    assert part(again, "Lidar Link").joint.position[0] == 0.1234567890123


def test_colours_come_from_materials_wherever_they_are_defined_and_from_gazebo(tmp_path):
    def painted(name, material):
        return link(name, BODY, more=material) + joint(name, "base_link", name)

    visual = f"<visual><geometry>{BODY}</geometry>{{}}</visual>".format
    red, clear = '<material name="r"><color rgba="1 0 0 1"/></material>', '<material><color rgba="1 1 1 0"/></material>'
    text = robot(
        '<material name="sky"><color rgba="0 0.4 1 1"/></material>',
        f"""<link name="base_link">{visual(red)}{visual('<material name="sky"/>')}{visual(clear)}</link>""",
        painted("borrowed", '<material name="r"/>'),
        painted("repainted", '<material name="sky"><color rgba="1 1 0 1"/></material>'),
        painted("classic", "") + gazebo("<material>Gazebo/Blue</material>", "classic"),
        painted("gz", "") + gazebo("<visual><material><diffuse>0 1 0 1</diffuse></material></visual>", "gz"),
    )
    colors = [shape.color for each in read(save(tmp_path, text)).robot.parts for shape in each.all_shapes]
    assert colors == [(255, 0, 0), (0, 102, 255), (255, 0, 0), (0, 102, 255), (0, 0, 255), (0, 255, 0)]


def test_a_mesh_that_is_mirrored_by_its_scale_keeps_facing_outwards(tmp_path):
    trimesh.creation.box(bounds=[(0, 0, 0), (100, 200, 300)]).export(tmp_path / "limb.stl")
    text = robot(link("base_link", '<mesh filename="limb.stl" scale="0.001 -0.001 0.002"/>'))
    triangles = part(read(save(tmp_path, text)), "base_link").shape.triangles
    assert triangles.bounds == pytest.approx(np.array([(0, -0.2, 0), (0.1, 0, 0.6)]))
    assert np.linalg.det(triangles.corners).sum() / 6 == pytest.approx(0.1 * 0.2 * 0.6)


def test_the_footprint_is_the_hull_of_the_collision_shapes(tmp_path):
    solid = '<collision><origin xyz="0.3 0 0"/><geometry><sphere radius="0.05"/></geometry></collision>'
    nose = link("nose", '<box size="3 3 0.01"/>').replace("</link>", f"{solid}</link>")
    corners = np.array(read(save(tmp_path, cart(nose, joint("j", "base_link", "nose")))).robot.footprint)
    assert corners.min(axis=0) == pytest.approx((-0.2, -0.16), abs=3e-4)
    assert corners.max(axis=0) == pytest.approx((0.35, 0.16), abs=3e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cart(link("loose")), r"bot.urdf:5: link\[loose\]: no joint joins 'loose' to 'base_link'"),
        ("xacro: in-order processing became default\n" + cart(), "it starts with 'xacro:'"),
        (cart(link("left")), "two links named 'left'"),
        (cart(hung("a", parent="base_lnk")), r"joint\[a_joint\].parent: there is no link .* Did you mean 'base_link'"),
        (cart(joint("loop", "left", "right")), "already hangs by the joint 'right_joint'"),
        (cart(hung("a", parent="b"), hung("b", parent="a")), "in a cycle: a, b"),
        (cart(hung("a", kind="revolut")), "Did you mean 'revolute'"),
        (cart(hung("a", xyz="1 2")), "must have 3 numbers, not 2"),
        (cart(hung("a", xyz="1 2 nan")), "not a number"),
        (cart(hung("a", xyz="1mm 0 0")), "plain numbers, in metres and radians"),
        (cart(hung("a", kind="continuous", more='<mimic joint="a_joint"/>')), "mimic each other in a cycle"),
        (robot(link("base_link"), pair())[:-10], "ends before its elements are closed"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(DesignError, match=message):
        read(save(tmp_path, text))


def test_a_design_loads_without_xacro_or_trimesh():
    code = "import sys, vrobot_sim; vrobot_sim.Simulation.load(); print({'xacro', 'trimesh'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
