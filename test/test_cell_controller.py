"""The cell controller beside our arm, in simulated time."""

import math
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from arms import PLACE, pick_place_time
from forked import run_vrobot
from vrobot_sim import CommandError
from vrobot_sim.cell.beside import beside
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.regression.recording import recording
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import load_simulation


class Bench:
    """A paused cell that the test steps."""

    def __init__(self, runner, cell):
        self.runner, self.cell, self.sim = runner, cell, runner.simulation

    def run(self, seconds):
        self.runner.step(round(seconds * self.sim.rate))
        return self.cell.report()

    def until(self, condition):
        for _ in range(5000):
            if condition(report := self.run(0.02)):
                return report
        pytest.fail(f"It never happened: {report}")

    def ask(self, line):
        reply = self.cell.command(line)
        self.run(0.02)
        return reply.result(0)

    def press(self, button, pressed):
        self.runner.apply(Command("set_button", {"robot": "ur5e", "device": button, "pressed": pressed}))

    def start(self, program="pick_place.urp"):
        self.ask("brake release")
        self.ask(f"load {program}")
        self.run(3.5)
        assert self.ask("play") == "Starting program"


@contextmanager
def bench_of(feed_period=6.0, programs=None, **settings):
    settings = RunSettings.parse(robot="ur5e", world="cell", **settings)
    runner = Runner(load_simulation(settings), paused=True)
    with ExitStack() as stack:
        stack.enter_context(recording(runner, settings))
        cell = stack.enter_context(beside(runner, EndpointSettings.parse(programs=programs), feed_period))
        for observer in runner.observers:  # as at the start of a run
            observer.observe()
        yield Bench(runner, cell)


@pytest.fixture
def bench():
    with bench_of() as made:
        yield made


def test_a_part_comes_every_6_s_and_four_wait(bench):
    counts = [(bench.run(seconds)["feeder"]["waiting"], len(bench.sim.world.pieces)) for seconds in (5.98, 0.02, 6, 60)]
    assert counts == [(0, 0), (1, 1), (2, 2), (4, 4)]
    assert bench.cell.report()["part_ready"]


def test_the_feeder_can_be_stopped_and_timed_and_refuses_nonsense(bench):
    bench.cell.set_feeder(running=False, period=1)
    assert bench.run(10)["feeder"]["waiting"] == 0
    for change in (lambda: bench.cell.set_feeder(True, 0), lambda: bench.cell.set_feeder(True, math.nan)):
        with pytest.raises(CommandError, match="period"):
            change()
    with pytest.raises(CommandError, match="1 to 100"):
        bench.cell.set_speed(101)
    assert bench.run(10)["feeder"] == {"running": False, "period": 1, "waiting": 0, "capacity": 4}
    bench.cell.set_feeder(running=True)
    assert bench.run(3)["feeder"]["waiting"] == 3


@pytest.mark.parametrize("percent", [100, 50])
def test_a_part_takes_what_the_profiles_and_waits_add_up_to(bench, percent):
    bench.cell.set_speed(percent)
    bench.start()
    bench.run(7 * pick_place_time(percent / 100))
    report = bench.until(lambda report: len(report["cycle_times"]) == 7)
    assert report["cycle_times"] == pytest.approx([pick_place_time(percent / 100)] * 7, abs=0.02)
    assert report["parts_per_minute"] == pytest.approx(60 / pick_place_time(percent / 100), rel=1e-3)
    assert (report["speed"], report["warning"], report["alarm"]) == (percent, None, None)


def test_the_handshake_goes_in_order_and_the_part_is_carried_to_the_tray(bench):
    bench.start()
    levels, carried = [(False, False)], []
    while (report := bench.run(0.02))["parts_placed"] < 1:
        levels += [now for now in [(report["part_ready"], report["part_taken"])] if now != levels[-1]]
        carried += [piece for piece in bench.sim.world.pieces.values() if piece.held_by]
    assert levels[:5] == [(False, False), (True, False), (True, True), (False, True), (False, False)]
    assert {piece.id for piece in carried} == {1}
    assert max(piece.z for piece in carried) == pytest.approx(0.18, abs=1e-3)
    placed = bench.sim.world.pieces[1]
    assert (*placed.pose[:2], placed.z, placed.held_by) == (
        *(pytest.approx(it, abs=2e-4) for it in (0.4, 0.3, 0.03)),
        None,
    )
    assert report["tool_pose"][:3] == pytest.approx(PLACE, abs=2e-4)
    bench.run(2)
    assert 1 not in bench.sim.world.pieces


def test_place_stack_builds_five_high_and_starts_again(bench):
    bench.start("place_stack.urp")
    bench.until(lambda report: report["step"] == 5)
    bench.ask("pause")
    bench.run(5)
    bench.ask("play")
    for count, stack in ((3, 3), (5, 5), (6, 1)):
        bench.until(lambda report, count=count: report["parts_placed"] == count)
        heights = [piece.z for piece in bench.sim.world.pieces.values() if math.dist(piece.pose[:2], PLACE[:2]) < 1e-3]
        assert heights == pytest.approx([0.03 + 0.02 * level for level in range(stack)])


