"""What came of one case."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vrobot_sim.design.visuals import Moment
from vrobot_sim.regression.packing import Files

Status = Literal["passed", "failed", "error"]

BAG, PICTURE, LOG, REPORT = "bag", "picture.png", "program.log", "report.html"


class Verdict(NamedTuple):
    """Whether one expectation was met, or how the program went wrong."""

    name: str
    passed: bool
    text: str
    time: float
    figure: str = ""
    """What was measured, for a table."""
    line: int | None = None


class View(NamedTuple):
    """What the picture of a case shows."""

    moment: Moment
    caption: str


@dataclass
class Outcome:
    """All but `seconds` is the same wherever a case without a program runs."""

    verdicts: list[Verdict] = field(default_factory=list)
    error: str | None = None
    """Why it could not be judged."""
    is_cut_short: bool = False
    """Whether a failure ended the run, so that some expectations were not judged."""
    notes: list[str] = field(default_factory=list)
    time: float = 0.0
    """Simulated seconds."""
    seconds: float = 0.0
    view: View | None = None
    files: Files = field(default_factory=dict)
    """What is to be kept, by relative path."""
    new_golden: Files | None = None
    """The bag that is to be the golden one from now on."""

    @property
    def failures(self) -> list[Verdict]:
        return sorted((verdict for verdict in self.verdicts if not verdict.passed), key=lambda verdict: verdict.time)

    @property
    def status(self) -> Status:
        return "error" if self.error is not None else "failed" if self.failures else "passed"
