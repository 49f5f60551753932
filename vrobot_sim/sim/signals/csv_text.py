"""The recorder's channels as CSV: a column of seconds, and then one for each channel, or three for a vector."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.signals.channels import MOST_SAMPLES, Channel
from vrobot_sim.sim.signals.terminals import LARGEST, Kind, check_channel_name

_MOST_COLUMNS = 10_000
_AXES = ".x", ".y", ".z"
_LEVELS = {"true": True, "false": False}
_SEPARATOR_LINE = re.compile(r"\s*\"?sep=(.)\"?\s*\n", re.IGNORECASE)
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")
"""A spreadsheet's errors, such as #DIV/0!, are none."""
_TIME_HEADING = re.compile(r"(t|time|seconds)[\s_]*([(\[]?s(ec(onds)?)?[)\]]?)?", re.IGNORECASE)


def write_csv(channels: Mapping[str, Channel]) -> str:
    """A cell is empty where a channel has no sample."""
    headings, cells = ["time"], []
    for name, channel in channels.items():
        headings += [name + axis for axis in _AXES] if channel.kind == "vector" else [name]
        for column in channel.columns:
            texts = map(str.lower, map(str, map(bool, column))) if channel.kind == "boolean" else map(repr, column)
            cells.append(dict(zip(channel.times, texts, strict=True)))
    times = sorted({time for channel in channels.values() for time in channel.times})
    rows = ([repr(time), *(column.get(time, "") for column in cells)] for time in times)
    (writer := csv.writer(text := io.StringIO(), lineterminator="\n")).writerow(headings)
    writer.writerows(rows)
    return text.getvalue()


def read_csv(text: str, label: str) -> dict[str, Channel]:
    """Raises `DesignError`, with the line. Commas, semicolons or tabs part the cells."""
    if text.count("\n", 0, -1) > MOST_SAMPLES:
        raise FileError(Mistake(f"there are too many rows. The most is {MOST_SAMPLES:,}.", label))
    rows = _rows(text, label)
    line, headings = next(rows, (1, [""]))
    try:
        columns, channels, before = _columns(headings), dict[str, Channel](), -math.inf
        for line, cells in rows:  # noqa: B007 - an error names the line
            before = _read_row(cells, len(headings), columns, channels, before)
    except CommandError as error:
        raise FileError(Mistake(str(error), label, line)) from None
    return {name: channels.get(name) or Channel("vector" if len(it) > 1 else "number") for name, it in columns.items()}


def _rows(text: str, label: str) -> Iterator[tuple[int, list[str]]]:
    stated = _SEPARATOR_LINE.match(text)
    lines = ["" if _COMMENT.match(line) else line for line in text.split("\n")]
    if stated:
        lines[: stated[0].count("\n")] = [""] * stated[0].count("\n")
    first = next((line for line in lines if line.strip()), "")
    separator = stated[1] if stated else (re.search("[,;\t]", first) or ",")[0]
    if wide := next((number for number, line in enumerate(lines, 1) if line.count(separator) >= _MOST_COLUMNS), 0):
        raise FileError(Mistake(f"there are too many columns. The most is {_MOST_COLUMNS:,}.", label, wide))
    if separator == '"':
        raise FileError(Mistake("a quote cannot part the cells. Use commas, semicolons or tabs.", label, 1))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=False)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise FileError(Mistake(f"this is no CSV: {error}.", label, reader.line_num)) from None


def _columns(headings: Sequence[str]) -> dict[str, list[int]]:
    if not _TIME_HEADING.fullmatch(headings[0]) or len(headings) < 2:
        raise CommandError("the first line must be `time`, which is in seconds, and then the channels' names.")
    if len(set(headings)) < len(headings):
        raise CommandError(f"two columns are called {Counter(headings).most_common(1)[0][0]!r}.")
    places, columns = {heading: index for index, heading in enumerate(headings)}, {}
    for heading in headings[1:]:
        parts = [heading[:-2] + axis for axis in _AXES]
        if heading in parts and all(part in places for part in parts):
            columns[check_channel_name(heading[:-2])] = [places[part] for part in parts]
        else:
            columns[check_channel_name(heading)] = [places[heading]]
    if sum(map(len, columns.values())) < len(headings) - 1:
        raise CommandError("a vector and another channel have the same name.")
    return columns


def _read_row(
    cells: list[str], width: int, columns: Mapping[str, list[int]], channels: dict[str, Channel], before: float
) -> float:
    if len(cells) > width:
        raise CommandError(f"there are {len(cells)} cells, and {width} headings. Are decimals written with commas?")
    if (time := _number(cells[0], "time")) <= before or time < 0:
        raise CommandError(f"the time must rise from row to row, from 0 or later, and here it is {cells[0]}.")
    for name, places in columns.items():
        if min(places) >= len(cells):  # They are in order, and a row may end early.
            break
        if any(texts := [cells[place] if place < len(cells) else "" for place in places]):
            kind: Kind = "vector" if len(texts) > 1 else "boolean" if texts[0].casefold() in _LEVELS else "number"
            if (channel := channels.get(name) or channels.setdefault(name, Channel(kind))).kind != kind:
                raise CommandError(f"{name} is a {channel.kind} in the rows above, and here it is {texts[0]!r}.")
            if kind == "boolean":
                channel.append(time, _LEVELS[texts[0].casefold()])
            else:
                x, *rest = (_number(text, name) for text in texts)
                channel.append(time, (x, rest[0], rest[1]) if rest else x)
    return time


def _number(text: str, name: str) -> float:
    """A comma that is inside a cell is a decimal one."""
    try:
        if abs(number := float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))) <= LARGEST:
            return number
    except ValueError:
        pass
    raise CommandError(f"{name} must be a finite number, not {text[:40]!r}.")
