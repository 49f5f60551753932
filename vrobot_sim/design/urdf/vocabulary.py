"""The elements and attributes that URDF has. Any other is tolerated, but may be a slip that moves something."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from xml.etree.ElementTree import Element

_SHAPE = ("name group", "origin geometry material")
_KNOWN = {  # The attributes and the children of each element that is looked into.
    "link": ("name type", "visual collision inertial contact self_collision_checking"),
    "joint": ("name type dont_collapse", "origin parent child axis limit mimic dynamics calibration safety_controller"),
    "visual": _SHAPE,
    "collision": _SHAPE,
    "origin": ("xyz rpy quat_xyzw", ""),
    "parent": ("link", ""),
    "child": ("link", ""),
    "axis": ("xyz", ""),
    "limit": ("lower upper velocity effort acceleration deceleration jerk", ""),
    "mimic": ("joint multiplier offset", ""),
    "material": ("name", "color texture"),
    "color": ("rgba", ""),
    "box": ("size", ""),
    "sphere": ("radius", ""),
    "cylinder": ("radius length", ""),
    "capsule": ("radius length", ""),
    "mesh": ("filename scale", ""),
}
_IN_ROBOT = ("link", "joint", "material", "gazebo", "ros2_control", "transmission")


def unknown_in(root: Element) -> Iterator[tuple[str, str]]:
    """Yield `elements` or `attributes`, and the words for one that URDF does not have."""
    for element in root:
        if element.tag in _IN_ROBOT:
            yield from _inside(element, element.get("name", element.tag))
        else:
            yield "elements", f"<{element.tag}>{_meant(element.tag, _IN_ROBOT)}"


def _inside(element: Element, owner: str) -> Iterator[tuple[str, str]]:
    if element.tag == "geometry":
        yield from (found for figure in element for found in _inside(figure, owner))
    if element.tag not in _KNOWN:
        return
    attributes, children = map(str.split, _KNOWN[element.tag])
    for key in element.attrib:
        if key not in attributes and not key.startswith("xmlns"):
            yield "attributes", f"{key} of <{element.tag}> in {owner}{_meant(key, attributes)}"
    for child in element:
        if child.tag in children:
            yield from _inside(child, owner)
        else:
            yield "elements", f"<{child.tag}> in {owner}{_meant(child.tag, children)}"


def _meant(given: str, known: Iterable[str]) -> str:
    return "".join(f" (did you mean {name}?)" for name in get_close_matches(given, known, n=1, cutoff=0.65))
