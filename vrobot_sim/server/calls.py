"""The calls of the API: those of `sim/calls.py`, and one for each topic that a simulator listens to."""

import asyncio
import math
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model

from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.messages.outputs import robot_prefix
from vrobot_sim.server.designer.workspace import Workspace
from vrobot_sim.server.live import Live
from vrobot_sim.server.replies import RefusalError
from vrobot_sim.sim.calls import CALLS, Call
from vrobot_sim.sim.commands import Command, as_data
from vrobot_sim.sim.places import as_pose
from vrobot_sim.sim.robot import Robot
from vrobot_sim.sim.signals.terminals import LARGEST
from vrobot_sim.sim.simulation import Simulation

_LONGEST_NAME, _MOST_ITEMS = 4096, 10_000
_DOCUMENTS = ("design", "text")
"""The arguments that hold a whole file, which has the limits of a file."""
_KINDS: Mapping[str, Any] = {
    "text": str,
    "design": str,
    "number": float,
    "integer": Annotated[int, Field(gt=-(2**63), lt=2**63)],
    "integers": list[int],
    "boolean": bool,
    "pose": list[float],
    "speed": Annotated[float | Literal["max"], AfterValidator(lambda speed: math.inf if speed == "max" else speed)],
}
_ROBOT, _PORT = {"robot": (str, None)}, {"board": (_KINDS["integer"], 0), "port": (str, ...)}


class _Entry(NamedTuple):
    summary: str
    fields: Mapping[str, tuple[Any, Any]]
    """Each argument's type and default. One whose default is None is left out unless it is given."""


def _entry(call: Call) -> _Entry:
    fields = {each.name: (_KINDS[each.kind], None if each.optional else ...) for each in call.parameters}
    return _Entry(call.summary, (_ROBOT if call.is_for_a_robot else {}) | fields)


_SPEEDS = dict.fromkeys(("forward", "sideways", "turn"), (float, 0.0))
_ENDS = dict.fromkeys(("output", "input"), (str, ...))
_Signal = bool | float | list[float]
_ENTRIES = {name: _entry(call) for name, call in CALLS.items()} | {
    "servo": _Entry(
        "Write to a servo port, as /servo does.",
        _PORT | {"position": (float, 0.0), "speed": (float, -1.0), "release": (bool, False)},
    ),
    "pwm": _Entry("Write a duty in percent, as /pwm does.", _PORT | {"duty": (float, ...)}),
    "digital": _Entry("Write a level, as /digital does.", _PORT | {"high": (bool, ...)}),
    "cmd_vel": _Entry(
        "Drive at m/s and rad/s, until the timeout in simulated seconds; 0 is never.",
        _ROBOT | _SPEEDS | {"timeout": (Annotated[float, Field(ge=0)], None)},
    ),
    "joint_commands": _Entry(
        "Send joints to positions or velocities, in metres and radians.",
        _ROBOT | {"names": (list[str], ...), "positions": (list[float], []), "velocities": (list[float], [])},
    ),
    "connect": _Entry(
        "Connect an output to an input, each as object.signal.",
        _ENDS | dict.fromkeys(("gain", "offset", "min", "max"), (float, None)),
    ),
    "disconnect": _Entry("End a connection.", _ENDS),
    "get_signal": _Entry("Read an output.", {"output": (str, ...)}),
    "set_signal": _Entry("Give an input a value once.", {"input": (str, ...), "value": (_Signal, ...)}),
    "set_gamepad": _Entry(
        "Give the gamepad's outputs. Those left out are silent.", {"values": (dict[str, _Signal], ...)}
    ),
    "operate_recorder": _Entry("Have the recorder record, play, loop or stop.", {"operation": (str, ...)}),
    "remove_channel": _Entry("Remove a channel of the recorder.", {"name": (str, ...)}),
    "send_goal": _Entry(
        "Send Nav2 a goal in the world.", _ROBOT | {"x": (float, ...), "y": (float, ...), "yaw": (float, 0.0)}
    ),
}


def list_calls() -> dict[str, object]:
    return {
        name: {"summary": entry.summary, "arguments": _model(name).model_json_schema()}
        for name, entry in _ENTRIES.items()
    }


@cache
def _model(name: str) -> type[BaseModel]:
    fields: dict[str, Any] = dict(_ENTRIES[name].fields)
    return create_model(name, __config__=ConfigDict(strict=True, extra="forbid", allow_inf_nan=False), **fields)


def check_arguments(name: object, given: object) -> dict[str, Any]:
    """A wrong type must never reach the simulation, where it would end the run."""
    if not isinstance(name, str) or name not in _ENTRIES:
        raise RefusalError("not_found", f"There is no call named {name!r}. {suggest(name, _ENTRIES)}")
    try:
        checked = _model(name).model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0] if first["loc"] else "arguments"
        cause = f"{first['msg'].lower()}."
        if first["type"] == "extra_forbidden":
            cause = f"there is no such argument. {suggest(key, _ENTRIES[name].fields)}"
        raise RefusalError("bad_request", f"{name}: {key}: {cause}") from None
    for key, value in checked:
        if key not in _DOCUMENTS and (limit := _limit_passed_by(value)):
            raise RefusalError("bad_request", f"{name}: {key}: {limit}.")
    return {key: value for key, value in checked if value is not None}


def _limit_passed_by(value: object) -> str | None:
    """Beyond these a call would overflow, or keep time standing for seconds. Only the speed "max" is infinite."""
    if isinstance(value, float) and LARGEST < abs(value) < math.inf:
        return f"a number is within ±{LARGEST:g}"
    if isinstance(value, str) and len(value) > _LONGEST_NAME:
        return f"a name has {_LONGEST_NAME:,} characters at most"
    if not isinstance(value, list | dict):
        return None
    if len(value) > _MOST_ITEMS:
        return f"the most is {_MOST_ITEMS:,} items"
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return next(filter(None, map(_limit_passed_by, items)), None)


async def perform(live: Live, name: str, arguments: Mapping[str, Any], sender: str) -> tuple[Any, list[str]]:
    """Carry out a call whose arguments are checked, and return its answer and its warnings."""
    confined: AbstractContextManager[None] = nullcontext()
    if "design" in arguments:
        workspace = await live.call(partial(Workspace, live.simulation, live.run.settings))
        confined = await asyncio.to_thread(workspace.confined)

    def apply() -> tuple[Any, list[str]]:
        with confined:
            return _apply(live, name, dict(arguments), sender)

    answer, warnings = await live.call(apply)
    return as_data(answer), warnings


def _robot(simulation: Simulation, name: str | None) -> Robot:
    """A robot that is being driven when it is renamed must still hear that it is to stop."""
    if name is None:
        return simulation.robot
    return simulation.robots[name if name in simulation._rigs else simulation._fleet.renamed.get(name, name)]


def _apply(live: Live, name: str, arguments: dict[str, Any], sender: str) -> tuple[Any, list[str]]:
    if "robot" in _ENTRIES[name].fields:
        robot = _robot(live.simulation, arguments.get("robot"))
        arguments["robot"] = robot.name
    if name == "cmd_vel":
        arguments.setdefault("timeout", live.run.settings.cmd_vel_timeout)
    if name != "send_goal":
        return live.run.runner.carry_out(Command(name, arguments, sender))
    if live.run.navigator is None:
        raise CommandError("This simulator runs without ROS, so there is no Nav2 to send a goal to.")
    live.run.navigator.send_goal(robot_prefix(robot._rig), as_pose([arguments[key] for key in ("x", "y", "yaw")]))
    return None, []
