"""A comparison as one page, which needs no network and runs no script."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.compare import wording
from vrobot_sim.regression.compare.history import BINS, EMPTY
from vrobot_sim.regression.compare.markup import Markup, joined, tag
from vrobot_sim.regression.compare.overhead import Tracks, overhead
from vrobot_sim.regression.compare.plots import plot
from vrobot_sim.regression.compare.results import Comparison, TopicResult
from vrobot_sim.regression.compare.rules import Rules
from vrobot_sim.regression.compare.sides import Sides
from vrobot_sim.regression.compare.tracks import read_tracks, track_topics
from vrobot_sim.sim.clock import NANOSECONDS

_MOST_ROWS, _MOST_PLOTS, _MOST_DISTANCES, _MOST_FIELDS_OF_A_TOPIC = 300, 24, 6, 4

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
body { max-width: 960px; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif; color: #2d3440; }
h1 { font-size: 1.5em; border-left: 6px solid #c62842; padding-left: .6em; }
h1.same { border-color: #23834b; }
h2 { font-size: 1.15em; margin: 1.8em 0 .5em; }
h1, p, li, td, figcaption { overflow-wrap: anywhere; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em 1.2em .2em 0; text-align: left; vertical-align: top; }
th { white-space: nowrap; }
#topics { width: 100%; }
#topics tr { border-bottom: 1px solid #e1e4e9; }
#topics :is(th, td):nth-child(-n+5) { white-space: nowrap; }
#topics :is(th, td):nth-child(n+2):nth-child(-n+4) { text-align: right; }
#topics .differs td:is(:first-child, :nth-child(4)) { color: #c62842; font-weight: 600; }
#first td { font-family: ui-monospace, monospace; white-space: pre-wrap; }
figure { margin: 0; }
figcaption { font-size: .9em; }
svg { display: block; width: 100%; }
#paths svg { border: 1px solid #e1e4e9; margin-bottom: .5em; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)); gap: 1em 2em; }
.plot { align-self: end; }
text { font-size: 12px; fill: #566070; }
.name { text-anchor: middle; stroke: white; stroke-width: 3; paint-order: stroke; }
polyline, circle, path { fill: none; stroke-linecap: round; stroke-linejoin: round; }
.a { color: #2f6fed; stroke: currentColor; stroke-width: 4; }
.b { color: #e8780c; stroke: currentColor; stroke-width: 1.8; }
.end.a { stroke-width: 13; }
.end.b { stroke-width: 8; }
.key { font-weight: 600; margin-right: 1em; }
.key::before { content: ""; display: inline-block; width: 1.6em; margin: 0 .4em .25em 0; border-top: 3px solid; }
.rule { stroke: #e1e4e9; }
.bar { stroke: #2d3440; stroke-width: 2; }
.error { stroke: #2f6fed; stroke-width: 2; }
.first, .unbounded { stroke: #c62842; stroke-width: 1.5; }
polyline.first { stroke-dasharray: 3 4; }
</style>
"""


def check_report_path(given: str | os.PathLike[str]) -> Path:
    """Fail before the work is done. The ending keeps a slip of the hand from writing over a bag."""
    path = Path(os.path.expanduser(given))
    if path.suffix.lower() not in {".html", ".htm"} or os.path.isdir(path):
        raise VrobotError(f"The report must be a file whose name ends in .html, which {path} is not.")
    return path


def write_report(path: Path, comparison: Comparison, sides: Sides, rules: Rules) -> None:
    title = wording.verdict(comparison)
    heading = tag("h1", title, class_="same" if comparison.same else "differs")
    body = tag("body", heading, *_sections(comparison, sides, rules))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{_HEAD}{tag('title', title)}\n{body}\n</html>\n", encoding="utf-8")
    except OSError as error:
        raise VrobotError(f"The report cannot be written to {path}: {error.strerror}. {title}") from None


def _sections(comparison: Comparison, sides: Sides, rules: Rules) -> Iterator[Markup]:
    yield _facts([*([side.label, str(side.bag.path)] for side in sides), ["Rules", _said(rules)]], "bags")
    if first := comparison.first:
        yield joined(tag("h2", "First difference"), tag("p", wording.where(first), id="where"))
        yield _facts(wording.values(first, comparison.labels), "first")
    topics = track_topics(sides)
    tracks = [read_tracks(side, topics) if topics else {} for side in sides]
    yield tag("h2", "Paths")
    if any(tracks):
        yield overhead(sides, tracks, first.elapsed_ns if first else None)
    else:
        yield tag("p", "Neither bag has odometry to draw a path from.")
    yield from _topics(comparison)
    yield from _errors(comparison, tracks, by_stamp=rules.pair == "stamp")


def _said(rules: Rules) -> str:
    said = [f"topic {pattern.text}" for pattern in rules.topics] + [rule.said for rule in rules.rules if rule.said]
    flags = {
        "room for rounding": any(rule.tolerance and not rule.said for rule in rules.rules),
        "ignore folders": rules.ignore_folders,
        f"pair by {rules.pair}": rules.pair,
        "overlap only": rules.overlap,
    }
    said += [f"ignore {rule.pattern.text}" for rule in rules.rules if not rule.said and not rule.tolerance]
    return "; ".join([*said, *(words for words, is_set in flags.items() if is_set)]) or "exact"


