"""Messages from what a test gives. Each field is checked, because rclpy ends the process on one of the wrong type."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from vrobot_sim.errors import CommandError, UnknownNameError, suggest
from vrobot_sim.ros.spinning import interface


def message_class(kind: Any) -> Any:
    """Take a class or its name."""
    try:
        found = interface(kind) if isinstance(kind, str) else kind
    except (AttributeError, ImportError, ValueError):
        found = None
    if not (isinstance(found, type) and hasattr(found, "get_fields_and_field_types")):
        raise CommandError(f"{kind!r} is not a type of message that is installed, as 'std_msgs/msg/String' is.")
    return found


def build(kind: Any, fields: Mapping[str, Any], label: str) -> Any:
    """Return a message with some fields. One that is a message may be a mapping, and a float may be any number."""
    message, types = kind(check_fields=True), kind.get_fields_and_field_types()
    for name, value in fields.items():
        if name not in types:
            raise UnknownNameError(f"{label} has no field {name!r}. {suggest(name, types)}")
        item_type = re.split(r"[,>\[]", types[name].removeprefix("sequence<"))[0]
        try:
            setattr(message, name, _converted(item_type, value))
        except (AssertionError, OverflowError, TypeError, ValueError):
            raise CommandError(f"The field {name!r} of {label} is a {types[name]}, not {value!r}.") from None
    return message


def _converted(item_type: str, value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_converted(item_type, item) for item in value]
    if isinstance(value, Mapping) and "/" in item_type:
        return build(interface(item_type.replace("/", "/msg/")), value, item_type)
    return float(value) if item_type in ("float", "double") and isinstance(value, Real) else value