@pytest.mark.parametrize("program", ["pick_place.urp", "place_stack.urp"])
def test_stops_at_any_point_neither_lose_nor_double_a_part(program):
    random, steps_stopped_in, laid_down = np.random.default_rng(1), set(), set()
    with bench_of(feed_period=1) as bench:
        bench.start(program)
        for _ in range(60):
            step = random.integers(1, 7)
            for _ in range(400):
                report = bench.run(0.02)
                on_tray = (it for it in bench.sim.world.pieces.values() if math.dist(it.pose[:2], PLACE[:2]) < 1e-3)
                laid_down |= {piece.id for piece in on_tray if not piece.held_by}
                if report["step"] == step and random.random() < 0.1:
                    break
            assert bench.ask("stop") == "Stopped"
            steps_stopped_in.add(bench.cell.report()["step"])
            assert bench.ask("play") == "Starting program"
        report = bench.until(lambda report: report["step"] == 5)
        report = bench.until(lambda report: report["step"] == 6)
        laid_down |= {piece.id for piece in bench.sim.world.pieces.values() if piece.pose.y > 0}
    assert steps_stopped_in == {1, 2, 3, 4, 5, 6}
    assert report["parts_taken"] == report["parts_placed"] > 10
    assert laid_down == set(range(1, report["parts_taken"] + 1))


def test_its_rules_refuse_before_anything_is_sent(bench):
    def refusal(line):
        with pytest.raises(CommandError) as raised:
            bench.ask(line)
        assert bench.cell.report()["conversation"][-1]["kind"] == "refused"
        return str(raised.value)

    assert refusal("play") == "play needs robot mode RUNNING"
    assert refusal("dance") == "unknown command 'dance'"
    assert "one line" in refusal("robotmode\npower on")
    bench.start()
    assert refusal("POWER  off") == "no power off while playing: pause or stop first"
    bench.press("Guard Door", True)
    assert refusal("play") == "play needs safety NORMAL"
    assert bench.ask("power off") == "Powering off"


def test_a_safety_stop_is_an_alarm_that_only_the_operator_clears(bench):
    bench.start()
    bench.press("Collision", True)
    assert "Protective stop" in bench.run(1)["alarm"]
    report = bench.run(60)
    assert (report["safety"], report["program_state"]) == ("PROTECTIVE_STOP", "PAUSED")
    assert bench.ask("unlock protective stop") == "Protective stop releasing"
    assert (bench.run(5)["alarm"], bench.cell.report()["program_state"]) == (None, "PAUSED")
    bench.ask("play")
    assert bench.run(1)["safety"] == "PROTECTIVE_STOP"  # The button is still held.


def test_a_blocked_feeder_says_so_once_and_goes_on_when_it_is_clear(bench, caplog):
    stray = bench.runner.apply(Command("add_piece", {"design": "{type: box}", "pose": [0.4, -0.3]}))
    bench.run(20)
    bench.runner.apply(Command("remove_piece", {"id": stray}))
    assert bench.run(5)["feeder"]["waiting"] == len(bench.sim.world.pieces) == 4
    assert caplog.text.count("The feeder is blocked") == 1


def test_a_stop_goes_first_and_cancels_the_play_that_it_overtakes(bench):
    bench.start()
    replies = [bench.cell.command(line) for line in ("version", "play", "stop")]
    sent = [each["question"] for each in bench.run(0.02)["conversation"] if each["kind"] == "command"]
    assert sent[-2:] == ["stop", "version"]
    assert "goes first" in str(replies[1].exception(0))
    assert bench.run(1)["program_state"] == "STOPPED"


def test_it_warns_when_the_tool_goes_below_50_mm(tmp_path, caplog):
    (tmp_path / "low.urp").write_text("vrobot: 1\nsteps: [movel: [500, 0, 51], wait: 1, movel: [500, 0, 49]]")
    with bench_of(programs=tmp_path) as bench:
        bench.start("low.urp")
        assert bench.until(lambda report: report["warning"])["tool_pose"][2] == pytest.approx(0.0495, abs=5e-4)
    assert caplog.text.count("below 50 mm") == 1


def test_it_goes_on_after_the_simulation_is_reset(bench):
    bench.start()
    bench.run(20)
    bench.runner.apply(Command("reset_simulation"))
    bench.start()
    bench.until(lambda report: report["parts_placed"] == 1)
    assert [piece.pose.y > 0 for piece in bench.sim.world.pieces.values()].count(True) == 1


def test_a_recorded_cell_replays_bit_for_bit(tmp_path):
    with bench_of(feed_period=1, record=tmp_path / "bag") as bench:
        bench.start()
        bench.until(lambda report: report["parts_placed"] == 1)
    assert "/controller/state" in (tmp_path / "bag/metadata.yaml").read_text()
    run_vrobot("replay", tmp_path / "bag")
