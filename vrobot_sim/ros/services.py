"""The services of the whole simulation, under `/sim/`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner


def serve_simulation(node: Node, runner: Runner) -> None:
    actions: dict[str, Callable[[], object]] = {
        "pause": partial(runner.set_paused, True),
        "resume": partial(runner.set_paused, False),
        "reset": partial(runner.apply, Command("reset_simulation")),
    }
    for name, action in actions.items():
        node.create_service(Trigger, f"/sim/{name}", partial(_trigger, runner, action))


def _trigger(runner: Runner, action: Callable[[], object], _request: Any, response: Any) -> Any:
    error = runner.call(action).exception()
    response.success, response.message = error is None, "" if error is None else str(error)
    return response
