"""A design that starts from a URDF, the keys that give exact names, and what `vrobot check` says of an import."""

import json
import math
import subprocess
import sys

import pytest

from forked import completed
from mesh_samples import WEDGE, binary_stl
from urdfs import XACRO, cart, fan, hung, independent, read, save, sensor, start
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.errors import DesignError

BOT = cart(
    '<xacro:arg name="height" default="0.1"/>',
    hung("mast", xyz="0 0 $(arg height)"),
    hung("head", "mast", "continuous", axis="0 0 1", shape='<mesh filename="gone.stl"/>'),
    sensor("head", "ray", fan(), update_rate=5),
    attributes=XACRO,
)


@pytest.fixture
def wrap(tmp_path):
    save(tmp_path, BOT, "urdf/bot.xacro")
    return lambda *lines: save(
        tmp_path, "\n  ".join(["vrobot: 1\nrobot:", "urdf: URDF\\bot.xacro", *lines]), "bot.yaml"
    )


def check(*arguments, stdin=None):
    if stdin is None:
        return completed("check", *arguments)
    command = [sys.executable, "-m", "vrobot_sim", "check", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def test_keys_override_the_guesses_and_leave_the_rest(wrap):
    design = read(
        wrap(
            "name: mine",
            "Footprint Radius: 90",
            "parts:",
            "  - {name: left_joint, drive: {type: pwm_motor, port: D7}, joint: {top_speed: 100}}",
            "  - {name: right, drive: {port: D9}, wheel: {radius: 51}}",
            "devices: [{name: eye, angle: 90, noise: 5}, {name: Range, type: range_finder, part: head}]",
        )
    )
    robot = design.robot
    left, right, (lidar, ranger) = *robot.parts[1:3], robot.devices
    assert (robot.name, robot.footprint, robot.footprint_radius) == ("mine", None, 0.09)
    assert (left.drive.type, left.joint.top_speed, left.joint.position) == (
        "pwm_motor",
        math.radians(100),
        (0, 0.15, 0),
    )
    assert (right.drive.port, right.drive.invert, right.wheel.radius) == ("D9", True, 0.051)
    assert (lidar.layout[0], lidar.beams, lidar.rate, lidar.noise, ranger.part) == (-math.pi / 4, 90, 5, 0.005, "head")
    assert "<sensor" in design.urdf.description


def test_guesses_can_be_removed(wrap):
    assert not read(wrap("remove: eye")).robot.devices
    robot = read(wrap("remove: [mast]", "parts: [{name: left, wheel: false, drive: }]")).robot
    assert [part.name for part in robot.parts] == ["base_link", "left", "right"]
    assert (robot.devices, robot.parts[1].wheel, robot.parts[1].drive) == ((), None, None)


@pytest.mark.parametrize(
    "change",
    [
        "parts: [{name: mast, joint: {position: [0, 0, 300]}}]",
        "parts: [{name: head, joint: {type: fixed}}]",
        "parts: [{name: Extra}]",
        "remove: [head]",
    ],
)
def test_a_change_to_the_tree_is_in_the_description_too(wrap, change):
    design = read(wrap(change))
    assert design.urdf.description is None
    assert set(independent(write_urdf(design.robot)).link_map) == {link.name for link in design.robot.links}


def test_arguments_of_the_caller_come_before_those_of_the_file(wrap):
    path = wrap("xacro_args: {height: 0.3}")
    assert start(path).robot.get_frame("mast")[2, 3] == pytest.approx(0.35)
    assert start(path, xacro_args={"height": 1}).robot.get_frame("mast")[2, 3] == pytest.approx(1.05)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["devices:", "  - {name: eye,", "     beems: 3}"], r"bot.yaml:6: robot.devices\['eye'\].beems: .* 'beams'"),
        (["remove: [mats]"], r"bot.yaml:4: robot.remove\[0\]: .* Did you mean 'mast'"),
        (["xacro_args: [a]"], r"bot.yaml:4: robot.xacro_args: expected keys and values"),
        (["xacro_args: {height: x}"], r"bot.yaml:3: robot.urdf: .*bot.xacro: joint\[mast_joint\].origin: xyz="),
        (["package_paths: nowhere"], r"bot.yaml:4: robot.package_paths: .* is not a folder"),
        (["parts: 3"], r"bot.yaml:4: robot.parts: expected a list"),
    ],
)
def test_a_mistake_in_a_wrapper_has_its_line(wrap, lines, message):
    with pytest.raises(DesignError, match=message):
        read(wrap(*lines))


