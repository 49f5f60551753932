"""`TOPIC:FIELD`, as rules name what they are about."""

import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from vrobot_sim.errors import VrobotError
from vrobot_sim.messages.outputs import absolute_name
from vrobot_sim.regression.compare.fields import Field, Indices

LOG_TIME = "log_time"
"""Stands for when a message was recorded, as if it were a field. No wildcard matches it."""

_COLON = re.compile(r":(?![^\[]*\])")
_STEP = re.compile(r"([\w*?]+)(?:\[(?:\*?|([0-9]+)|([0-9]*):([0-9]*))\])?")


class RuleError(VrobotError):
    """A tolerance, an ignore or a choice of topics makes no sense, or has nothing to apply to."""


class Match(NamedTuple):
    is_named: bool
    """Whether the pattern names the field itself, rather than something that holds it."""
    items: dict[int, range]
    """The items that it is limited to, by the depth of their array."""

    def covers(self, indices: Indices) -> bool:
        return all(depth < len(indices) and indices[depth] in items for depth, items in self.items.items())


@dataclass(frozen=True)
class Pattern:
    text: str
    topic: str = "*"
    steps: tuple[tuple[str, range | None], ...] = ()
    """A glob for each name of the field, and the items that are meant. No steps mean the whole message."""
    is_ambiguous: bool = False
    """One bare word is a topic if there is such a topic, and else a field."""

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        topic, *field = (part.strip() for part in _COLON.split(text, maxsplit=1))
        if not field and "/" not in topic and (topic == LOG_TIME or "." in topic or "[" in topic):
            topic, field = "", [topic]
        if any(field):
            return cls(text, topic or "*", tuple(_step(step, text) for step in field[0].split(".")))
        if not topic:
            raise RuleError(f"{text!r} names no topic and no field. Write TOPIC, FIELD or TOPIC:FIELD.")
        return cls(text, topic, is_ambiguous=not field and bool(_STEP.fullmatch(topic)))

    @property
    def is_log_time(self) -> bool:
        return self.steps == ((LOG_TIME, None),)

    def among(self, topics: Collection[str]) -> "Pattern":
        if self.is_ambiguous and not any(map(self.matches_topic, topics)):
            return replace(self, topic="*", steps=((self.topic, None),))
        return self

    def matches_topic(self, name: str) -> bool:
        name = absolute_name(name)
        return fnmatchcase(name, self.topic) or fnmatchcase(name, f"/{self.topic}")

    def matches(self, field: Field) -> Iterator[Match]:
        """Yield each way in which the steps are consecutive names on the way to a field."""
        if not self.steps:
            yield Match(False, {})
            return
        for start in range(len(field.names) - len(self.steps) + 1):
            steps = list(enumerate(self.steps, start))
            if all(fnmatchcase(field.names[at], glob) for at, (glob, _) in steps):
                limits = {at: items for at, (_, items) in steps if items is not None}
                if limits.keys() <= set(field.arrays):
                    by_depth = {field.arrays.index(at): items for at, items in limits.items()}
                    yield Match(start + len(steps) == len(field.names), by_depth)


def _step(step: str, text: str) -> tuple[str, range | None]:
    if not (found := _STEP.fullmatch(step.strip())):
        raise RuleError(
            f"{text!r}: {step!r} is not a field's name. Write it as in pose.position.x, ranges[3] or ranges[0:90]."
        )
    glob, index, start, stop = found.groups()
    if index:
        return glob, range(int(index), int(index) + 1)
    if start is not None and not (items := range(int(start or 0), int(stop or sys.maxsize))):
        raise RuleError(f"{text!r}: {step!r} has no items in it. The first index counts, and the second does not.")
    return glob, None if start is None else items
