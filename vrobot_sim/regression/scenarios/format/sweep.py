"""What a sweep varies: seeds, starts and settings."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import PlainValidator, model_validator

from vrobot_sim.design.model import InvalidValueError, Model, quote, setting
from vrobot_sim.design.values import Name
from vrobot_sim.design.world import Start
from vrobot_sim.regression.scenarios.format.key_paths import Key
from vrobot_sim.regression.scenarios.format.values import AS_WRITTEN, ONE_OR_MORE

MOST_CASES = 100_000

_SEEDS = re.compile(r"\s*([0-9]{1,100})\s*(?:\.\.\s*([0-9]{1,100})\s*)?")


class RobotStart(Start):
    """Where a robot starts, in place of where its world has it."""

    robot: Name | None = setting("One of several robots. By default the first.", None)


def parse_seeds(given: object) -> tuple[int, ...]:
    """Return the seeds in a list of numbers and of ranges such as 0..19, which include both ends."""
    seeds: list[int] = []
    for item in given if isinstance(given, list | tuple) else [given]:
        for word in str(item).split(","):
            if not (found := _SEEDS.fullmatch(word)) or int(found[2] or found[1]) < int(found[1]):
                raise InvalidValueError(f"expected a whole number, or a rising range such as 0..19, not {quote(item)}.")
            first, last = int(found[1]), int(found[2] or found[1])
            if len(seeds) + last - first >= MOST_CASES:
                raise InvalidValueError(f"there are more than {MOST_CASES:,} seeds. Use fewer.")
            seeds += range(first, last + 1)
    if twice := [seed for seed, count in Counter(seeds).items() if count > 1]:
        raise InvalidValueError(f"the seed {twice[0]} is given twice.")
    return tuple(seeds)


def parse_seed(given: object) -> int:
    if not (found := _SEEDS.fullmatch(str(given))) or found[2]:
        raise InvalidValueError(f"expected a whole number, 0 or more, not {quote(given)}. Several go in a sweep.")
    return int(found[1])


def _swept_seeds(given: object) -> tuple[int, ...]:
    if len(seeds := parse_seeds(given)) == 1 and not isinstance(given, list | tuple) and ".." not in str(given):
        raise InvalidValueError(f"is that a count or one seed? Write 0..{max(seeds[0] - 1, 0)} or [{seeds[0]}].")
    return seeds


def _settings(given: object) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise InvalidValueError(f"expected keys of the robot or world, each with its value, not {quote(given)}.")
    seen = set()
    for text in given:
        try:
            key = Key.parse(text).usual
        except InvalidValueError as error:
            raise InvalidValueError(str(error), text) from None
        if key in seen:
            raise InvalidValueError(f"{text} is given twice. Keep one.", text)
        seen.add(key)
    return given


Settings = Annotated[Mapping[str, Any], PlainValidator(_settings)]
WrittenStart = Annotated[RobotStart, AS_WRITTEN]


class Sweep(Model):
    """Every combination of these is a case."""

    seeds: Annotated[tuple[int, ...], PlainValidator(_swept_seeds)] | None = setting("Numbers, or 0..19.", None)
    starts: Annotated[tuple[WrittenStart, ...], ONE_OR_MORE] | None = setting("Where the robot starts.", None)
    settings: Settings = setting("Keys of the robot or world, each with a list of values.", {})

    @model_validator(mode="after")
    def _check_lists(self) -> "Sweep":
        for key in ("seeds", "starts"):
            if getattr(self, key) == ():
                raise InvalidValueError("the list is empty, so there would be no case to run.", key)
        for key, values in self.settings.items():
            if not isinstance(values, list | tuple) or not values:
                raise InvalidValueError(f"expected a list of the values to try, not {quote(values)}.", "settings", key)
        return self
