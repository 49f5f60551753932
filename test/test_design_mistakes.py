"""Every mistake in a design names its file, line and cause."""

import math
import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vrobot_sim.design.files import read_design
from vrobot_sim.errors import DesignError

GOOD = """\
vrobot: 1
robot:
  parts:
    - name: Chassis
      shape:
        type: box
        size: [200, 140, 50]
        color: red
    - name: Pan
      parent: Chassis
      joint: {type: revolute, min: -90, max: 90}
      drive: {type: servo, port: D2}
world:
  floor: {walls: true}
  obstacles:
    - {type: cylinder, diameter: 300, height: 500}
"""
JARGON = re.compile(r"pydantic|Input should|Value error|validation|tuple|None\b|Yaml[ML]|<unicode|Traceback")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bot.yaml"


def failure(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(DesignError) as caught:
        read_design(path, {})
    assert not JARGON.search(str(caught.value).replace(str(path), ""))
    return str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("color:", "colour:", 8, "robot.parts['Chassis'].shape.colour: unknown key 'colour'. Did you mean 'color'?"),
        ("diameter:", "Radius:", 16, "unknown key 'Radius'. Did you mean 'diameter'?"),
        ("  parts:", "  sensors:", 3, "Did you mean 'devices'?"),
        ("  parts:", "  links:", 3, "Did you mean 'parts'?"),
        ("500}", "500, yaw: 3}", 16, "Did you mean 'heading'?"),
        ("max: 90", "max: 90, yaw: 3", 11, "Did you mean 'rotation'?"),
        ("min:", "lower:", 11, "Did you mean 'min'?"),
        ("color: red", "position: [0, 0, 1]", 8, "Did you mean 'offset'?"),
        ("color: red", "diameter: 3", 8, "for the type box. Did you mean 'size'? 'diameter' belongs to: cylinder,"),
        ("walls: true", "sensors: []", 14, "unknown key 'sensors'. Choose from: size,"),
        ("world:", "World2:", 13, "Did you mean 'world'?"),
        ("type: revolute, ", "", 11, "unknown key 'min' for the type fixed. It belongs to: revolute, prismatic."),
        ("type: revolute", "typ: revolute", 11, "unknown key 'typ'. Did you mean 'type'?"),
        ("port: D2", "port:D2", 12, "Put a space after the colon"),
        ("type: box", "type: bx", 6, "unknown type 'bx'. Did you mean 'box'?"),
        ("        type: box\n", "", 5, "the key 'type' is missing. Choose from: box,"),
        (", height: 500", "", 16, "world.obstacles[0]: the key 'height' is missing"),
        ("walls: true", "walls: maybe", 14, "expected true or false, not 'maybe'"),
        ("{walls: true}", "[1, 2]", 14, "expected keys and values, as in {key: value}, not [1, 2]"),
        ("{type: servo, port: D2}", "servo", 12, "such as {type: servo}"),
        ("[200, 140, 50]", "200", 7, "expected a list"),
        ("    - {type: cyl", "    - ~\n    - {type: cyl", 16, "not nothing"),
        ("[200, 140, 50]", "[200]", 7, "expected 3 items, not the 1 in [200]"),
        ("[200, 140, 50]", "[200, 140, 50, 1]", 7, "expected 3 items, not the 4"),
        ("[200, 140, 50]", "\n          - 1\n          - wide\n          - 3", 9, "size[1]: expected a finite number"),
        ("parent: Chassis", "parent: Chasis", 10, "which is not a part. Did you mean 'Chassis'?"),
        ("      shape:", "      parent: Pan\n      shape:", 5, "cycle: Chassis -> Pan -> Chassis"),
        ("name: Pan", "name: Chassis", 9, "the name 'Chassis' is a duplicate"),
        ("    - name: Pan", "      name: Pan", 9, "the key 'name' is a duplicate of the one on line 4"),
        ("color: red", "color: red\n        COLOR: blue", 9, "the key 'color' is given twice"),
        ("min: -90", "min: 100", 11, "min (100 deg) is above max (90 deg)"),
        ("300", ".nan", 16, "expected a finite number, not '.nan'"),
        ("300", "-.inf", 16, "expected a finite number"),
        ("300", "1e999", 16, "expected a finite number"),
        ("300", "0", 16, "must be more than 0 mm"),
        ("300", "3 km", 16, "'km' is not a unit of length"),
        ("300", "10²", 16, "not a unit"),
        ("300", "3 000", 16, "expected a finite number"),
        ("300", "'300,5'", 16, "has a comma in it"),
        ("300", "300,5", 16, "300,5 has a comma in it: write decimals with a point"),
        ("140, 50", "140,5, 50", 7, "If 140,5 is one number: write decimals with a point"),
        ("D2", "D24", 12, "D0 to D23"),
        ("red", "#2f6fed", 8, 'Put it in quotes: "#2f6fed"'),
        ("500}", "500, Color: #fff}", 16, 'Put it in quotes: "#fff"'),
        ("red", "rde", 8, "Did you mean 'red'?"),
        ("red", "rgb(300, 0, 0)", 8, "The most is 255"),
        ("vrobot: 1", "vrobot: 2\ngravity: 9.8", 1, "format version 2 is newer"),
        ("vrobot: 1", "vrobot: one", 1, "is not a format version"),
        ("vrobot: 1", "# mine", 2, "the format version is missing. Start with 'vrobot: 1'"),
        ("50]", "50", 7, "a '[' on this line is not closed"),
        ("max: 90}", "max: 90", 11, "a '{' on this line is not closed"),
        ("red", '"red', 8, "a quote on this line is not closed"),
        ("      parent", "       parent", 10, "Line this key up"),
        ("      parent", "     parent", 10, "does not line up"),
        ("parent: Chassis", "parent Chassis", 10, "this line has no ': '"),
        ("red", "!include colour.yaml", 8, "tags such as '!include' are not read"),
        ("red", "*paint", 8, "*paint repeats an anchor"),
        ("red", "&loop [*loop]", 8, "*loop repeats an anchor"),
        ("color: red", "<<: red", 8, "'<<' takes"),
        ("red", "{{paint}}", 8, "a key must be a word"),
        ("red", "r\x1bd", 8, "control character here (U+001B)"),
        ("world:", "---\nworld:", 13, "a second document"),
        ("red", "[" * 5000 + "]" * 5000, 8, "nested more than 50 deep"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_names_its_file_line_and_cause(path, old, new, line, words):
    assert GOOD.count(old) == 1
    message = failure(path, GOOD.replace(old, new))
    assert message.startswith(f"{path}:{line}: ")
    assert words in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "the file is empty"),
        ("# nothing yet\n", "the file is empty"),
        ("- a\n- b\n", "expected keys and values, not [a, b]"),
        ("vrobot: 1\n", "no robot and no world"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ('<?xml version="1.0"?>\n<robot name="a"/>', "it has no <link>"),
        ("\n  <!-- color: #fff -->\n<robot/>".encode("utf-16"), "it has no <link>"),
        ('<sdf\n  version="1.9">\n</sdf>', "this is SDF, which vrobot does not read"),
        ("<<: {vrobot: 1}\n", "no robot and no world"),
        (bytes(range(256)), "not a text file"),
        ("vrobot: 1\nrobot:\n\tname: a\n        parts: []\n\t\tb: c\n", "not valid YAML"),
    ],
)
def test_a_file_that_is_no_design_says_what_it_is(path, content, words):
    assert words in failure(path, content)


