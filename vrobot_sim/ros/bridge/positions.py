"""The position that follows a scan in the mode `repeat`."""

from collections import deque

from vrobot_sim.ros.bridge.sweeps import Position
from vrobot_sim.ros.tf_buffer import SECOND

_SILENCE = 2 * SECOND
"""Someone counts as reporting until the scans' stamps have gone on this far without a report."""
_MOST_UNHEARD = 200


class Repeater:
    """Says the last position again while nobody else reports one."""

    def __init__(self, frame: str) -> None:
        self._last = Position(0, frame, 0.0, 0.0, 0.0)
        self._reported = False
        self._scan_stamp: int | None = None
        self._silence = _SILENCE

    def report(self, position: Position) -> None:
        self._last, self._reported = position, True

    def after_scan(self, stamp: int) -> Position | None:
        if self._reported:
            self._silence, self._reported, self._scan_stamp = 0, False, stamp
        elif self._scan_stamp is None or not self._scan_stamp - SECOND < stamp <= self._scan_stamp:
            # A stamp a little behind is another lidar's, and one far behind is a jump back. Neither is time gone by.
            self._silence += max(stamp - (stamp if self._scan_stamp is None else self._scan_stamp), 0)
            self._scan_stamp = stamp
        return self._last._replace(stamp=stamp) if self._silence >= _SILENCE else None


class OwnPositions:
    """A node hears its own messages, and rclpy does not say who sent one. This knows them by their content."""

    def __init__(self) -> None:
        self._unheard: deque[Position] = deque(maxlen=_MOST_UNHEARD)

    def note(self, position: Position) -> None:
        self._unheard.append(position)

    def claim(self, position: Position) -> bool:
        """Return whether a position that was heard is one that was sent. Each counts once."""
        if position not in self._unheard:
            return False
        self._unheard.remove(position)
        return True
