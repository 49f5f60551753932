"""xacro, packages, and URDF files as people save them."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
import trimesh

from urdfs import XACRO, cart, fan, hung, link, notes, read, robot, save, sensor, start
from vrobot_sim import Simulation
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.commands import Command

CLEAN = cart(hung("tête", xyz="0.1 0 0.001"), sensor("tête", "ray", fan(), update_rate=5))
ARGUED = cart('<xacro:arg name="reach" default="0.1"/>', hung("head", xyz="${2 * $(arg reach)} 0 0"), attributes=XACRO)
INCLUDING = cart('<xacro:include filename="$(find parts)/urdf/head.xacro"/>', attributes=XACRO)
HEAD = robot(hung("head", xyz="${0.1 + 0.1} 0 0"))


def reach(source, **options):
    return start(source, **options).robot.get_frame("head")[0, 3]


def upper(text):
    text = re.sub(r"</?\w+| \w+=", lambda found: found[0].upper(), text)
    return text.replace('"continuous"', '"Continuous"').replace('"ray"', '"Ray"')


@pytest.mark.parametrize("as_xacro", [False, True])
@pytest.mark.parametrize(
    "mess",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace('"1.0"?>', '"1.0" encoding="mac-roman"?>').encode("mac-roman"),
        lambda text: text.replace("\n", "\r\n").replace("0.1 0 ", " 0.1\t0  "),
        lambda text: "\n\n<!-- before -- the declaration -->\n" + text,
        lambda text: text.replace("0.1 0 0.001", "1e-1, +0, 1E-3").replace(">5<", "> 5.0 <"),
        lambda text: text.replace("-0.15", "\N{MINUS SIGN}0.15"),
        lambda text: text.replace('link="tête"', 'link=" te\N{COMBINING CIRCUMFLEX ACCENT}te"'),
        lambda text: text.replace("<robot", "<!DOCTYPE robot>\n<robot"),
        upper,
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, mess, as_xacro):
    text = CLEAN.replace("</robot>", '<xacro:property name="a" value="1"/></robot>') if as_xacro else CLEAN
    messy = read(save(tmp_path, mess(text), "mon robot [2] (é)/Bot.URDF"))
    assert messy.content == read(save(tmp_path, CLEAN)).content
    assert read(save(tmp_path, messy.urdf.description)).content == messy.content


@pytest.mark.parametrize("mess", [("0.1 0 0.001", "0,1 0 0,001"), ('radius="0.05"', 'radius="0,05"'), (">5<", ">5,5<")])
def test_a_decimal_comma_is_named(tmp_path, mess):
    with pytest.raises(DesignError, match=r"bot.urdf:\d+: .*comma in a number. Write decimals with a point"):
        read(save(tmp_path, CLEAN.replace(*mess)))


@pytest.mark.parametrize(
    "address",
    [
        "package://my_bot/meshes/Big Body.stl",
        "package://my_bot/meshes/Big%20Body.stl",
        "package://my_bot/MESHES/big body.STL",
        "package://old_name/meshes/Big Body.stl",
        "file://$(find my_bot)/meshes/Big Body.stl",
        "model://my_bot/meshes/Big Body.stl",
        "..\\meshes\\Big Body.stl",
        "meshes/Big Body.stl",
        "C:\\Users\\me\\export\\meshes\\Big Body.stl",
        "file://FOLDER/my_bot/meshes/Big Body.stl",
    ],
)
def test_a_mesh_is_found_however_its_address_is_written(tmp_path, address):
    mesh = save(tmp_path, trimesh.creation.box((1, 2, 3)).export(file_type="stl"), "my_bot/meshes/Big Body.stl")
    text = robot(link("base_link", f'<mesh filename="{address.replace("FOLDER", str(tmp_path))}"/>'))
    design = read(save(tmp_path, text, "my_bot/urdf/bot.urdf"))
    assert design.robot.parts[0].shape.size == (1, 2, 3)
    assert Path(unquote(urlparse(re.search('filename="(.*?)"', design.urdf.description)[1]).path)).samefile(mesh)


def test_a_mesh_that_cannot_be_read_is_a_warning(tmp_path):
    save(tmp_path, "version https://git-lfs.github.com/spec/v1", "body.stl")
    assert "git lfs pull" in notes(read(save(tmp_path, robot(link("a", '<mesh filename="body.stl"/>')))), "warning")


def test_xacro_is_known_by_its_content_and_takes_arguments(tmp_path):
    path = save(tmp_path, ARGUED, "bot.xml")
    assert reach(path) == 0.2
    assert reach(path, xacro_args={"reach": 0.2}) == reach(path, xacro_args=["reach:=0.2"]) == 0.4
    assert "Did you mean 'reach'" in notes(read(path, xacro_args="raech:=1"), "warning")
    assert "${" not in read(path).urdf.description
    with pytest.raises(DesignError, match="NAME:=VALUE"):
        read(path, xacro_args=["reach"])


def test_a_name_that_looks_like_an_expression_stays_text_in_plain_urdf(tmp_path):
    assert read(save(tmp_path, robot(link("${1/0}")))).robot.parts[0].name == "${1/0}"


@pytest.mark.parametrize(
    ("entry", "package", "manifest"),
    [
        ("parts/urdf/robots", "parts", False),
        ("parts-main/urdf", "parts-main", False),
        ("renamed/urdf", "renamed", False),
        ("repo/bot/urdf", "repo/parts", False),
        ("ws/src/a/bot/urdf", "ws/src/b/deep/parts", False),
        ("ws/src/a/bot/urdf", "ws/src/b/other_name", True),
        ("ws/src/bot/urdf", "ws/src/parts/parts", True),
    ],
)
def test_a_package_is_found_around_the_file(tmp_path, entry, package, manifest):
    save(tmp_path / package, HEAD, "urdf/head.xacro")
    if manifest:
        save(tmp_path / package, "<package><name>parts</name></package>", "package.xml")
    assert reach(save(tmp_path / entry, INCLUDING)) == 0.2


def test_a_given_folder_comes_before_the_ament_index(tmp_path, monkeypatch):
    path = save(tmp_path, INCLUDING, "a/b/bot.xacro")
    save(tmp_path, "", "x/y/install/share/ament_index/resource_index/packages/parts")
    save(tmp_path, HEAD, "x/y/install/share/parts/urdf/head.xacro")
    save(tmp_path, HEAD.replace("0.1 + 0.1", "0.3"), "x/z [1]/parts/urdf/head.xacro")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "x/y/install"))
    assert reach(path) == 0.2
    assert (
        reach(path, package_paths=[tmp_path / "x/z [1]"])
        == reach(path, package_paths=tmp_path / "x/z [1]/parts")
        == 0.3
    )
    with pytest.raises(DesignError, match="is not a folder"):
        read(path, package_paths=[tmp_path / "nowhere"])


def test_a_missing_include_names_every_package_to_supply(tmp_path):
    includes = [f'<xacro:include filename="$(find {name})/a.xacro"/>' for name in ("lost_one", "lost_two")]
    with pytest.raises(DesignError, match=r"bot.urdf: .*package 'lost_one' was not .*--package-path.*needs: lost_two"):
        read(save(tmp_path, cart(*includes, attributes=XACRO)))
    optional = includes[0].replace("/>", ' optional="true"/>') + "<gazebo><a>$(find lost_two)/a.yaml</a></gazebo>"
    assert len(read(save(tmp_path, cart(optional, attributes=XACRO))).robot.parts) == 3


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        (hung("a", xyz="${lenght} 0 0"), "xacro stopped: name 'lenght' is not defined"),
        (hung("a", xyz="$(arg size) 0 0"), "--xacro-arg size:=VALUE"),
        ("<xacro:leg/>", "unknown macro name: xacro:leg"),
        ('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>', "calls itself"),
        ('<xacro:include filename="bot.urdf"/>', "includes itself"),
        ('<xacro:include filename="nowhere.xacro"/>', "nowhere.xacro, which is not there"),
        ('<xacro:include filename="broken.xacro"/>', "broken.xacro:2: this is not valid XML"),
    ],
)
def test_a_mistake_in_xacro_is_named_and_leaves_xacro_usable(tmp_path, inside, message):
    save(tmp_path, "<robot>\n<link></robot>", "broken.xacro")
    with pytest.raises(DesignError, match=message):
        read(save(tmp_path, cart(inside, attributes=XACRO)))
    assert reach(save(tmp_path, ARGUED)) == 0.2


@pytest.mark.parametrize("included", [False, True])
@pytest.mark.parametrize("entity", ['<!ENTITY e SYSTEM "secret.txt">', '<!ENTITY a "aaaa"><!ENTITY e "&a;&a;&a;">'])
def test_entities_are_refused(tmp_path, entity, included):
    path = save(tmp_path, f'<!DOCTYPE robot [{entity}]><robot name="r"><link name="a">&e;</link></robot>', "inner.urdf")
    path = save(tmp_path, robot('<xacro:include filename="inner.urdf"/>')) if included else path
    with pytest.raises(DesignError, match=r"inner.urdf:1: XML entities are not read"):
        read(path)


def test_a_request_can_name_a_file_but_has_no_say_in_what_xacro_evaluates(tmp_path):
    simulation, path = start("empty"), save(tmp_path, ARGUED)

    def add(design, y):
        Command("add_robot", {"design": design, "pose": [0, y]}).apply(simulation)

    for refused in (
        ARGUED,
        ARGUED.replace("\n", ""),
        f"{{urdf: {path}, xacro_args: {{reach: '${{1}}'}}}}",
        f"robot:\n  urdf: {path}\n  Xacro-Args: {{reach: 1}}",
        f"robot:\n  <<: {{package_paths: [{tmp_path}]}}\n  urdf: {path}",
    ):
        with pytest.raises(DesignError, match="xacro can run code"):
            add(refused, 1)
    with pytest.raises(DesignError, match="cannot be read"):
        add(f"{{urdf: '{ARGUED.replace(chr(10), '')}'}}", 1)
    add(str(path), 1)
    add(f"{{urdf: {path}, name: '${{1 + 1}}'}}", 2)
    add(str(save(tmp_path, "vrobot: 1\nrobot: {name: far, urdf: bot.urdf, xacro_args: {reach: 1}}", "far.yaml")), 3)
    assert list(simulation.robots)[1:] == ["bot", "${1 + 1}", "far"]
    assert simulation.robots["far"].get_frame("head")[0, 3] == 2


def test_a_world_lists_urdfs_and_more_are_added_with_their_own_arguments(tmp_path):
    path = save(tmp_path, ARGUED)
    robots = "[{use: bot.urdf, name: a}, {use: bot.urdf, name: b, start: {position: [0, 1 m]}}]"
    world = save(tmp_path, f"vrobot: 1\nworld: {{robots: {robots}}}", "two.yaml")
    simulation = Simulation.load(world=world, xacro_args={"reach": 0.15})
    simulation.add_robot(path, "c", (0, -1), xacro_args={"reach": 0.2})
    assert [each.get_frame("head")[0, 3] for each in simulation.robots.values()] == [0.3, 0.3, 0.4]
    with pytest.raises(DesignError, match="URDF is read only as a robot"):
        Simulation.load(world=path)
