"""The services and the action of `simulation_interfaces`, if that package is installed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.task import Future

from vrobot_sim.messages.standard.results import FAILED, OK, Fields, attempt, result
from vrobot_sim.ros.fields import fill, to_data
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.stepping import step_in_turns

_PACKAGE = "simulation_interfaces"


def offer_standard(node: Node, runner: Runner, after_each: Callable[[], None]) -> None:
    """Offer what the installed release defines. `after_each` is called before a response goes out."""
    if not (types := _installed_types()):
        return
    from vrobot_sim.messages.standard.table import STEP_ACTION, responders, standard_name

    if STEP_ACTION in types:
        _StepServer(node, runner, types[STEP_ACTION], standard_name(STEP_ACTION))
    for name, answer in responders(runner, types).items():
        node.create_service(types[name], standard_name(name), partial(_respond, answer, after_each))


def _installed_types() -> Mapping[str, Any]:
    # A folder of its source, in the working directory, would be found as a package with no origin.
    if (spec := find_spec(_PACKAGE)) is None or spec.origin is None:
        return {}
    from rclpy.type_support import check_for_type_support

    from vrobot_sim.messages.standard.table import TYPES

    try:
        defined = {**vars(import_module(f"{_PACKAGE}.srv")), **vars(import_module(f"{_PACKAGE}.action"))}
        types = {name: defined[name] for name in TYPES if name in defined}
        for each in types.values():
            check_for_type_support(each)
    except Exception as error:  # noqa: BLE001 - one that was built for another ROS or Python fails in many ways
        logger.warning("%s is installed but cannot be loaded, so its services are left out: %s", _PACKAGE, error)
        return {}
    return types


def _respond(answer: Callable[[Fields], Fields], after: Callable[[], None], request: Any, response: Any) -> Any:
    fields = answer(to_data(request))
    if "spawnables" in fields and _has_resources():
        fields = {**fields, "spawnables": [_as_resource(**each) for each in fields["spawnables"]]}
    after()
    return fill(response, fields)


def _has_resources() -> bool:
    """Since 2.0 a spawnable has its uri in a resource."""
    return hasattr(import_module(f"{_PACKAGE}.msg").Spawnable, "entity_resource")


def _as_resource(uri: str, **others: Any) -> Fields:
    return {"entity_resource": {"uri": uri}, **others}


class _StepServer:
    """Takes one goal at a time. The executor is free meanwhile, so a goal can be cancelled and commands arrive."""

    def __init__(self, node: Node, runner: Runner, action: Any, name: str) -> None:
        from rclpy.action import ActionServer, CancelResponse

        self._runner, self._action = runner, action
        self._busy = False
        ActionServer(node, action, name, self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT)

    async def _execute(self, goal: Any) -> Any:
        if self._busy:
            fields: Fields = result(FAILED, "Another goal is stepping. Wait for it, or cancel it.")
        else:
            self._busy = True
            fields = await self._step(goal)
            self._busy = False
        if fields["result"]["result"] == OK:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return fill(self._action.Result(), fields)

    async def _step(self, goal: Any) -> Fields:
        steps, ended = goal.request.steps, Future()

        def report(done: int) -> None:
            with suppress(rclpy_implementation.RCLError):  # Feedback may be lost, as any topic's messages may.
                goal.publish_feedback(self._action.Feedback(completed_steps=done, remaining_steps=steps - done))

        def outcome() -> Fields:
            done = stepping.result()
            return result() if done == steps else result(FAILED, f"It was cancelled after {done} of {steps} steps.")

        stepping = step_in_turns(self._runner, steps, report, lambda: goal.is_cancel_requested)
        stepping.add_done_callback(ended.set_result)
        await ended
        return attempt(outcome)
