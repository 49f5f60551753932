"""Gazebo's <plugin> tags, and the topics that they name."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.names import ROBOT_TOPICS, parse_topic
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.source import attribute, child, children, plain, text_of


def label(plugin: Element) -> str:
    return attribute(plugin, "filename") or attribute(plugin, "name") or "a plugin"


def is_a(plugin: Element, *words: str) -> bool:
    """Return whether the name of a plugin's library, or of its class in gz, has one of some words in it."""
    name = attribute(plugin, "name")
    spelling = plain(attribute(plugin, "filename") + (name if "::" in name else ""))
    return any(word in spelling for word in words)


def remapped(plugin: Element | None, topic: str) -> str:
    """Return the name that a topic of a plugin ends up with, in its namespace and after its remappings."""
    namespace = (text_of(plugin, "ros", "namespace") or text_of(plugin, "robot_namespace")).strip("/")

    def whole(name: str) -> str:
        if name.startswith("~") and plugin is not None:
            name = f"{attribute(plugin, 'name')}/{name.lstrip('~/')}"
        return name if name.startswith("/") else f"/{namespace}/{name}".replace("//", "/")

    for rule in children(child(plugin, "ros"), "remapping argument"):
        if (found := re.search(r"(\S+?)\s*:=\s*(\S+)", rule.text or "")) and whole(found[1]) == whole(topic):
            return whole(found[2])
    return whole(topic)


class TopicNames:
    """Hands out the topics that a URDF asks for, each once."""

    def __init__(self, notes: Notes) -> None:
        self._notes, self._taken = notes, set(ROBOT_TOPICS)

    def claim(self, wanted: Iterable[str], owner: str, usual: str = "") -> list[str] | str | None:
        names = []
        for given in dict.fromkeys(name.strip("/") for name in wanted if name.strip("/") not in ("", usual)):
            try:
                name = parse_topic(given)
            except InvalidValueError:
                self._notes.add("ignored", "Topics whose names ROS 2 does not allow: {}.", f"{given} of {owner}")
                continue
            if name in self._taken:
                self._notes.add(
                    "warning", "These topics are in use already, so are left out: {}.", f"{name} of {owner}"
                )
            else:
                self._taken.add(name)
                names.append(name)
        return names if names[1:] else next(iter(names), None)
