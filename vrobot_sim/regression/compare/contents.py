"""Compares the contents of one topic's messages, a batch at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.messages.markers import MARKERS_TYPE
from vrobot_sim.messages.state import JOINT_STATE_TYPE
from vrobot_sim.messages.transforms import TF_TYPE
from vrobot_sim.regression.bags.decoding import UndefinedError
from vrobot_sim.regression.bags.storage.records import Record
from vrobot_sim.regression.compare.checks import Check, Finding, Verdict, text_at
from vrobot_sim.regression.compare.fields import Field, Member, fields_in, members_of
from vrobot_sim.regression.compare.layout import Layout, MisfitError, Rows, as_rows
from vrobot_sim.regression.compare.plans import Plan, unshared_fields
from vrobot_sim.regression.compare.results import Remark
from vrobot_sim.regression.compare.rules import FieldRules, Rule
from vrobot_sim.regression.compare.sides import Sides

Members = tuple[Member, ...]

_MOST_PLACES_KEPT = 100_000
_MOST_LAYOUTS_OF_A_SIZE = 8
_ITEM_NAMES = {TF_TYPE: "transforms.child_frame_id", JOINT_STATE_TYPE: "name", MARKERS_TYPE: "markers.ns"}


class Outcome(NamedTuple):
    """How one field fared in some pairs of a batch."""

    field: str
    pairs: NDArray[np.intp]
    verdict: Verdict
    explain: Callable[[int], tuple[Finding, str]]
    """Takes a place in `pairs`. Returns what differs there, and the joint or frame that it is about."""


class Memory:
    """The layouts and plans of all topics. It is emptied when it is full."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[int, int], list[Layout]] = defaultdict(list)
        self._plans: dict[tuple[str, Layout, Layout], Plan] = {}
        self._weight = 0

    def layout(self, members: Members, data: bytes) -> Layout:
        known, row = self._layouts[id(members), len(data)], as_rows([data])
        if not (layout := next((each for each in known if each.fits(row)[0]), None)):
            known.insert(0, layout := Layout(members, data))
            del known[_MOST_LAYOUTS_OF_A_SIZE:]
            self._weigh(layout)
        return layout

    def plan(self, topic: str, a: Layout, b: Layout, make: Callable[[], Plan]) -> Plan:
        if (topic, a, b) not in self._plans:
            self._weigh(a)
            self._plans[topic, a, b] = make()
        return self._plans[topic, a, b]

    def _weigh(self, layout: Layout) -> None:
        self._weight += layout.weight + 4 * len(layout.places) + 10
        if self._weight > _MOST_PLACES_KEPT:
            self._weight = 0
            self._layouts.clear()
            self._plans.clear()


class Types:
    """What the two bags know of a topic's type. A bag that has no definition borrows the other's."""

    def __init__(self, topic: str, sides: Sides) -> None:
        self.topic, self._bags = topic, [side.bag for side in sides]
        a, b = (bag.topics[topic].type_name if topic in bag.topics else None for bag in self._bags)
        self.names = a, b
        self.differ = a is not None and b is not None and a.replace("/msg/", "/") != b.replace("/msg/", "/")
        self.why_undefined = ""

    @cached_property
    def members(self) -> tuple[Members, Members] | None:
        found = []
        for bag in self._bags:
            try:
                if self.topic in bag.topics:
                    found.append(members_of(bag.definition(self.topic)))
            except UndefinedError as error:
                self.why_undefined = str(error)
        return (found[0], found[0] if found[0] == found[-1] else found[-1]) if found else None

    @cached_property
    def agree(self) -> bool:
        """Whether equal bytes are equal messages. Parsing a definition is slow, so their texts are tried first."""
        a, b = (bag.definition_text(self.topic) for bag in self._bags)
        return a == b or not (a and b) or self.members is None or self.members[0] is self.members[1]

    def fields(self) -> list[Field]:
        return [field for members in self.members or () for field in fields_in(members)]


