"""How much a simulation may hold, of what each of its robots is allowed."""

from collections import Counter
from collections.abc import Iterable

from vrobot_sim.design.limits import MOST_ROBOTS
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.devices.camera import CameraSpec
from vrobot_sim.sim.devices.lidar import LidarSpec

MOST_ITEMS, MOST_BEAMS, MOST_COLUMNS = 200_000, 10_000_000, 4_000_000
MOST_PIXELS_OF_A_ROBOT = 8192**2

_MOST = {
    "robots": MOST_ROBOTS,
    "parts, shapes and devices": MOST_ITEMS,
    "lidar beams": MOST_BEAMS,
    "columns of pixels": MOST_COLUMNS,  # Unless it is read, a camera's memory goes by its width alone.
}


def _needs(spec: RobotSpec) -> tuple[int, int, int, int]:
    cameras = [device for device in spec.tree.devices if isinstance(device, CameraSpec)]
    if (pixels := sum(camera.width * camera.height for camera in cameras)) > MOST_PIXELS_OF_A_ROBOT:
        raise DesignError(
            f"The cameras of {spec.name!r} have {pixels:,} pixels in all, and the most is {MOST_PIXELS_OF_A_ROBOT:,}. "
            "Use fewer cameras, or smaller ones."
        )
    beams = sum(device.beams for device in spec.tree.devices if isinstance(device, LidarSpec))
    return 1, spec.tree.size, beams, sum(camera.width for camera in cameras)


class Capacity:
    """Counts the robots of one simulation, before any memory goes to them."""

    def __init__(self, specs: Iterable[RobotSpec] = ()) -> None:
        self._totals = Counter[str]()
        for spec in specs:
            self.add(spec)

    def add(self, spec: RobotSpec) -> None:
        """Raises `DesignError` if there is no room for it."""
        for (what, most), count in zip(_MOST.items(), _needs(spec), strict=True):
            self._totals[what] += count
            if self._totals[what] > most:
                raise DesignError(f"With {spec.name!r} the simulation has more than {most:,} {what}. Use fewer.")
