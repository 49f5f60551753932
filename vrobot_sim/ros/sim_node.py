"""The `sim_node` executable: a simulator that is set up by ROS parameters."""

import logging
import sys
from typing import Any

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.runtime import activate

_BAD_INPUT = 2


class _ToRosLog(logging.Handler):
    def __init__(self, ros_logger: Any) -> None:
        super().__init__()
        self._ros_logger = ros_logger

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy wants each severity logged from a line of its own.
        if record.levelno >= logging.WARNING:
            self._ros_logger.warning(record.getMessage())
        else:
            self._ros_logger.info(record.getMessage())


def _run() -> None:
    activate()
    from rcl_interfaces.msg import ParameterDescriptor

    from vrobot_sim.ros.graph import on_graph, open_sim_node
    from vrobot_sim.sim.checks import logger
    from vrobot_sim.sim.settings import RunSettings
    from vrobot_sim.sim.startup import prepare_runner

    with open_sim_node(sys.argv) as node:
        logger.addHandler(_ToRosLog(node.get_logger()))
        logger.setLevel(logging.INFO)
        defaults, given = RunSettings(), {}
        for name in RunSettings.names():
            default = getattr(defaults, name)
            descriptor = ParameterDescriptor(dynamic_typing=True, read_only=True)
            given[name] = node.declare_parameter(name, "" if default is None else default, descriptor).value
        settings = RunSettings.parse(**given)
        runner = prepare_runner(settings)
        with on_graph(node, runner, settings):
            runner.stop_on_signals()
            logger.info("Simulating %s.", ", ".join(runner.simulation.robots))
            runner.run(settings.duration)


def main() -> None:
    try:
        _run()
    except VrobotError as error:
        print(error, file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
