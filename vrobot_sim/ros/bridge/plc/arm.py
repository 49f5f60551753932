"""An arm that is reached by its services."""

import time

from vrobot_sim.cell.machine import CommandedArm
from vrobot_sim.ros.bridge.plc.link import Link
from vrobot_sim.sim.arm.state import ArmState

_STILL_RECENT = 0.01


class RemoteArm(CommandedArm):
    def __init__(self, link: Link) -> None:
        self._link = link
        self._recent: tuple[float, ArmState] | None = None

    def recent_state(self) -> ArmState:
        """RTDE asks 500 times a second for each client, which is more than a service can bear."""
        if (recent := self._recent) is None or time.monotonic() - recent[0] > _STILL_RECENT:
            self._recent = recent = time.monotonic(), self.state()
        return recent[1]

    def _ask(self, name: str, /, **arguments: object) -> ArmState:
        fields = self._link.call(name, **arguments)["state"]
        return ArmState(**{key: tuple(it) if isinstance(it, list) else it for key, it in fields.items()})  # type: ignore[arg-type]
