"""A scenario as a whole."""

from typing import Annotated, Any

from pydantic import PlainValidator, model_validator

from vrobot_sim.design.files import FORMAT_VERSION
from vrobot_sim.design.model import ByType, InvalidValueError, Model, setting
from vrobot_sim.design.units import Quantity, Rate
from vrobot_sim.design.values import Name
from vrobot_sim.errors import suggest
from vrobot_sim.regression.scenarios.format.expectations import TIME_KEYS, Expectation, Golden, Timed
from vrobot_sim.regression.scenarios.format.program import Program
from vrobot_sim.regression.scenarios.format.robot_commands import RobotCommand
from vrobot_sim.regression.scenarios.format.sweep import Settings, Sweep, WrittenStart, parse_seed
from vrobot_sim.regression.scenarios.format.values import END, Names, Span, show_time
from vrobot_sim.regression.scenarios.format.world_commands import WorldCommand


class Record(Model):
    """What goes into the run's bag, and so into its golden bag."""

    topics: Names = setting("Names or patterns. By default all but camera images.", [])
    exclude: Names = setting("Names or patterns to leave out.", [])
    images: bool = setting("Record camera images too.", False)


class ScenarioSpec(Model):
    """A test of a robot."""

    name: Name | None = setting("What the results call it. By default its file's name.", None)
    robot: Any = setting("A template's name, a path from this file, or a robot's keys.", "rover")
    world: Any = setting("The same for the world, or a map. By default the robot's, or room.", None)
    start: WrittenStart | None = setting("Where the robot starts. By default where the world has it.", None)
    settings: Settings = setting("Keys of the robot or world, each with a value in place of its own.", {})
    seed: Annotated[int, PlainValidator(parse_seed)] = setting("The seed of all noise.", 0)
    state_rate: Rate = setting("The rate of clock, tf, odometry and joints.", 50)
    duration: Span = setting("How long it runs, in simulated time.")
    end_early: bool = setting("End at the first failure, or once all that is awaited has happened.", False)
    program: Program | None = setting("The program under test.", None)
    commands: tuple[Annotated[RobotCommand | WorldCommand, ByType()], ...] = setting("What is done, and when.", [])
    expect: tuple[Expectation, ...] = setting("What must be so.", [])
    record: Record = setting("What its bag holds.", {})
    sweep: Sweep = setting("What is varied, to make many cases of it.", {})

    @property
    def golden(self) -> Golden | None:
        return next((each for each in self.expect if isinstance(each, Golden)), None)

    @model_validator(mode="after")
    def _check_expectations(self) -> "ScenarioSpec":
        if not self.expect:
            cause = "it expects nothing, so it could never fail. Add 'expect:', as in [{type: no_contact}]."
            raise InvalidValueError(cause, "expect")
        for index, each in enumerate(self.expect):
            if isinstance(each, Golden) and each is not self.golden:
                raise InvalidValueError("a scenario has one golden bag. Remove one.", "expect", index)
            for key in TIME_KEYS:
                if self.duration < (time := getattr(each, key, None) or 0) < END:
                    raise InvalidValueError(self._too_late(time, "beyond"), "expect", index, key)
        timed = [each for each in self.expect if isinstance(each, Timed)]
        if self.end_early and not any(each.is_awaited or 0 < each.closes < END for each in timed):
            cause = "nothing is awaited, so it would end at once. Expect something by a time, such as reach."
            raise InvalidValueError(cause, "end_early")
        return self

    @model_validator(mode="after")
    def _check_commands(self) -> "ScenarioSpec":
        earliest: dict[str, float] = {}
        for index, cue in enumerate(self.commands):
            if cue.after is not None and cue.after not in earliest:
                cause = f"no command above it has the label {cue.after!r}. {suggest(cue.after, earliest)}"
                raise InvalidValueError(cause, "commands", index, "after")
            time = cue.at + (earliest[cue.after] if cue.after else 0.0)
            if time >= self.duration:
                raise InvalidValueError(self._too_late(time, "not before"), "commands", index, "at")
            if cue.label in earliest:
                raise InvalidValueError(f"another command has the label {cue.label!r}.", "commands", index, "label")
            if cue.label is not None:
                earliest[cue.label] = time
        return self

    def _too_late(self, time: float, relation: str) -> str:
        end = show_time(self.duration)
        return f"{show_time(time)} is {relation} the end of the run, at {end}. Make it earlier, or the duration longer."


class ScenarioFile(Model):
    vrobot: Annotated[int, Quantity(least=1, most=FORMAT_VERSION, whole=True)] = setting("The format's version.")
    scenario: ScenarioSpec = setting("The scenario.")
