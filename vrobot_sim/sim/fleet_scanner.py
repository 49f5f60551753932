"""The scans of a whole fleet in one call."""

from vrobot_sim.errors import UnknownNameError
from vrobot_sim.kernels.records import Floats, Scene
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.devices.lidar_batch import LidarBatch
from vrobot_sim.sim.fleet import Fleet


class FleetScanner:
    """Finding each robot's lidar costs a quarter as much as its sweep, so what was found is kept while it holds."""

    def __init__(self, fleet: Fleet, context: Context) -> None:
        self._fleet, self._context = fleet, context
        self._scene: Scene | None = None
        self._state = 0, 0
        self._found: dict[str | None, tuple[list[str], LidarBatch]] = {}

    def scans(self, device: str | None) -> dict[str, Floats]:
        scene, state = self._context.stage.scene, (self._fleet.revision, self._context.seed)
        if scene is not self._scene or state != self._state:
            self._scene, self._state, self._found = scene, state, {}
        if device not in self._found:
            self._found[device] = self._find(device)
        names, batch = self._found[device]
        return dict(zip(names, batch.sweep(), strict=True))

    def _find(self, device: str | None) -> tuple[list[str], LidarBatch]:
        lidars, refusal = {}, None
        for name, rig in self._fleet.rigs.items():
            try:
                lidars[name] = rig.device(device, Lidar, "lidar")
            except UnknownNameError as error:
                refusal = error
        if refusal and not lidars:
            raise refusal
        return list(lidars), LidarBatch(list(lidars.values()))
