"""Files of ROS parameters: reading them as people write them, and writing them as ROS reads them."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import read_text
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.design.yaml_tree import YamlMapping

Scalar = bool | int | float | str
Value = Scalar | list[Scalar]
Parameters = dict[str, Value]
"""One node's, by their dotted names."""
Settings = dict[str, Parameters]
"""By node, as in `amcl` or `local_costmap/local_costmap`."""

_MARK = "ros__parameters"
_BOOLEANS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
_WHOLE = re.compile(r"[-+]?\d{1,18}")
_REAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class Entry(NamedTuple):
    """One parameter in a file. Its type is settled only by what it replaces."""

    nodes: str
    """A node's name, perhaps with a namespace or with wildcards."""
    name: str
    written: object
    file: str
    line: int

    def error(self, cause: str) -> FileError:
        return FileError(Mistake(cause, self.file, self.line, self.name))

    def value(self, like: Value | None = None) -> Value:
        """Return it in the type of `like`. Nav2 dies of a 1 where it wants 1.0."""
        written = self.written
        if isinstance(written, list) and self.name == "footprint":
            return re.sub("['\"]", "", str(written))  # Nav2 takes the corners as text.
        if like is not None and isinstance(like, list) != isinstance(written, list):
            raise self.error(f"expected {'a list' if isinstance(like, list) else 'one value'}, such as {_text(like)}.")
        if not isinstance(written, list):
            return self._scalar(written, like)
        items = [self._scalar(item, like[0] if isinstance(like, list) and like else None) for item in written]
        kinds = set(map(type, items))
        if kinds == {int, float}:
            return list(map(float, items))
        return items if len(kinds) <= 1 else list(map(str, written))

    def _scalar(self, written: object, like: Value | None) -> Scalar:
        if not isinstance(written, str):
            raise self.error("it has no value." if written is None else "a list can hold only numbers or words.")
        found = written if isinstance(like, str) else _typed(written)
        if type(like) is float and type(found) is int:
            return float(found)
        if type(like) is int and type(found) is float and found.is_integer():
            return int(found)
        if like is not None and type(found) is not type(like):
            raise self.error(f"expected {_KINDS[type(like)]}, not {written!r}.")
        return found


def _typed(text: str) -> Scalar:
    if _WHOLE.fullmatch(text):
        return int(text)
    if _REAL.fullmatch(text) or re.fullmatch(r"[-+]?\.inf", text, re.IGNORECASE):
        return float(text.lower().replace(".inf", "inf"))
    return _BOOLEANS.get(text.lower(), text)


def read_entries(path: Path) -> list[Entry]:
    document = parse_yaml(read_text(path), str(path))
    return [] if document is None else list(_nodes(document, "", str(path), None))


def _nodes(section: object, nodes: str, file: str, line: int | None) -> Iterator[Entry]:
    if not isinstance(section, YamlMapping):
        cause = f"a parameter belongs under its node's name and then {_MARK}, as in amcl: {{{_MARK}: {{z_hit: 0.9}}}}."
        raise FileError(Mistake(cause, file, line))
    for key, value in section.items():
        if key != _MARK or not nodes or not isinstance(value, YamlMapping | None):
            inner = f"{nodes}/{key.strip('/')}" if nodes else key
            yield from _nodes(value if key != _MARK else None, inner, file, section.lines[key])
        elif value is not None:
            yield from _entries(value, nodes, "", file)


def _entries(section: YamlMapping, nodes: str, prefix: str, file: str) -> Iterator[Entry]:
    for key, value in section.items():
        if isinstance(value, YamlMapping):
            yield from _entries(value, nodes, f"{prefix}{key}.", file)
        else:
            yield Entry(nodes, prefix + key, value, file, section.lines[key])


def write_settings(settings: Mapping[str, Parameters], namespace: str, path: Path) -> None:
    lines = []
    for node, parameters in settings.items():
        lines += [f"{namespace}/{node}:", f"  {_MARK}:"]
        lines += [f"    {_key(name)}: {_text(value)}" for name, value in sorted(parameters.items())]
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w.]+", name) else _text(name)


def _text(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, float):
        return np.format_float_positional(value, trim="0") if math.isfinite(value) else str(value).replace("i", ".i")
    return json.dumps(value, ensure_ascii=False)
