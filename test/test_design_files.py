"""Finding design files, and reading them as people save them."""

import codecs
import json
import math
import re
from pathlib import Path
from typing import Literal

import pytest
from ruamel.yaml import YAML

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.files import read_design, templates
from vrobot_sim.design.model import setting
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.devices import device_specs

CLEAN = """\
vrobot: 1
robot:
  name: Café
  parts:
    - name: Chassis
      joint:
        position: [0, 0, 40]
      shape: {type: box, size: [200, 140, 1000], color: "#2f6fed"}
    - name: Left Wheel
      parent: Chassis
      joint: {type: continuous, position: [0, -85, 0], axis: +y}
      shape: {type: cylinder, diameter: 80, length: 24, rotation: [90, 0, 0]}
      drive: {type: continuous_servo, port: D0, invert: true}
      wheel: true
world:
  floor: {size: [6 m, 4 m]}
"""
AS_DATA = YAML(typ="safe").load(CLEAN)


@pytest.fixture
def read(tmp_path):
    def read(content, name="design.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        design = read_design(path, {})
        return design.robot, design.world

    return read


def indent_with_tabs(spaces_to_a_tab):
    return re.sub(r"(?m)^ +", lambda indent: indent[0].replace(" " * spaces_to_a_tab, "\t"), CLEAN)


SAVED = {
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "a tab for each level": indent_with_tabs(2),
    "a tab for four spaces": indent_with_tabs(4),
    "a tab for eight spaces": indent_with_tabs(8),
    "tabs after colons and dashes": indent_with_tabs(2).replace(": ", ":\t").replace("- ", "-\t"),
    "upper-case keys": re.sub(r"\w+:", lambda key: key[0].upper(), CLEAN),
    "choices in any case": CLEAN.replace("continuous_servo, port: D0", "Continuous-Servo, port: d0")
    .replace("+y", "Y")
    .replace("true", "YES")
    .replace("6 m", "6M"),
    "exponent": CLEAN.replace("1000", "1e3"),
    "grouped digits": CLEAN.replace("1000", "1_000"),
    "leading zeros": CLEAN.replace("40]", "040]"),
    "quoted numbers": CLEAN.replace("80", '"80"').replace("vrobot: 1", "vrobot: '1'"),
    "other units": CLEAN.replace("1000", "1 m").replace("80", "8cm").replace("[90", "[90°"),
    "curly quotes": CLEAN.replace('"#2f6fed"', "\u201c#2f6fed\u201d").replace("Chassis", "\u2018Chassis\u2019"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "typographic dashes": CLEAN.replace("- ", "\u2013 ").replace("-85", "\u221285"),
    "wide letters": CLEAN.replace("box", "\uff42\uff4f\uff58").replace("6 m", "\uff16 \uff4d"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "document markers": f"%YAML 1.2\n---\n{CLEAN}...\n",
    "code fence": f"```yaml\n{CLEAN}```\n",
    "a colour in a comment": CLEAN + "# color: #ff0000\n",
    "compact json": json.dumps(AS_DATA, separators=(",", ":")),
    "json with tabs": json.dumps(AS_DATA, indent="\t"),
    "json with comments": "// mine\n" + json.dumps(AS_DATA, indent=2).replace("1,", "1, /* a\nb */ // c", 1),
}


def test_a_clean_file_is_read_into_metres_and_radians(read):
    robot, world = read(CLEAN)
    chassis, wheel = robot.parts
    assert (robot.name, chassis.shape.size, chassis.shape.color) == ("Café", (0.2, 0.14, 1.0), (47, 111, 237))
    assert wheel.shape.rotation == (math.pi / 2, 0, 0)
    assert (wheel.joint.position, wheel.drive.invert, wheel.wheel_radius) == ((0, -0.085, 0), True, 0.04)
    assert world.floor.size == (6, 4)


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, form):
    assert SAVED[form] != CLEAN
    assert read(SAVED[form], "my robot (ü).yaml") == read(CLEAN)


@pytest.mark.parametrize(
    "name",
    ["007", "no", "1.10", "1e3", "0x1F", "2026-01-02", "12:30", "車輪", "Bob\u2019s \u201cbig\u201d one", "a<b & c"],
)
def test_a_name_stays_the_text_that_was_typed(read, name):
    robot, _ = read(f"vrobot: 1\nrobot:\n  parts:\n    - name: {name}\n    - {{name: child, parent: {name}}}")
    assert robot.parts[0].name == robot.parts[1].parent == name


@pytest.mark.parametrize("name", ["null", "a: \u201cb\u201d, c", "a // b /* c */", "Robot \U0001f916", 'say "hi"'])
def test_a_name_in_json_stays_as_it_was_written(read, name):
    for ensure_ascii in (True, False):
        assert read(json.dumps({"vrobot": 1, "robot": {"name": name}}, ensure_ascii=ensure_ascii))[0].name == name


def test_anchors_repeat_values_and_own_keys_win_over_merged_ones(read):
    _, world = read("""
        vrobot: 1
        world:
          obstacles:
            - &crate {type: box, size: &size [100, 200, 300], color: red}
            - {Color: blue, <<: *crate}
            - {<<: [{heading: 180, color: lime}, *crate], size: *size}
    """)
    assert [each.size for each in world.obstacles] == [(0.1, 0.2, 0.3)] * 3
    assert [each.color for each in world.obstacles] == [(255, 0, 0), (0, 0, 255), (0, 255, 0)]
    assert world.obstacles[2].heading == math.pi


def test_ten_thousand_obstacles_may_share_an_anchor(read):
    lines = "".join(f"    - {{<<: *post, position: [{x}, 0]}}\n" for x in range(1, 10_000))
    _, world = read("vrobot: 1\nworld:\n  obstacles:\n    - &post {type: cylinder, diameter: 1, height: 9}\n" + lines)
    assert [each.position[0] for each in world.obstacles] == [x / 1000 for x in range(10_000)]


def test_python_data_needs_no_version_and_may_be_the_bare_section(read):
    robot, world = read(CLEAN)
    assert read_design({"robot": AS_DATA["robot"]}, {}).robot == robot
    assert read_design(AS_DATA["robot"], {}, "robot").robot == robot
    assert read_design(AS_DATA, {}, "world").world == world
    assert read_design({"rate": "1 khz"}, {}, "world").world.rate == 1000
    assert read_design({}, {}, "world").world.floor.size == (6, 6)


def test_a_devices_own_choices_match_in_any_case():
    class Lamp(DeviceSpec):
        type: Literal["lamp"] = "lamp"
        mode: Literal["slow_blink", "steady"] | None = setting("How it shines.", None)

    def mode(given):
        robot = read_design({"devices": [{"name": "a", "type": "LAMP", "mode": given}]}, {"lamp": Lamp}, "robot").robot
        return robot.devices[0].mode

    assert mode("Slow Blink") == "slow_blink"
    with pytest.raises(DesignError, match=r"'stedy' is not a choice here\. Did you mean 'steady'"):
        mode("stedy")


@pytest.mark.parametrize("kind", ["robot", "world"])
def test_every_template_loads_by_its_name_in_any_case(kind):
    assert templates(kind)
    for name, path in templates(kind).items():
        assert read_design(name.upper(), device_specs(), kind).path == path


def test_an_unknown_name_lists_the_templates():
    with pytest.raises(DesignError, match=r"nor a robot template. Did you mean 'rover'\? Choose from: .*empty"):
        read_design("rovr", {}, "robot")


def test_a_folder_with_a_templates_name_does_not_hide_it(tmp_path, monkeypatch):
    (tmp_path / "room").mkdir()
    monkeypatch.chdir(tmp_path)
    assert read_design("room", {}).path == templates("world")["room"]


def test_a_world_is_refused_where_a_robot_is_needed():
    with pytest.raises(DesignError, match="it holds a world, but a robot is needed"):
        read_design(templates("world")["room"], {}, "robot")


def test_the_example_in_the_manual_is_a_robot_with_two_wheels(tmp_path):
    page = (Path(__file__).parents[1] / "docs" / "design-files.md").read_text(encoding="utf-8")
    (tmp_path / "scout.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert len(read_design(tmp_path / "scout.yaml", device_specs()).robot.wheelbase.links) == 2
