"""One track of the recorder."""

from array import array
from bisect import bisect_right

from vrobot_sim.sim.signals.terminals import Kind, Value

MOST_SAMPLES = 2_000_000


class Channel:
    """Its samples are in order of time. A vector has three columns, and the others one."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.clear()

    def clear(self) -> None:
        self.times = array("d")
        self.columns = [array("d") for _ in range(3 if self.kind == "vector" else 1)]

    def append(self, time: float, value: Value) -> None:
        self.times.append(time)
        for column, part in zip(self.columns, value if isinstance(value, tuple) else (value,), strict=True):
            column.append(part)

    def at(self, time: float) -> Value | None:
        """Numbers go in straight lines from sample to sample. It is silent before the first, and keeps the last."""
        times = self.times
        if not (after := bisect_right(times, time)):
            return None
        parts = [column[after - 1] for column in self.columns]
        if self.kind == "boolean":
            return bool(parts[0])
        if after < len(times):
            share = (time - times[after - 1]) / (times[after] - times[after - 1])
            parts = [part + share * (column[after] - part) for part, column in zip(parts, self.columns, strict=True)]
        return (parts[0], parts[1], parts[2]) if self.kind == "vector" else parts[0]
