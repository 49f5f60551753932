"""The calls of `sim/calls.py` as services: a request becomes a command, and its answer or its error a response."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rclpy.node import Node
from vrobot_msgs.msg import Result

from vrobot_sim.errors import DesignError, UnknownNameError, VrobotError
from vrobot_sim.ros.fields import fill, to_data
from vrobot_sim.ros.spinning import interface
from vrobot_sim.sim.calls import TRIGGER, Call
from vrobot_sim.sim.commands import Command, WrongTypeError, as_data
from vrobot_sim.sim.jobs import ShuttingDownError
from vrobot_sim.sim.runner import Runner

_CODES = (
    (WrongTypeError, Result.WRONG_TYPE),
    (UnknownNameError, Result.UNKNOWN_NAME),
    (DesignError, Result.BAD_DESIGN),
    (ShuttingDownError, Result.SHUTTING_DOWN),
    (VrobotError, Result.REFUSED),
)
"""The first that fits an error counts."""

Perform = Callable[[Call, Mapping[str, Any]], tuple[Any, list[str]]]
"""Carries out a call with its arguments, and returns the answer and any warnings. Raises `VrobotError`."""


def perform(runner: Runner, call: Call, arguments: Mapping[str, Any]) -> tuple[Any, list[str]]:
    """Have the runner carry out a call, and wait for it."""
    return runner.ask(Command(call.name, arguments, f"the ROS service {call.name}"))


def offer(node: Node, call: Call, carry_out: Perform, robot_prefix: str = "") -> Any:
    """Create a call's service, and return it."""
    callback = partial(_respond, node, call, carry_out)
    return node.create_service(interface(call.type_name), call.service_name(robot_prefix), callback)


def _respond(node: Node, call: Call, carry_out: Perform, request: Any, response: Any) -> Any:
    try:
        answer, warnings = carry_out(call, _arguments(call, request))
    except VrobotError as error:
        code = next(code for kind, code in _CODES if isinstance(error, kind))
        sentence = str(error)
    else:
        code, sentence, fields = Result.OK, " ".join(warnings), _response_fields(call, answer)
        for robot in [fields["robot"]] if "robot" in fields else fields.get("robots", []):
            robot["ros_namespace"] = f"{node.get_namespace().rstrip('/')}/{robot['ros_namespace']}".rstrip("/")
        fill(response, fields)
    sentence = sentence.encode(errors="replace").decode()  # It may list files whose names are not UTF-8.
    if call.type_name == TRIGGER:
        return fill(response, {"success": code == Result.OK, "message": sentence})
    return fill(response, {"result": {"code": code, "message": sentence}})


def _arguments(call: Call, request: Any) -> dict[str, Any]:
    """An optional field that still has its default is left out."""
    given, blank = to_data(request), to_data(type(request)())
    return {name: given[name] for name, _, optional, _ in call.parameters if not optional or given[name] != blank[name]}


def _response_fields(call: Call, answer: Any) -> Mapping[str, Any]:
    return {call.answer: as_data(answer)} if call.answer else as_data(answer) or {}
