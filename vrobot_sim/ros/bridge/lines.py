"""The bridge's messages as lines of JSON."""

import json
from collections.abc import Mapping
from typing import Any

from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.ros.bridge.sweeps import Position, Sweep
from vrobot_sim.ros.tf_buffer import SECOND
from vrobot_sim.sim.checks import finite

_DECIMALS = 5
_LONGEST_QUOTE = 40
_KINDS = {str: "text", float: "a number", bool: "true or false"}
_REQUESTS: Mapping[str, Mapping[str, type]] = {
    "move": {"direction": str, "speed": float},
    "position": {"x": float, "y": float, "yaw": float, "frame": str},
    "hold_scans": {"hold": bool},
    "choose": {"robot": str},
}


def line(kind: str, **fields: object) -> bytes:
    return json.dumps({"type": kind, **fields}, separators=(",", ":")).encode() + b"\n"


def scan_line(sweep: Sweep) -> bytes:
    return line(
        "scan",
        time=sweep.stamp / SECOND,
        frame=sweep.frame,
        lidar=sweep.lidar,
        lidar_x=round(sweep.lidar_x, _DECIMALS),
        lidar_y=round(sweep.lidar_y, _DECIMALS),
        distances=sweep.distances.round(_DECIMALS).tolist(),
        bearings=sweep.bearings.round(_DECIMALS).tolist(),
    )


def position_line(position: Position) -> bytes:
    stamp, frame, x, y, yaw = position
    return line("position", time=stamp / SECOND, frame=frame, x=x, y=y, yaw=yaw)


def read_request(data: bytes) -> tuple[str, dict[str, Any]]:
    """Return a client's line as its type and its checked fields. Raises `CommandError`."""
    fields = _decode(data)
    kind = fields.pop("type", None)
    if not isinstance(kind, str) or kind not in _REQUESTS:
        problem = 'A line needs a "type".' if kind is None else f"There is no type {_quote(kind)}."
        raise CommandError(f"{problem} {suggest(_quote(kind), _REQUESTS)}")
    expected = _REQUESTS[kind]
    if kind == "position":
        fields.pop("time", None)  # so that a position that was read can be sent back
        fields.setdefault("frame", "")
    if kind == "move" and str(fields.get("direction")).strip().casefold() == "stop":
        fields["speed"] = 0
    for name in fields:
        if name not in expected:
            raise CommandError(f"A {kind} has no field {_quote(name)}. {suggest(name[:_LONGEST_QUOTE], expected)}")
    for name, wanted in expected.items():
        if name not in fields:
            raise CommandError(f'A {kind} needs "{name}": {_KINDS[wanted]}.')
        fields[name] = _checked(name, fields[name], wanted)
    return kind, fields


def _decode(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data.decode("utf-8-sig"), parse_int=float)
    except UnicodeDecodeError:
        raise CommandError("The line is not UTF-8.") from None
    except json.JSONDecodeError as error:
        raise CommandError(f"The line is not JSON. {error.msg}: column {error.colno}.") from None
    except RecursionError:
        raise CommandError("The line is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise CommandError('A line must be a JSON object, such as {"type": "move", "direction": "stop"}.')
    return fields


def _checked(name: str, value: Any, wanted: type) -> object:
    if wanted is float and type(value) in {int, float}:
        return finite(value, f'"{name}"')
    if type(value) is not wanted or (isinstance(value, str) and not value.strip().isprintable()):
        raise CommandError(f'"{name}" must be {_KINDS[wanted]}, not {_quote(value)}.')
    return value


def _quote(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value[:_LONGEST_QUOTE] if isinstance(value, str) else value)
