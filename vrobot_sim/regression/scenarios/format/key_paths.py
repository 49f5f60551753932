"""Naming one value of a robot or a world, as error messages do: `robot.parts[Left Wheel].shape.diameter`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vrobot_sim.design.explain import find_key
from vrobot_sim.design.model import InvalidValueError, fold, quote
from vrobot_sim.design.urdf.merging import DISPLACED, value_of
from vrobot_sim.errors import suggest
from vrobot_sim.sim.checks import as_designed

_SECTIONS = ("robot", "world")
_STEP = re.compile(r"\.([^.\[\]]+)|\[([^\[\]]+)\]\s*")
_EXAMPLE = "robot.devices[Lidar].noise"


class _Step(NamedTuple):
    word: str
    is_item: bool

    def __str__(self) -> str:
        return f"[{self.word}]" if self.is_item else f".{self.word}"


class Key(NamedTuple):
    section: str
    steps: tuple[_Step, ...]

    @classmethod
    def parse(cls, text: str) -> "Key":
        found = list(_STEP.finditer(whole := f".{text.strip()}"))
        if "".join(each[0] for each in found) != whole:
            raise InvalidValueError(f"{quote(text)} does not name a value. Write it as in {_EXAMPLE}.")
        first, *steps = (_Step(as_designed(each[1] or each[2]), each[2] is not None) for each in found)
        if fold(first.word) not in _SECTIONS:
            raise InvalidValueError(f"{quote(text)} must start with robot or world, as in {_EXAMPLE}.")
        return cls(fold(first.word), tuple(steps))

    def __str__(self) -> str:
        return self.section + "".join(map(str, self.steps))

    @property
    def usual(self) -> str:
        """A spelling that is the same however it was typed."""
        return self.section + "".join(str(step) if step.is_item else fold(step) for step in self.steps)

    def starts_with(self, word: str) -> bool:
        return bool(self.steps) and fold(self.steps[0].word) == word

    def set_in(self, design: Mapping[str, object], value: object) -> Any:
        """Return a design's content with this value changed. The content itself stays as it is."""
        return _with(design, (_Step(self.section, False), *self.steps), value, "")


def _with(node: Any, steps: Sequence[_Step], value: object, where: str) -> object:
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    here = f"{where}{step}".removeprefix(".")
    if isinstance(node, list | tuple):
        index = _index(node, step.word, where)
        return [*node[:index], _with(node[index], rest, value, here), *node[index + 1 :]]
    if not isinstance(node, Mapping):
        # A switch such as `wheel: true` may also be written as keys.
        if step.is_item or not (node is None or fold(node) == "true"):
            held = "is left out of the design" if node is None else f"is {quote(node)}"
            raise InvalidValueError(f"{where} {held}, so it has no {step.word!r}. Set the whole of it.")
        node = {}
    key = find_key(node, step.word) or step.word
    kept = {other: item for other, item in node.items() if fold(other) not in DISPLACED.get(fold(key), ())}
    return {**kept, key: _with(node.get(key), rest, value, here)}


def _index(items: Sequence[object], word: str, where: str) -> int:
    names = [value_of(item, "name") if isinstance(item, Mapping) else None for item in items]
    choices = [str(index) if name is None else as_designed(name) for index, name in enumerate(names)]
    if word in choices:
        return choices.index(word)
    if re.fullmatch("[0-9]{1,9}", word) and int(word) < len(items):
        return int(word)
    raise InvalidValueError(f"{where} has no item {word!r}. {suggest(word, choices)}")
