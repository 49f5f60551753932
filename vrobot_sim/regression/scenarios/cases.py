"""The cases of a scenario: every combination of what its sweep, and the command line, vary."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from vrobot_sim.design.files import read_item
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.format.key_paths import Key
from vrobot_sim.regression.scenarios.format.sweep import MOST_CASES, RobotStart, parse_seeds

SEED, START = "seed", "start"

_NEEDS_NO_QUOTES = re.compile(r"(?!null$)(?:\w|[+./-][\w.])[\w ./°%+-]*(?<! )", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"((?:[^=\[]|\[[^\]]*\])+)=(.*)", re.DOTALL)
_LONGEST_FOLDER_NAME = 60


@dataclass(frozen=True)
class Choice:
    """The value that a case has for the seed, the start or a setting."""

    subject: str | Key
    text: str
    """The value, as YAML on one line."""
    value: object = field(compare=False)
    place: Mistake = field(compare=False)
    """Where it was given."""

    @property
    def axis(self) -> str:
        return self.subject.usual if isinstance(self.subject, Key) else self.subject

    @property
    def flag(self) -> list[str]:
        return ["--set", str(self)] if isinstance(self.subject, Key) else [f"--{self.subject}", self.text]

    def error(self, message: str) -> FileError:
        return FileError(replace(self.place, message=message))

    def __str__(self) -> str:
        return f"{self.subject}={self.text}"


Axes = dict[str, list[Choice]]


@dataclass(frozen=True)
class Case:
    fixed: tuple[Choice, ...]
    varied: tuple[Choice, ...]
    """What the sweep or the command line chose. It is all that is needed to run this case again."""
    swept: tuple[Choice, ...]
    """Those of them that the file's own sweep varies. They say which golden bag is the case's."""

    @property
    def choices(self) -> dict[str, Choice]:
        return {choice.axis: choice for choice in (*self.fixed, *self.varied)}

    @property
    def seed(self) -> int:
        return int(self.choices[SEED].text)

    @property
    def label(self) -> str:
        return " ".join(map(str, self.varied))


def folder_name(choices: Iterable[Choice]) -> str:
    """Return a name that depends on the values alone, and not on their order or on the other cases."""
    texts = sorted(f"{choice.axis}={choice.text}" for choice in choices)
    short = (re.sub(r"^[^=]*\.", "", text) for text in texts)
    name = "_".join(re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.") for text in short)
    if len(name) <= _LONGEST_FOLDER_NAME and all(text.startswith(f"{SEED}=") for text in texts):
        return name
    return f"{name[:_LONGEST_FOLDER_NAME]}_{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:8]}"


def list_cases(scenario: Scenario, overrides: Axes) -> list[Case]:
    """What the command line gives takes the place of what the file has for the same thing."""
    own = _swept(scenario)
    axes = own | overrides
    if (count := math.prod(map(len, axes.values()))) > MOST_CASES:
        raise scenario.error(f"that makes {count:,} cases, and the most is {MOST_CASES:,}. Vary less.", "sweep")
    fixed = _fixed(scenario)
    return [Case(fixed, varied, varied[: len(own)]) for varied in product(*axes.values())]


def is_own(scenario: Scenario, overrides: Axes) -> bool:
    """Return whether the command line only picks cases that the file has itself."""
    own = _swept(scenario)
    return all(
        {each.text for each in axis} <= {each.text for each in own.get(name, ())} for name, axis in overrides.items()
    )


def parse_overrides(seeds: Sequence[str], starts: Sequence[str], settings: Sequence[str]) -> Axes:
    """Read --seed, --start and --set."""
    try:
        choices = [_choice(SEED, str(seed), Mistake("", where="--seed")) for seed in parse_seeds(seeds)]
    except InvalidValueError as error:
        raise VrobotError(f"--seed: {error}") from None
    for text in starts:
        read_item(RobotStart, start := parse_yaml(text, "--start"), "--start")
        choices.append(_choice(START, start, Mistake("", where="--start")))
    for text in settings:
        try:
            if not (found := _ASSIGNMENT.fullmatch(text)):
                raise InvalidValueError(f"{text!r} gives no value. Write KEY=VALUE.")
            key, written = Key.parse(found[1]), found[2].strip()
        except InvalidValueError as error:
            raise VrobotError(f"--set: {error}") from None
        value = written if written.startswith("#") else parse_yaml(written, "--set")
        choices.append(_choice(key, value, Mistake("", where=f"--set {key}")))
    return _by_axis(choices)


def _fixed(scenario: Scenario) -> tuple[Choice, ...]:
    spec = scenario.spec
    choices = [_choice(SEED, str(spec.seed), scenario.place("", "seed"))]
    choices += [] if spec.start is None else [_choice(START, spec.start, scenario.place("", "start"))]
    for text, value in spec.settings.items():
        choices.append(_choice(Key.parse(text), value, scenario.place("", "settings", text)))
    return tuple(choices)


def _swept(scenario: Scenario) -> Axes:
    sweep, seeds_place = scenario.spec.sweep, scenario.place("", "sweep", "seeds")
    choices = [_choice(SEED, str(seed), seeds_place) for seed in sweep.seeds or ()]
    for index, start in enumerate(sweep.starts or ()):
        choices.append(_choice(START, start, scenario.place("", "sweep", "starts", index)))
    for text, values in sweep.settings.items():
        for index, value in enumerate(values):
            choices.append(_choice(Key.parse(text), value, scenario.place("", "sweep", "settings", text, index)))
    return _by_axis(choices)


def _by_axis(choices: Sequence[Choice]) -> Axes:
    axes: Axes = {}
    counts = Counter[tuple[str, str]]()
    for choice in choices:
        counts[choice.axis, choice.text] += 1
        if counts[choice.axis, choice.text] > 1:
            raise choice.error(f"{choice.text} is given twice, which would make the same case twice.")
        axes.setdefault(choice.axis, []).append(choice)
    return axes


def _choice(subject: str | Key, value: object, place: Mistake) -> Choice:
    return Choice(subject, _on_one_line(value), value, place)


def _on_one_line(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_on_one_line(key)}: {_on_one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_on_one_line, value))}]"
    return (
        value if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    )
