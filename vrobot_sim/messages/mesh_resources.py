"""Meshes as files for markers to name. rviz loads a file once, but builds a list of triangles anew in every frame."""

from weakref import WeakKeyDictionary

from vrobot_sim.design import mesh_writer
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.checks import logger

_MOST_COLORED_TRIANGLES = 100_000  # Colours need a text format, and the simulation waits while it is written.

_fields: WeakKeyDictionary[Triangles, dict[str, object]] = WeakKeyDictionary()


def mesh_fields(triangles: Triangles) -> dict[str, object]:
    """Return the fields of a marker that shows triangles about the centre of their bounds, or none if none can."""
    if triangles not in _fields:
        try:
            _fields[triangles] = _save(triangles)
        except (OSError, VrobotError) as error:
            logger.warning("The markers show a mesh as a box, because it cannot be saved in the cache: %s", error)
            _fields[triangles] = {}
    return _fields[triangles]


def _save(triangles: Triangles) -> dict[str, object]:
    colors = triangles.colors if len(triangles.corners) <= _MOST_COLORED_TRIANGLES else None
    path = mesh_writer.cached_file(Triangles(triangles.corners - triangles.centre, colors))
    return {"mesh_resource": path.as_uri(), "mesh_use_embedded_materials": colors is not None}
