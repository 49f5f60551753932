"""The `sim_node` executable: a simulator that is set up by ROS parameters."""

import sys
from contextlib import ExitStack

from vrobot_sim.program import as_program
from vrobot_sim.ros.runtime import activate


def _run() -> None:
    activate()
    from rcl_interfaces.msg import ParameterDescriptor

    from vrobot_sim.ros.graph import on_graph, open_sim_node
    from vrobot_sim.ros.spinning import log_through
    from vrobot_sim.sim.checks import logger
    from vrobot_sim.sim.settings import RunSettings
    from vrobot_sim.sim.startup import prepare_runner

    with open_sim_node(sys.argv) as node:
        log_through(node)
        defaults, given = RunSettings(), {}
        for name in RunSettings.names():
            default = getattr(defaults, name)
            descriptor = ParameterDescriptor(dynamic_typing=True, read_only=True)
            given[name] = node.declare_parameter(name, "" if default is None else default, descriptor).value
        settings = RunSettings.parse(**given)
        runner = prepare_runner(settings)
        with ExitStack() as stack:
            if settings.record:
                from vrobot_sim.regression.recording import recording

                stack.enter_context(recording(runner, settings))
            stack.enter_context(on_graph(node, runner, settings))
            runner.stop_on_signals()
            logger.info("Simulating %s.", ", ".join(runner.simulation.robots))
            runner.run(settings.duration)


def main() -> None:
    with as_program():
        _run()


if __name__ == "__main__":
    main()
