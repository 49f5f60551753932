"""The `sim_node` executable: a simulator that is set up by ROS parameters."""

import sys
from contextlib import ExitStack

from vrobot_sim.program import as_program
from vrobot_sim.ros.runtime import activate


def _run() -> None:
    activate()
    from rcl_interfaces.msg import ParameterDescriptor

    from vrobot_sim.ros.graph import on_graph, open_sim_node
    from vrobot_sim.ros.page_navigation import PageNavigator
    from vrobot_sim.ros.spinning import log_through
    from vrobot_sim.server.page import open_page
    from vrobot_sim.server.settings import WebSettings
    from vrobot_sim.sim.checks import logger
    from vrobot_sim.sim.settings import RunSettings
    from vrobot_sim.sim.startup import prepare_runner

    with open_sim_node(sys.argv) as node:
        log_through(node)

        def parameter(name: str, default: object = None) -> object:
            descriptor = ParameterDescriptor(dynamic_typing=True, read_only=True)
            return node.declare_parameter(name, "" if default is None else default, descriptor).value

        settings = RunSettings.parse(
            **{name: parameter(name, getattr(RunSettings, name)) for name in RunSettings.names()}
        )
        with ExitStack() as stack:
            page = stack.enter_context(open_page(WebSettings.parse(parameter("host"), parameter("web_port"))))
            runner = prepare_runner(settings)
            navigator = PageNavigator(node) if page else None
            if settings.record:
                from vrobot_sim.regression.recording import recording

                stack.enter_context(recording(runner, settings))
            stack.enter_context(on_graph(node, runner, settings))
            if page:
                stack.enter_context(page.serving(runner, settings, navigator))
                logger.info("Watch, drive and design it at %s", page.address)
            runner.stop_on_signals()
            logger.info("Simulating %s.", ", ".join(runner.simulation.robots))
            runner.run(settings.duration)


def main() -> None:
    with as_program():
        _run()


if __name__ == "__main__":
    main()
