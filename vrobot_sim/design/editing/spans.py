"""Finds where each value of a YAML or JSON text is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

_TO_INDICATOR = re.compile(r"(?:\s|#.*\n|[&!]\S*\s)*[-:]")


@dataclass(slots=True)
class Span:
    """A value as it is written, from its anchor to its last character."""

    start: int
    end: int
    kind: type
    """`dict`, `list` or `str`, which an alias has too."""
    anchor: str | None = None
    alias: str | None = None
    is_linked: bool = False
    """Whether it is or holds an anchor or an alias."""
    is_flow: bool = False
    entries: "list[Entry]" = field(default_factory=list)


class Entry(NamedTuple):
    """A key with its value, or an item of a list."""

    key: str | None
    start: int
    lead: int
    """Just after its colon or dash, in block style."""
    value: Span


def find_spans(text: str) -> Span | None:
    """Return the span of the document in a strict text, if it has one."""
    try:
        return _Finder(text, pure=False).document()
    except YAMLError:
        return _Finder(text, pure=True).document()


class _Finder:
    def __init__(self, text: str, pure: bool) -> None:
        self._text = text
        self._events: Iterator[Any] = YAML(typ="base", pure=pure).parse(text)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def document(self) -> Span | None:
        return next((self._span(it) for it in self._events if isinstance(it, events.CollectionStartEvent)), None)

    def _at(self, mark: Any) -> int:
        """The two parsers do not count a mark's index alike."""
        return int(self._line_starts[mark.line] + mark.column)

    def _span(self, event: Any) -> Span:
        start, end, anchor = self._at(event.start_mark), self._at(event.end_mark), event.anchor
        if type(event) is events.AliasEvent:
            return Span(start, end, str, alias=anchor, is_linked=True)
        if type(event) is events.ScalarEvent:
            end = start + len(self._text[start:end].rstrip())
            return Span(start, end, str, anchor, is_linked=anchor is not None)
        kind = dict if type(event) is events.MappingStartEvent else list
        span = Span(start, start, kind, anchor, is_linked=anchor is not None, is_flow=bool(event.flow_style))
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            span.entries.append(entry := self._entry(span, event))
            span.end = max(entry.lead, entry.value.end)
            span.is_linked |= entry.value.is_linked
        if span.is_flow:
            span.end = self._at(event.end_mark)
        return span

    def _entry(self, owner: Span, event: Any) -> Entry:
        first = self._span(event)
        if owner.kind is dict:
            lead = first.end if owner.is_flow else self._past_indicator(first.end)
            return Entry(getattr(event, "value", ""), first.start, lead, self._span(next(self._events)))
        if owner.is_flow:
            return Entry(None, first.start, first.start, first)
        lead = self._past_indicator(owner.end)
        return Entry(None, lead - 1, lead, first)

    def _past_indicator(self, index: int) -> int:
        found = _TO_INDICATOR.match(self._text, index)
        return found.end() if found else index
