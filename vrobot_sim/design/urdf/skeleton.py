"""The links and joints of a URDF."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.limits import LONGEST_NAME, MOST_PARTS
from vrobot_sim.design.links import WORLD, Transform, Triple, transform
from vrobot_sim.design.urdf.source import ZERO, Source
from vrobot_sim.errors import suggest

_TYPES = ("fixed", "revolute", "continuous", "prismatic", "planar", "floating")
_ENDLESS = 1e5
"""Exporters write a number such as 1e16 for no limit."""
_USUAL_STROKE = 1.0


class Following(NamedTuple):
    joint: str
    multiplier: float
    offset: float


@dataclass(frozen=True)
class Joint:
    name: str
    type: str
    """fixed, revolute, continuous or prismatic."""
    parent: str
    child: str
    position: Triple
    rotation: Triple
    axis: Triple = (1.0, 0.0, 0.0)
    limits: tuple[float, float] = (-math.inf, math.inf)
    velocity: float | None = None
    mimic: Following | None = None

    @property
    def moves(self) -> bool:
        return self.type != "fixed"

    @property
    def turns(self) -> bool:
        return self.type in ("revolute", "continuous")

    @property
    def travel(self) -> float:
        return self.limits[1] - self.limits[0]


@dataclass(frozen=True)
class Skeleton:
    links: dict[str, Element]
    """Each after its parent."""
    above: dict[str, Joint]
    """The joint that each link but the root hangs by."""

    @property
    def root(self) -> str:
        return next(iter(self.links))

    @cached_property
    def joints(self) -> dict[str, Joint]:
        return {joint.name: joint for joint in self.above.values()}

    @cached_property
    def poses(self) -> dict[str, Transform]:
        """`root_from_link`, with every joint at 0."""
        poses = {self.root: np.eye(4)}
        for joint in self.above.values():
            poses[joint.child] = poses[joint.parent] @ transform(joint.position, joint.rotation)
        return poses

    def from_root(self, link: str) -> Transform:
        return np.asarray(np.linalg.inv(self.poses[link]), np.float64)

    def axis_of(self, joint: Joint) -> NDArray[np.float64]:
        return self.poses[joint.child][:3, :3] @ joint.axis

    def chain(self, link: str) -> Iterator[Joint]:
        """Yield the joints from a link up to the root."""
        while joint := self.above.get(link):
            yield joint
            link = joint.parent

    def body_of(self, link: str) -> str:
        """Return the highest link that this one is fixed to."""
        return self._bodies[link]

    def fixed_to(self, link: str) -> list[str]:
        return self._members[self._bodies[link]]

    def carried_by(self, link: str) -> list[Joint]:
        """Return the moving joints that hang directly from a link, or from one that is fixed to it."""
        return self._carried[self._bodies[link]]

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members = defaultdict(list)
        for link, body in self._bodies.items():
            members[body].append(link)
        return members

    @cached_property
    def _carried(self) -> dict[str, list[Joint]]:
        carried = defaultdict(list)
        for joint in self.above.values():
            if joint.moves:
                carried[self._bodies[joint.parent]].append(joint)
        return carried

    @cached_property
    def _bodies(self) -> dict[str, str]:
        bodies = {self.root: self.root}
        for joint in self.above.values():
            bodies[joint.child] = joint.child if joint.moves else bodies[joint.parent]
        return bodies


def read_skeleton(source: Source) -> Skeleton:
    links, elements = _by_name(source, "link"), _by_name(source, "joint")
    if not links:
        cause = "it has no <link>. If it only defines macros or materials, give the file that uses them."
        raise source.error(source.root, cause)
    if any(parent.get("link") == WORLD for parent in source.root.iterfind("joint/parent")):
        links.setdefault(WORLD, Element("link", name=WORLD))  # Gazebo needs no <link> for it.
    above: dict[str, Joint] = {}
    for element in elements.values():
        joint = _read_joint(source, element, links)
        if (other := above.setdefault(joint.child, joint)) is not joint:
            cause = f"{joint.child!r} already hangs by the joint {other.name!r}. A URDF is a tree, with no loops."
            raise source.error(element, cause)
    order = _parents_first(source, links, above)
    joints = {joint.name: joint for joint in above.values()}
    above = {name: _following(source, above[name], joints, elements[above[name].name]) for name in order[1:]}
    return Skeleton({name: links[name] for name in order}, above)


def _by_name(source: Source, tag: str) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in source.root.findall(tag):
        if not (name := element.get("name")):
            raise source.error(element, f'this {tag} has no name. Add name="...".')
        if len(name) > LONGEST_NAME:
            del element.attrib["name"]  # The message would start with it.
            raise source.error(element, f"its name is too long. The most is {LONGEST_NAME:,} characters.")
        if len(named) == MOST_PARTS:
            raise source.error(element, f"this makes more than {MOST_PARTS:,} {tag}s. Use fewer.")
        if named.setdefault(name, element) is not element:
            raise source.error(element, f"there are two {tag}s named {name!r}. Rename one.")
    return named


def _parents_first(source: Source, links: dict[str, Element], above: dict[str, Joint]) -> list[str]:
    below = defaultdict(list)
    for joint in above.values():
        below[joint.parent].append(joint.child)
    roots = sorted((name for name in links if name not in above), key=lambda name: not below[name])
    if roots[1:]:
        cause = f"no joint joins {roots[1]!r} to {roots[0]!r}. Give it a joint, or remove it."
        raise source.error(links[roots[1]], cause)
    order, waiting = [], roots
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(below[order[-1]])
    if stranded := sorted(links.keys() - set(order)):
        raise source.error(links[stranded[0]], f"these links hang from each other in a cycle: {', '.join(stranded)}.")
    return order


def _read_joint(source: Source, element: Element, links: dict[str, Element]) -> Joint:
    name, kind = element.attrib["name"], element.get("type", "").strip().casefold()
    if kind not in _TYPES:
        found = f"{element.get('type')!r} is not a type of joint" if kind else "it has no type"
        raise source.error(element, f"{found}. {suggest(kind, _TYPES)}")
    element.set("type", kind)
    parent, child = (_end_of(source, element, end, links) for end in ("parent", "child"))
    joint = Joint(name, "fixed", parent, child, *source.origin(element))
    if kind in ("planar", "floating"):
        source.notes.add("ignored", "Planar and floating joints stay at their origins: {}.", name)
    if kind in ("planar", "floating", "fixed"):
        return joint
    if (axis := source.triple(element.find("axis"), "xyz", joint.axis)) == ZERO:
        source.notes.add("warning", "An axis of 0 0 0 is taken as +X: {}.", name)
        axis = joint.axis
    x, y, z = (part / math.hypot(*axis) for part in axis)
    return _limited(source, replace(joint, type=kind, axis=(x, y, z)), element.find("limit"))


def _end_of(source: Source, joint: Element, end: str, links: dict[str, Element]) -> str:
    element = joint.find(end)
    if element is None or not (name := element.get("link")):
        raise source.error(joint, f'it has no {end}. Add <{end} link="..."/>.')
    if name not in links:
        raise source.error(element, f"there is no link {name!r}. {suggest(name, links)}")
    return name


def _limited(source: Source, joint: Joint, limit: Element | None) -> Joint:
    lower, upper, velocity = (source.number(limit, key) for key in ("lower", "upper", "velocity"))
    joint = replace(joint, velocity=abs(velocity) if velocity and abs(velocity) < _ENDLESS else None)
    if joint.type == "continuous":
        return joint
    low, high = lower or 0.0, upper or 0.0
    # CAD exporters write 0 for each limit that was not filled in.
    unset = low > high or (lower is None and upper is None) or (low == high == 0 and not velocity)
    if not unset and max(-low, high) < _ENDLESS and max(low, -high) < _ENDLESS:
        return replace(joint, limits=(low, high))
    if joint.type == "prismatic":
        source.notes.add(
            "guessed", f"With no usable limits, these slide {_USUAL_STROKE:g} m each way: {{}}.", joint.name
        )
        return replace(joint, limits=(-_USUAL_STROKE, _USUAL_STROKE))
    source.notes.add("guessed", "With no usable limits, these turn without end: {}.", joint.name)
    return replace(joint, type="continuous")


def _following(source: Source, joint: Joint, joints: dict[str, Joint], element: Element) -> Joint:
    if (mimic := element.find("mimic")) is None or not joint.moves:
        return joint
    leader = joints.get(mimic.get("joint", ""))
    if leader is None or not leader.moves:
        source.notes.add("warning", "These mimic a joint that is fixed or missing, so they are free: {}.", joint.name)
        return joint
    multiplier, offset = source.number(mimic, "multiplier"), source.number(mimic, "offset")
    return replace(joint, mimic=Following(leader.name, 1.0 if multiplier is None else multiplier, offset or 0.0))
