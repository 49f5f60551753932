"""Works out the few stretches of a text that must change for it to hold other content."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from vrobot_sim.design.editing.matching import essence, fold_key, match_items, match_keys
from vrobot_sim.design.editing.spans import Entry, Span
from vrobot_sim.design.editing.style import Style, quoted

_MERGE = "<<"
_TO_COMMA = re.compile(r"(?:\s|#.*\n)*(, *)")
_REST_IS_EMPTY = re.compile(r" *,? *(?:#.*)?\n")
_TO_COMMENT = re.compile(r"""((?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^#\n"'])*?)( +)(?=#|// )""")

_New = tuple[str | None, Any]
"""A key and its value, or None and an item."""
_Added = dict[int, list[_New]]
"""What to put after the entry of each index. -1 is before the first."""


class Patch:
    """Changes to a text that ends in a newline. `mask` is the same text as strict YAML.

    With `whole_items`, an item of a list that differs at all is written afresh.
    """

    def __init__(self, text: str, mask: str, style: Style, whole_items: bool) -> None:
        self._text, self._mask, self._style, self._whole_items = text, mask, style, whole_items
        self._edits: list[tuple[int, int, str]] = []
        self._anchors: dict[str | None, Any] = {}
        """What each anchor that has been passed will hold afterwards."""

    def apply(self, root: Span, old: Any, new: Any) -> str:
        self._value(None, Entry(None, root.start, root.start, root), old, new, 0)
        edits = sorted(self._edits, key=lambda edit: edit[:2])
        pieces, column, done = [], 0, 0
        for start, end, written in [*edits, (len(self._text), len(self._text), "")]:
            kept = self._text[done:start]
            if done and self._text[done - 1] != "\n" and (found := _TO_COMMENT.match(kept)):
                room = self._column(done + found.end()) - column - len(found[1])
                kept = found[1] + " " * max(room, min(2, len(found[2]))) + kept[found.end() :]
            pieces.append(piece := kept + written)
            column = len(piece.rpartition("\n")[2]) + (0 if "\n" in piece else column)
            done = max(done, end)
        return "".join(pieces)

    def _value(self, owner: Span | None, entry: Entry, old: Any, new: Any, depth: int) -> None:
        span = entry.value
        if span.alias:
            stays = span.alias in self._anchors and essence(self._anchors[span.alias]) == essence(new)
        elif span.entries and new and isinstance(new, span.kind) and (span.is_linked or old != new):
            stays = self._collection(span, old, new, depth + 1)
        else:
            stays = old == new or essence(old) == essence(new)
        if not stays:
            self._replace(owner, entry, new, depth)
        elif span.anchor:
            self._anchors[span.anchor] = new

    def _collection(self, span: Span, old: Any, new: Any, depth: int) -> bool:
        """Patch it entry by entry. Return False if it is better replaced."""
        if span.kind is dict:
            wanted = self._own_keys(span, old, new)
            pairs = match_keys([str(entry.key) for entry in span.entries], [str(key) for key, _ in wanted])
        else:
            wanted, pairs = [(None, item) for item in new], match_items(old, new)
            if self._whole_items:
                pairs = {at: index for at, index in pairs.items() if essence(old[at]) == essence(new[index])}
        if span.is_flow and not pairs:
            return False
        for at, entry in enumerate(span.entries):
            if at in pairs and entry.key != _MERGE:
                self._value(span, entry, old[at if entry.key is None else entry.key], wanted[pairs[at]][1], depth)
        added: _Added = defaultdict(list)
        places, place = {index: at for at, index in pairs.items()}, -1 if span.kind is list else max(pairs, default=-1)
        for index, each in enumerate(wanted):
            if index in places:
                place = places[index]
            else:
                added[place].append(each)
        if span.is_flow and (added or len(pairs) < len(span.entries)):
            self._reshape_flow(span, set(pairs), added, depth)
        elif not span.is_flow:
            self._reshape_block(span, old, set(pairs), added, depth)
        return True

    def _own_keys(self, span: Span, old: Any, new: dict[str, Any]) -> list[_New]:
        """Return what the mapping must spell out, given what its `<<` will bring in."""
        own = {fold_key(entry.key): entry for entry in span.entries}
        inherited: dict[str, _New] = {}
        merge: list[_New] = []
        if _MERGE in own:
            named = [entry.value for entry in own[_MERGE].value.entries] or [own[_MERGE].value]
            sources = [self._anchors.get(each.alias) for each in reversed(named)]
            if all(isinstance(source, dict) for source in sources):
                merge = [(_MERGE, None)]
                inherited = {fold_key(key): (key, it) for source in sources for key, it in (source or {}).items()}
        given = set(map(fold_key, new))
        cancelled = [(key, None) for folded, (key, _) in inherited.items() if folded not in given]
        given |= {_MERGE, *inherited}
        empty = [(it.key, None) for folded, it in own.items() if folded not in given and old.get(it.key) is None]
        spelt = [
            (key, item)
            for key, item in new.items()
            if (folded := fold_key(key)) in own
            or folded not in inherited
            or essence(inherited[folded][1]) != essence(item)
        ]
        return [*merge, *spelt, *cancelled, *empty]

    def _replace(self, owner: Span | None, entry: Entry, new: Any, depth: int) -> None:
        span = entry.value
        quote = self._mask[span.start] if isinstance(new, str) and span.start < span.end else ""
        if quote in ("'", '"') and "\n" not in new:
            is_simple = quote == "'" and "'" not in new and new.isprintable()
            self._edits.append((span.start, span.end, f"'{new}'" if is_simple else quoted(new)))
        elif owner is None or owner.is_flow:
            self._edits.append((span.start, span.end, self._in_flow(entry, None, new, depth)))
        else:
            rest, lines = self._style.after(entry.key is None, new, self._column(entry.start), depth)
            below = self._next_line(entry.lead)
            if span.start == span.end or span.start >= below:
                self._edits.append((entry.lead, entry.lead, rest))
            else:
                start, rest = (span.start, rest[1:]) if rest else (entry.lead, "")
                self._edits.append((start, min(span.end, below - 1), rest))
            self._edits.append((below, self._next_line(max(span.end, entry.lead)), lines))

    def _reshape_block(self, span: Span, old: Any, kept: set[int], added: _Added, depth: int) -> None:
        entries, column = span.entries, self._column(span.entries[0].start)
        removed: dict[Hashable, str] = {}  # An item that only moves takes its text along.
        for at, entry in enumerate(entries):
            if at in kept:
                continue
            end = self._block_end(entry)
            if self._starts_line(entry.start):
                is_heading = at + 1 < len(entries) and self._line(entries[at + 1].start) == end and at + 1 in kept
                top = self._line(entry.start) if is_heading or entry.key else self._top(entry)
                self._edits.append((top, end, ""))
                if entry.key is None and not entry.value.is_linked:
                    removed[essence(old[at])] = self._text[top:end]
            elif at + 1 in kept and -1 not in added and self._line(entries[at + 1].start) == end:
                self._edits.append((entry.start, entries[at + 1].start, ""))  # The next moves up beside the dash.
            else:
                self._edits.append((entry.start - 1, end - 1, ""))
        for at, news in added.items():
            lines = "".join(
                removed.pop(essence(it), "") or self._style.entry(key, it, column, depth) for key, it in news
            )
            if at < 0 and 0 in kept and not self._starts_line(entries[0].start):
                self._edits.append((entries[0].start, entries[0].start, lines.lstrip() + " " * column))
                continue
            place = self._top(entries[0]) if at < 0 and 0 in kept else self._block_end(entries[max(at, 0)])
            self._edits.append((place, place, lines))

    def _reshape_flow(self, span: Span, kept: set[int], added: _Added, depth: int) -> None:
        entries, last = span.entries, max(kept)
        commas = [_TO_COMMA.match(self._mask, entry.value.end) for entry in entries]
        for at, (entry, comma) in enumerate(zip(entries, commas, strict=True)):
            start, end, is_alone = entry.start, entry.value.end, self._is_alone(entry)
            before = [self._in_flow(entry, *each, depth) for each in added.get(-1, ())] if at == min(kept) else []
            after = [self._in_flow(entry, *each, depth) for each in added.get(at, ())]
            if at not in kept:
                whole = (self._line(start), self._next_line(end))
                self._edits.append((*(whole if is_alone else (start, comma.end() if comma else end)), ""))
                continue
            gap = f"\n{self._margin(start)}" if is_alone else " "
            self._edits.append((start, start, "".join(f"{each},{gap}" for each in before)))
            is_followed = at < last or commas[-1] is not None
            if is_alone and after:
                line_end = self._next_line(end) - 1
                self._edits.append((end, end, "" if comma else ","))
                self._edits.append((line_end, line_end, ",".join(gap + each for each in after) + "," * is_followed))
                continue
            self._edits.append((end, end, "".join(f", {each}" for each in after)))
            if comma and not is_followed:
                following = entries[at + 1]
                closes_up = not self._is_alone(following) and self._text[end : following.start].strip() == ","
                self._edits.append((comma.start(1), following.start if closes_up else comma.start(1) + 1, ""))

    def _in_flow(self, beside: Entry, key: str | None, value: Any, depth: int) -> str:
        spreads = self._starts_line(beside.start) and (self._style.is_json or self._is_alone(beside))
        written = self._style.bracketed(value, self._margin(beside.start), depth) if spreads else None
        return ("" if key is None else f"{self._style.key(key)}: ") + (written or self._style.inline(value))

    def _block_end(self, entry: Entry) -> int:
        """Return the start of the line after an entry and the comments that are indented under it."""
        end = self._next_line(max(entry.lead, entry.value.end))
        deeper = re.compile(rf"(?: {{{self._column(entry.start) + 1},}}#.*\n)*").match(self._mask, end)
        return deeper.end() if deeper else end

    def _top(self, entry: Entry) -> int:
        """Return the start of the comment that stands right above an entry, or else of its own line."""
        top, sign = self._line(entry.start), " " * self._column(entry.start) + "#"
        while top and self._mask.startswith(sign, above := self._line(top - 1)):
            top = above
        return top

    def _is_alone(self, entry: Entry) -> bool:
        return self._starts_line(entry.start) and _REST_IS_EMPTY.match(self._mask, entry.value.end) is not None

    def _starts_line(self, index: int) -> bool:
        return len(self._margin(index)) == self._column(index)

    def _margin(self, index: int) -> str:
        line = self._text[self._line(index) : index]
        return line[: len(line) - len(line.lstrip())]

    def _line(self, index: int) -> int:
        return self._text.rfind("\n", 0, index) + 1

    def _next_line(self, index: int) -> int:
        return self._text.index("\n", index) + 1

    def _column(self, index: int) -> int:
        return index - self._line(index)


def style_of(root: Span, mask: str, as_json: bool) -> Style:
    """Return the file's way of indenting, as its first mapping and its first list show it."""
    steps = dict(reversed(list(_indents(root, mask, 3))))
    is_json = root.is_flow and (as_json or any(mask[entry.start] == '"' for entry in root.entries))
    return Style(is_json, steps.get(dict) or 2, steps.get(list, steps.get(dict, 2)))


def _indents(span: Span, mask: str, levels: int) -> Iterator[tuple[type, int]]:
    for entry in span.entries if span.kind is dict and levels else ():
        for inner in entry.value.entries[:1]:
            outer_line, inner_line = mask.rfind("\n", 0, entry.start), mask.rfind("\n", 0, inner.start)
            if inner_line > outer_line:
                yield entry.value.kind, max(0, (inner.start - inner_line) - (entry.start - outer_line))
        yield from _indents(entry.value, mask, levels - 1)
