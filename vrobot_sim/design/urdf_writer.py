"""Writes a robot as URDF."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vrobot_sim.design import mesh_writer
from vrobot_sim.design.links import Link, transform
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Box, Capsule, Cone, Cylinder, Mesh, Shape, Sphere
from vrobot_sim.paths import share_dir

_EFFORT = 1000.0  # URDF demands a limit, and a kinematic joint has none.
_NOT_IN_XML = re.compile("[\ufffe\uffff]")  # A name cannot hold the other characters that XML forbids.

Place = Callable[[Mesh | Path], str]
"""Returns the address by which the URDF names a file that exists, or a mesh that is yet to be written."""
_Piece = tuple[float, str, dict[str, str]]
"""How far along its shape's Z a piece of geometry lies, its tag, and its attributes."""


def write_urdf(robot: RobotSpec) -> str:
    """Return the URDF of a robot, with addresses for its meshes that rviz opens on this computer."""
    return urdf_text(urdf_tree(robot, _address))


def urdf_tree(robot: RobotSpec, place: Place) -> Element:
    """Return the `robot` element. Each link is named as its tf frame, and each joint as in `joint_states`."""
    root = Element("robot", name=robot.name)
    for color in dict.fromkeys(shape.color for part in robot.tree.parts for shape in part.all_shapes):
        material = SubElement(root, "material", name=_material_name(color))
        SubElement(material, "color", rgba=numbers(*(level / 255 for level in color), 1))
    for link in robot.links:
        element = SubElement(root, "link", name=link.name)
        for shape in link.part.all_shapes if link.part else ():
            _add_shape(element, shape, place)
        if link.parent >= 0:
            _add_joint(root, link, robot.links)
    return root


def urdf_text(root: Element) -> str:
    indent(root)
    return _NOT_IN_XML.sub("\ufffd", f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n')


def _add_joint(root: Element, link: Link, links: Sequence[Link]) -> None:
    joint = link.joint
    element = SubElement(root, "joint", name=link.joint_name, type=joint.type if joint else "fixed")
    SubElement(element, "parent", link=links[link.parent].name)
    SubElement(element, "child", link=link.name)
    SubElement(element, "origin", xyz=numbers(*link.position), rpy=numbers(*link.rotation))
    if joint is not None:
        SubElement(element, "axis", xyz=numbers(*joint.axis))
        low, high = joint.limits
        ends = {"lower": numbers(low), "upper": numbers(high)} if math.isfinite(low) else {}
        SubElement(element, "limit", ends, effort=numbers(_EFFORT), velocity=numbers(joint.top_speed))
    if joint is not None and joint.mimic is not None:
        leader, multiplier, offset = _first_leader(link, links)
        SubElement(element, "mimic", joint=leader.joint_name, multiplier=numbers(multiplier), offset=numbers(offset))


def _first_leader(link: Link, links: Sequence[Link]) -> tuple[Link, float, float]:
    """Return the head of a chain of mimics, and how the link follows it. Many readers of URDF follow only one step."""
    multiplier, offset = 1.0, 0.0
    while link.joint and link.joint.mimic:
        leader = next(other for other in links if other.design_name == link.joint.mimic.part)
        assert leader.joint is not None
        step_multiplier, step_offset = link.joint.mimicry(leader.joint)
        link, multiplier, offset = leader, multiplier * step_multiplier, multiplier * step_offset + offset
    return link, multiplier, offset


def _add_shape(link: Element, shape: Shape, place: Place) -> None:
    link_from_shape = transform(shape.offset, shape.rotation)
    pieces = list(_pieces(shape, place))
    for purpose in ("visual", "collision"):
        for along, tag, attributes in pieces:
            element = SubElement(link, purpose)
            centre = link_from_shape[:3, 3] + along * link_from_shape[:3, 2]
            SubElement(element, "origin", xyz=numbers(*centre), rpy=numbers(*shape.rotation))
            SubElement(SubElement(element, "geometry"), tag, attributes)
            if purpose == "visual":
                SubElement(element, "material", name=_material_name(shape.color))


def _pieces(shape: Shape, place: Place) -> Iterator[_Piece]:
    match shape:
        case Box():
            yield 0.0, "box", {"size": numbers(*shape.size)}
        case Sphere():
            yield _sphere(shape.diameter, along=0.0)
        case Cylinder():
            yield _cylinder(shape.diameter, shape.length)
        case Cone():
            unit_cone = share_dir() / "urdf" / "meshes" / "cone.stl"  # It fills a centred cube of 1 m.
            yield 0.0, "mesh", {"filename": place(unit_cone), "scale": numbers(*shape.size)}
        case Mesh():
            yield _mesh(shape, place)
        case Capsule():
            straight = shape.length - shape.diameter
            yield _sphere(shape.diameter, along=straight / 2)
            if straight > 0:
                yield _cylinder(shape.diameter, straight)
                yield _sphere(shape.diameter, along=-straight / 2)


def _sphere(diameter: float, along: float) -> _Piece:
    return along, "sphere", {"radius": numbers(diameter / 2)}


def _cylinder(diameter: float, length: float) -> _Piece:
    return 0.0, "cylinder", {"radius": numbers(diameter / 2), "length": numbers(length)}


def _mesh(mesh: Mesh, place: Place) -> _Piece:
    if original := mesh_writer.original_file(mesh):
        # A reader applies a COLLADA file's own unit, and takes an STL for metres.
        unit = mesh.unit / (mesh.file.unit or 1.0)
        return 0.0, "mesh", {"filename": place(original), "scale": numbers(*(each * unit for each in mesh.scale))}
    return 0.0, "mesh", {"filename": place(mesh), "scale": "1 1 1"}


def _address(mesh: Mesh | Path) -> str:
    # rviz resolves package:// in its own ament index, which lacks vrobot_sim after `make run` or pip, and after colcon
    # too unless rviz's shell sourced the workspace. A file's own address opens in all three.
    return (mesh if isinstance(mesh, Path) else mesh_writer.cached_file(mesh.triangles)).as_uri()


def _material_name(color: tuple[int, int, int]) -> str:
    return "color_{:02x}{:02x}{:02x}".format(*color)


def numbers(*values: float) -> str:
    """Write numbers with the fewest digits that read back as the same bits."""
    return " ".join(repr(float(value)).removesuffix(".0") for value in values)
