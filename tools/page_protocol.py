"""Writes the page's types, web/src/api/protocol.ts, from vrobot_sim/server/protocol.py."""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from vrobot_sim.cell import report
from vrobot_sim.server import protocol

TARGET = Path(__file__).resolve().parents[1] / "web" / "src" / "api" / "protocol.ts"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"}


def typescript(kind):
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, inner))
    if origin in (Union, UnionType):
        return " | ".join(map(typescript, inner))
    if origin is tuple:
        return f"[{', '.join(map(typescript, inner))}]"
    if origin in (list, dict):
        return f"{'Array' if origin is list else 'Record'}<{', '.join(map(typescript, inner))}>"
    return kind.__name__ if is_typeddict(kind) else PLAIN[kind]


def text():
    blocks = ["// Written by tools/page_protocol.py from vrobot_sim/server/protocol.py, which explains each field.\n"]
    for kind in filter(is_typeddict, (vars(report) | vars(protocol)).values()):
        fields = "".join(f"  {name}: {typescript(field)};\n" for name, field in get_type_hints(kind).items())
        blocks.append(f"export interface {kind.__name__} {{\n{fields}}}\n")
    return "\n".join(blocks)


if __name__ == "__main__":
    TARGET.write_text(text(), encoding="utf-8")
