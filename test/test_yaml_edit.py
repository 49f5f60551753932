"""An edit changes only what it must in a design file."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from vrobot_sim.design.editing.edit import edit_text
from vrobot_sim.design.yaml_text import parse_yaml

CONFIG = Path(__file__).parents[1] / "config"
TEMPLATES = {
    path.stem: path.read_text() for kind in ("robots", "worlds") for path in sorted(CONFIG.glob(f"{kind}/*.yaml"))
}
AWKWARD = [
    "#2f6fed",
    "<img onerror=x>",
    "a: b",
    "null",
    "~",
    "a, [b]",
    "\u201cx\u201d",
    "🤖",
    "",
    " a",
    "a\xa0b\t",
    "- a",
]
AWKWARD += ["it's", "*a", "a // b", "QUJD\nREVG\n", "two\n lines", "12", "-0.5", "true", "Left Wheel", "a #b", "\\"]


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if item is not None}
    return [plain(item) for item in value] if isinstance(value, list) else value


def read(text):
    return plain(parse_yaml(text, "test"))


@pytest.mark.parametrize(
    ("text", "wanted", "expected"),
    [
        ("a:   1      # x\nb: 2 cm\n", "{a: 100, b: 2 cm}", "a:   100    # x\nb: 2 cm\n"),
        ("a: 1  # x\n", "a: 12345", "a: 12345  # x\n"),
        ("Top Speed: '1'\nb:\n", "top_speed: 2", "Top Speed: '2'\nb:\n"),
        ("é: [é, 85, 0]\n", "é: [é, 0, 85]", "é: [é, 0, 85]\n"),
        ("a: {b: 1, c: 2}\n", "a: {b: 1, d: '#fff'}", 'a: {b: 1, d: "#fff"}\n'),
        ("a: {b: 1, c: 2, d: 3}\n", "a: {c: 2}", "a: {c: 2}\n"),
        ("a: {b: 1,\n    c: 2}\n", "a: {b: 1}", "a: {b: 1}\n"),
        ("a:\n  b:\n    c: true      # x\n", "a: {b: {c: {r: 4}}}", "a:\n  b:\n    c: {r: 4}    # x\n"),
        ("a:  # x\n  r: 4\nb: 1\n", "{a: true, b: 1}", "a: true  # x\nb: 1\n"),
        ("a: []\n", "a: [{b: 1}]", "a:\n  - b: 1\n"),
        ("a:\n  - b: 1\nc: 1\n", "{a: [], c: 1}", "a: []\nc: 1\n"),
        ("a:\n- x: 1\n  y: 2\n", "a: [{y: 2}]", "a:\n- y: 2\n"),
        ("a:\n- p # 1\n# 2\n- r\n", "a: [o, p, q, r, s]", "a:\n- o\n- p # 1\n- q\n# 2\n- r\n- s\n"),
        ("a:\n  # 0\n  - p # 1\n    # 2\n  # 3\n  - q\n", "a: [q]", "a:\n  # 3\n  - q\n"),
        ("a:\n- name: A  # 1\n  x: 1\n", "a: [{name: B, x: 1}]", "a:\n- name: B  # 1\n  x: 1\n"),
        ("a:\n- name: A  # 1\n  x: 1\n", "a: [{name: B, y: 2}]", "a:\n- name: B\n  y: 2\n"),
        ("a:\n    b: 1", "{a: {b: 1}, world: {f: {s: 1}}}", "a:\n    b: 1\nworld:\n    f:\n        s: 1\n"),
        ("a: 1\n", '{a: 1, meshes: {m: "QQ\\nRR\\n"}}', "a: 1\nmeshes:\n  m: |\n    QQ\n    RR\n"),
        ("m: |\n  QQ\n\n# x\nb: 1\n", '{m: "R\\nS", b: 1}', "m: |-\n  R\n  S\n\n# x\nb: 1\n"),
        ("a:\n- name: A  # 1\n- name: B  # 2\n", "a: [{name: B}, {name: A}]", "a:\n- name: B  # 2\n- name: A  # 1\n"),
        ("", "vrobot: 1", "vrobot: 1\n"),
        ("# x\n", "vrobot: 1", "# x\nvrobot: 1\n"),
        ("a: &n 1\nb: *n\n", "{a: 2, b: 1}", "a: 2\nb: 1\n"),
        ("a: &n {x: 1}\nb: {<<: *n}\n", "{a: {x: 2}, b: {x: 1}}", "a: &n {x: 2}\nb: {<<: *n, x: 1}\n"),
        ("a: &n {x: 1}\nb:\n  <<: *n\n  y: 2 # y\n", "b: {x: 1, y: 2}", "b:\n  y: 2 # y\n  x: 1\n"),
        ("a:\n\tb: 1 # x\n", "a: {b: 2}", "a:\n\tb: 2 # x\n"),
        ("```yaml\na: \u201cx\u201d\nb: 1\n```\n", "{a: x, b: 2}", "```yaml\na: \u201cx\u201d\nb: 2\n```\n"),
        ('{\n  "a": 1 // x\n}', "{a: 1, b: c}", '{\n  "a": 1, // x\n  "b": "c"\n}'),
        ("? a\n: 1 # x\n? b\n: 2\n", "a: 1", None),
    ],
)
def test_an_edit(text, wanted, expected):
    result = edit_text(text, read(wanted))
    if expected is None:
        assert read(result) == read(wanted)
        assert "# x" in result
    else:
        assert result == expected


def test_a_new_part_looks_like_the_others():
    text = TEMPLATES["rover"]
    without = text[: text.index("    - name: Caster")] + text[text.index("    - name: Pan") :]
    assert edit_text(without, read(text)) == text
    assert edit_text(text, read(without)) == without


def test_any_template_becomes_any_other():
    for text in TEMPLATES.values():
        assert edit_text(text, read(text)) == text
        for other in ("rover", "mecanum", "empty", "field"):
            assert read(edit_text(text, read(TEMPLATES[other]))) == read(TEMPLATES[other])


def collections_in(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from collections_in(item)


KEYS = st.sampled_from(["name", "extra", "joint", "a: b", "1"])
VALUES = st.recursive(
    st.sampled_from(AWKWARD) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


def edit_at_random(content, data):
    for _ in range(data.draw(st.integers(1, 3))):
        places = list(collections_in(content))
        place = places[data.draw(st.integers(0, len(places) - 1))]
        keys = list(place) if isinstance(place, dict) else range(len(place))
        action = data.draw(st.sampled_from(["add", "remove", "change"])) if keys else "add"
        if action == "remove":
            del place[data.draw(st.sampled_from(keys))]
        elif action == "change":
            place[data.draw(st.sampled_from(keys))] = data.draw(VALUES)
        elif isinstance(place, dict):
            place[data.draw(KEYS)] = data.draw(VALUES)
        else:
            place.insert(data.draw(st.integers(0, len(place))), data.draw(VALUES))
    return content


@seed(7)
@settings(max_examples=300, deadline=None, database=None, phases=[Phase.generate])
@given(st.sampled_from(sorted(TEMPLATES)), st.data())
def test_random_edits_read_back_and_leave_other_parts_alone(name, data):
    text = TEMPLATES[name]
    wanted = edit_at_random(read(text), data)
    result = edit_text(text, wanted)
    assert read(result) == wanted
    assert not wanted or result.startswith(text[: text.index("vrobot:")])
    parts = wanted["robot"].get("parts", []) if isinstance(wanted.get("robot"), dict) else []
    for part in read(text).get("robot", {}).get("parts", []):
        written = re.search(rf"    - name: {part['name']}( +#.*)?\n(      .*\n)*", text)
        if written and isinstance(parts, list) and part in parts:
            assert written[0] in result


@seed(7)
@settings(max_examples=150, deadline=None, database=None, phases=[Phase.generate])
@given(st.sampled_from(["rover", "room", "empty"]), st.sampled_from([None, 2, "\t"]), st.data())
def test_json_stays_json(name, indent, data):
    wanted = edit_at_random(read(TEMPLATES[name]), data)
    result = edit_text(json.dumps(read(TEMPLATES[name]), indent=indent), wanted, as_json=True)
    assert read(result) == wanted
    json.loads(result)
