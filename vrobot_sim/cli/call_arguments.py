"""The arguments of `vrobot call`, as people type them. A word that starts with one minus is a value, never a flag."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.calls import Call, Parameter

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_INTEGERS = {"id": range(2**63), "steps": range(2**32)}
"""What the fields of the requests can hold. The others are int32."""


def _text(word: str) -> str:
    word.encode()  # A message cannot carry bytes that are no text.
    return word


def _design(word: str) -> str:
    """The simulator may run in another folder, so a path is made absolute. A bare word is left for a template."""
    is_path = os.path.isfile(word) if ":" in word else os.sep in word or bool(os.path.splitext(word)[1])
    return _text(os.path.abspath(os.path.expanduser(word)) if is_path else word)


def _integer(word: str) -> int:
    return int(word, 0 if word[:2].casefold() in ("0x", "0b") else 10)


def _speed(word: str) -> float:
    return math.inf if word.strip().casefold() == "max" else float(word)


_READERS: Mapping[str, tuple[Callable[[str], Any], str]] = {
    "text": (_text, "valid text"),
    "design": (_design, "valid text"),
    "number": (float, "a number"),
    "speed": (_speed, "a multiple of real time, or max"),
    "pose": (float, "numbers"),
    "integer": (_integer, "a whole number"),
    "integers": (_integer, "whole numbers"),
    "boolean": (lambda word: _BOOLEANS[word.casefold()], "true or false"),
}


def _flag(parameter: Parameter) -> str:
    return f"--{parameter.name.replace('_', '-')}"


def _shown(parameter: Parameter) -> str:
    text = {"pose": "X Y [YAW]", "speed": "SPEED|max", "integers": "VALUE..."}.get(
        parameter.kind, parameter.name.upper()
    )
    if parameter.flag:
        text = f"{_flag(parameter)} {'N' if parameter.kind == 'integer' else text}"
    return f"[{text}]" if parameter.optional else text


def usage(call: Call) -> str:
    return " ".join([call.name, *map(_shown, call.parameters)])


def parse_arguments(call: Call, words: Sequence[str]) -> dict[str, Any]:
    """Return the fields of a call's request. Raises `VrobotError`."""
    try:
        arguments, rest = _take_flags(call, words)
        for parameter in call.parameters:
            if parameter.flag or (parameter.optional and not rest):
                continue
            if len(rest) < (2 if parameter.kind == "pose" else 1):
                raise VrobotError(f"{'X or Y' if parameter.kind == 'pose' else parameter.name.upper()} is missing.")
            if parameter.kind == "pose":
                arguments[parameter.name], rest = [_read(parameter, word) for word in rest[:3]], rest[3:]
            elif parameter.kind == "integers":
                arguments[parameter.name], rest = [_read(parameter, word) for word in rest], []
            else:
                arguments[parameter.name] = _read(parameter, rest.pop(0))
        if rest:
            raise VrobotError(f"{rest[0]!r} is one argument too many. Put a name that has spaces in quotes.")
    except VrobotError as error:
        raise VrobotError(f"{error} Usage: vrobot call {usage(call)}") from None
    return arguments


def _take_flags(call: Call, words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    flags = {_flag(parameter): parameter for parameter in call.parameters if parameter.flag}
    arguments, rest, remaining = {}, [], iter(words)
    for word in remaining:
        flag, equals, attached = word.partition("=")
        if not (word.startswith("--") and word[2:3].isalpha()):
            rest.append(word)
        elif flag not in flags:
            raise VrobotError(f"{call.name} has no option {flag}.")
        elif (value := attached if equals else next(remaining, None)) is None:
            raise VrobotError(f"{flag} needs a value.")
        else:
            arguments[flags[flag].name] = _read(flags[flag], value)
    return arguments, rest


def _read(parameter: Parameter, word: str) -> Any:
    read, expected = _READERS[parameter.kind]
    try:
        value = read(word)
    except (KeyError, ValueError):
        raise VrobotError(f"{parameter.name.upper()} must be {expected}, not {word!r}.") from None
    if read is _integer and value not in _INTEGERS.get(parameter.name, range(-(2**31), 2**31)):
        raise VrobotError(f"{parameter.name.upper()} is out of range: {word}.")
    return value
