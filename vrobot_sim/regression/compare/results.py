"""What a comparison has found."""

from dataclasses import dataclass, field
from pathlib import Path

from vrobot_sim.messages.outputs import MARKERS
from vrobot_sim.regression.command_log import COMMANDS
from vrobot_sim.regression.compare.history import History
from vrobot_sim.sim.clock import NANOSECONDS

_ROUNDING = 1e-12


class Remark(str):
    """Words in the place of a value, such as "no message"."""

    __slots__ = ()


@dataclass(frozen=True)
class Time:
    """A stamp or a duration."""

    ns: int

    def __str__(self) -> str:
        seconds, rest = divmod(abs(self.ns), NANOSECONDS)
        return f"{'-' * (self.ns < 0)}{seconds}{f'.{rest:09}'.rstrip('.0')} s"


@dataclass(frozen=True)
class Difference:
    time_ns: int
    """The log time of the message in A, or in B if only B has it."""
    elapsed_ns: int
    """How long after the start of that bag."""
    step: int | None
    """How many steps the run had taken, if a bag is vrobot's."""
    topic: str
    field: str
    """Such as `ranges[3]`. It is empty if only one bag has the message."""
    a: object
    b: object
    error: float | None = None
    about: str = ""
    """The joint or the frame that an array's item belongs to."""


@dataclass
class FieldResult:
    """All the items of an array count as one field."""

    differing: int = 0
    """How many messages."""
    largest_error: float | None = None
    """Within the tolerance or not. None if the field is no number."""
    history: History | None = None


@dataclass
class TopicResult:
    """Each pair of values is for A and for B."""

    name: str
    types: tuple[str | None, str | None]
    """None if the bag has no such topic."""
    paired: int = 0
    differing: int = 0
    """Of the pairs."""
    unpaired: list[int] = field(default_factory=lambda: [0, 0])
    left_out: list[int] = field(default_factory=lambda: [0, 0])
    """Those outside the overlap."""
    first: Difference | None = None
    fields: dict[str, FieldResult] = field(default_factory=dict)
    """Those that were not always equal."""
    note: str = ""
    """Why its messages, or some of them, are compared as bytes, if they are."""
    history: History | None = None
    """When there were pairs."""
    lag_ns: int = 0
    """How much longer after its bag's start the last pair's message came in B than in A."""

    @property
    def same(self) -> bool:
        return self.first is None

    @property
    def counts(self) -> tuple[int, int]:
        a, b = (self.paired + self.unpaired[side] + self.left_out[side] for side in (0, 1))
        return a, b

    @property
    def largest_error(self) -> tuple[float, str] | None:
        """The error and its field: of the fields that differ, or else of those that are within their tolerance."""
        known = {name: it for name, it in self.fields.items() if it.largest_error is not None}
        errors = [(it.largest_error or 0.0, name) for name, it in known.items() if it.differing or not self.differing]
        return max(errors, key=lambda each: each[0], default=None)


@dataclass(frozen=True)
class Comparison:
    labels: tuple[str, str]
    paths: tuple[Path, Path]
    topics: dict[str, TopicResult]
    notes: list[str]

    @property
    def same(self) -> bool:
        return self.first is None

    @property
    def first(self) -> Difference | None:
        """The earliest difference. At one instant a command comes first, as the likely cause, and rounding last."""
        return min(filter(None, (topic.first for topic in self.topics.values())), key=_precedence, default=None)

    @property
    def first_effect(self) -> Difference | None:
        """The earliest difference in what happened, and not in how a design is described."""
        firsts = (topic.first for name, topic in self.topics.items() if not restates_a_design(name))
        return min(filter(None, firsts), key=_precedence, default=None)

    def text(self) -> str:
        from vrobot_sim.regression.compare.wording import describe

        return describe(self)


def restates_a_design(topic: str) -> bool:
    return topic.endswith(("/robot_description", MARKERS.name))


def _precedence(difference: Difference) -> tuple[int, bool, bool, bool, str]:
    topic, is_rounding = difference.topic, difference.error is not None and difference.error < _ROUNDING
    return difference.elapsed_ns, topic != COMMANDS.name, is_rounding, not topic.endswith("/ground_truth"), topic
