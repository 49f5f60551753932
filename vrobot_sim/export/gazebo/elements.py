"""Nested settings as XML elements."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

from vrobot_sim.design.urdf_writer import numbers

Tags = Mapping[str, object]
"""Elements by tag: a mapping for one with children, a list for several alike, or else its text."""


def fill(parent: Element, tags: Tags) -> None:
    """A tag that starts with @ is an attribute."""
    for tag, given in tags.items():
        for value in given if isinstance(given, list) else [given]:
            if tag.startswith("@"):
                parent.set(tag[1:], str(value))
            elif isinstance(value, Mapping):
                fill(SubElement(parent, tag), value)
            else:
                SubElement(parent, tag).text = numbers(value) if isinstance(value, float) else str(value)
