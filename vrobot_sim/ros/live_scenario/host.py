"""The process of a live case. Its argument is the case's folder."""

import sys
from pathlib import Path

from vrobot_sim.program import as_program

if __name__ == "__main__":
    with as_program():
        from vrobot_sim.ros.live_scenario.case import perform_order

        perform_order(Path(sys.argv[1]))