class Contents:
    def __init__(self, types: Types, rules: list[Rule], ignore_folders: bool, memory: Memory) -> None:
        self._types, self._rules, self._ignore_folders, self._memory = types, rules, ignore_folders, memory
        self._field_rules: dict[Field, FieldRules] = {}
        self._misfits = 0

    @property
    def note(self) -> str:
        topic = self._types.topic
        if self._types.differ:
            return ""
        if self._types.members is None:
            return f"{topic} is compared as bytes, because {self._types.why_undefined}."
        if self._misfits:
            return f"{self._misfits} pairs on {topic} are compared as bytes, because they do not fit their type."
        return ""

    def outcomes(self, a: Sequence[Record], b: Sequence[Record]) -> Iterator[Outcome]:
        """Yield the fields that are not equal in all pairs, in the order that each message has them."""
        if self._types.differ:
            finding = Finding("type", *(Remark(name) for name in self._types.names))  # type: ignore[arg-type]
            yield Outcome("type", np.arange(len(a)), Verdict(np.ones(len(a), bool)), lambda _: (finding, ""))
            return
        by_sizes, disagree = defaultdict(list), not self._types.agree
        for pair, ((_, _, first), (_, _, second)) in enumerate(zip(a, b, strict=True)):
            if first != second or disagree:
                by_sizes[len(first), len(second)].append(pair)
        for pairs in by_sizes.values():
            rows = as_rows([a[pair][2] for pair in pairs]), as_rows([b[pair][2] for pair in pairs])
            if self._types.members is None:
                yield _as_bytes(np.array(pairs), *rows)
            else:
                yield from self._by_layout(self._types.members, np.array(pairs), *rows)

    def _by_layout(
        self, members: tuple[Members, Members], pairs: NDArray[np.intp], a: Rows, b: Rows
    ) -> Iterator[Outcome]:
        waiting = np.ones(len(pairs), bool)
        while waiting.any():
            row = int(waiting.argmax())
            try:
                first, second = (self._memory.layout(it, rows[row].tobytes()) for it, rows in zip(members, (a, b)))  # noqa: B905
            except MisfitError:
                self._misfits, waiting[row] = self._misfits + 1, False
                yield _as_bytes(pairs[row : row + 1], a[row : row + 1], b[row : row + 1])
                continue
            fit = waiting & first.fits(a) & second.fits(b)
            waiting &= ~fit
            yield from self._by_field(first, second, *((pairs, a, b) if fit.all() else (pairs[fit], a[fit], b[fit])))

    def _by_field(self, first: Layout, second: Layout, pairs: NDArray[np.intp], a: Rows, b: Rows) -> Iterator[Outcome]:
        make = partial(Plan, first, second, self._rules_of, self._ignore_folders)
        for check in (*self._unshared, *self._memory.plan(self._types.topic, first, second, make).checks(a, b)):
            if verdict := check.judge(a, b):
                yield Outcome(check.field.name(), pairs, verdict, partial(self._explain, check, first, a, b))

    def _explain(self, check: Check, layout: Layout, a: Rows, b: Rows, row: int) -> tuple[Finding, str]:
        finding = check.explain(a[row : row + 1], b[row : row + 1])
        naming = _ITEM_NAMES.get(self._types.names[0] or "")
        places = next((places for field, places in layout.places.items() if field.name() == naming), {})
        place = places.get(finding.indices[:1])
        return finding, text_at(a[row], place) if place else ""

    @cached_property
    def _unshared(self) -> list[Check]:
        a, b = (list(fields_in(members)) for members in self._types.members or ())
        return list(unshared_fields(a, b, self._rules_of))

    def _rules_of(self, field: Field) -> FieldRules:
        if field not in self._field_rules:
            self._field_rules[field] = FieldRules(self._rules, field)
        return self._field_rules[field]


def _as_bytes(pairs: NDArray[np.intp], a: Rows, b: Rows) -> Outcome:
    size = min(a.shape[1], b.shape[1])
    unequal = a[:, :size] != b[:, :size]

    def explain(row: int) -> tuple[Finding, str]:
        if not unequal[row].any():
            return Finding("len(bytes)", a.shape[1], b.shape[1]), ""
        at = int(unequal[row].argmax())
        return Finding(f"bytes[{at}]", int(a[row, at]), int(b[row, at])), ""

    return Outcome("bytes", pairs, Verdict(unequal.any(axis=1) | (a.shape != b.shape)), explain)
