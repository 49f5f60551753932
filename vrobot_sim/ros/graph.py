"""A running simulation's place on the ROS graph."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter

from vrobot_sim.errors import RosError
from vrobot_sim.messages.feed import Feed
from vrobot_sim.ros.endpoints import Endpoints
from vrobot_sim.ros.publishing import Publishers
from vrobot_sim.ros.rivalry import Rivalry, refuse_second_clock
from vrobot_sim.ros.spinning import open_node, spinning
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings

_POLL_PERIOD = 0.1
_HEAD_START = 1.5


@contextmanager
def on_graph(node: Node, runner: Runner, settings: RunSettings) -> Iterator[None]:
    """Give a runner its topics and services for as long as this lasts."""
    refuse_second_clock(node, own_clocks=0)
    rivalry, publishers = Rivalry(node), Publishers(node, Feed(runner.simulation, settings.state_rate))
    runner.observers.append(publishers)
    endpoints = Endpoints(node, runner, publishers, settings.cmd_vel_timeout)

    def poll() -> None:
        try:
            rivalry.poll()
        except RosError as error:
            runner.stop(error)
        endpoints.poll()

    node.create_timer(_POLL_PERIOD, poll, clock=Clock(clock_type=ClockType.STEADY_TIME))
    # The runner closes first, even if it never ran, to free a callback that waits for it.
    with spinning(node, runner.stop), closing(runner):
        yield


@contextmanager
def publishing_only(runner: Runner, settings: RunSettings) -> Iterator[None]:
    """Put a run on the graph that nobody there can steer. It starts once those who are waiting have been found."""
    with open_sim_node() as node:
        publishers = Publishers(node, Feed(runner.simulation, settings.state_rate))
        runner.observers.append(publishers)
        with spinning(node, runner.stop):
            time.sleep(_HEAD_START)
            refuse_second_clock(node, own_clocks=1)
            yield


def open_sim_node(arguments: Sequence[str] = ()) -> AbstractContextManager[Node]:
    """Open the simulator's node. Do it before loading the simulation, so that discovery goes on meanwhile."""
    # It is the source of simulated time, so it never follows /clock, whatever a launch file sets for all nodes.
    return open_node("sim_node", arguments, parameter_overrides=[Parameter("use_sim_time", value=False)])
