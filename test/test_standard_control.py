"""States, steps and resets, by the rules of `simulation_interfaces`, and the speed of time."""

import math
import threading
import time

import pytest

from builders import box, cart, load, room
from standard_requests import BALL, CRATE, WALKER, asking, motion, stamped
from vrobot_sim import CommandError
from vrobot_sim.messages.standard.table import TYPES, responders
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.stepping import step_in_turns

STOPPED, PLAYING, PAUSED, QUITTING = range(4)
TIME, STATE, SPAWNED = 1, 2, 4
INTAKE = {"name": "In", "type": "intake", "port": "D4", "reverse_port": "D5", "position": [150, 0, 30], "capacity": 2}
WORLD = room(box(2000, 0, 400, 200) | {"name": "Crate"}) | {
    "pieces": [{"type": "sphere", "position": [0, 1000]}],
    "actors": [{"name": "Ann", "waypoints": [[-2000, -2000], [-2000, -1500], [-1000, -1500]]}],
}
LOADED = ["bot", "Crate", "Ann", "piece 1"]


@pytest.fixture
def ask():
    with asking(load(cart(name="bot", devices=[INTAKE | {"interval": 0.25}]), WORLD)) as asker:
        yield asker


def state_of(ask):
    return ask("GetSimulationState")["state"]["state"]


def enter(ask, state, expect=1):
    ask("SetSimulationState", expect, state={"state": state})


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_only_what_is_installed_is_offered_and_advertised(ask):
    newest, oldest = responders(ask.runner), responders(ask.runner, set(TYPES) - {"SpawnEntities"})
    assert newest.keys() - oldest.keys() == {"SpawnEntities"}
    expected = [0, 1, 4, 5, 6, 8, 9, 10, 11, 12, 14, *range(20, 27), 31, 32, 33]
    assert oldest["GetSimulatorFeatures"]({})["features"]["features"] == expected
    assert newest["GetSimulatorFeatures"]({})["features"]["features"] == [*expected, 50]


def test_every_state_leads_to_every_other(ask):
    assert state_of(ask) == PAUSED
    for state in (PLAYING, PAUSED, STOPPED, PLAYING, STOPPED, PAUSED):
        enter(ask, state)
        assert state_of(ask) == state
        enter(ask, state, 101)
    for state in (4, 5, 200):
        enter(ask, state, 103)
    enter(ask, QUITTING)
    until(ask.runner._jobs._closed.is_set)
    ask("GetSimulationState", 3)


def test_stopping_resets_everything_and_a_step_ends_it(ask):
    ask.spawn(CRATE, name="new")
    ask.put("bot", stamped(1), motion(0.1))
    ask.step(10)
    enter(ask, STOPPED)
    assert (ask.sim.time, ask.names(), ask.pose("bot")) == (0, LOADED, (0, 0, 0))
    ask.step(1)
    ask("ResetSimulation", scope=TIME)
    assert state_of(ask) == PAUSED


def test_steps_need_a_pause_and_a_sane_count(ask):
    ask("StepSimulation", 4, steps=2**64 - 1)
    enter(ask, PLAYING)
    ask("StepSimulation", 4, steps=1)
    assert "Pause it first" in ask.said


@pytest.mark.parametrize("scope", [*range(8), 255])
def test_each_scope_resets_its_part_and_no_other(ask, scope):
    for number, resource in enumerate([{"uri": "rover"}, {"text": CRATE}, {"text": BALL}, {"text": WALKER}]):
        ask.spawn(at=stamped(number - 2, 2, -1.5), name=f"new {number}", **resource)
    ask.runner.ask(Command("add_piece", {"design": "{type: box}", "pose": [2, 2]}))
    ask.runner.ask(Command("add_obstacle", {"design": "{type: box, size: [9, 9, 9]}", "pose": [2, 1]}))
    first = {name: ask.pose(name) for name in ask.names()}
    for name, (x, y, _) in first.items():
        ask.put(name, stamped(x + 0.1, y + 0.1), motion(0.1 * (name == "bot")))
    ask.step(80)
    moved = {name: ask.pose(name) for name in first}

    ask("ResetSimulation", scope=scope)
    parts = scope or 255
    assert ask.sim.time == (0 if parts & TIME else 0.8)
    assert ask.names() == (LOADED if parts & SPAWNED else list(first))
    for name in ask.names():
        assert ask.pose(name) == pytest.approx((first if parts & STATE else moved)[name]), name
    ask.step(20)
    assert ask.pose("bot")[0] == pytest.approx(0 if parts & STATE else 0.2)
    assert not parts & STATE or ask.pose("Ann")[:2] == pytest.approx((-2, -1.8))


