"""Between plain data and the fields of rclpy's messages."""

from collections.abc import Mapping
from typing import Any

from vrobot_sim.ros.spinning import interface


def to_data(value: Any) -> Any:
    """Return a message, or one of its fields, as data that JSON can hold."""
    if hasattr(value, "get_fields_and_field_types"):
        return {name: to_data(getattr(value, name)) for name in value.get_fields_and_field_types()}
    if isinstance(value, list):
        return [to_data(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def fill(message: Any, data: Mapping[str, Any]) -> Any:
    """Set a message's fields, and return it. A field whose value is None stays as it is."""
    for name, value in data.items():
        if isinstance(value, Mapping):
            fill(getattr(message, name), value)
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            item_type = message.get_fields_and_field_types()[name].removeprefix("sequence<").removesuffix(">")
            kind = interface(item_type.replace("/", "/msg/"))
            setattr(message, name, [fill(kind(), item) for item in value])
        elif value is not None:
            setattr(message, name, _as_field(getattr(message, name), to_data(value)))
    return message


def _as_field(present: Any, value: Any) -> Any:
    """rclpy ends the process if it finds an int where it expects a float."""
    return type(present)(value) if isinstance(present, bool | int | float) else value
