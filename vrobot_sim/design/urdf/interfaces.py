"""What <ros2_control> and <transmission> say of single joints."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from vrobot_sim.design.urdf.source import Source, attribute, children, text_of


class Interface(NamedTuple):
    command: str | None = None
    """position or velocity."""
    top_speed: float | None = None
    home: float | None = None


def read_interfaces(source: Source) -> dict[str, Interface]:
    found = {}
    for transmission in source.root.iterfind("transmission"):
        for joint in children(transmission, "joint"):
            kind = text_of(joint, "hardware_interface").casefold()
            found[attribute(joint, "name")] = Interface(
                next((it for it in ("position", "velocity") if it in kind), None)
            )
    for joint in source.root.iterfind("ros2_control/joint"):
        commands, states = (_by_name(joint, f"{kind}_interface") for kind in ("command", "state"))
        command = next((kind for kind in ("position", "velocity") if kind in commands), None)
        top_speed = _parameter(commands.get("velocity"), "max")
        home = _parameter(states.get("position"), "initial_value")
        found[attribute(joint, "name")] = Interface(command, top_speed if top_speed and top_speed > 0 else None, home)
    return found


def _by_name(parent: Element, tag: str) -> dict[str, Element]:
    return {attribute(each, "name").casefold(): each for each in children(parent, tag)}


def _parameter(interface: Element | None, name: str) -> float | None:
    """Each hardware plugin reads these in its own way, so one that is no number is no mistake."""
    try:
        value = float(text_of(_by_name(interface, "param").get(name))) if interface is not None else None
    except ValueError:
        return None
    return value if value is not None and abs(value) < 1e5 else None
