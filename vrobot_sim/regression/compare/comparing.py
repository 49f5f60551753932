"""Compares two bags from start to end."""

import os
from functools import partial

from vrobot_sim.errors import BagError
from vrobot_sim.messages.transforms import TF_TYPE
from vrobot_sim.regression.bags.reading import Bag, open_bag
from vrobot_sim.regression.bags.storage.records import Record
from vrobot_sim.regression.compare.contents import Contents, Memory, Types
from vrobot_sim.regression.compare.fields import Field, Kind
from vrobot_sim.regression.compare.history import History
from vrobot_sim.regression.compare.lanes import Lane, Pairing, stamps
from vrobot_sim.regression.compare.report import check_report_path, write_report
from vrobot_sim.regression.compare.results import Comparison, TopicResult
from vrobot_sim.regression.compare.rules import FieldRules, Rule, Rules
from vrobot_sim.regression.compare.sides import Side, Sides
from vrobot_sim.regression.compare.streaming import Streams
from vrobot_sim.regression.compare.tally import Tally
from vrobot_sim.regression.compare.tolerances import Tolerance
from vrobot_sim.regression.run_file import read_run
from vrobot_sim.sim.clock import NANOSECONDS

Location = str | os.PathLike[str]

_RAGGED_END_NS = NANOSECONDS
"""A recorder that listens to ROS does not stop on all topics at one instant."""


def compare_bags(
    a: Location,
    b: Location,
    rules: Rules | None = None,
    report: Location | None = None,
    labels: tuple[str, str] = ("A", "B"),
) -> Comparison:
    """Compare two bags, and write a page about it if `report` names one. Bad input raises a `VrobotError`."""
    rules, page = rules or Rules(), None if report is None else check_report_path(report)
    with open_bag(a) as first, open_bag(b) as second:
        sides = _sides((first, second), labels)
        comparison = _Comparer(sides, rules, keep_history=page is not None).run()
        if page:
            write_report(page, comparison, sides, rules)
    return comparison


def _sides(bags: tuple[Bag, Bag], labels: tuple[str, str]) -> Sides:
    runs = [read_run(bag.path) for bag in bags]
    starts = [0 if all(runs) else next((time_ns for _, time_ns, _ in bag.messages()), 0) for bag in bags]
    a, b = map(Side, labels, bags, runs, starts)
    return a, b


class _Comparer:
    def __init__(self, sides: Sides, rules: Rules, keep_history: bool) -> None:
        self._sides, self._rules = sides, rules
        self._simulated = all(side.run for side in sides)
        self._types = {name: Types(name, sides) for side in sides for name in side.bag.topics}
        self._tallies: dict[str, Tally] = {}
        self._pairings: dict[str, Pairing] = {}
        self._stampless: list[str] = []
        memory = Memory()
        for name, own in rules.by_topic(self._types, lambda topic: self._types[topic].fields()).items():
            log_time = FieldRules(own)
            timing = None if log_time.ignores() else log_time.tolerance() or (Tolerance() if self._simulated else None)
            result = TopicResult(name, self._types[name].names, history=History() if keep_history else None)
            contents = Contents(self._types[name], own, rules.ignore_folders, memory)
            self._tallies[name] = Tally(result, sides, contents, timing)
            self._pairings[name] = self._pairing(self._types[name], own, timing)

    def run(self) -> Comparison:
        by_frame = {name for name in self._tallies if TF_TYPE in self._types[name].names and not self._simulated}
        lanes = Streams(self._sides, self._lane, by_frame).pair(self._tallies)
        ends = [lane.last_pair_ns for lane in lanes if lane.last_pair_ns and self._rules.overlap]
        slack_ns = 0 if self._simulated else _RAGGED_END_NS
        end_a, end_b = (max((end[side] for end in ends), default=0) - slack_ns for side in (0, 1))
        for lane in lanes:
            lane.finish((end_a, end_b) if ends else None)
        topics = {name: tally.result for name, tally in self._tallies.items() if any(tally.result.counts)}
        for name, topic in topics.items():
            topic.note = self._tallies[name].contents.note if topic.paired else ""
        a, b = self._sides
        if not topics:
            among = " on the topics that are chosen" if len(self._tallies) < len(self._types) else ""
            raise BagError(f"There is nothing to compare: neither {a.bag.path} nor {b.bag.path} has a message{among}.")
        return Comparison((a.label, b.label), (a.bag.path, b.bag.path), topics, self._notes(topics))

    def _lane(self, topic: str, frame: str) -> Lane:
        return Lane(self._tallies[topic], self._pairings[topic], frame)

    def _pairing(self, types: Types, rules: list[Rule], timing: Tolerance | None) -> Pairing:
        how = self._rules.pair or ("time" if self._simulated and timing else "order")
        if how == "time":
            return Pairing(self._elapsed, _nanoseconds(timing))
        if how == "stamp" and not types.differ:
            if stamp := _stamp_field(types):
                window_ns = _nanoseconds(FieldRules(rules, stamp).tolerance((0,)))
                return Pairing(partial(stamps, TF_TYPE in types.names), window_ns, self._rules.overlap)
            self._stampless.append(types.topic)
        return Pairing()

    def _elapsed(self, side: int, records: list[Record]) -> list[int]:
        start_ns = self._sides[side].start_ns
        return [time_ns - start_ns for _, time_ns, _ in records]

    def _notes(self, topics: dict[str, TopicResult]) -> list[str]:
        notes = [
            f"{side.label} is unfinished: {side.bag.unfinished}. All of it that is whole was read."
            for side in self._sides
            if side.bag.unfinished
        ]
        notes += filter(None, (topic.note for topic in topics.values()))
        if stampless := [name for name in self._stampless if name in topics and topics[name].paired]:
            notes.append(f"Topics with no stamp are paired in order: {', '.join(stampless)}.")
        differing = {name for topic in topics.values() for name, field in topic.fields.items() if field.differing}
        uneven = any(any(topic.unpaired) and all(topic.counts) for topic in topics.values())
        if not self._simulated and self._rules.pair is None and any(name.endswith("stamp") for name in differing):
            notes.append(
                "Stamps differ. If they are from the wall clock, add --ignore stamp. "
                "If they are simulated and one recording began later, add --pair stamp --overlap."
            )
        elif uneven and not differing and not self._rules.overlap:
            notes.append("All pairs are the same. If one bag only stops sooner, add --overlap.")
        return notes


def _nanoseconds(tolerance: Tolerance | None) -> int:
    return round(min(tolerance.absolute, NANOSECONDS) * NANOSECONDS) if tolerance else 0


def _stamp_field(types: Types) -> Field | None:
    """Return the time that a message starts with, as one with a header does. That of tf is its first transform's."""
    fields = types.fields()[TF_TYPE in types.names :]
    return fields[0] if fields and fields[0].kind is Kind.TIME else None