def test_a_folder_and_a_missing_file_are_told_apart(path):
    path.write_text(GOOD)
    assert "this is a folder" in failure(path.parent)
    assert "there is no such file. Did you mean 'bot.yaml'?" in failure(path.with_name("Bot.yml"))
    assert "no such file" in failure(path.parent / "nowhere" / "bot.yaml")


def test_a_template_of_the_other_kind_is_sent_to_its_place():
    with pytest.raises(
        DesignError, match=r"'Room' is a world, not a robot\..* --world room .*from: arm, empty, mecanum, rover"
    ):
        read_design("Room", {}, "robot")
    with pytest.raises(DesignError, match=r"'rover' is a robot, not a world\..* vrobot run rover\..*from: .*room"):
        read_design("rover", {}, "world")


def test_an_unreadable_file_says_why(path):
    assert "cannot be read: file name too long" in failure(path.with_name("a" * 300) / "bot.yaml")


def test_tabs_are_refused_where_their_width_changes_the_meaning(path):
    content = "vrobot: 1\nrobot:\n  parts:\n  - name: a\n    shape:\n\tsize: 1\n           # a note\n"
    assert failure(path, content).startswith(f"{path}:6: tabs and spaces are mixed")


def test_aliases_cannot_blow_a_small_file_up(path):
    wide = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert "aliases repeat more than" in failure(path, f"vrobot: 1\na0: &a0 x\n{wide}")
    deep = "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))
    assert "nested more than 50 deep" in failure(path, f"vrobot: 1\na0: &a0 x\n{deep}")


def test_the_first_few_mistakes_are_listed_in_the_order_of_the_file(path):
    content = "vrobot: 1\nworld:\n  obstacles:\n" + "    - {type: ball}\n" * 7 + "robot: {name: []}\n"
    *listed, last = failure(path, content).splitlines()
    assert [line.split(": ")[0] for line in listed] == [f"{path}:{number}" for number in range(4, 9)]
    assert last == "... and 3 more."


def test_a_mistake_found_later_is_placed_at_its_key_or_the_nearest_ancestor(path):
    path.write_text(GOOD.replace("world:", "WORLD:"))
    design = read_design(path, {})
    assert str(design.error("no.", "world", "obstacles", 0, "height")) == f"{path}:16: WORLD.obstacles[0].height: no."
    assert str(design.error("no.", "world", "start", "position")) == f"{path}:13: WORLD: no."


def test_an_error_survives_the_trip_from_a_worker_process(path):
    path.write_text(GOOD)
    error = read_design(path, {}).error("no.", "world")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize("number", [math.nan, math.inf, 10**400, True, [1], object()], ids=lambda n: type(n).__name__)
def test_a_mistake_in_python_data_names_its_keys(number):
    with pytest.raises(DesignError, match=r"^world\.start\.heading: expected a finite number"):
        read_design({"start": {"heading": number}}, {}, "world")


PIECES = [
    *"{}[]:,-#&*!|>'\"%@?\\\t\n ~0\u201c",
    "<<: ",
    "&a ",
    "*a",
    ": ",
    "- ",
    "---\n",
    "null",
    "type",
    '"\\U9',
    "[]",
]


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, len(GOOD)), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4))
def test_a_damaged_file_loads_or_gives_a_design_error_with_a_line(tmp_path_factory, edits):
    text = GOOD
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_text(text, encoding="utf-8")
    try:
        read_design(path, {})
    except DesignError:
        assert re.match(rf"{re.escape(str(path))}:\d+: ", failure(path))
