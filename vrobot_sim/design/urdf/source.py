"""A URDF as elements, and the means to read its values and to name its mistakes."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from transforms3d.euler import quat2euler

from vrobot_sim.design.links import Triple
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import is_xml, not_xml
from vrobot_sim.design.units import tidy
from vrobot_sim.design.urdf.expansion import expand, is_xacro
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.urdf.packages import Packages
from vrobot_sim.design.urdf.xml_text import parse_xml

ZERO: Triple = (0.0, 0.0, 0.0)

_LARGEST = 1e8
"""Anything beyond this, as far as inf, means no more than "very large"."""
_DECIMAL_COMMA = re.compile(r"\d,\d")
_CONTAINERS = ("robot", "link", "joint", "visual", "collision", "geometry", "material", "inertial", "ros2_control")
_NAMING = ("name", "link", "joint", "reference")


@dataclass(frozen=True)
class Source:
    path: Path
    root: Element
    """Expanded, with the tags and attributes of URDF itself in lower case."""
    packages: Packages
    notes: Notes

    def error(self, element: Element, message: str) -> FileError:
        parents = {child: parent for parent in self.root.iter() for child in parent}
        steps, step = [], element
        while step in parents:
            steps.append(f"{step.tag}[{step.get('name')}]" if step.get("name") else step.tag)
            step = parents[step]
        where = ".".join(reversed(steps)) or None
        return FileError(Mistake(message, str(self.path), getattr(element, "line", None), where))

    @property
    def plugins(self) -> list[Element]:
        """Gazebo's, but for those inside a <sensor>."""
        return [plugin for tag in self.root.iterfind("gazebo") for plugin in children(tag, "plugin")]

    def numbers(self, element: Element, key: str | None, counts: Iterable[int]) -> tuple[float, ...] | None:
        """Return the numbers in an attribute, or in the element's text, or None if there are none."""
        given = ((element.text if key is None else element.get(key)) or "").strip()
        if not given:
            return None
        what, counts, text = f"{key}={given!r}" if key else repr(given), tuple(counts), tidy(given).strip("'\"[]()")
        words = re.split(r"[\s,;]+", text.strip(" ,;"))
        if _DECIMAL_COMMA.search(text) and (len(words) not in counts or len(text.split()) > 1 or 1 in counts):
            raise self.error(element, f"{what} has a comma in a number. Write decimals with a point.")
        try:
            values = tuple(map(float, words))
        except ValueError:
            raise self.error(element, f"{what} is not made of plain numbers, in metres and radians.") from None
        if len(values) not in counts:
            raise self.error(element, f"{what} must have {' or '.join(map(str, counts))} numbers, not {len(values)}.")
        if any(map(math.isnan, values)):
            raise self.error(element, f"{what} has something in it that is not a number.")
        if key is not None and words != given.split():
            element.set(key, " ".join(words))  # so that other readers of the description take it too
        return tuple(min(max(value, -_LARGEST), _LARGEST) for value in values)

    def number(self, element: Element | None, key: str | None = None) -> float | None:
        values = None if element is None else self.numbers(element, key, [1])
        return values[0] if values else None

    def triple(self, element: Element | None, key: str, default: Triple = ZERO) -> Triple:
        if element is None:
            return default
        x, y, z = self.numbers(element, key, [3]) or default
        if not math.hypot(x, y, z) < 1e6:
            raise self.error(element, f"{key}={element.get(key)!r} is too large.")
        return x, y, z

    def origin(self, element: Element) -> tuple[Triple, Triple]:
        origin = element.find("origin")
        if origin is not None and (quaternion := self.numbers(origin, "quat_xyzw", [4])):
            return self.triple(origin, "xyz"), quat2euler([quaternion[3], *quaternion[:3]], "sxyz")
        rotation = self.triple(origin, "rpy")
        if origin is not None and any(abs(turn) > math.tau and turn.is_integer() for turn in rotation):
            sentence = "These look like degrees, but are taken for radians, as everywhere in URDF: {}."
            self.notes.add("warning", sentence, f'rpy="{origin.get("rpy")}" in {element.get("name") or element.tag}')
        return self.triple(origin, "xyz"), rotation


def read_source(path: Path, text: str, options: UrdfOptions) -> Source:
    notes, whole_path = Notes(), Path(os.path.realpath(path.parent), path.name)
    packages = Packages(whole_path, options.package_paths, notes)
    if not is_xml(text):
        raise FileError(not_xml(text, path))
    root = parse_xml(text, path)
    if root.tag.casefold() != "robot":
        found = "SDF, which vrobot does not read" if root.tag in ("sdf", "model") else f"XML with a <{root.tag}>"
        raise FileError(Mistake(f"this is {found}. Give a URDF or xacro file, which starts with <robot>.", str(path)))
    if is_xacro(root):
        root = expand(whole_path, text, options.xacro_args, packages, notes)
    elif options.xacro_args:
        notes.add("warning", "It is plain URDF, so these xacro arguments are not used: {}.", *options.xacro_args)
    _tidy(root)
    return Source(path, root, packages, notes)


def _tidy(element: Element) -> None:
    """Spell tags, attributes and names in one way. Gazebo's own tags have capitals, and stay as they are."""
    element.tag = element.tag.lower() if ":" not in element.tag else element.tag
    element.attrib = {key if ":" in key else key.lower(): value for key, value in element.attrib.items()}
    for key in _NAMING:
        if key in element.attrib:
            element.set(key, unicodedata.normalize("NFC", element.attrib[key]).strip())
    for child in element if element.tag in _CONTAINERS else ():
        _tidy(child)


def child(element: Element | None, *steps: str) -> Element | None:
    """Follow the first child of each name. A step may list several names, with spaces between them."""
    for step in steps:
        element = next(iter(children(element, step)), None)
    return element


def children(element: Element | None, names: str) -> list[Element]:
    """Return the children with any of some names, whether written as `leftJoint` or as `left_joint`."""
    wanted = [plain(name) for name in names.split()]
    return [each for name in wanted for each in (() if element is None else element) if plain(each.tag) == name]


def text_of(element: Element | None, *steps: str) -> str:
    found = child(element, *steps)
    return "" if found is None else unicodedata.normalize("NFC", found.text or "").strip()


def attribute(element: Element, name: str) -> str:
    return next((value.strip() for key, value in element.attrib.items() if key.casefold() == name), "")


def plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", word).casefold()
