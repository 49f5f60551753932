"""Copies a model with every value of some types changed, so that it works for models that other packages define."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from vrobot_sim.design.model import Model

_Model = TypeVar("_Model", bound=Model)

Rules = Sequence[tuple[object, Callable[[Any], object]]]
"""Types of setting, such as `DigitalPort`, each with what to make of a value of that type."""


def changed(model: _Model, **values: object) -> _Model:
    """Return a copy with other values, which are in SI units and are not validated."""
    # model_copy would carry over the values of cached properties.
    settings = {key: getattr(model, key) for key in type(model).model_fields}
    given = {key for key, value in values.items() if value != settings[key]}
    construct: Callable[..., Any] = model.model_construct
    return cast("_Model", construct(model.model_fields_set | given, **settings | values))


def rewrite(model: _Model, rules: Rules) -> _Model:
    """Apply the rules to a model's settings, and to those in its lists, mappings and groups of settings."""
    kinds = _kinds(type(model), *(wanted for wanted, _ in rules))
    return (
        changed(model, **{key: _rewrite(getattr(model, key), kind, rules) for key, kind in kinds}) if kinds else model
    )


@cache
def _kinds(model_class: type[Model], *wanted: object) -> list[tuple[str, object]]:
    """Return the settings in which a value of a wanted type may be."""
    kinds = ((key, field.rebuild_annotation()) for key, field in model_class.model_fields.items())
    return [(key, kind) for key, kind in kinds if _may_hold(kind, wanted)]


def _may_hold(kind: object, wanted: Sequence[object]) -> bool:
    if any(_is(kind, each) for each in wanted):
        return True
    origin, inner = get_origin(kind), get_args(kind)
    if origin is None or not inner:
        return kind not in (bool, int, float, str, NoneType, ...)
    return origin is not Literal and any(
        _may_hold(each, wanted) for each in inner[: 1 if origin is Annotated else None]
    )


def _rewrite(value: object, kind: object, rules: Rules) -> object:
    if isinstance(value, Model):
        return rewrite(value, rules)
    if value is None:
        return None
    if change := next((change for wanted, change in rules if _is(kind, wanted)), None):
        return change(value)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _rewrite(value, inner[0], rules)
    if origin in (Union, UnionType):
        return _rewrite(value, next((option for option in inner if _holds(option, value)), None), rules)
    if isinstance(value, Mapping) and inner:
        return {key: _rewrite(item, inner[1], rules) for key, item in value.items()}
    if isinstance(value, tuple | list) and inner:
        kinds = inner if len(inner) == len(value) and ... not in inner else inner[:1] * len(value)
        return type(value)(_rewrite(item, each, rules) for item, each in zip(value, kinds, strict=True))
    return value


def _is(kind: object, wanted: object) -> bool:
    """An annotated type is known by its first note, so it stays itself when a setting adds more."""
    if get_origin(kind) is Annotated and get_origin(wanted) is Annotated:
        return get_args(wanted)[1] in get_args(kind)[1:]
    return kind == wanted


def _holds(kind: object, value: object) -> bool:
    if get_origin(kind) is Annotated:
        return _holds(get_args(kind)[0], value)
    plain = get_origin(kind) or kind
    return isinstance(value, plain) if isinstance(plain, type) else value in get_args(kind)
