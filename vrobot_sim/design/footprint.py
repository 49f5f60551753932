"""A footprint that is a convex polygon."""

import math
from typing import Annotated

from pydantic import AfterValidator

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.units import FloorPosition

_Corners = tuple[FloorPosition, ...]
MOST_CORNERS = 64


def _anticlockwise(given: _Corners) -> _Corners:
    """Check that corners go once round a convex polygon, either way. The first may be repeated at the end."""
    corners = tuple(corner for index, corner in enumerate(given) if corner != given[index - 1])
    if not 3 <= len(corners) <= MOST_CORNERS:
        raise InvalidValueError(f"a footprint needs 3 to {MOST_CORNERS} different corners, not {len(corners)}.")
    bends = [_bend(corners[index - 2], corners[index - 1], corner) for index, corner in enumerate(corners)]
    way = math.copysign(1, sum(bends))
    for index, bend in enumerate(bends):
        if not -1e-9 <= bend * way < math.pi - 1e-9:
            raise InvalidValueError(
                "a footprint must be convex, and this corner bends the other way. Leave it out, or reorder them.",
                given.index(corners[index - 1]),
            )
    if not math.isclose(abs(sum(bends)), math.tau):
        raise InvalidValueError("the footprint's edges cross. List its corners in order around it.")
    return corners if way > 0 else corners[::-1]


def _bend(before: FloorPosition, corner: FloorPosition, after: FloorPosition) -> float:
    arriving = math.atan2(corner[1] - before[1], corner[0] - before[0])
    return math.remainder(math.atan2(after[1] - corner[1], after[0] - corner[0]) - arriving, math.tau)


Polygon = Annotated[_Corners, AfterValidator(_anticlockwise)]