def _facts(rows: Sequence[Sequence[str]], name: str) -> Markup:
    return tag("table", *(tag("tr", tag("th", label), tag("td", value)) for label, value in rows), id=name)


def _topics(comparison: Comparison) -> Iterator[Markup]:
    rows = [tag("tr", *(tag("th", cell) for cell in wording.headings(comparison)))]
    for topic in (topics := _by_concern(comparison))[:_MOST_ROWS]:
        cells = (tag("td", cell) for cell in wording.topic_row(topic))
        rows.append(tag("tr", *cells, class_="same" if topic.same else "differs"))
    yield joined(tag("h2", "Topics"), tag("div", tag("table", *rows, id="topics"), class_="table"))
    notes = wording.notes(comparison)
    if len(notes) > _MOST_ROWS:  # The last are about whole bags.
        notes[_MOST_ROWS // 2 : -_MOST_ROWS // 2] = [f"{len(notes) - _MOST_ROWS} more notes are not listed."]
    if len(topics) > _MOST_ROWS:
        notes.insert(0, f"{len(topics) - _MOST_ROWS} more topics are not listed.")
    yield tag("ul", *(tag("li", note) for note in notes), id="notes")


def _by_concern(comparison: Comparison) -> list[TopicResult]:
    return sorted(comparison.topics.values(), key=lambda topic: (topic.same, topic.first and topic.first.elapsed_ns))


def _errors(comparison: Comparison, tracks: Tracks, by_stamp: bool) -> Iterator[Markup]:
    topics = _by_concern(comparison)
    histories = [topic.history for topic in topics if topic.history and topic.paired]
    ends = [(np.flatnonzero(it.largest != EMPTY)[-1] + 1) * it.bin_ns for it in histories]
    end = max([*ends, *(track.elapsed_ns[-1] for track in tracks[0].values()), 1]) / NANOSECONDS
    # Each topic's worst field comes before any topic's second.
    turns = zip_longest(*([(topic, name) for name in _worst_fields(topic)] for topic in topics))
    chosen = [each for turn in turns for each in turn if each]
    shown = sorted(chosen[:_MOST_PLOTS], key=lambda each: topics.index(each[0]))
    plots = [*islice(_distances(comparison, tracks, end, by_stamp), _MOST_DISTANCES)]
    plots += [_field_plot(topic, name, end) for topic, name in shown]
    yield tag("h2", "Error over time")
    if not plots:
        yield tag("p", "No number differs in any pair of messages.")
        return
    count = sum(1 for topic in topics for field in topic.fields.values() if field.largest_error)
    yield tag(
        "p",
        f"The largest error at each time, for {len(shown)} of the {count} fields that are not always equal. "
        "A dashed line is the topic's first difference. Marks along the top are NaN or infinity against another value.",
    )
    yield tag("div", *plots, class_="plots")


def _worst_fields(topic: TopicResult) -> list[str]:
    """The field of the first difference comes first, though others may grow larger."""
    first = topic.first and re.sub(r"\[[0-9]+\]", "", topic.first.field)
    erring = {name: field for name, field in topic.fields.items() if field.largest_error}
    sizes = {name: (name == first, bool(field.differing), field.largest_error) for name, field in erring.items()}
    return sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_FIELDS_OF_A_TOPIC]


def _field_plot(topic: TopicResult, name: str, end: float) -> Markup:
    field, pairs = topic.fields[name], topic.history
    assert field.history is not None
    assert pairs is not None
    field.history.widen(pairs.bin_ns)
    times, seen = np.arange(BINS, dtype=np.float64) * (pairs.bin_ns / NANOSECONDS), pairs.largest != EMPTY
    first = topic.first.elapsed_ns / NANOSECONDS if topic.first else None
    outcome = f"differs in {field.differing:,} of {topic.paired:,}" if field.differing else "within its tolerance"
    errors = np.maximum(field.history.largest[seen], 0.0)
    return plot(f"{topic.name} {name}: {outcome}", times[seen], errors, end, first, times[field.history.unbounded])


def _distances(comparison: Comparison, tracks: Tracks, end: float, by_stamp: bool) -> Iterator[Markup]:
    """Yield how far apart each robot's two paths are, furthest first."""
    found = []
    for name in sorted(tracks[0].keys() & tracks[1].keys()):
        a, b, topic = tracks[0][name], tracks[1][name], comparison.topics.get(name)
        # Paths that were sampled at other instants seem apart even if they are one.
        if topic and not any("position" in field for field in topic.fields):
            continue
        times_b = b.elapsed_ns - (topic.lag_ns if topic and by_stamp else 0)
        shared = (a.elapsed_ns >= times_b[0]) & (a.elapsed_ns <= times_b[-1])
        there = np.column_stack([np.interp(a.elapsed_ns[shared], times_b, along) for along in b.points.T])
        if (apart := np.linalg.norm(a.points[shared] - there, axis=1)).any():
            first = topic.first.elapsed_ns / NANOSECONDS if topic and topic.first else None
            found.append((name, a.elapsed_ns[shared] / NANOSECONDS, apart, first))
    for name, times, apart, first in sorted(found, key=lambda each: -each[2].max()):
        yield plot(f"{name}: metres between the paths", times, apart, end, first, np.empty(0))
