"""Reflects parts and devices from left to right.

With M the reflection of Y, every frame F becomes M F M. That is right-handed again, keeps +X ahead and +Z up, and
holds the mirror image of each shape, because every shape is symmetric about its own XZ plane. A mesh is not, so
its scale along Y changes sign.
"""

from vrobot_sim.design.device import DeviceSpec, RangingSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import Triple
from vrobot_sim.design.meshes import Scale
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewriting import Rules, changed, rewrite
from vrobot_sim.design.units import Position, Rotation
from vrobot_sim.design.values import Axis


def _reflect(vector: Triple) -> Triple:
    x, y, z = vector
    return x, 0.0 - y, z


def _reflect_turns(turns: Triple) -> Triple:
    """A mirror reverses the turns about the axes that lie in it. This serves angles and axes alike."""
    x, y, z = turns
    return 0.0 - x, y, 0.0 - z


_RULES: Rules = ((Position, _reflect), (Axis, _reflect), (Scale, _reflect), (Rotation, _reflect_turns))


def mirror_device(device: DeviceSpec) -> DeviceSpec:
    image = rewrite(device, _RULES)
    first, last = (getattr(device, key, None) for key in ("min_angle", "max_angle"))
    if isinstance(device, RangingSpec) and first is not None and last is not None:
        return changed(image, min_angle=0.0 - last, max_angle=0.0 - first)
    return image


def mirror_part(part: Part) -> Part:
    """Return the part that takes the mirrored pose at the same joint value. Its joint must be a simple one."""
    image = rewrite(part, _RULES)
    if isinstance(part.joint, MovingJoint) and not part.joint.slides:
        image = changed(image, joint=changed(image.joint, axis=_reflect_turns(part.joint.axis)))
    if image.wheel is not None and image.wheel.roller_angle is not None:
        image = changed(image, wheel=changed(image.wheel, roller_angle=0.0 - image.wheel.roller_angle))
    return image
