"""`vrobot teleop`: drives a running robot from the keyboard."""

import math
import shutil
import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.cli.keyboard import END_OF_INPUT, Keyboard, open_keyboard
from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.runtime import activate

if TYPE_CHECKING:
    from vrobot_sim.ros.remote_control import RemoteControl

_HELP = """\
  arrows or W A S D   hold to drive and turn      + -   faster, slower
  J L                 hold to slide sideways      Q     quit
  space               stop
"""
_FORWARD = {"up": 1, "w": 1, "down": -1, "s": -1}
_TURN = {"left": 1, "a": 1, "right": -1, "d": -1}
_SIDEWAYS = {"j": 1, "l": -1}
_GEAR = {"+": 1, "=": 1, "-": -1, "_": -1}
_QUIT = {"q", "\x03", END_OF_INPUT}
_SPEEDS = (0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0)
_FIRST_SPEED = 0.25
_RADIANS_PER_METRE = 4.0
_TICK_SECONDS = 0.03
# A terminal reports no release. It repeats a held key, after a first delay, so a key is up when its repeats end.
_FIRST_REPEAT_SECONDS = 0.6
_NEXT_REPEAT_SECONDS = 0.2


def teleop(
    robot: Annotated[str | None, typer.Option(metavar="NAME", help="The robot to drive, if there are several.")] = None,
) -> None:
    """Drive a robot of a running simulator with the arrow keys or W, A, S and D."""
    if sys.stdin is None or not sys.stdin.isatty():
        raise VrobotError(
            "vrobot teleop reads the keyboard, but its input is not a terminal. Run it in one (with docker, add -it; "
            "with ssh, -t). A program can publish cmd_vel instead."
        )
    activate()
    from vrobot_sim.ros.client import connect
    from vrobot_sim.ros.remote_control import RemoteControl

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with connect("teleop") as client:
        chosen = client.robot(robot)
        control = RemoteControl(client, chosen)
        with open_keyboard() as keyboard:
            try:
                typer.echo(f"Driving {chosen.name} on {chosen.topic('cmd_vel')}.\n{_HELP}")
                _drive(control, keyboard)
            finally:
                control.stop()
                with suppress(OSError):  # The terminal was closed.
                    typer.echo()


class _Stick:
    """What the keys ask for. Only the last key held repeats, so a turn or slide begun while driving keeps the drive."""

    def __init__(self) -> None:
        self._gear = _SPEEDS.index(_FIRST_SPEED)
        self._forward = self._sideways = self._turn = 0
        self._held, self._held_until = "", 0.0

    @property
    def speed(self) -> float:
        return _SPEEDS[self._gear]

    @property
    def twist(self) -> tuple[float, float, float]:
        return self._forward * self.speed, self._sideways * self.speed, self._turn * self.speed * _RADIANS_PER_METRE

    def update(self, keys: list[str], now: float) -> None:
        for key in keys:
            if key in _GEAR:
                self._gear = min(max(self._gear + _GEAR[key], 0), len(_SPEEDS) - 1)
            elif key == " ":
                self._let_go()
            elif key in _FORWARD or key in _TURN or key in _SIDEWAYS:
                self._forward, self._turn = _FORWARD.get(key, self._forward), _TURN.get(key, 0)
                self._sideways = _SIDEWAYS.get(key, 0)
                self._held_until = now + (_NEXT_REPEAT_SECONDS if key == self._held else _FIRST_REPEAT_SECONDS)
                self._held = key
        if now > self._held_until:
            self._let_go()

    def _let_go(self) -> None:
        self._forward, self._sideways, self._turn, self._held = 0, 0, 0, ""


def _drive(control: "RemoteControl", keyboard: Keyboard) -> None:
    stick, shown = _Stick(), ""
    while not _QUIT.intersection(keys := keyboard.keys()):
        was_moving = any(stick.twist)
        stick.update(keys, time.monotonic())
        if was_moving or any(stick.twist) or " " in keys:  # Otherwise cmd_vel is left to other publishers.
            control.drive(*stick.twist)
        if (status := _status(control, stick)) != shown:
            typer.echo(f"\r{status[: shutil.get_terminal_size().columns - 1]}\x1b[K", nl=False)
            shown = status
        control.listen(_TICK_SECONDS)


def _status(control: "RemoteControl", stick: _Stick) -> str:
    x, y, yaw, forward, sideways, turn = control.motion
    along = _fixed(forward, 2) + (f",{_fixed(sideways, 2)}" if round(sideways, 2) else "")
    speed = "paused" if control.paused else f"{along} m/s {_fixed(math.degrees(turn), 0)} deg/s"
    pose = f"x {_fixed(x, 2)} m  y {_fixed(y, 2)} m  yaw {_fixed(math.degrees(yaw), 0)} deg"
    return f"set {stick.speed:.2f} m/s | {speed} | {pose}"


def _fixed(value: float, decimals: int) -> str:
    """Write a number at a steady width, and never as minus zero."""
    return f"{round(value, decimals) + 0.0:{5 if decimals else 4}.{decimals}f}"
