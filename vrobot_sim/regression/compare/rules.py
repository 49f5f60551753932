"""What is compared, how closely, and which message with which."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from vrobot_sim.errors import suggest
from vrobot_sim.regression.compare.fields import Field, Indices, Kind
from vrobot_sim.regression.compare.patterns import LOG_TIME, Match, Pattern, RuleError
from vrobot_sim.regression.compare.tolerances import Tolerance

PAIRINGS = ("time", "order", "stamp")

_EVERYTHING = Pattern("")
_ROUNDING = Tolerance(absolute=1e-6, relative=1e-6)
_LOG_TIME_FIELD = Field((LOG_TIME,), (), Kind.TIME)

Texts = Iterable[str] | None


class Rule(NamedTuple):
    pattern: Pattern
    tolerance: Tolerance | None
    """None ignores."""
    said: str
    """How the user put it. A rule of vrobot's own has no words, and need not match anything."""

    def matches(self, field: Field) -> Iterator[Match]:
        if (field is _LOG_TIME_FIELD) == self.pattern.is_log_time:
            matches = self.pattern.matches(field)
            yield from (it for it in matches if not self.tolerance or self.tolerance.is_for(field.kind, it.is_named))


class FieldRules:
    """The rules for one field of one topic. An ignore beats a tolerance, and a later tolerance an earlier one."""

    def __init__(self, rules: Iterable[Rule], field: Field = _LOG_TIME_FIELD) -> None:
        self.matches = [(match, rule.tolerance) for rule in rules for match in rule.matches(field)]

    def ignores(self, indices: Indices = ()) -> bool:
        return any(tolerance is None and match.covers(indices) for match, tolerance in self.matches)

    def tolerance(self, indices: Indices = ()) -> Tolerance | None:
        return next((each for match, each in reversed(self.matches) if each and match.covers(indices)), None)


@dataclass(frozen=True)
class Rules:
    """With no arguments, everything is compared exactly."""

    rules: tuple[Rule, ...] = ()
    topics: tuple[Pattern, ...] = ()
    ignore_folders: bool = False
    pair: str | None = None
    overlap: bool = False

    @classmethod
    def parse(
        cls,
        tolerances: Texts = None,
        ignore: Texts = None,
        ignore_folders: bool = False,
        *,
        topics: Texts = None,
        pair: str | None = None,
        overlap: bool = False,
    ) -> "Rules":
        """Take the texts of `vrobot compare`'s options."""
        if pair is not None and (pair := pair.strip().lower()) not in PAIRINGS:
            raise RuleError(f"Messages cannot be paired by {pair!r}. {suggest(pair, PAIRINGS)}")
        rules = [_tolerance(text) for text in _listed(tolerances)]
        rules += [Rule(Pattern.parse(text), None, f"ignore {text}") for text in _split(ignore)]
        return cls(tuple(rules), tuple(Pattern(text, text) for text in _split(topics)), ignore_folders, pair, overlap)

    def across_platforms(self) -> "Rules":
        """Return these rules, with room for another machine's rounding and folders where they say nothing else."""
        return replace(self, rules=(Rule(_EVERYTHING, _ROUNDING, ""), *self.rules), ignore_folders=True)

    def ignoring(self, *texts: str) -> "Rules":
        """Return these rules with more ignores, for topics and fields that the bags need not have."""
        return replace(self, rules=(*self.rules, *(Rule(Pattern.parse(text), None, "") for text in texts)))

    def by_topic(self, topics: Collection[str], fields_of: Callable[[str], list[Field]]) -> dict[str, list[Rule]]:
        """Return the rules of each topic that is to be compared. Fail if one of the user's matches nothing."""
        for pattern in self.topics:
            if not any(map(pattern.matches_topic, topics)):
                raise RuleError(f"Neither bag has a topic {pattern.text!r}. {suggest(pattern.text, sorted(topics))}")
        rules = [rule._replace(pattern=rule.pattern.among(topics)) for rule in self.rules]
        for rule in rules:
            if rule.said and rule.pattern is not _EVERYTHING:
                _check(rule, sorted(topics), fields_of)
        chosen = (name for name in topics if not self.topics or any(it.matches_topic(name) for it in self.topics))
        found = {name: [rule for rule in rules if rule.pattern.matches_topic(name)] for name in sorted(chosen)}
        return {name: own for name, own in found.items() if all(it.tolerance or it.pattern.steps for it in own)}


def _listed(texts: Texts) -> list[str]:
    return [str(text).strip() for text in ([texts] if isinstance(texts, str) else texts or ())]


def _split(texts: Texts) -> list[str]:
    return [part.strip() for text in _listed(texts) for part in text.strip(",").split(",")]


def _tolerance(text: str) -> Rule:
    target, _, amount = text.rpartition("=")
    tolerance = Tolerance.parse(amount, text)
    return Rule(Pattern.parse(target) if target.strip() else _EVERYTHING, tolerance, f"tolerance {text}")


def _check(rule: Rule, all_topics: list[str], fields_of: Callable[[str], list[Field]]) -> None:
    pattern, start = rule.pattern, f"The rule {rule.said!r}"
    topics = list(filter(pattern.matches_topic, all_topics))
    if not topics:
        raise RuleError(f"{start} matches no topic in either bag. {suggest(pattern.topic, all_topics)}")
    if not rule.tolerance and not pattern.steps:
        return
    fields: list[Field] = []
    for topic in topics:
        fields += (own := [_LOG_TIME_FIELD] if pattern.is_log_time else fields_of(topic))
        if any(any(rule.matches(field)) for field in own):
            return
    if not fields:
        raise RuleError(f"{start} has nothing to apply to: no fields of {', '.join(topics)} are known.")
    if found := [field for field in fields if any(pattern.matches(field))]:
        raise RuleError(f"{start} has nothing to apply to. {_unsuited(found)}")
    given = ".".join(glob for glob, _ in pattern.steps)
    names = sorted({field.name() for field in fields if field.kind is not Kind.LENGTH})
    if pattern.is_ambiguous:
        words = sorted({word for field in fields for word in field.names})
        raise RuleError(f"{start} matches no topic and no field. {suggest(given, [*all_topics, *words, LOG_TIME])}")
    if any(any(Pattern.parse(f":{given}").matches(field)) for field in fields):
        raise RuleError(f"{start} gives an index to a field that is not an array.")
    raise RuleError(f"{start} matches no field. {suggest(given, [*names, LOG_TIME])}")


def _unsuited(fields: list[Field]) -> str:
    values = dict.fromkeys(f"{it.name()} is {it.kind.value}" for it in fields if it.kind is not Kind.LENGTH)
    return (
        f"{', '.join(list(values)[:6])}. The unit must suit the field, and a tolerance for a whole number, "
        "or for a number that wraps as an angle, must name that field itself."
    )
