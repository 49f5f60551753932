"""One run of a scenario: an observer that judges each step, and then sends that step's commands."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from vrobot_sim.errors import BagError, VrobotError
from vrobot_sim.regression.packing import load_packed
from vrobot_sim.regression.recording import recording
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.format.expectations import Clearance, NoContact, Reach, Reading
from vrobot_sim.regression.scenarios.hearing import hearing
from vrobot_sim.regression.scenarios.judging.checks import Always, Check, Sometime
from vrobot_sim.regression.scenarios.judging.goals import Goal
from vrobot_sim.regression.scenarios.judging.keeping_apart import KeepingApart
from vrobot_sim.regression.scenarios.judging.play import Gauge, Play
from vrobot_sim.regression.scenarios.outcomes import BAG, Outcome, Verdict, View
from vrobot_sim.regression.scenarios.script import Script
from vrobot_sim.regression.scenarios.views import moment_of
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings

DESIGNS = "designs"

_BETWEEN_TRAIL_POINTS = 0.1
_MOST_TRAIL_POINTS = 5000


class Trial:
    """Its time is the count of steps that were taken, which a program that resets the clock does not change."""

    def __init__(self, scenario: Scenario, runner: Runner, folder: Path) -> None:
        self.runner, self._spec = runner, scenario.spec
        self._play = play = Play(scenario, runner.simulation)
        self._checks = list(_checks(play))
        self._script = Script(play, folder, runner.apply)
        self._troubles: list[Verdict] = []
        self._trails: defaultdict[str, list[complex]] = defaultdict(list)
        self._trail_steps = max(play.steps_in(_BETWEEN_TRAIL_POINTS), play.last_step // _MOST_TRAIL_POINTS, 1)
        self._view: View | None = None
        self._is_cut_short = False
        runner.witnesses.append(lambda *_: play.surroundings.follow_command())

    def next_due(self) -> int:
        return self.runner.simulation.step_count + 1

    def observe(self) -> None:
        step = self.runner.steps_taken
        self._play.surroundings.follow_step()
        if step % self._trail_steps == 0:
            self._extend_trails()
        for check in self._checks:
            check.look(step)
            self._notice(check)
        if self._spec.end_early and (self._view or not any(check.is_awaited(step) for check in self._checks)):
            self._is_cut_short = self._view is not None
            self.runner.stop()
        elif step < self._play.last_step:
            self._script.act(step)

    def idle(self, changed: bool) -> None:
        pass

    def abandon(self, name: str, cause: str) -> None:
        """Fail for a cause outside the simulation. What is still undecided is not judged."""
        self._troubles.append(Verdict(name, False, cause, self.time))
        self._is_cut_short = True
        self._view = self._view or self._look_around(None, cause.partition("\n")[0])
        self.runner.stop()

    @property
    def time(self) -> float:
        return self.runner.steps_taken / self.runner.simulation.rate

    def finish(self, outcome: Outcome) -> None:
        is_early = self.runner.steps_taken < self._play.last_step
        more_may_come = is_early and (self._spec.program is not None or self._script.has_more_to_add)
        for check in () if self._troubles else self._checks:
            if isinstance(check, KeepingApart):
                outcome.notes += check.check_names(more_may_come)
        for check in () if self._is_cut_short else self._checks:
            check.finish(self.runner.steps_taken)
            self._notice(check)
        outcome.is_cut_short = self._is_cut_short
        outcome.notes += [] if self._is_cut_short else self._script.unsent()

    def report(self, outcome: Outcome) -> None:
        outcome.verdicts = [*(check.verdict for check in self._checks if check.verdict), *self._troubles]
        outcome.time, outcome.view = self.time, self._view or self._look_around(None, "")

    def _notice(self, check: Check) -> None:
        if self._view is None and check.verdict and not check.verdict.passed:
            self._view = self._look_around(check.robot, check.verdict.text)

    def _extend_trails(self) -> None:
        for name, rig in self.runner.simulation._rigs.items():
            self._trails[name].append(complex(*rig.body.pose[:2]))

    def _look_around(self, robot: str | None, caption: str) -> View:
        self._extend_trails()
        goals = [each for each in self._spec.expect if isinstance(each, Reach)]
        return View(moment_of(self.runner.simulation, self.time, robot, self._trails, goals), caption)


def _checks(play: Play) -> Iterator[Check]:
    for index, expected in enumerate(play.scenario.spec.expect):
        place = ("expect", index)
        if isinstance(expected, NoContact | Clearance):
            yield KeepingApart(expected, play, place)
        elif isinstance(expected, Reach | Reading):
            subject = Goal(expected, play, place) if isinstance(expected, Reach) else Gauge(expected, play, place)
            yield (Sometime if expected.is_awaited else Always)(expected, subject, play, place)


Company = Callable[[Trial, RunSettings], AbstractContextManager[object]]
"""Puts whatever else takes part beside a trial, for as long as it runs."""


def perform(scenario: Scenario, seed: int, folder: Path, company: Company | None = None) -> Outcome:
    """Run a scenario on the designs in a folder, and record its bag there. All but a golden bag is judged."""
    outcome, trial, program = Outcome(), None, scenario.spec.program
    try:
        settings = _settings(scenario, seed, folder)
        with hearing([]):  # Whoever packed the designs has heard their warnings, with their true paths.
            simulation = load_packed(folder / DESIGNS, seed)
        runner = Runner(simulation, program.speed, paused=True) if program else Runner(simulation, float("inf"))
        with hearing(outcome.notes), ExitStack() as stack:
            try:
                stack.enter_context(recording(runner, settings))
            except BagError as error:
                raise scenario.error(str(error), "record") from None
            trial = Trial(scenario, runner, folder / DESIGNS)
            if company is not None:
                stack.enter_context(company(trial, settings))
            runner.observers.append(trial)  # Last, so that all have seen a step before its commands are sent.
            runner.run(scenario.spec.duration)
        trial.finish(outcome)
    except VrobotError as error:
        outcome.error = str(error)
    if trial is not None:
        trial.report(outcome)
    return outcome


def _settings(scenario: Scenario, seed: int, folder: Path) -> RunSettings:
    spec, record = scenario.spec, scenario.spec.record
    return RunSettings.parse(
        seed=seed,
        state_rate=spec.state_rate,
        cmd_vel_timeout=spec.program and spec.program.cmd_vel_timeout,
        record=folder / BAG,
        record_topics=record.topics or None,
        record_exclude=record.exclude or None,
        record_images=record.images,
    )
