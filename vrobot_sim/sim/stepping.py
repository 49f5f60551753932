"""Stepping a paused simulation for as long as it takes, while the runner goes on serving others."""

from collections.abc import Callable
from concurrent.futures import Future

from vrobot_sim.sim.runner import Runner

_STEPS_IN_A_TURN = 50


def step_in_turns(
    runner: Runner, steps: int, report: Callable[[int], None], is_cancelled: Callable[[], bool]
) -> Future[int]:
    """Start stepping, and return a future of how many steps were taken. It fails if time is resumed meanwhile.

    `report` gets the count after each step. It and `is_cancelled` are called on the runner's thread.
    """
    outcome: Future[int] = Future()
    done = 0

    def count() -> None:
        nonlocal done
        done += 1
        report(done)

    def turn() -> bool:
        if is_cancelled():
            return False
        runner.step(min(steps - done, _STEPS_IN_A_TURN), count)
        return done < steps

    def after(taken: Future[bool]) -> None:
        if error := taken.exception():
            outcome.set_exception(error)
        elif taken.result():
            runner.call(turn).add_done_callback(after)
        else:
            outcome.set_result(done)

    runner.call(turn).add_done_callback(after)
    return outcome
