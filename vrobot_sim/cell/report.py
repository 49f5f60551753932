"""What the cell controller shows, and all that it can be told. It has this from the dashboard and Modbus alone."""

from concurrent.futures import Future
from typing import Literal, Protocol, TypedDict


class Exchange(TypedDict):
    """A line of the dashboard conversation."""

    number: int
    time: float
    question: str
    reply: str
    kind: Literal["command", "poll", "refused", "unanswered"]
    """A poll is kept only if its reply has changed. What the cell refused was never sent, and has the reason."""


class Feeder(TypedDict):
    running: bool
    period: float
    waiting: int
    capacity: int


class CellReport(TypedDict):
    """Metres, radians and seconds. What has not been heard yet is empty."""

    time: float
    remote: str | None
    """The host of `--connect`. There is then no door to open and nobody to walk in."""
    dashboard_connected: bool
    modbus_connected: bool
    robot_mode: str
    safety: str
    program_state: str
    program: str
    programs: list[str]
    alarm: str | None
    warning: str | None
    joints: list[float]
    joint_speeds: list[float]
    tool_pose: list[float]
    """Position and rotation vector in the controller's base frame, which is the world's in the cell."""
    tool_path: list[list[float]]
    """Its latest positions, the oldest first."""
    part_ready: bool
    part_taken: bool
    gripper_closed: bool
    step: int
    parts_placed: int
    speed: int
    """In percent."""
    feeder: Feeder
    parts_taken: int
    cycle_times: list[float]
    """The latest, the oldest first. The last is from the part before to part number `parts_taken`."""
    parts_per_minute: float | None
    conversation: list[Exchange]


class Cell(Protocol):
    """Any thread may call these, and none waits. A bad value raises `CommandError`, and changes nothing."""

    def report(self) -> CellReport: ...

    def command(self, line: str) -> Future[str]:
        """Have a dashboard command sent. The future gets the reply, or a `CommandError` with the rule against it."""

    def set_feeder(self, running: bool | None = None, period: float | None = None) -> None: ...

    def set_speed(self, percent: int) -> None: ...
