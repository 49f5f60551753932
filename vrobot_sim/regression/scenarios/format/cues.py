"""When a scenario does something. Each cue stands for one `Command`, which a bag keeps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import model_validator

from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.values import Name
from vrobot_sim.regression.scenarios.format.conditions import Condition
from vrobot_sim.regression.scenarios.format.values import ONE_OR_MORE, Time
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.simulation import Simulation

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Occasion:
    """What a command is made for."""

    simulation: Simulation
    robot: str
    """The name of the robot that it is about."""
    design: Path
    """Where the design that it adds has been packed, if it adds one."""


class Cue(Model):
    """What every command has."""

    type: str
    label: Name | None = setting("What `after` and the results call it.", None)
    at: Time = setting("Its time, or with `when` its earliest. With `after` it counts from that command.", 0)
    after: Name | None = setting("The label of an earlier command that must be sent first.", None)
    when: Annotated[tuple[Condition, ...], ONE_OR_MORE] = setting("Conditions that must all hold.", [])
    repeat: bool = setting("Send it each time that it becomes due, and not only the first.", False)

    def command(self, occasion: Occasion) -> Command:
        return Command(self.type, self._arguments(occasion))

    def _arguments(self, _occasion: Occasion) -> Arguments:
        return {key: value for key, value in self if key not in Cue.model_fields}

    @model_validator(mode="after")
    def _check_repeat(self) -> "Cue":
        if self.repeat and not self.when and self.after is None:
            raise InvalidValueError("a time comes only once. To repeat a command, give it when or after.", "repeat")
        return self
