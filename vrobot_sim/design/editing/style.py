"""Writes new values as the templates have them."""

import json
import re
from dataclasses import dataclass
from typing import Any

_LONGEST_INLINE = 110
_ALWAYS_BLOCK = 3  # the file, its sections and their lists
_PLAIN = re.compile(r"(?!(?:null|Null|NULL)\Z|-(?: |\Z)|---|\.\.\.|.*/[/*])[\w+./-][\w +./°%()-]*(?<! )")
_BARE_IN_JSON = re.compile(r"true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_BASE64_LINES = re.compile(r"(?:[\w+/=]+\n)+[\w+/=]*", re.ASCII)


def is_inline(value: object, depth: int) -> bool:
    """Whether a list or a mapping goes on one line, with `depth` others around it."""
    is_row = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
    return is_row or (depth >= _ALWAYS_BLOCK and len(str(value).replace("'", "")) + 2 * depth <= _LONGEST_INLINE)


@dataclass(frozen=True)
class Style:
    """The habits of one file."""

    is_json: bool = False
    indent: int = 2
    dash_indent: int = 2

    def inline(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.key(key)}: {self.inline(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(self.inline, value))}]"
        if value is None:
            return "null"
        return value if (_BARE_IN_JSON if self.is_json else _PLAIN).fullmatch(value) else quoted(value)

    def key(self, key: str) -> str:
        return quoted(key) if self.is_json else self.inline(key)

    def bracketed(self, value: Any, margin: str, depth: int) -> str:
        """Return a value in brackets, over several lines if it is long. `margin` is what its first line starts with."""
        if not isinstance(value, dict | list) or not value or is_inline(value, depth):
            return self.inline(value)
        inner = margin + ("\t" if "\t" in margin else " " * self.indent)
        if isinstance(value, list):
            ends, rows = "[]", [self.bracketed(item, inner, depth + 1) for item in value]
        else:
            ends, rows = "{}", [f"{self.key(key)}: {self.bracketed(it, inner, depth + 1)}" for key, it in value.items()]
        return ends[0] + ",".join(f"\n{inner}{row}" for row in rows) + f"\n{margin}{ends[1]}"

    def entry(self, key: str | None, value: Any, column: int, depth: int) -> str:
        """Return the lines of a key and its value or, with no key, of an item of a list."""
        rest, lines = self.after(key is None, value, column, depth)
        return f"{' ' * column}{'-' if key is None else self.key(key) + ':'}{rest}\n{lines}"

    def after(self, is_item: bool, value: Any, column: int, depth: int) -> tuple[str, str]:
        """Return what follows a dash or a key on its line, and the lines below it."""
        if isinstance(value, str) and _BASE64_LINES.fullmatch(value):
            margin = " " * (column + self.indent)
            return " |" if value.endswith("\n") else " |-", "".join(f"{margin}{line}\n" for line in value.split())
        is_part = is_item and isinstance(value, dict) and ("joint" in value or "shape" in value)
        if not isinstance(value, dict | list) or not value or (is_inline(value, depth) and not is_part):
            return f" {self.inline(value)}", ""
        inner = column + (2 if is_item else self.indent if isinstance(value, dict) else self.dash_indent)
        pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        lines = "".join(self.entry(key, item, inner, depth + 1) for key, item in pairs)
        first, _, others = lines.partition("\n")
        return (f" {first.lstrip()}", others) if is_item else ("", lines)


def quoted(text: str) -> str:
    """Return text in quotes that YAML and JSON both read. What is invisible is escaped, so that it is kept."""
    written = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in written)
