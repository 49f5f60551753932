"""The program that controls a robot."""

import shlex
from typing import Annotated, Literal

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from vrobot_sim.design.model import InvalidValueError, Model, quote, setting
from vrobot_sim.design.values import Name

EXTERN = "extern"
CONTROLLER_RATE = 125.0
"""The usual steps a second where a controller runs, so that steps of 16, 32 and 64 ms fit."""


def _word(given: object) -> str:
    if not isinstance(given, str | int | float) or "\0" in str(given):
        raise InvalidValueError(f"expected text, not {quote(given)}.")
    return str(given)


def _words(given: object) -> object:
    try:
        return shlex.split(given) if isinstance(given, str) else given
    except ValueError:
        raise InvalidValueError(f"a quote in {quote(given)} is not closed.") from None


_Word = Annotated[str, PlainValidator(_word), WithJsonSchema({"title": "text", "type": ["string", "number"]})]


class ControllerSpec(Model):
    """A program that is written for Webots' controller API. It runs in step with the simulation."""

    program: Name = setting(f"A file or a controller's folder, from this file. `{EXTERN}`: one that you start by hand.")
    args: Annotated[tuple[_Word, ...], BeforeValidator(_words)] = setting("Its arguments. No shell is used.", [])
    synchronous: bool = setting("The simulation waits for it at each of its steps.", True)
    on_exit: Literal["stop", "pause"] = setting("When it ends: stop its robot's motors, or pause the run.", "stop")
    custom_data: _Word = setting("What its `getCustomData` gives.", "")

    @property
    def is_extern(self) -> bool:
        return self.program.strip("<>").casefold() == EXTERN


def _settings_or_program(given: object) -> object:
    return {"program": given} if isinstance(given, str) else given


Controller = Annotated[
    ControllerSpec | None, BeforeValidator(_settings_or_program, json_schema_input_type=ControllerSpec | str | None)
]
