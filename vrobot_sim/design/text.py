"""Reads a text file however an editor saved it."""

import codecs
import os
import re
from pathlib import Path

from vrobot_sim.design.confinement import about_to_read
from vrobot_sim.design.mistakes import FileError, Mistake

_MOST_BYTES = 128 * 2**20
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark is the start of this one.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|[a-z_][\w:.-]*(\s|/?>))", re.IGNORECASE)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding\s*=\s*["']([\w.-]+)""", re.IGNORECASE)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


def read_text(path: Path) -> str:
    """Return the text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending in `\\n`."""
    about_to_read(path)
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except IsADirectoryError:
        raise FileError(Mistake("this is a folder. Name a file in it.", str(path))) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise FileError(Mistake(f"the file cannot be read: {reason.lower()}.", str(path))) from None
    if len(content) > _MOST_BYTES:
        raise FileError(Mistake(f"the file is too large. The most is {_MOST_BYTES // 2**20} MB.", str(path)))
    return decode(content, str(path))


def decode(content: bytes, label: str) -> str:
    not_text = FileError(Mistake("this is not a text file. Save it as plain text, in UTF-8.", label))
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
            break
        except (UnicodeError, LookupError):
            continue
    else:
        raise not_text
    # Old Windows tools end a file with Ctrl-Z.
    text = text.rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\f", "")
    if "\0" in text:
        raise not_text
    if found := _CONTROL_CHARACTER.search(text):
        cause = f"there is an invisible control character here (U+{ord(found[0]):04X}). Remove it."
        raise FileError(Mistake(cause, label, line_at(text, found.start())))
    return text


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return (encoding,)
    # Without a mark, UTF-16 shows in the zero byte of its first character, which is ASCII in any format that we read.
    if content[:2].count(0) == 1:
        return ("utf-16-le" if content[0] else "utf-16-be",)
    declared = _DECLARED_ENCODING.match(content)
    return "utf-8", *([declared[1].decode()] if declared and b"16" not in declared[1] else []), "cp1252"


def is_xml(text: str) -> bool:
    return _XML.match(text) is not None


def not_xml(text: str, path: Path) -> Mistake:
    found = f"it starts with {text.split(maxsplit=1)[0][:40]!r}" if text.strip() else "the file is empty"
    return Mistake(f"{found}. A URDF or xacro file starts with <?xml or <robot.", str(path))


def path_from(file: Path | None, name: str) -> Path:
    """Return the path that a file names, with either kind of slash. Python data names paths from the working folder."""
    return (file.parent if file else Path()) / os.path.expanduser(name.strip().replace("\\", "/"))


def line_at(text: str, index: int) -> int:
    """Return the line, counted from 1, that holds `text[index]`."""
    return text.count("\n", 0, index) + 1
