"""Tables and text for the reference pages."""

import re
from collections.abc import Iterable, Sequence


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in row) for row in (heads, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(heads) + "|", *(f"| {line} |" for line in lines[1:]), ""])


def prose(text: str) -> str:
    """Keep Markdown from taking a wildcard for emphasis, or a placeholder for a tag."""
    return re.sub(r"([*<])", r"\\\1", text)