def test_an_unknown_scope_is_unsupported(ask):
    ask.step(1)
    ask("ResetSimulation", 0, scope=9)
    assert ask.sim.step_count == 1


def test_what_was_deleted_returns_only_with_state_and_spawned_together(ask):
    for name in LOADED:
        ask("DeleteEntity", entity=name)
    ask.spawn(CRATE, name="Crate")
    ask.spawn(uri="rover", at=stamped(), name="bot")
    for scope, expected in ((STATE, ["bot", "Crate"]), (SPAWNED, []), (STATE | SPAWNED, LOADED), (SPAWNED, LOADED)):
        ask("ResetSimulation", scope=scope)
        assert ask.names() == expected


def test_a_reset_of_state_leaves_nothing_inside_what_was_spawned_on_its_start(ask):
    ask.put("bot", stamped(1, 1))
    ask.spawn(CRATE, stamped(), name="squatter")
    ask("ResetSimulation", scope=STATE)
    assert "'bot' was reset to" in ask.said
    assert ask.pose("squatter") == (0, 0, 0)
    assert 0.22 <= math.hypot(*ask.pose("bot")[:2]) < 0.3


def test_a_timeout_keeps_what_it_had_left_when_time_is_reset(ask):
    ask.step(500)
    ask.runner.ask(Command("cmd_vel", {"robot": "bot", "forward": 0.2, "sideways": 0, "turn": 0, "timeout": 0.5}))
    ask.step(20)
    ask("ResetSimulation", scope=TIME)
    ask.step(100)
    assert ask.pose("bot")[0] == pytest.approx(0.1)


def test_an_intake_keeps_its_rhythm_when_time_is_reset(ask):
    ask.do(lambda: ask.sim.board().set_digital("D4", True))
    for name in "ab":
        ask.spawn(BALL, stamped(0.16), name=name)
        ask.step(250)
    assert ask.state("a")["pose"]["position"]["x"] == pytest.approx(0.15)
    ask.do(lambda: ask.sim.board().set_digital("D5", True))
    ask.step(11)
    ask("ResetSimulation", scope=TIME)
    for steps, held in ((14, 1), (1, 0)):
        ask.step(steps)
        assert len(ask.sim.robot.read("In").held) == held


def test_after_a_reset_of_time_it_does_not_rush_to_where_it_was(ask):
    ask.step(100_000)
    enter(ask, PLAYING)
    began = time.monotonic()
    ask("ResetSimulation", scope=TIME)
    until(lambda: ask.sim.time >= 0.05)
    assert ask.sim.time <= time.monotonic() - began


def test_the_speed_changes_in_mid_run_with_no_leap(ask):
    ask.do(lambda: ask.runner.set_speed(math.inf))
    assert ask.do(lambda: ask.sim.time) == 0
    enter(ask, PLAYING)
    until(lambda: ask.sim.time > 100)
    began, start = time.monotonic(), ask.do(lambda: (ask.runner.set_speed(2), ask.sim.time)[1])
    until(lambda: ask.sim.time >= start + 0.1)
    assert ask.sim.time - start <= 2 * (time.monotonic() - began)
    for speed in (0, -1, math.nan):
        with pytest.raises(CommandError, match="above 0"):
            ask.do(lambda speed=speed: ask.runner.set_speed(speed))


def test_steps_in_turns_are_reported_one_by_one(ask):
    seen = []
    stepping = step_in_turns(ask.runner, 120, lambda done: seen.append((done, ask.sim.step_count)), lambda: False)
    assert stepping.result(20) == 120
    assert seen == [(step, step) for step in range(1, 121)]


def test_endless_steps_let_others_in_and_end_when_cancelled_or_resumed(ask):
    cancelled = threading.Event()
    stepping = step_in_turns(ask.runner, 2**63, lambda _: None, cancelled.is_set)
    until(lambda: ask.pose("Ann")[1] > -1.9)
    cancelled.set()
    assert stepping.result(20) == ask.sim.step_count
    stepping = step_in_turns(ask.runner, 2**63, lambda _: None, lambda: False)
    enter(ask, PLAYING)
    assert isinstance(stepping.exception(20), CommandError)
