"""How design names become ROS names, and the ROS names that a design gives outright."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Annotated

from pydantic import PlainValidator, WithJsonSchema

from vrobot_sim.design.model import InvalidValueError, fold, quote
from vrobot_sim.design.values import parse_name

ROBOT_TOPICS = frozenset(
    {"cmd_vel", "joint_commands", "odom", "ground_truth", "joint_states", "robot_description", "tf", "tf_static"}
    | {"clock", "ports", "servo", "pwm", "digital", "world/markers", "rosout", "parameter_events"}
)
"""The topics that are there whatever devices a lone robot has."""

_TOPIC = re.compile(r"(?=.{1,150}$)(?!.*__)[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_LONGEST = 60  # A topic's whole name, with its namespace, must fit in about 240 characters.


def ros_name(design_name: str) -> str:
    """Return a name in snake case that is valid in a topic, a frame and a namespace.

    Accents are dropped, and a letter of another script is written as its code point, such as `u8f2a`.
    """
    plain = "".join(
        character for character in unicodedata.normalize("NFKD", design_name) if not unicodedata.combining(character)
    )
    spelled = "".join(
        f" u{ord(character):x} " if character.isalnum() and not character.isascii() else character
        for character in _WORD_BOUNDARY.sub(" ", plain).casefold()
    )
    name = "_".join(re.findall(r"[a-z0-9]+", spelled))[:_LONGEST].rstrip("_") or "unnamed"
    return f"n{name}" if name[0].isdigit() else name


def parse_topic(given: object) -> str:
    """Return a topic's name without its leading slash, so that it follows its robot into a namespace."""
    if not isinstance(given, str) or not _TOPIC.fullmatch(name := given.strip().lstrip("/")):
        raise InvalidValueError(
            f"{quote(given)} is not a topic's name. Use letters, digits and single underscores, as in front/scan."
        )
    return name


def _parse_topics(given: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(given, Mapping):
        raise InvalidValueError(f"expected keys and values, as in {{scan: base_scan}}, not {quote(given)}.")
    topics = {}
    for usual, further in given.items():
        names = further if isinstance(further, list | tuple) else [] if further is None else [further]
        try:
            topics[fold(usual)] = tuple(dict.fromkeys(map(parse_topic, names)))
        except InvalidValueError as error:
            raise InvalidValueError(str(error), usual) from None
    return topics


ExactName = Annotated[str, PlainValidator(partial(parse_name)), WithJsonSchema({"title": "name", "type": "string"})]
"""A name that goes into ROS as it is. It is no `Name`, so that an assembly puts nothing before it."""
Topics = Annotated[
    Mapping[str, tuple[str, ...]], PlainValidator(_parse_topics, json_schema_input_type=dict[str, str | list[str]])
]
"""Further names, by the usual name that they stand for."""


class RosNames:
    """Hands out ROS names that all differ: a second `left_wheel` becomes `left_wheel_2`."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)
        self._numbers: dict[str, int] = {}

    def claim_all(self, design_names: Iterable[str]) -> dict[str, str]:
        """Number the names that clash last, so that a second `arm` does not take the name of `Arm 2`."""
        waiting, claimed = [], {}
        for name in design_names:
            if ros_name(name) in self._taken:
                waiting.append(name)
            else:
                claimed[name] = self.claim(name)
        return claimed | {name: self.claim(name) for name in waiting}

    def claim(self, design_name: str) -> str:
        wanted = name = ros_name(design_name)
        number = self._numbers.get(wanted, 1)
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        self._numbers[wanted] = number
        return name
