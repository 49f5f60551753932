"""The cell controller's side of Modbus: it offers parts, counts and times them, and sets the speed."""

from collections import deque
from typing import NamedTuple

from vrobot_sim.cell.machine import Registers
from vrobot_sim.sim.arm.state import SPEED_REGISTER

MOST_WAITING = 4
DEFAULT_PERIOD = 6.0
_PART_READY = 128
_TIMES_KEPT, _TIMES_AVERAGED = 100, 5


class Signals(NamedTuple):
    """The registers from 128 on."""

    part_ready: int = 0
    parts_placed: int = 0
    gripper: int = 0
    part_taken: int = 0
    speed: int = 100
    step: int = 0
    stacked: int = 0


class Feeder:
    """It brings a part after each period, unless there is no room."""

    def __init__(self, period: float) -> None:
        self.is_running, self.period, self.waiting = True, period, 0
        self._time = self._elapsed = 0.0

    def run_until(self, time: float) -> None:
        self._elapsed += (time - self._time) * self.is_running
        self._time, period = time, self.period
        if self._elapsed >= period - 1e-9:
            self._elapsed = max(self._elapsed - period, 0.0) % period
            self.waiting = min(self.waiting + 1, MOST_WAITING)


class Handshake:
    """Each scan writes what the levels that it has just read call for. So a scan that is cut off, or a write whose
    reply is lost, is made good by the next. The robot keeps 131 set until it sees 128 cleared, so no edge is missed."""

    def __init__(self, registers: Registers, feeder: Feeder) -> None:
        self.signals = Signals()
        self.parts_taken = 0
        self.cycle_times: deque[float] = deque(maxlen=_TIMES_KEPT)
        self._registers, self._feeder = registers, feeder
        self._speed_orders = deque([100])
        """Those that are still to be sent. Any thread adds to it."""
        self._has_offered: bool | None = None
        self._taken_at: float | None = None

    @property
    def parts_per_minute(self) -> float | None:
        latest = list(self.cycle_times.copy())[-_TIMES_AVERAGED:]
        return 60 * len(latest) / sum(latest) if latest else None

    def set_speed(self, percent: int) -> None:
        self._speed_orders.append(percent)

    def scan(self, now: float) -> None:
        self.signals = seen = Signals(*self._registers.read(_PART_READY, len(Signals._fields)))
        if self._has_offered is None and seen.part_ready and not seen.part_taken:  # by a cell that was here before
            self._feeder.waiting = max(self._feeder.waiting, 1)
        if seen.part_taken and self._has_offered:
            self._count(now)
        ready = int(self._feeder.waiting > 0 and not seen.part_taken)
        self._has_offered = bool(ready)
        if ready != seen.part_ready:
            self._registers.write(_PART_READY, [ready])
        while self._speed_orders:
            if len(self._speed_orders) == 1:
                self._registers.write(SPEED_REGISTER, [speed := self._speed_orders[0]])
                self.signals = seen._replace(speed=speed)
            self._speed_orders.popleft()

    @property
    def shown_speed(self) -> int:
        """The robot's, which another client may have set, unless the cell's own is still to be sent."""
        return [self.signals.speed, *self._speed_orders.copy()][-1]

    def reconnect(self) -> None:
        """The robot may have been restarted meanwhile, so it is told the speed again."""
        if not self._speed_orders:
            self._speed_orders.appendleft(self.signals.speed)

    def _count(self, now: float) -> None:
        self._feeder.waiting -= 1
        self.parts_taken += 1
        if self._taken_at is not None:
            self.cycle_times.append(now - self._taken_at)
        self._taken_at = now
