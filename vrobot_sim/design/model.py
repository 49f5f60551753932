"""The base of every typed model in a design, and the means to define a setting once."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, get_args

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationInfo, model_validator
from pydantic_core import CoreSchema, core_schema

from vrobot_sim.errors import suggest

KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value in a design."""


class InvalidValueError(ValueError):
    """A mistake found by a validator. `path` leads from the model being checked to the value at fault."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path: KeyPath = path


def fold(word: object) -> str:
    """Return a key or a choice as it is compared: letter case, hyphens and spaces make no difference."""
    return "_".join(str(word).casefold().replace("-", " ").split())


class _Quoter(reprlib.Repr):
    """Shortens long values, and writes lists and mappings as a file has them."""

    def __init__(self) -> None:
        super().__init__()
        self.maxstring, self.maxlevel = 80, 2

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, Mapping):
            return self.repr_dict(dict(x), level)
        if isinstance(x, list | tuple):
            return self.repr_list(list(x), level)
        if isinstance(x, str) and level < self.maxlevel and 0 < len(x) < self.maxstring and x.isprintable():
            return x
        return "nothing" if x is None else super().repr1(x, level)


def quote(given: object) -> str:
    """Return a value as an error message shows it."""
    return _Quoter().repr(given)


def setting(explanation: str, default: object = ...) -> Any:
    """Define a key. Its default is written as in a file, so in millimetres and degrees; without one it is required."""
    return Field(default, description=explanation, validate_default=True)


class Model(BaseModel):
    """A frozen group of settings. It is built from values as a file has them, and holds metres and radians."""

    model_config: ClassVar[ConfigDict] = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        matched: dict[str, object] = {}
        for key, value in given.items():
            name = key if key in cls.model_fields else fold(key)
            if name not in cls.model_fields:
                raise InvalidValueError(f"unknown key {key!r}. {suggest(key, cls.model_fields)}", key)
            if name in matched:
                raise InvalidValueError(f"the key {name!r} is given twice. Keep one.", key)
            matched[name] = value
        # A key with nothing after it keeps its default.
        return {name: value for name, value in matched.items() if value is not None}


def by_type(models: Iterable[type[Model]]) -> dict[str, type[Model]]:
    """Index models by the default of their `type` key."""
    return {model.model_fields["type"].default: model for model in models}


def choose_by_type(
    given: object, models: Mapping[str, type[Model]], info: ValidationInfo, default: str | None = None
) -> Model:
    """Validate `given` as the one of `models` that its `type` key names."""
    if isinstance(given, Model):
        return given
    if not isinstance(given, Mapping):
        raise InvalidValueError(f"expected keys and values such as {{type: {next(iter(models))}}}, not {quote(given)}.")
    key = next((key for key in given if fold(key) == "type"), "type")
    name = given.get(key) or default
    if name is None:
        raise InvalidValueError(f"the key 'type' is missing. Choose from: {', '.join(models)}.")
    if fold(name) not in models:
        raise InvalidValueError(f"unknown type {quote(name)}. {suggest(name, models)}", key)
    return models[fold(name)].model_validate({**given, key: fold(name)}, context=info.context)


@dataclass(frozen=True)
class ByType:
    """Annotates a union of models, of which the `type` key picks one."""

    default: str | None = None

    def __get_pydantic_core_schema__(self, union: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        models = by_type(get_args(union))
        return core_schema.with_info_plain_validator_function(
            lambda given, info: choose_by_type(given, models, info, self.default),
            json_schema_input_schema=handler(union),
        )
