"""The loop that paces a simulation, and `vrobot run` without ROS."""

import math
import subprocess
import sys
import threading
import time

import pytest

from builders import cart, load
from vrobot_sim import CommandError
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner


class Watcher:
    def __init__(self, sim, every):
        self.sim, self.every, self.seen = sim, every, []

    def next_due(self):
        return (self.sim.step_count // self.every + 1) * self.every

    def observe(self):
        self.seen.append(self.sim.step_count)

    def idle(self):
        pass


def forward(port):
    return Command("servo", {"board": 0, "port": port, "position": 180, "speed": -1, "release": False})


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
        runner.call(lambda: runner.set_paused(False))
        thread.join(120)
    finally:
        runner.stop()
    assert (sim.robot.get_joint("Left"), sim.robot.get_joint("Right"), sim.time) == (0, pytest.approx(720), 1)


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
    result = vrobot_run(*arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
