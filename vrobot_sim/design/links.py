"""A robot's frames as one flat tree, from which the simulation, tf and the URDF are all made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from transforms3d.axangles import axangle2mat
from transforms3d.euler import euler2mat

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.names import RosNames
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewriting import changed

Transform = NDArray[np.float64]
"""A 4x4 homogeneous transform."""
Triple = tuple[float, float, float]

WORLD, ODOM, BASE_FOOTPRINT, BASE_LINK = "world", "odom", "base_footprint", "base_link"
_BASE_LINK_INDEX = 1
_ZERO = (0.0, 0.0, 0.0)


def transform(position: Triple, rotation: Triple) -> Transform:
    """Return the transform that turns by roll, pitch and yaw about the fixed axes, and then moves to `position`."""
    matrix = np.eye(4)
    matrix[:3, :3] = euler2mat(*rotation, "sxyz")
    matrix[:3, 3] = position
    return matrix


@dataclass(frozen=True)
class Link:
    """One frame of a robot, and the joint that it hangs by. Both go by `name` in ROS."""

    name: str
    parent: int
    """The index of an earlier link; -1 for the root."""
    position: Triple = _ZERO
    rotation: Triple = _ZERO
    joint: MovingJoint | None = None
    part: Part | None = None
    design_name: str | None = None
    """The part or device whose frame this is."""

    @property
    def joint_name(self) -> str:
        return self.name

    def parent_from_link(self, joint_position: float = 0.0) -> Transform:
        motion = np.eye(4)
        if self.joint is not None and self.joint.slides:
            motion[:3, 3] = np.multiply(self.joint.axis, joint_position)
        elif self.joint is not None:
            motion[:3, :3] = axangle2mat(self.joint.axis, joint_position)
        return transform(self.position, self.rotation) @ motion


def build_links(parts: Sequence[Part], devices: Sequence[DeviceSpec]) -> tuple[Link, ...]:
    """Return `base_footprint`, `base_link`, the parts and the devices, each after its parent."""
    names = RosNames(reserved=("map", WORLD, ODOM, BASE_FOOTPRINT, BASE_LINK))
    ros_names = names.claim_all([part.name for part in parts] + [device.name for device in devices])
    links = [Link(BASE_FOOTPRINT, parent=-1), Link(BASE_LINK, parent=0)]
    index_of: dict[str | None, int] = {None: _BASE_LINK_INDEX}
    joints = _moving_joints(parts)
    for part in parents_first(parts):
        index_of[part.name] = len(links)
        joint, moving = part.joint, joints.get(part.name)
        links.append(
            Link(ros_names[part.name], index_of[part.parent], joint.position, joint.rotation, moving, part, part.name)
        )
    for device in devices:
        name, index = ros_names[device.name], len(links)
        links.append(Link(name, index_of[device.part], device.position, device.rotation, design_name=device.name))
        for ending, rotation in device.extra_frames.items():
            links.append(Link(names.claim(f"{name}_{ending}"), index, rotation=rotation))
    return tuple(links)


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
    poses: list[Transform] = []
    for link in links:
        parent_from_link = link.parent_from_link(link.joint.home_position if link.joint else 0.0)
        poses.append(parent_from_link if link.parent < 0 else poses[link.parent] @ parent_from_link)
    return poses
