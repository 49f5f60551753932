"""Gives a design file new content, and leaves all else in it as its author typed it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ruamel.yaml.error import YAMLError

from vrobot_sim.design.editing.matching import essence
from vrobot_sim.design.editing.patch import Patch, style_of
from vrobot_sim.design.editing.spans import find_spans
from vrobot_sim.design.editing.style import Style
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.yaml_pasting import NO_WIDTH, TAB_WIDTHS, masked, with_spaces
from vrobot_sim.design.yaml_text import parse_yaml

_LABEL = "the edited design"
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'[^'\n]*'|(?<!\S)((?:#|//).*|/\*[\s\S]*?\*/)""")


def edit_text(text: str, wanted: Mapping[str, object], *, as_json: bool = False) -> str:
    """Return `text`, changed as little as possible so that `parse_yaml` reads it as `wanted`.

    Every scalar in `wanted` is text, and a key whose value is None counts as missing. With `as_json`, JSON stays JSON
    and an empty text becomes it. Raises `FileError` if `text` does not parse, or no text would read as `wanted`.
    """
    old, new = parse_yaml(text, _LABEL), _without_none(wanted)
    meaning = essence(new)
    if essence(old or {}) == meaning:
        return text
    for result in _patched(text, old, new, as_json):
        with suppress(FileError):
            if essence(parse_yaml(result, _LABEL) or {}) == meaning:
                return result
    result = _with_comments(_afresh(new, as_json), text)
    if essence(parse_yaml(result, _LABEL)) != meaning:
        raise FileError(Mistake("a key or a value cannot be written so that it reads back the same.", _LABEL))
    return result


def _without_none(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return value if value is None else [_without_none(item) for item in value]


def _patched(text: str, old: object, new: dict[str, Any], as_json: bool) -> Iterator[str]:
    """Yield ever coarser attempts, any of which may be wrong."""
    ended = NO_WIDTH.sub("", text).removesuffix("\n") + "\n"
    spaced = [with_spaces(ended, width) for width in TAB_WIDTHS if "\t" in text]
    for whole_items in (False, True):
        for source in (ended, *spaced):
            # With tabs of the wrong width, the spans are not those of `old`.
            with suppress(YAMLError, LookupError, TypeError, AttributeError):
                if root := find_spans(mask := masked(source)):
                    result = Patch(source, mask, style_of(root, mask, as_json), whole_items).apply(root, old, new)
                    result = _with_comments(result, text) if whole_items else result
                    is_cut = root.is_flow and not text.endswith("\n")
                    yield result.removesuffix("\n") if is_cut else result


def _afresh(content: dict[str, Any], as_json: bool) -> str:
    if as_json or not content:
        return Style(is_json=True).bracketed(content, "", 0) + "\n"
    return "".join(Style().entry(key, value, 0, 1) for key, value in content.items())


def _with_comments(result: str, original: str) -> str:
    """Put the comments that a rewrite has lost at its top."""
    lost = [comment for comment in _STRING_OR_COMMENT.findall(original) if comment and comment not in result]
    sign = "//" if masked(result).lstrip().startswith("{") else "#"
    lines = (line.strip("#/* ") for comment in lost for line in comment.splitlines())
    return "".join(f"{sign} {line}\n" for line in lines if line) + result
