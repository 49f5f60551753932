"""A robot's frames as one flat tree, from which the simulation, tf and the URDF are all made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from transforms3d.axangles import axangle2mat
from transforms3d.euler import euler2mat

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.names import RosNames, ros_name
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewriting import changed

Transform = NDArray[np.float64]
"""A 4x4 homogeneous transform."""
Triple = tuple[float, float, float]

WORLD, ODOM, BASE_FOOTPRINT, BASE_LINK = "world", "odom", "base_footprint", "base_link"
OUTSIDE_FRAMES = ("map", WORLD, ODOM)
"""The frames that a robot moves in, and that none of its own may be named after."""
_ZERO = (0.0, 0.0, 0.0)


def transform(position: Triple, rotation: Triple) -> Transform:
    """Return the transform that turns by roll, pitch and yaw about the fixed axes, and then moves to `position`."""
    matrix = np.eye(4)
    matrix[:3, :3] = euler2mat(*rotation, "sxyz")
    matrix[:3, 3] = position
    return matrix


@dataclass(frozen=True)
class Link:
    """One frame of a robot, and the joint that it hangs by."""

    name: str
    parent: int
    """The index of an earlier link; -1 for the root, whose position is measured from the floor under it."""
    position: Triple = _ZERO
    rotation: Triple = _ZERO
    joint: MovingJoint | None = None
    part: Part | None = None
    design_name: str | None = None
    """The part or device whose frame this is."""
    given_joint_name: str | None = None

    @property
    def joint_name(self) -> str:
        return self.given_joint_name or self.name

    def parent_from_link(self, joint_position: float = 0.0) -> Transform:
        motion = np.eye(4)
        if self.joint is not None and self.joint.slides:
            motion[:3, 3] = np.multiply(self.joint.axis, joint_position)
        elif self.joint is not None:
            motion[:3, :3] = axangle2mat(self.joint.axis, joint_position)
        return transform(self.position, self.rotation) @ motion


def build_links(parts: Sequence[Part], devices: Sequence[DeviceSpec]) -> tuple[Link, ...]:
    """Return `base_footprint`, `base_link`, the parts and the devices, each after its parent."""
    of_parts = {part.frame or ros_name(part.name) for part in parts}
    exact = [part.frame for part in parts if part.frame]
    exact += [device.frame for device in devices if device.frame and device.frame not in of_parts]
    names = RosNames(reserved=(*OUTSIDE_FRAMES, BASE_FOOTPRINT, BASE_LINK, *exact))
    frames = names.claim_all([part.name for part in parts if not part.frame] + [device.name for device in devices])
    links = _part_links(parts, frames)
    index_of: dict[str | None, int] = {link.design_name: index for index, link in enumerate(links)}
    index_of[None] = _base_index(links)
    taken = {link.name for link in links}
    for device in devices:
        parent = index_of[device.part]
        borrows = device.frame in taken
        if borrows and device.part and device.position == device.rotation == _ZERO:
            continue
        name, position = frames[device.name], _from(links[parent], device.part, device.position)
        own = [Link(name, parent, position, device.rotation, design_name=device.name)]
        for ending, rotation in {} if borrows else device.extra_frames.items():
            own.append(Link(names.claim(f"{name}_{ending}"), len(links), rotation=rotation))
        if device.frame and not borrows:
            own[-1] = replace(own[-1], name=device.frame)
        links += own
        taken.update(link.name for link in own)
    return _with_distinct_joints(links)


def _part_links(parts: Sequence[Part], frames: Mapping[str, str]) -> list[Link]:
    root = next((part for part in parts if part.frame == BASE_FOOTPRINT), None)
    links = [Link(BASE_FOOTPRINT, -1)]
    if root is not None:
        links = [Link(BASE_FOOTPRINT, -1, root.joint.position, part=root, design_name=root.name)]
    if all(part.frame != BASE_LINK for part in parts):
        links.append(Link(BASE_LINK, 0, _from(links[0], None, _ZERO)))
    index_of: dict[str | None, int] = {links[0].design_name: 0, None: _base_index(links)}
    joints = _moving_joints(parts)
    for part in parents_first(parts):
        if part is not root:
            index_of[part.name], parent = len(links), index_of[part.parent]
            name, position = part.frame or frames[part.name], _from(links[parent], part.parent, part.joint.position)
            moving = joints.get(part.name)
            links.append(Link(name, parent, position, part.joint.rotation, moving, part, part.name, part.joint_name))
    return links


def _base_index(links: Sequence[Link]) -> int:
    """Return the link that carries what has no parent: `base_link`, unless a part has taken its place."""
    return 1 if links[1:] and links[1].part is None else 0


def _from(parent: Link, carrier: str | None, position: Triple) -> Triple:
    """What nothing carries is measured from the floor, and the root may be above that."""
    x, y, z = position
    return (x, y, z - parent.position[2]) if carrier is None and parent.parent < 0 else position


def _with_distinct_joints(links: Sequence[Link]) -> tuple[Link, ...]:
    """A joint that is named after its frame gives way to one that was given that name."""
    given = {link.given_joint_name for link in links}
    names = RosNames(link.joint_name for link in links)
    return tuple(
        replace(link, given_joint_name=names.claim(f"{link.name}_joint"))
        if link.given_joint_name is None and link.name in given
        else link
        for link in links
    )


def _moving_joints(parts: Sequence[Part]) -> dict[str, MovingJoint]:
    """Return the joints by their parts' names. The home of one that mimics is where its leader's home puts it."""
    joints: dict[str, MovingJoint] = {part.name: part.joint for part in parts if isinstance(part.joint, MovingJoint)}
    for first in joints:
        name, homeless = first, []
        while (joint := joints[name]).mimic and joint.home is None:
            homeless.append((name, leader := joint.mimic.part))
            name = leader
        for follower, leader in reversed(homeless):
            multiplier, offset = joints[follower].mimicry(joints[leader])
            home = joints[follower].limit(multiplier * joints[leader].home_position + offset)
            joints[follower] = changed(joints[follower], home=home)
    return joints


def parents_first(parts: Sequence[Part]) -> Iterator[Part]:
    """Walk the parts depth first from the base. Parts in a cycle are never reached."""
    children = defaultdict(list)
    for part in reversed(parts):
        children[part.parent].append(part)
    waiting = children[None]
    while waiting:
        part = waiting.pop()
        yield part
        waiting += children[part.name]


def home_poses(links: Sequence[Link]) -> list[Transform]:
    """Return `base_from_link` for each link, with every joint at home."""
    return poses_at(links, [link.joint.home_position if link.joint else 0.0 for link in links])


def poses_at(links: Sequence[Link], joint_positions: Sequence[float]) -> list[Transform]:
    """The same, for one position for each link."""
    poses: list[Transform] = []
    for link, joint_position in zip(links, joint_positions, strict=True):
        parent_from_link = link.parent_from_link(joint_position)
        poses.append(parent_from_link if link.parent < 0 else poses[link.parent] @ parent_from_link)
    return poses
