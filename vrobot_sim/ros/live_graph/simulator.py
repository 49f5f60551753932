"""The simulator of a test's graph. Its argument is a file of pickled settings, so a design may be Python data."""

import logging
import pickle
import sys
from pathlib import Path

from vrobot_sim.program import as_program


def _simulate(handover: Path) -> None:
    from vrobot_sim.ros.graph import on_graph, open_sim_node
    from vrobot_sim.sim.startup import prepare_runner

    settings = pickle.loads(handover.read_bytes())
    with open_sim_node() as node:
        runner = prepare_runner(settings)
        runner.stop_on_signals()
        with on_graph(node, runner, settings):
            runner.run()


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    with as_program():
        _simulate(Path(sys.argv[1]))
