"""Sending a scenario's commands when they are due."""

from collections.abc import Callable
from pathlib import Path

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.format.cues import Cue, Occasion
from vrobot_sim.regression.scenarios.format.robot_commands import RobotCue
from vrobot_sim.regression.scenarios.format.world_commands import AddActor, AddObstacle, AddPiece, AddRobot
from vrobot_sim.regression.scenarios.judging.play import Gauge, Play
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.devices.base import Device


def design_file(index: int) -> str:
    """Return the name under which the design that a command adds is packed."""
    return f"command_{index}.yaml"


class _Line:
    """One command. If it repeats, it goes again when its conditions hold anew, or when its `after` has gone again."""

    def __init__(self, cue: Cue, index: int, play: Play, folder: Path) -> None:
        self.cue, self.place = cue, ("commands", index)
        self.sent: list[int] = []
        self._gauges = [Gauge(each, play, (*self.place, "when", number)) for number, each in enumerate(cue.when)]
        self._delay = play.steps_in(cue.at)
        self._answered, self._held = 0, False
        robot = play.robot_name(cue.robot, self.place) if isinstance(cue, RobotCue) else ""
        self.occasion = Occasion(play.simulation, robot, folder / design_file(index))
        if rig := play.simulation._rigs.get(robot):
            with play.mistakes_at(self.place):  # now, since its time may never come
                cue.command(self.occasion)
                if part := getattr(cue, "part", None):
                    rig.joint(part)
                if device := getattr(cue, "device", None):
                    rig.device(device, Device, "device")

    def is_due(self, step: int, leader: "_Line | None") -> bool:
        if self.sent and not self.cue.repeat:
            return False
        if leader is None:
            held, self._held = self._held, step >= self._delay and self._conditions_hold()
            return self._held and not held
        if len(leader.sent) == self._answered or step < leader.sent[-1] + self._delay or not self._conditions_hold():
            return False
        self._answered = len(leader.sent)
        return True

    def _conditions_hold(self) -> bool:
        return all(gauge.look().holds for gauge in self._gauges)


class Script:
    def __init__(self, play: Play, folder: Path, apply: Callable[[Command], object]) -> None:
        self._play, self._apply = play, apply
        self._lines = [_Line(cue, index, play, folder) for index, cue in enumerate(play.scenario.spec.commands)]
        self._labelled = {line.cue.label: line for line in self._lines if line.cue.label}
        self._waiting = list(self._lines)

    def act(self, step: int) -> None:
        """Send what is due, in the file's order. A command that is refused is a mistake in the scenario."""
        for line in list(self._waiting):
            if not line.is_due(step, self._labelled[line.cue.after] if line.cue.after else None):
                continue
            try:
                self._apply(line.cue.command(line.occasion))
            except (VrobotError, InvalidValueError) as error:
                cause = f"at {self._play.time(step)} this was refused. {error}"
                raise self._play.scenario.error(cause, *line.place) from None
            line.sent.append(step)
            if not line.cue.repeat:
                self._waiting.remove(line)

    @property
    def has_more_to_add(self) -> bool:
        return any(isinstance(line.cue, AddRobot | AddObstacle | AddPiece | AddActor) for line in self._waiting)

    def unsent(self) -> list[str]:
        lines = (line for line in self._lines if not line.sent)
        return [str(self._play.scenario.place("this command was never sent.", *line.place)) for line in lines]
