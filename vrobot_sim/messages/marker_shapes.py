"""What markers look like, for whoever draws them without rviz."""

import numpy as np

from vrobot_sim.design.links import Transform
from vrobot_sim.design.visuals import Blocks, Visual
from vrobot_sim.messages.geometry import matrix_of
from vrobot_sim.messages.types import Message

_CUBE, _SPHERE, _CYLINDER, _CUBE_LIST, _MESH_RESOURCE = 1, 2, 3, 6, 10
_SHAPES = {_CUBE: "box", _SPHERE: "sphere", _CYLINDER: "cylinder"}


def visual_of(marker: Message) -> Visual | None:
    """Return None unless it is a plain shape, or a mesh that can be read here."""
    if marker.type == _MESH_RESOURCE:
        visual = Visual.of_mesh(marker.mesh_resource, _xyz(marker.scale), _rgb(marker))
    else:
        visual = Visual.of(_SHAPES[marker.type], _xyz(marker.scale), _rgb(marker)) if marker.type in _SHAPES else None
    return visual and visual.moved(_pose(marker))


def blocks_of(marker: Message) -> Blocks | None:
    """Return None unless it is a list of cubes, and has some."""
    if marker.type != _CUBE_LIST or not marker.points:
        return None
    return Blocks.of(np.array(list(map(_xyz, marker.points))), _xyz(marker.scale), _rgb(marker), _pose(marker))


def is_finite(marker: Message) -> bool:
    return bool(np.isfinite([*_xyz(marker.scale), *_rgb(marker), *_pose(marker).ravel()]).all())


def _pose(marker: Message) -> Transform:
    return matrix_of(marker.pose.position, marker.pose.orientation)


def _xyz(vector: Message) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def _rgb(marker: Message) -> tuple[float, float, float]:
    return marker.color.r, marker.color.g, marker.color.b
