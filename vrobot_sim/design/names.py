"""How design names become ROS names."""

import re
import unicodedata
from collections.abc import Iterable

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


class RosNames:
    """Hands out ROS names that all differ: a second `left_wheel` becomes `left_wheel_2`."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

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
        number = 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name
