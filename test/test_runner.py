"""The loop that paces a simulation, and `vrobot run` without ROS."""

import math
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from builders import cart, load
from forked import completed
from vrobot_sim import CommandError
from vrobot_sim.sim import pacing
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner


class Watcher:
    def __init__(self, sim, every):
        self.sim, self.every, self.seen = sim, every, []

    def next_due(self):
        return (self.sim.step_count // self.every + 1) * self.every

    def observe(self):
        self.seen.append(self.sim.step_count)

    def idle(self, changed):
        pass


def forward(port, position=180):
    return Command("servo", {"board": 0, "port": port, "position": position, "speed": -1, "release": False})


@pytest.mark.parametrize("speed", [math.inf, 50])
def test_observers_see_exactly_their_steps_and_change_nothing(speed):
    watched, alone = load(cart()), load(cart())
    for sim in (watched, alone):
        sim.robot.drive(0.2, 0.7)
    runner = Runner(watched, speed)
    runner.observers += [Watcher(watched, 7), Watcher(watched, 50)]
    runner.run(10)
    alone.run(10)
    assert [observer.seen for observer in runner.observers] == [list(range(0, 1001, 7)), list(range(0, 1001, 50))]
    assert watched.robot.get_pose() == alone.robot.get_pose()


def test_simulated_time_never_runs_ahead_of_its_multiple_of_the_wall_clock():
    began = time.monotonic()
    Runner(load(cart()), speed=4).run(1)
    assert time.monotonic() - began >= 0.25


def test_a_paused_runner_serves_commands_in_order_and_takes_no_step():
    sim = load(cart())
    runner = Runner(sim, math.inf, paused=True)
    thread = threading.Thread(target=runner.run, args=[1])
    thread.start()
    try:
        for command in (forward("D0"), Command("reset_simulation"), forward("D1")):
            runner.send(command)
        with pytest.raises(CommandError, match="D99"):
            runner.call(lambda: runner.apply(forward("D99"))).result(60)
        assert runner.call(lambda: sim.time).result(60) == 0
        runner.call(runner.resume)
        thread.join(120)
    finally:
        runner.stop()
    assert (sim.robot.get_joint("Left"), sim.robot.get_joint("Right"), sim.time) == (0, pytest.approx(720), 1)


def test_steps_by_hand_are_seen_by_observers_and_count_towards_the_duration():
    sim = load(cart())
    runner = Runner(sim, paused=True)
    runner.observers.append(watcher := Watcher(sim, 7))
    first, second = runner.call(lambda: runner.step(20)), runner.call(lambda: runner.step(500))
    runner.run(0.3)
    assert (first.result(0), second.result(0)) == (200_000_000, 300_000_000)
    assert watcher.seen == [0, 7, 14, 21, 28]


def test_a_stop_cuts_steps_by_hand_short():
    sim = load(cart())
    runner = Runner(sim, paused=True)
    sim._context.timers.set(runner.stop, 50)
    stepping = runner.call(lambda: runner.step(100_000))
    runner.run()
    assert "shutting down" in str(stepping.exception(0))
    assert sim.step_count < 1000


def cmd_vel(sim, timeout):
    return Command(
        "cmd_vel", {"robot": next(iter(sim.robots)), "forward": 0.1, "sideways": 0, "turn": 0, "timeout": timeout}
    )


def flood(runner, caplog):
    """Start a thread that sends more than the queue holds and then a stop, and return it once it is held up."""
    commands = [forward("D0")] * 10_050 + [forward("D0", 90)]
    sender = threading.Thread(target=lambda: [runner.send(command) for command in commands], daemon=True)
    sender.start()
    while sender.is_alive() and not caplog.messages:
        sender.join(0.01)
    return sender


def test_the_stop_at_the_end_of_a_flood_is_applied_and_there_is_one_warning(caplog):
    sim = load(cart())
    runner = Runner(sim, math.inf, paused=True)
    sender = flood(runner, caplog)
    threading.Thread(target=lambda: (sender.join(), runner.call(runner.resume)), daemon=True).start()
    runner.run(1)
    assert sim.robot.get_joint("Left") == 0
    assert ["faster than they can be applied" in message for message in caplog.messages] == [True]


def test_the_end_of_a_run_frees_a_sender_that_waits_for_room(caplog):
    runner = Runner(load(cart()))
    sender = flood(runner, caplog)
    assert sender.is_alive()
    runner.stop()
    runner.run()
    sender.join(60)
    assert not sender.is_alive()


def test_the_runners_own_thread_never_waits_for_room():
    sim = load(cart())
    runner = Runner(sim, math.inf)
    runner.call(lambda: [runner.send(forward("D0", position)) for position in [90] * 10_050 + [180]])
    runner.run(1)
    assert sim.robot.get_joint("Left") > 0


def test_calls_that_the_run_will_never_serve_fail():
    runner = Runner(load(cart()))
    waiting = runner.call(lambda: 1)
    runner.stop()
    runner.run()
    for future in (waiting, runner.call(lambda: 1)):
        with pytest.raises(CommandError, match="shutting down"):
            future.result(0)


def test_an_unexpected_error_reaches_its_caller_and_ends_the_run():
    runner = Runner(load(cart()), paused=True)
    cancelled, broken, later = (runner.call(job) for job in (lambda: int("x"), lambda: 1 / 0, lambda: 1))
    cancelled.cancel()
    with pytest.raises(ZeroDivisionError):
        runner.run()
    assert isinstance(broken.exception(0), ZeroDivisionError)
    assert isinstance(later.exception(0), CommandError)


def test_a_flood_of_different_bad_messages_hides_no_other_warning(caplog):
    sim = load(cart())
    runner = Runner(sim, math.inf)
    for number in range(1200):
        runner.send(forward(f"X{number}"))
    for command in (Command("pwm", {"board": 0, "port": "Y", "duty": 1}), forward("D0", 500), cmd_vel(sim, 0.5)):
        runner.send(command)
    runner.run(1)
    assert sum("Ignored a servo" in message for message in caplog.messages) == 1000
    causes = ("No more like this", "Ignored a pwm", "500 was taken as 180", "no cmd_vel came")
    for cause, message in zip(causes, caplog.messages[999:], strict=True):
        assert cause in message


def test_a_timeout_too_long_to_count_never_comes():
    sim = load(cart())
    cmd_vel(sim, 1e308).apply(sim)
    sim.run(2)
    assert sim.robot.get_joint("Left") == pytest.approx(math.degrees(0.2 / 0.04))


@pytest.mark.parametrize("run", [lambda sim: sim.run(1e308), lambda sim: Runner(sim, math.inf).run(1e308)])
def test_a_run_too_long_to_count_goes_on_until_it_is_interrupted(run):
    def interrupt():
        raise KeyboardInterrupt

    sim = load(cart())
    sim._context.timers.set(interrupt, 30_000)
    with pytest.raises(KeyboardInterrupt):
        run(sim)
    assert sim.time == 300


@pytest.mark.parametrize("ticks_per_step", [1, 8, 12, 40])
def test_the_real_time_factor_is_right_however_rare_steps_are(monkeypatch, ticks_per_step):
    wall = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(pacing, "time", wall)
    speedometer, factors = pacing.Speedometer(), set()
    for tick in range(1, 200):
        wall.monotonic = lambda tick=tick: tick / 8
        speedometer.count(ticks_per_step / 8 if tick % ticks_per_step == 0 else 0)
        factors.add(speedometer.factor)
    assert factors == {None, 1}


def vrobot_run(*arguments):
    command = [sys.executable, "-m", "vrobot_sim", "run", "--no-ros", "--no-web", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_vrobot_run_stops_after_its_duration_and_says_the_time():
    result = vrobot_run("--speed", "MAX", "--duration", "2 min", "--seed", str(2**40))
    assert result.returncode == 0
    assert "Simulated time 120.0 s" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--speed", "0"], "speed: 0 is too small"), (["--duration", "nan"], "duration"), (["rovr"], "'rover'?")],
)
def test_vrobot_run_names_bad_input_and_exits_with_2(arguments, cause):
    result = completed("run", "--no-ros", "--no-web", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
