"""What an import says of files that are elsewhere or broken, and of slips in a URDF."""

import pytest

from mesh_samples import binary_stl
from urdfs import BODY, XACRO, cart, gazebo, hung, link, notes, plugin, read, robot, save
from vrobot_sim.errors import DesignError


def with_mesh(address):
    return cart(hung("head", shape=f'<mesh filename="{address}" scale="0.001"/>'))


def test_a_missing_include_is_not_replaced_by_a_file_of_the_same_name(tmp_path):
    save(tmp_path, robot(hung("head")), "pk/common/parts.xacro")
    text = cart('<xacro:include filename="../../vendor/common/parts.xacro"/>', attributes=XACRO)
    with pytest.raises(DesignError, match=r"needs .*vendor/common/parts\.xacro, which is not there"):
        read(save(tmp_path, text, "pk/urdf/bot.xacro"))


@pytest.mark.parametrize(
    ("address", "place"),
    [
        ("../../vendor/meshes/a.stl", "meshes/a.stl"),
        ("package://a.stl", "urdf/a.stl"),
        ("package:///a.stl", "urdf/a.stl"),
        ("package://a.stl", "meshes/a.stl"),
        ("package://cad/a.stl", "meshes/cad/a.stl"),
    ],
)
def test_a_mesh_that_is_found_elsewhere_is_a_guess(tmp_path, address, place):
    mesh = save(tmp_path / "pk", binary_stl(), place)
    design = read(save(tmp_path, with_mesh(address), "pk/urdf/bot.urdf"))
    assert mesh.as_uri() in design.urdf.description
    assert str(mesh) in notes(design, "guessed")
    assert not notes(design, "warning")


@pytest.mark.parametrize("name", ["Bot V2.SLDASM", "Bot%20V2.SLDASM"])
def test_the_name_of_a_package_may_have_spaces(tmp_path, name):
    mesh = save(tmp_path, binary_stl(), "Bot V2.SLDASM/meshes/a.stl")
    save(tmp_path, "<package><name>Bot V2.SLDASM</name></package>", "Bot V2.SLDASM/package.xml")
    design = read(save(tmp_path, with_mesh(f"package://{name}/meshes/a.stl"), "Bot V2.SLDASM/urdf/bot.urdf"))
    assert mesh.as_uri() in design.urdf.description


def test_a_link_that_is_left_with_no_shape_is_named(tmp_path):
    design = read(save(tmp_path, with_mesh("package://gone.stl")))
    assert "no shape at all: head" in notes(design, "warning")
    assert "package '" not in notes(design, "warning")
    assert "Collision" not in notes(design, "guessed")


def test_the_description_has_a_stand_in_for_an_unreadable_mesh_and_the_address_of_a_texture(tmp_path):
    save(tmp_path, "version https://git-lfs.github.com/spec/v1\n", "pk/a.stl")
    texture = save(tmp_path, b"picture", "pk/skin.png")
    skin = '<material name="skin"><texture filename="package://pk/skin.png"/></material>'
    body = link("base_link", '<mesh filename="a.stl"/>', more=skin)
    body = body.replace("</link>", f"<collision><geometry>{BODY}</geometry></collision></link>")
    design = read(save(tmp_path, robot(body), "pk/bot.urdf"))
    description = design.urdf.description
    assert (description.count("<box"), description.count("<mesh")) == (2, 0)
    assert texture.as_uri() in description
    assert "in place of the meshes of: base_link" in notes(design, "guessed")


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "said"),
    [
        ("<origin", "<orign", "ignored", "<orign> in head_joint (did you mean origin?)"),
        ("xyz", "xzy", "ignored", "xzy of <origin> in head_joint (did you mean xyz?)"),
        ("size", "sise", "ignored", "sise of <box> in head (did you mean size?)"),
        ('rpy="0', 'rpy="-90', "warning", 'rpy="-90 0 0" in head_joint'),
    ],
)
def test_a_slip_is_tolerated_and_named(tmp_path, right, wrong, kind, said):
    head = hung("head", shape=BODY, xyz="0 0 0.1")
    assert not notes(read(save(tmp_path, cart(head))), kind)
    assert said in notes(read(save(tmp_path, cart(head.replace(right, wrong)))), kind)


@pytest.mark.parametrize(
    ("value", "arguments", "cause"),
    [
        ("0,033", {}, r'sizes\.xacro:3: value="0,033" has a comma'),
        ("${xacro.load_yaml('sizes.yaml')['r']}", {}, r"sizes\.yaml:1: r: 0,5 has a comma"),
        ("$(arg r)", {"r": "0,1"}, "r:=0,1 has a comma"),
    ],
)
def test_a_decimal_comma_that_stops_xacro_is_named(tmp_path, value, arguments, cause):
    save(tmp_path, "r: 0,5\n".encode("utf-16"), "sizes.yaml")
    save(tmp_path, robot(f'<xacro:property name="r" value="{value}"/>', attributes=XACRO), "sizes.xacro")
    text = cart('<xacro:include filename="sizes.xacro"/>', hung("head", xyz="${r * r} 0 0"), attributes=XACRO)
    with pytest.raises(DesignError, match=cause):
        read(save(tmp_path, text), xacro_args=arguments)


def test_a_decimal_comma_in_the_settings_of_a_controller_is_named(tmp_path):
    manager = "controller_manager: {ros__parameters: {base: {type: diff_drive_controller/DiffDriveController}}}"
    save(tmp_path, f"{manager}\nbase:\n  ros__parameters:\n    wheel_radius: 0,05\n", "control.yaml")
    text = cart(gazebo(plugin("libgazebo_ros2_control.so", parameters="control.yaml")))
    assert "comma in a number, and are not used: wheel_radius" in notes(read(save(tmp_path, text)), "warning")
