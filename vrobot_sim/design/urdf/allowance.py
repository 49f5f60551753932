"""Stops xacro when a small file grows without end."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import xacro

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.urdf.xml_text import MOST_CHARACTERS

MOST_ELEMENTS, MOST_CALLS, MOST_INCLUDES = 100_000, 10_000, 1000

_ELEMENTS, _CHARACTERS, _INCLUDES, _CALLS = "elements", "characters", "includes", "macro calls"
_MOST = {_ELEMENTS: MOST_ELEMENTS, _CHARACTERS: MOST_CHARACTERS, _INCLUDES: MOST_INCLUDES, _CALLS: MOST_CALLS}


def _size(node: Any) -> int:
    return 1 + len(node.getElementsByTagName("*"))


class Allowance:
    """What one run of xacro may still make."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._left = dict(_MOST)
        self._eval_text, self._replace_node = xacro.eval_text, xacro.replace_node

    @property
    def stand_ins(self) -> dict[str, Callable[..., Any]]:
        """Neither is on the stack while a macro calls another, so loops of macros can go as deep as in plain xacro."""
        return {"eval_text": self._evaluate, "replace_node": self._replace}

    def include(self, text: str) -> str:
        self._spend(_INCLUDES, 1)
        self._spend(_CHARACTERS, len(text))
        self._spend(_ELEMENTS, text.count("</") + text.count("/>"))
        return text

    def _evaluate(self, text: str, symbols: Any) -> Any:
        value = self._eval_text(text, symbols)
        self._spend(_CHARACTERS, len(value) if isinstance(value, str | list | tuple) else len(text))
        return value

    def _replace(self, node: Any, by: Any, content_only: bool = False) -> None:
        if node.nodeName == "xacro:insert_block":
            self._spend(_ELEMENTS, _size(by))
        elif getattr(by, "nodeName", None) == "xacro:macro":
            self._spend(_CALLS, 1)
            self._spend(_ELEMENTS, _size(xacro.macrostack[-1].body))
        self._replace_node(node, by, content_only)

    def _spend(self, what: str, count: int) -> None:
        self._left[what] -= count
        if self._left[what] < 0:
            cause = f"xacro expands it to more than {_MOST[what]:,} {what}. Look for what repeats itself."
            raise FileError(Mistake(cause, str(self._path)))
