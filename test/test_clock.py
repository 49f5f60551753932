"""Time is whole nanoseconds and never drifts, and streams are due when they should be."""

import math
from fractions import Fraction

import numpy as np
import pytest

from builders import load
from vrobot_sim import CommandError, DesignError
from vrobot_sim.sim.clock import Clock, Schedule


@pytest.mark.parametrize("rate", ["0.01", "3", "29.97", "60", "100", "125", "7000", "10000"])
def test_time_is_whole_nanoseconds_and_does_not_drift(rate):
    sim, total = load({}, rate=float(rate)), 0
    for steps in (0, 1, 1, 1, 997, 299_700):
        sim.step(steps)
        total += steps
        assert type(sim.time_ns) is int
        assert sim.step_count == total
        assert 0 <= total * 10**9 / Fraction(rate) - sim.time_ns < 1
        assert sim.time == sim.time_ns / 10**9


@pytest.mark.parametrize("rate", [30, 1000])
def test_runs_that_are_no_whole_number_of_steps_add_up_too(rate):
    sim = load({})
    for _ in range(7 * rate):
        sim.run(1 / rate)
    assert sim.time == 7


def test_many_short_runs_add_up_exactly():
    sim = load({})
    for _ in range(1000):
        sim.run(0.07)  # 0.07 * 100 is a little over 7 in floating point
    assert sim.time == 70


@pytest.mark.parametrize(
    ("seconds", "steps"), [(0, 0), (0.001, 1), (0.01, 1), (0.0101, 2), (0.1 + 0.2, 30), (0.29, 29)]
)
def test_run_goes_to_the_first_step_at_or_after_its_end(seconds, steps):
    sim = load({})
    sim.run(seconds)
    assert sim.step_count == steps


def test_the_rate_is_the_callers_or_else_the_worlds_or_else_100():
    assert (load({}, {"rate": 50}, rate=20).rate, load({}, {"rate": 50}).rate, load({}).rate) == (20, 50, 100)


@pytest.mark.parametrize("rate", [0, -1, math.nan, math.inf, 1e6, "fast"])
def test_a_bad_rate_is_refused(rate):
    with pytest.raises(DesignError, match="rate"):
        load({}, rate=rate)


@pytest.mark.parametrize(
    ("method", "bad"),
    [*(("step", bad) for bad in (-1, 0.5, math.nan, None, "3")), *(("run", bad) for bad in (-0.1, math.inf, None))],
)
def test_a_bad_span_of_time_is_refused_and_no_time_passes(method, bad):
    sim = load({})
    with pytest.raises(CommandError, match="must be"):
        getattr(sim, method)(bad)
    assert sim.time_ns == 0


def test_numpy_numbers_count_steps_and_leave_time_a_plain_int():
    sim = load({})
    sim.step(np.int32(3))
    sim.step(2.0)
    sim.run(np.float32(0.5))
    assert (sim.time_ns, type(sim.time_ns)) == (550_000_000, int)


def test_reset_keeps_time_unless_asked():
    sim = load({})
    sim.run(1)
    sim.reset()
    assert sim.time == 1
    sim.reset(time=True)
    assert (sim.time_ns, sim.step_count) == (0, 0)


@pytest.mark.parametrize("step_rate", ["7", "59.94", "100", "125"])
@pytest.mark.parametrize("rate", ["0.3", "1", "10", "15", "29.97", "30", "100", "250"])
@pytest.mark.parametrize("first", [0, 10**12])
def test_sample_k_is_due_at_the_first_step_at_or_after_k_over_the_rate(step_rate, rate, first):
    schedule = Schedule(Clock(float(step_rate)), float(rate))
    steps_apart = Fraction(step_rate) / Fraction(rate)
    due = sorted({math.ceil(k * steps_apart) for k in range(first, first + 80)})
    assert [step for step in range(due[0], due[-1] + 1) if schedule.is_due(step)] == due
    assert [schedule.next_after(step) for step in due[:-1]] == due[1:]
