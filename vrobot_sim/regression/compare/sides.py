"""One of the two bags, with its own clock."""

from dataclasses import dataclass

from vrobot_sim.regression.bags.reading import Bag
from vrobot_sim.regression.run_file import Run
from vrobot_sim.sim.clock import NANOSECONDS


@dataclass(frozen=True)
class Side:
    label: str
    bag: Bag
    run: Run | None
    """None if vrobot did not record it."""
    start_ns: int
    """The log time from which time is counted."""

    def step_at(self, time_ns: int) -> int | None:
        return None if self.run is None else round(time_ns * self.run.rate / NANOSECONDS)


Sides = tuple[Side, Side]
