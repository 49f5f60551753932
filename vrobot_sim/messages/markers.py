"""The true world, as markers for rviz."""

import math

from vrobot_sim.design.links import WORLD
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record
from vrobot_sim.messages.geometry import set_planar, set_vector
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.stage import Stage

MARKERS_TYPE = "visualization_msgs/msg/MarkerArray"

_MARKER_SHAPES = {records.BOX: 1, records.SPHERE: 2, records.CYLINDER: 3}
_NAMESPACES = {records.FLOOR: "floor", records.WALL: "walls", records.OBSTACLE: "obstacles"}


def world_markers(stage: Stage) -> Message:
    """Return the floor, walls and obstacles. Their stamp is 0, which tf takes as the latest."""
    header = Stamp().header(WORLD)
    return message(MARKERS_TYPE, markers=[_marker(header, *numbered) for numbered in enumerate(stage.scenery.solids)])


def _marker(header: Message, number: int, solid: Record) -> Message:
    marker = message("visualization_msgs/msg/Marker", header=header, id=number, frame_locked=True)
    marker.ns, marker.type = _NAMESPACES[solid["category"]], _MARKER_SHAPES[solid["shape"]]
    (cos, _, _, x), (sin, _, _, y), (_, _, _, marker.pose.position.z) = solid["pose"].tolist()
    set_planar(marker.pose.position, marker.pose.orientation, x, y, math.atan2(sin, cos))
    set_vector(marker.scale, (2 * solid["half"]).tolist())
    marker.color.r, marker.color.g, marker.color.b = (solid["color"] / 255).tolist()
    marker.color.a = 1.0
    return marker