@pytest.mark.parametrize(
    ("robot", "message"),
    [
        ({"xacro_args": {"a": 1}}, "Add urdf:"),
        ({"parts": [{"name": "a", "frame": "x"}, {"name": "b", "frame": "x"}]}, "'a' has the frame 'x' already"),
        ({"parts": [{"name": "a", "frame": "odom"}]}, "a frame that the robot moves in"),
        ({"parts": [{"name": "a", "frame": "base_footprint", "joint": {"position": [1, 0, 0]}}]}, "is the root"),
        ({"parts": [{"name": "a", "steers": True}]}, "does not turn about the vertical"),
        ({"topics": {"odom": "tf"}}, "in use already"),
        ({"topics": {"odom": "a b"}}, "not a topic's name"),
        ({"topics": {"odm": "a"}}, "Did you mean 'odom'"),
        ({"devices": [{"name": "a", "type": "lidar", "topics": {"scn": "b"}}]}, "Did you mean 'scan'"),
        ({"devices": [{"name": "a", "type": "lidar", "min_angle": 0}]}, "both min_angle and max_angle"),
    ],
)
def test_exact_names_are_checked(robot, message):
    with pytest.raises(DesignError, match=message):
        start(robot)


def test_check_says_what_was_read_guessed_and_ignored(wrap, tmp_path):
    path = tmp_path / "urdf" / "bot.xacro"
    text = check(path, "--xacro-arg", "height:=0.2", "--package-path", tmp_path)
    assert (text.returncode, text.stderr) == (0, "")
    for words in (
        "Read from",
        "height:=0.2",
        "Guessed\n",
        "Differential drive, from the wheels",
        "Warnings\n",
        "gone.stl",
    ):
        assert words in text.stdout
    assert "Hints" not in text.stdout
    facts = json.loads(check("/dev/stdin", "--json", stdin=BOT).stdout)
    assert facts["robot"]["driving"]["track"] == pytest.approx(0.3)
    assert any("gone.stl" in warning for warning in facts["urdf"]["warnings"])
    assert facts["urdf"]["read"]


def test_check_describes_meshes_and_maps(tmp_path):
    corners = "".join(f"vertex {corner}\n" for corner in ("0 0 0", "100 0 0", "0 200 50"))
    save(tmp_path, f"solid a\nfacet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\nendsolid a\n", "fin.stl")
    save(tmp_path, b"P5 5 3 255\n" + bytes([205] * 5 + [254] * 5 + [0, 254, 254, 254, 254]), "map.pgm")
    save(
        tmp_path,
        "{image: map.pgm, resolution: 1, origin: [-0.5, -0.5, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.19}",
        "map.yaml",
    )
    fin = {"type": "mesh", "file": "fin.stl"}
    design = {
        "robot": {"parts": [{"name": "Fin", "shape": fin}]},
        "world": {"map": "map.yaml", "obstacles": [fin | {"position": [3000, 0]}]},
    }
    path = save(tmp_path, json.dumps({"vrobot": 1, **design}), "all.json")
    text = check(path).stdout
    assert "5 x 3 cells of 1 m, origin -0.5, -0.5 m" in text
    assert "1 occupied, 9 free, 5 unknown" in text
    assert "the nearest clear place to 0, 0 m" in text
    assert "100 x 200 x 50 mm" in text
    assert text.count("fin.stl") == 2
    facts = json.loads(check(path, "--json").stdout)
    assert (facts["world"]["map"]["cells"], facts["world"]["map"]["unknown"]) == ([5, 3], 5)
    assert math.hypot(*facts["world"]["start_used"]["position"]) > 0.6
    assert facts["world"]["obstacles"][0]["triangles"] == facts["robot"]["parts"][0]["shape"]["triangles"] == 1


@pytest.mark.parametrize("move", ["position: [100, 0, 0]", "Rotation: [0, 0, 90]", "part: mast"])
def test_a_sensor_that_is_moved_leaves_the_frame_of_its_link(wrap, move):
    assert read(wrap("devices: [{name: eye, noise: 5}]")).robot.devices[0].frame == "head"
    assert read(wrap(f"devices: [{{name: eye, {move}, frame: head}}]")).robot.devices[0].frame == "head"
    moved = read(wrap(f"devices: [{{name: eye, {move}}}]")).robot
    assert moved.devices[0].frame is None
    assert "eye" in [link.name for link in moved.links]


def test_the_robot_stands_on_wheels_whose_radius_is_overridden(wrap):
    design = wrap("parts: [{name: left, wheel: {radius: 80}}, {name: right_joint, Wheel: {Radius: 8 cm}}]")
    assert start(design).robot.get_frame("left")[2, 3] == pytest.approx(0.08)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("parts: [{name: lft, drive: {port: D8}}]", r"yaml:4.*no part 'lft'. Did you mean 'left'"),
        ("devices: [{name: head, beams: 720}]", r"yaml:4.*no device 'head'. Did you mean 'eye'"),
    ],
)
def test_an_override_of_nothing_names_what_was_meant(wrap, line, cause):
    with pytest.raises(DesignError, match=cause):
        read(wrap(line))


def test_check_gives_the_scale_of_a_robot_that_is_too_large_for_the_room(tmp_path):
    save(tmp_path, binary_stl(WEDGE * 10 - 50), "body.stl")
    result = check(save(tmp_path, cart(hung("body", shape='<mesh filename="body.stl"/>'))))
    assert result.returncode == 2
    assert "Write scale: 0.001" in result.stderr.splitlines()[0]
