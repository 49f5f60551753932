"""Stands a URDF's tree on the floor, under `base_footprint`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from transforms3d.euler import mat2euler

from vrobot_sim.design.links import BASE_FOOTPRINT, BASE_LINK, OUTSIDE_FRAMES, Transform, Triple, transform
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.skeleton import Joint, Skeleton

FLOOR = ""
"""The parent of a link that hangs from the base."""


@dataclass(frozen=True)
class Standing:
    joints: Sequence[Joint]
    """One for each link that is kept, after that of its parent. One that the URDF does not have has no name."""
    floor_from_root: Transform
    renamed: frozenset[str]
    """The links that cannot keep their names in tf."""


def anchor_of(skeleton: Skeleton) -> str:
    """Return the link whose +Z is up, and under whose origin the base is."""
    root, body = skeleton.root, skeleton.fixed_to(skeleton.root)
    if BASE_FOOTPRINT in body and (root == BASE_FOOTPRINT or skeleton.poses[BASE_FOOTPRINT][2, 2] > math.cos(0.02)):
        return BASE_FOOTPRINT
    return root


def stand(skeleton: Skeleton, floor: float | None, heading: float, notes: Notes) -> Standing:
    """`floor` is the height of the floor, and `heading` the bearing of the front, in the anchor's frame."""
    anchor, root = anchor_of(skeleton), skeleton.root
    near_enough = 5e-4 if anchor == BASE_FOOTPRINT else 1e-9
    lift = 0.0 if floor is None or abs(floor) < near_enough else round(-floor, 9)
    if floor is None and root in OUTSIDE_FRAMES:
        lift = float(skeleton.poses[anchor][2, 3])
    place, turn = (0.0, 0.0, lift), (0.0, 0.0, 0.0 - heading)
    floor_from_root = transform(place, turn) @ skeleton.from_root(anchor)
    joints = [Joint("", "fixed", FLOOR, anchor, place, turn), *_from(skeleton, anchor)]
    if root in OUTSIDE_FRAMES:
        notes.add("ignored", f"The root {root}, which tf has already.")
        joints = _without(joints, root, floor_from_root, on_wheels=floor is not None)
    renamed = {joint.child for joint in joints if joint.child in OUTSIDE_FRAMES}
    if BASE_FOOTPRINT in skeleton.links and (anchor != BASE_FOOTPRINT or heading):
        renamed.add(BASE_FOOTPRINT)
    _report(skeleton, anchor, lift, heading, notes)
    if renamed:
        cause = "These links are not what tf means by their names, so get others, also in robot_description: {}."
        notes.add("warning", cause, *sorted(renamed))
    return Standing(joints, floor_from_root, frozenset(renamed))


def _from(skeleton: Skeleton, anchor: str) -> list[Joint]:
    """Return the joints, with the fixed ones between the anchor and the root turned round."""
    path, turned = list(skeleton.chain(anchor)), []
    for joint in path:
        position, rotation = split(skeleton.from_root(joint.child) @ skeleton.poses[joint.parent])
        turned.append(Joint(joint.name, "fixed", joint.child, joint.parent, position, rotation))
    return turned + [joint for joint in skeleton.above.values() if joint not in path]


def _without(joints: Sequence[Joint], root: str, floor_from_root: Transform, on_wheels: bool) -> list[Joint]:
    """Hang what the root carries from the base. A robot on wheels is not where the root has it, but over the base."""
    kept, is_alone = [], sum(joint.parent == root for joint in joints) == 1 and joints[0].child == root
    for joint in joints:
        if joint.parent == root:
            position, rotation = joint.position, joint.rotation
            if not np.array_equal(floor_from_root, np.eye(4)):
                position, rotation = split(floor_from_root @ transform(position, rotation))
            if on_wheels and is_alone:
                floor_from_root[:2, 3] -= position[:2]
                position = (0.0, 0.0, position[2])
            kept.append(replace(joint, parent=FLOOR, position=position, rotation=rotation))
        elif joint.child != root:
            kept.append(joint)
    return kept


def split(pose: Transform) -> tuple[Triple, Triple]:
    """Return the position and the rotation of a transform, without the dust of rounding."""
    x, y, z, roll, pitch, yaw = (
        0.0 if abs(value) < 1e-14 else float(value) for value in (*pose[:3, 3], *mat2euler(np.round(pose, 15), "sxyz"))
    )
    return (x, y, z), (roll, pitch, yaw)


def _report(skeleton: Skeleton, anchor: str, lift: float, heading: float, notes: Notes) -> None:
    if added := [name for name in (BASE_FOOTPRINT, BASE_LINK) if name not in skeleton.links]:
        notes.add("guessed", "Frames added to tf, on the floor under the robot: {}.", *added)
    if anchor != skeleton.root and skeleton.root not in OUTSIDE_FRAMES:
        notes.add("guessed", f"In tf {skeleton.root} hangs from {anchor}, and not the other way round.")
    if lift:
        way = "above" if lift > 0 else "below"
        notes.add("guessed", f"{anchor} is {abs(lift) * 1000:.4g} mm {way} the floor.")
    if heading:
        cause = f"Its wheels say that its front is {math.degrees(heading):.4g} degrees to the left of {anchor}'s +X."
        notes.add("warning", f"{cause} Give Nav2 {BASE_FOOTPRINT} as the base frame, which points forwards.")
