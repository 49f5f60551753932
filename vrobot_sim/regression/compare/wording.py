"""A comparison in words, for the terminal and for the page alike."""

from vrobot_sim.errors import counted
from vrobot_sim.regression.compare.results import Comparison, Difference, Remark, Time, TopicResult

_BEFORE, _AFTER = 30, 60
"""Characters of a long text around the first that differs."""


def describe(comparison: Comparison) -> str:
    parts = [[verdict(comparison)]]
    if first := comparison.first:
        parts.append([f"First difference: {where(first)}", *_aligned(values(first, comparison.labels), "  ")])
    if (effect := comparison.first_effect) and effect is not first:
        parts.append([f"First in what happens: {where(effect)}", *_aligned(values(effect, comparison.labels), "  ")])
    parts += [_aligned([headings(comparison), *map(topic_row, comparison.topics.values())]), notes(comparison)]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines)


def verdict(comparison: Comparison) -> str:
    topics, (a, b) = comparison.topics.values(), comparison.labels
    if different := sum(not topic.same for topic in topics):
        return f"{a} and {b} differ, on {different} of {counted(len(topics), 'topic')}."
    close = any(field.largest_error for topic in topics for field in topic.fields.values())
    messages = counted(sum(topic.paired for topic in topics), "message")
    return f"{a} and {b} are the same{' within the tolerances' * close}: {messages} on {counted(len(topics), 'topic')}."


def where(difference: Difference) -> str:
    field, about = difference.field and f" {difference.field}", difference.about and f" ({difference.about})"
    logged = f", log time {Time(difference.time_ns)}" if difference.time_ns != difference.elapsed_ns else ""
    return f"{when(difference)}{logged}, {difference.topic}{field}{about}"


def when(difference: Difference) -> str:
    return f"{Time(difference.elapsed_ns)}{'' if difference.step is None else f', step {difference.step}'}"


def values(difference: Difference, labels: tuple[str, str]) -> list[list[str]]:
    a, b = difference.a, difference.b
    start = _common_length(a, b) if isinstance(a, str) and isinstance(b, str) else 0
    rows = [[label, _shown(value, start)] for label, value in zip(labels, (a, b), strict=True)]
    if difference.error is not None:
        unit = " s" if isinstance(a, Time) else " rad" if isinstance(a, dict) else ""
        rows.append(["error", f"{difference.error:.3g}{unit}"])
    return rows


def headings(comparison: Comparison) -> list[str]:
    return ["Topic", *comparison.labels, "Differing", "From", "Largest error"]


def topic_row(topic: TopicResult) -> list[str]:
    a, b = ("none" if kind is None else f"{count:,}" for kind, count in zip(topic.types, topic.counts, strict=True))
    largest = topic.largest_error
    return [
        topic.name,
        a,
        b,
        f"{topic.differing + sum(topic.unpaired):,}",
        when(topic.first) if topic.first else "",
        f"{largest[0]:.3g} in {largest[1]}" if largest else "",
    ]


def notes(comparison: Comparison) -> list[str]:
    lines = []
    for topic in comparison.topics.values():
        if "type" in topic.fields and topic.types[0] != topic.types[1]:
            a, b = (f"{kind} in {label}" for kind, label in zip(topic.types, comparison.labels, strict=True))
            lines.append(f"{topic.name} is {a}, but {b}.")
        for side, (label, other) in enumerate((comparison.labels, comparison.labels[::-1])):
            if (count := topic.unpaired[side]) and topic.types[1 - side] is None:
                lines.append(f"{topic.name} is missing from {other}.")
            elif count:
                lines.append(f"{topic.name} has {counted(count, 'message')} in {label} with no partner in {other}.")
    for side, label in enumerate(comparison.labels):
        if count := sum(topic.left_out[side] for topic in comparison.topics.values()):
            lines.append(f"Left out, as outside the overlap: {counted(count, 'message')} of {label}.")
    return lines + comparison.notes


def printable(text: str) -> str:
    """A bag's text must not steer a terminal, nor fail to be encoded."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _common_length(a: str, b: str) -> int:
    return next((at for at, (one, other) in enumerate(zip(a, b, strict=False)) if one != other), min(len(a), len(b)))


def _shown(value: object, differs_at: int) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{axis} {number}" for axis, number in value.items())
    if not isinstance(value, str) or isinstance(value, Remark):
        return str(value)
    start, end = max(differs_at - _BEFORE, 0) * (len(value) > _BEFORE + _AFTER), differs_at + _AFTER + _BEFORE
    return f"{'...' * (start > 0)}{value[start:end]!r}{'...' * (end < len(value))}"


def _aligned(rows: list[list[str]], indent: str = "") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    numbers = range(1, 4) if len(widths) > 2 else ()
    return [
        indent
        + "  ".join((cell.rjust if at in numbers else cell.ljust)(widths[at]) for at, cell in enumerate(row)).rstrip()
        for row in rows
    ]
