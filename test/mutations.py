"""Spoils a sound file a little, by its structure or by its bytes. All choices come from the `Random` that is given."""

import copy
import json
import re
import xml.etree.ElementTree as ET
from functools import cache

from vrobot_sim.design.schema import design_schema
from vrobot_sim.sim.devices import device_specs

NUMBERS = ["0", "-0", "1", "-1", "2", "0.5", "90", "180", "360", "1e-9", "1e-30", "1e-170", "1e-320", "1e9", "-1e9"]
NUMBERS += ["1e14", "1e300"]
WORDS = [
    "",
    " ",
    "nan",
    "inf",
    "1e999",
    "9" * 5000,
    "1,5",
    "1e9 m",
    "²",
    "true",
    ".",
    "/",
    "~x",
    "a\0",
    "{}",
    "[",
    "車",
]
SHAPES = [None, [], {}, [[]], [None], [1, 2], [0, 0, 0], {"a": {}}, [{"name": []}], {"type": []}, "\ud800", "x" * 300]
BYTES = [b"\0", b"\xff\xff\xff\xff", b"\xff\xff\x7f\x7f", b"\n", b"\r", b"\t", b"\xef\xbb\xbf", b"&a ", b"*a ", b"<<: "]
BYTES += [b"$(", b"${", b"<!--", b"---\n", *(bytes([mark]) for mark in b"\"'[]{}<>&#%!|,;:=-\\")]


class Doubled(dict):
    """A mapping that `json` writes with its first key twice."""

    def items(self):
        return [*super().items(), *list(super().items())[:1]]


def of_bytes(random, content):
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, min(len(content), random.choice([40, len(content), len(content)])))
        end = start + random.choice([0, 1, 4, 30])
        before, cut, after = content[:start], content[start:end], content[end:]
        noise = random.choice([random.choice(BYTES), random.randbytes(len(cut))])
        content = random.choice([before, before + after, before + cut * 2 + after, *[before + noise + after] * 3])
    return content


def of_words(random, text):
    """Put an odd number, an odd word or another word of the text in place of some."""
    for _ in range(random.randint(1, 2)):
        if words := list(re.finditer(r"[\w.+-]+", text)):
            numbers = [word for word in words if word[0][-1].isdigit()]
            word = random.choice(random.choice([words, numbers or words]))
            new = random.choice(random.choice([NUMBERS, NUMBERS, WORDS, [random.choice(words)[0]]]))
            text = text[: word.start()] + new + text[word.end() :]
    return text


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


@cache
def _models():
    return [each["properties"] for each in design_schema(device_specs())["$defs"].values() if "properties" in each]


def _extreme(random, value):
    if isinstance(value, list):
        return [_extreme(random, item) if random.random() < 0.6 else item for item in value]
    return random.choice(NUMBERS)


def _add_setting(random, node):
    """Give it one of the keys that the design format has for its kind, with an extreme value."""
    fitting = [keys for keys in _models() if node.keys() <= keys.keys()]
    typed = [keys for keys in fitting if keys.get("type", {}).get("default") == node.get("type")]
    if typed or fitting:
        key, facts = random.choice(list(random.choice(typed or fitting).items()))
        node[key] = _extreme(random, facts.get("default"))


def of_data(random, data):
    """Return JSON, which is YAML too. A name in the place of another makes duplicates and cycles."""
    data = json.loads(json.dumps(data))
    for _ in range(random.randint(1, 3)):
        if not (places := list(_places(data))):
            break
        (node, key), (other, other_key) = random.choice(places), random.choice(places)
        numeric = [(node, key) for node, key in places if re.match(r"[\['-]*\d", str(node[key]))]
        match random.choice(["extreme"] * 4 + ["add"] * 4 + ["odd", "odd", "drop", "double", "graft", "name"]):
            case "extreme" if numeric:
                node, key = random.choice(numeric)
                node[key] = _extreme(random, node[key])
            case "add" if isinstance(node, dict):
                _add_setting(random, node)
            case "drop":
                del node[key]
            case "double" if isinstance(node, list):
                node.append(copy.deepcopy(node[key]))
            case "double":
                node[key] = Doubled(node[key]) if isinstance(node[key], dict) else [node[key]] * 2
            case "graft":
                node[key] = copy.deepcopy(other[other_key])
            case "name" if names := [place for place in places if place[1] in ("name", "parent", "part", "label")]:
                (node, key), (other, other_key) = random.choice(names), random.choice(names)
                node[key] = copy.deepcopy(other[other_key])
            case _:
                node[key] = copy.deepcopy(random.choice(WORDS + SHAPES))
    return json.dumps(data)


def of_xml(random, text):
    root = ET.fromstring(text)
    for _ in range(random.randint(1, 3)):
        if not (places := [(parent, child) for parent in root.iter() for child in parent]):
            break
        (parent, element), (_, other) = random.choice(places), random.choice(places)
        key = random.choice(list(element.attrib) or [None])
        match random.choice(["value"] * 4 + ["drop", "double", "graft", "bare", "name"]):
            case "drop":
                parent.remove(element)
            case "double":
                parent.append(copy.deepcopy(element))
            case "graft":
                element.append(copy.deepcopy(other))
            case "bare" if key:
                del element.attrib[key]
            case "name" if key:
                element.set(key, random.choice([each.get(key) for each in root.iter() if key in each.attrib]))
            case _ if key and not (element.text or "").strip():
                element.set(key, of_words(random, element.get(key)))
            case _:
                element.text = of_words(random, element.text or "")
    for prefix, address in re.findall(r'xmlns:?(\w*)="([^"]*)"', text):
        ET.register_namespace(prefix, address)
    return ET.tostring(root, "unicode")
