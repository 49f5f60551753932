"""Parses XML as leniently as ROS does, and without entities, which can read files or grow without end."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import line_at

MOST_CHARACTERS = 20_000_000

_DEEPEST, _MOST_TAGS = 100, 300_000
_NOT_CONTENT = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|<!--.*?(-->|\Z)|<\?xml\s[^<>]*>", re.DOTALL | re.IGNORECASE)
_ENTITY = re.compile(r"<!ENTITY", re.IGNORECASE)
_ADVICE = {
    "not well-formed (invalid token)": "Look for a missing or curly quote, and write & as &amp; and < as &lt;.",
    "mismatched tag": "An element above it is not closed, or is closed under another name.",
    "no element found": "The file ends before its elements are closed.",
    "unclosed token": "The file ends before its elements are closed.",
}


class Tag(Element):
    """An element that knows its line, unless xacro made it."""

    line: int | None = None


def without_comments(text: str, path: Path) -> str:
    """Return XML with no comments and no declaration, in which ROS allows more than a strict parser. Lines stay put."""

    def blank(found: re.Match[str]) -> str:
        if found[2] == "":
            cause = "this comment never ends. Close it with -->."
            raise FileError(Mistake(cause, str(path), line_at(text, found.start())))
        return found[1] or "\n" * found[0].count("\n")

    bare = _NOT_CONTENT.sub(blank, text)
    if found := _ENTITY.search(bare):
        cause = "XML entities are not read, since they can open other files. Write the value, or a xacro property."
        raise FileError(Mistake(cause, str(path), line_at(bare, found.start())))
    return bare


def parse_xml(text: str, path: Path, *, numbered: bool = True) -> Element:
    """Return the root. A prefix stays a part of its name, and needs no declaration."""
    for count, most, what in ((len(text), MOST_CHARACTERS, "characters"), (text.count("<"), _MOST_TAGS, "tags")):
        if count > most:
            raise FileError(Mistake(f"this URDF has more than {most:,} {what}. Use fewer.", str(path)))
    builder, parser, depth = TreeBuilder(element_factory=Tag), expat.ParserCreate(), 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        line = parser.CurrentLineNumber if numbered else None
        if (depth := depth + 1) > _DEEPEST:
            raise FileError(Mistake(f"elements are nested more than {_DEEPEST} deep.", str(path), line))
        element = builder.start(name, attributes)
        assert isinstance(element, Tag)
        element.line = line

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name)

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    try:
        parser.Parse(without_comments(text, path), True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        cause = f"this is not valid XML: {reason}. {_ADVICE.get(reason, '')}".rstrip()
        raise FileError(Mistake(cause, str(path), error.lineno if numbered else None)) from None
    return builder.close()
