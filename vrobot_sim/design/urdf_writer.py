"""Writes a robot as URDF."""

import math
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vrobot_sim.design.links import Link, transform
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Box, Capsule, Cone, Cylinder, Shape, Sphere
from vrobot_sim.paths import share_dir

_EFFORT = 1000.0  # URDF demands a limit, and a kinematic joint has none.
_NOT_IN_XML = re.compile("[\ufffe\uffff]")  # A name cannot hold the other characters that XML forbids.

_Piece = tuple[float, str, dict[str, str]]
"""How far along its shape's Z a piece of geometry lies, its tag, and its attributes."""


def write_urdf(robot: RobotSpec) -> str:
    """Return the URDF of a robot. A link and the joint that it hangs by have the same name, which is its tf frame."""
    root = Element("robot", name=_NOT_IN_XML.sub("\ufffd", robot.name))
    for color in dict.fromkeys(part.shape.color for part in robot.tree.parts if part.shape):
        material = SubElement(root, "material", name=_material_name(color))
        SubElement(material, "color", rgba=_numbers(*(level / 255 for level in color), 1))
    for link in robot.links:
        element = SubElement(root, "link", name=link.name)
        if link.part and link.part.shape:
            _add_shape(element, link.part.shape)
        if link.parent >= 0:
            _add_joint(root, link, robot.links)
    indent(root)
    return f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'


def _add_joint(root: Element, link: Link, links: Sequence[Link]) -> None:
    joint = link.joint
    element = SubElement(root, "joint", name=link.name, type=joint.type if joint else "fixed")
    SubElement(element, "parent", link=links[link.parent].name)
    SubElement(element, "child", link=link.name)
    SubElement(element, "origin", xyz=_numbers(*link.position), rpy=_numbers(*link.rotation))
    if joint is not None:
        SubElement(element, "axis", xyz=_numbers(*joint.axis))
        low, high = joint.limits
        ends = {"lower": _numbers(low), "upper": _numbers(high)} if math.isfinite(low) else {}
        SubElement(element, "limit", ends, effort=_numbers(_EFFORT), velocity=_numbers(joint.top_speed))
    if joint is not None and joint.mimic is not None:
        leader, multiplier, offset = _first_leader(link, links)
        SubElement(element, "mimic", joint=leader.name, multiplier=_numbers(multiplier), offset=_numbers(offset))


def _first_leader(link: Link, links: Sequence[Link]) -> tuple[Link, float, float]:
    """Return the head of a chain of mimics, and how the link follows it. Many readers of URDF follow only one step."""
    multiplier, offset = 1.0, 0.0
    while link.joint and link.joint.mimic:
        leader = next(other for other in links if other.design_name == link.joint.mimic.part)
        assert leader.joint is not None
        step_multiplier, step_offset = link.joint.mimicry(leader.joint)
        link, multiplier, offset = leader, multiplier * step_multiplier, multiplier * step_offset + offset
    return link, multiplier, offset


def _add_shape(link: Element, shape: Shape) -> None:
    link_from_shape = transform(shape.offset, shape.rotation)
    pieces = list(_pieces(shape))
    for purpose in ("visual", "collision"):
        for along, tag, attributes in pieces:
            element = SubElement(link, purpose)
            centre = link_from_shape[:3, 3] + along * link_from_shape[:3, 2]
            SubElement(element, "origin", xyz=_numbers(*centre), rpy=_numbers(*shape.rotation))
            SubElement(SubElement(element, "geometry"), tag, attributes)
            if purpose == "visual":
                SubElement(element, "material", name=_material_name(shape.color))


def _pieces(shape: Shape) -> Iterator[_Piece]:
    match shape:
        case Box():
            yield 0.0, "box", {"size": _numbers(*shape.size)}
        case Sphere():
            yield _sphere(shape.diameter, along=0.0)
        case Cylinder():
            yield _cylinder(shape.diameter, shape.length)
        case Cone():
            yield 0.0, "mesh", {"filename": _unit_cone(), "scale": _numbers(*shape.size)}
        case Capsule():
            straight = shape.length - shape.diameter
            yield _sphere(shape.diameter, along=straight / 2)
            if straight > 0:
                yield _cylinder(shape.diameter, straight)
                yield _sphere(shape.diameter, along=-straight / 2)


def _sphere(diameter: float, along: float) -> _Piece:
    return along, "sphere", {"radius": _numbers(diameter / 2)}


def _cylinder(diameter: float, length: float) -> _Piece:
    return 0.0, "cylinder", {"radius": _numbers(diameter / 2), "length": _numbers(length)}


def _unit_cone() -> str:
    """Return the address of the shipped mesh of a cone that fills a centred cube of 1 m."""
    # rviz resolves package:// in its own ament index, which lacks vrobot_sim after `make run` or pip, and after colcon
    # too unless rviz's shell sourced the workspace. The file's own address opens in all three.
    return (share_dir() / "urdf" / "meshes" / "cone.stl").as_uri()


def _material_name(color: tuple[int, int, int]) -> str:
    return "color_{:02x}{:02x}{:02x}".format(*color)


def _numbers(*values: float) -> str:
    """Write numbers with the fewest digits that read back as the same bits."""
    return " ".join(repr(float(value)).removesuffix(".0") for value in values)
