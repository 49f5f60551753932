"""The services that play, pause, stop, step and reset."""

from functools import partial

from vrobot_sim.messages.standard.results import OK, UNSUPPORTED, Fields, result
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner

_STOPPED, _PLAYING, _PAUSED, _QUITTING = range(4)
_STATE_NAMES = ("stopped", "playing", "paused", "quitting")
_ALREADY_THERE, _INCORRECT_TRANSITION = 101, 103
_SCOPES = {"time": 1, "state": 2, "spawned": 4}
_WHOLE_SCOPES = (0, 255)


class Control:
    """Stopped is paused and wholly reset. That lasts until time moves, or another state is set."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._stopped_at: int | None = None
        """The runner's count of steps. It belongs to the runner's thread."""

    def get_simulation_state(self, _: Fields) -> Fields:
        return {"state": {"state": self._runner.call(self._state).result()}, **result()}

    def set_simulation_state(self, request: Fields) -> Fields:
        return self._runner.call(partial(self._enter, request["state"]["state"])).result()

    def step_simulation(self, request: Fields) -> Fields:
        self._runner.call(partial(self._runner.step, request["steps"])).result()
        return result()

    def reset_simulation(self, request: Fields) -> Fields:
        scope = sum(_SCOPES.values()) if request["scope"] in _WHOLE_SCOPES else request["scope"]
        if scope > sum(_SCOPES.values()):
            return result(UNSUPPORTED, f"The scope {scope} is not a sum of 1 (time), 2 (state) and 4 (spawned).")
        parts = {name: bool(scope & bit) for name, bit in _SCOPES.items()}
        _, warnings = self._runner.ask(Command("reset_simulation", parts))
        return result(OK, *warnings)

    def _state(self) -> int:
        if not self._runner.paused:
            return _PLAYING
        return _STOPPED if self._stopped_at == self._runner.steps_taken else _PAUSED

    def _enter(self, state: int) -> Fields:
        runner = self._runner
        if state > _QUITTING:
            choices = ", ".join(f"{number} ({name})" for number, name in enumerate(_STATE_NAMES))
            return result(_INCORRECT_TRANSITION, f"The state {state} cannot be set. Choose from: {choices}.")
        if state == self._state():
            return result(_ALREADY_THERE, f"The simulation is {_STATE_NAMES[state]} already.")
        self._stopped_at = runner.steps_taken if state == _STOPPED else None
        {_PLAYING: runner.resume, _QUITTING: runner.stop}.get(state, runner.pause)()
        if state == _STOPPED:
            runner.apply(Command("reset_simulation", {"time": True}))
        return result()
