"""No public name goes missing, and none appears unnoticed. docs/promises.md says why."""

import pytest

from manual import tool

names = tool("public_names")


@pytest.mark.any_distribution
def test_the_code_has_the_listed_names_and_no_others(ros_env):
    stored, present = names.stored(), names.present()
    assert not (broken := names.broken(stored, present)), "\n".join(["Public names are kept for good.", *broken])
    advice = "Make these private, or list them for good: python tools/public_names.py"
    assert not (new := names.unlisted(stored, present)), "\n".join([advice, *new])


@pytest.mark.parametrize(
    ("thing", "before", "now", "sentence"),
    [
        ("route GET /api/state", "", None, "is gone"),
        ("command vrobot run", "--seed --speed", "--speed", "has lost --seed"),
        ("message Pwm", "duty:float64", "duty:float64 rate:float64", "has gained rate:float64"),
        ("message Pwm", "port:string duty:float64", "duty:float64 port:string", "has another order"),
        ("function drive", "forward turn=0", "forward turn=1", "has lost turn=0"),
        ("function drive", "forward turn=0", "forward sideways=0 turn=0", "has another order"),
        ("function load", "robot seed=0", "robot * seed=0", "has another order"),
        ("keys design.world", "floor=", "floor= gravity", "now needs gravity"),
    ],
)
def test_a_change_that_breaks_a_promise_is_named(thing, before, now, sentence):
    assert names.broken({thing: before.split()}, {} if now is None else {thing: now.split()}) == [f"{thing} {sentence}"]


def test_an_optional_parameter_may_be_added_but_must_be_listed():
    before, now = {"function load": ["robot", "*", "seed=0"]}, {"function load": ["robot", "*", "rate=1", "seed=0"]}
    assert names.broken(before, now) == []
    assert names.unlisted(before, now | {"topic x": []}) == ["topic x", "function load: rate=1"]
