"""`vrobot repair`: finish a bag whose recording was cut off."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def repair(bag: Annotated[Path, Argument(metavar="BAG", help="The bag's folder.", show_default=False)]) -> None:
    """Finish a bag that a kill or a full disk cut off."""
    from vrobot_sim.regression.bags.repair import repair as finish
    from vrobot_sim.sim.clock import NANOSECONDS

    if (files := finish(bag.expanduser())) is None:
        print(f"{bag} is finished already. Nothing was changed.")
        return
    count = sum(each.counts.total() for each in files.values())
    seconds = max(each.end for each in files.values()) / NANOSECONDS
    print(f"Finished {bag}: {count:,} messages, up to {seconds:,.2f} s.")
