"""The dashboard server of Universal Robots: one line in, one line out."""

import gc
import posixpath
import re
from collections.abc import Callable, Mapping
from itertools import count

from vrobot_sim.cell.machine import Machine, MachineAwayError, Status
from vrobot_sim.cell.numbers import VERSION
from vrobot_sim.cell.programs import ProgramFolder, shown_path, with_ending
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.arm.state import Operation
from vrobot_sim.sim.checks import logger
from vrobot_sim.streams import Stream

_GREETING, _GOODBYE = "Connected: Universal Robots Dashboard Server", "Disconnected"
_LONGEST_LINE, _LONGEST_ECHO = 4096, 100
_HTTP = re.compile(rb"[A-Z]+ /\S* HTTP/1|Host:")
_VERSION = ".".join(map(str, VERSION))
_TOO_EARLY = (
    "Cannot unlock protective stop until 5s after occurrence. Always inspect cause of protective stop before unlocking"
)


class Dashboard:
    """All its clients share one. Any thread may call it."""

    def __init__(self, machine: Machine, folder: ProgramFolder) -> None:
        self._machine, self._folder = machine, folder
        self._operational_mode = "NONE"
        self._reports = count(1)

    def talk(self, client: Stream) -> None:
        client.send(f"{_GREETING}\n".encode())
        reply = ""
        while reply != _GOODBYE:
            if _HTTP.match(data := client.read_line(_LONGEST_LINE)):
                return  # Any web page can make a browser post lines to this port.
            line = data.decode("utf-8-sig", errors="replace")
            reply = _too_long(line) if len(data) > _LONGEST_LINE else self.answer(line)
            client.send(f"{reply}\n".encode())

    def answer(self, line: str) -> str:
        command = _parse(line)
        return command(self) if command else _not_understood(line)

    def _operate(self, operation: Operation, success: str, refusal: str | None = None) -> str:
        failure = f"Failed to execute: {operation}"
        try:
            self._machine.operate(operation)
        except MachineAwayError:
            return failure
        except VrobotError:
            return refusal or failure
        return success

    def _tell(self, words: Callable[[Status], str], while_away: str) -> str:
        try:
            return words(self._machine.state())
        except VrobotError:
            return while_away

    def _load(self, given: str) -> str:
        if (name := self._folder.find(given)) is None:
            return f"File not found: {given}"
        try:
            self._machine.load_program(name, self._folder.read(name))
        except VrobotError as error:
            logger.warning("%s was not loaded. %s", name, error)
            return f"Error while loading program: {given}"
        finally:
            gc.collect(0)  # The YAML parser leaves a few large objects in cycles, and Python goes by their count.
        return f"Loading program: {shown_path(with_ending(given))}"

    def _load_installation(self, given: str) -> str:
        """The robot's design is its only one."""
        if shown_path(given).removesuffix(".installation") != shown_path("default"):
            return f"File not found: {given}"
        return f"Loading installation: {shown_path(given)}"

    def _set_operational_mode(self, given: str) -> str:
        if given.upper() not in ("MANUAL", "AUTOMATIC"):
            return f"Failed setting operational mode: {given}"
        self._operational_mode = given.upper()
        return f"Operational mode '{given}' is set"

    def _clear_operational_mode(self) -> str:
        self._operational_mode = "NONE"
        return "No longer controlling the operational mode. Current operational mode: 'NONE'."


def _not_understood(line: str) -> str:
    return f"could not understand: '{line}'"


def _too_long(line: str) -> str:
    return _not_understood(f"{line[:_LONGEST_ECHO]}...") + f" (a line has {_LONGEST_LINE:,} bytes at most)"


def _program(status: Status) -> str:
    return posixpath.basename(status.program) or "<unnamed>"


def _loaded(status: Status) -> str:
    return f"Loaded program: {shown_path(status.program)}" if status.program else "No program loaded"


def _running(status: Status) -> str:
    return f"Program running: {'true' if status.program_state == 'PLAYING' else 'false'}"


def _log(kind: str, text: str, reply: str) -> str:
    logger.info("%s: %r", kind, text)
    return reply


_Command = Callable[[Dashboard], str]


def _does(operation: Operation, success: str, refusal: str | None = None) -> _Command:
    return lambda dashboard: dashboard._operate(operation, success, refusal)


def _tells(words: Callable[[Status], str], while_away: str) -> _Command:
    return lambda dashboard: dashboard._tell(words, while_away)


def _with_text(action: Callable[[Dashboard, str], str], text: str) -> _Command:
    return lambda dashboard: action(dashboard, text)


def _says(reply: str) -> _Command:
    return lambda _: reply


_BARE: Mapping[str, _Command] = {
    "power on": _does("power on", "Powering on"),
    "power off": _does("power off", "Powering off"),
    "brake release": _does("brake release", "Brake releasing"),
    "play": _does("play", "Starting program"),
    "pause": _does("pause", "Pausing program"),
    "stop": _does("stop", "Stopped"),
    "unlock protective stop": _does("unlock protective stop", "Protective stop releasing", _TOO_EARLY),
    "restart safety": _does("restart safety", "Restarting safety"),
    "shutdown": _does("power off", "Shutting down"),
    "robotmode": _tells(lambda it: f"Robotmode: {it.robot_mode}", "Robotmode: NO_CONTROLLER"),
    "safetystatus": _tells(lambda it: f"Safetystatus: {it.safety}", "Safetystatus: UNDEFINED_SAFETY_MODE"),
    "safetymode": _tells(lambda it: f"Safetymode: {it.safety}", "Safetymode: UNDEFINED_SAFETY_MODE"),
    "running": _tells(_running, "Program running: false"),
    "programstate": _tells(lambda it: f"{it.program_state} {_program(it)}", "STOPPED <unnamed>"),
    "get loaded program": _tells(_loaded, "No program loaded"),
    "isprogramsaved": _tells(lambda it: f"{'true' if it.program else 'false'} {_program(it)}", "false <unnamed>"),
    "get operational mode": lambda dashboard: dashboard._operational_mode,
    "clear operational mode": Dashboard._clear_operational_mode,
    "close popup": _says("closing popup"),
    "close safety popup": _says("closing safety popup"),
    "addtolog": _says("No log message to add"),
    "savelog": _says("Log saved to disk"),
    "quit": _says(_GOODBYE),
    "is in remote control": _says("true"),
    "polyscopeversion": _says(f"URSoftware {_VERSION} (Oct 23 2024)"),
    "version": _says(_VERSION),
    "get serial number": _says("20235500001"),
    "get robot model": _says("UR5"),
    "generate flight report": lambda dashboard: f"Flight Report generated with id: {next(dashboard._reports)}",
}
_WITH_TEXT: Mapping[str, Callable[[Dashboard, str], str]] = {
    "load installation": Dashboard._load_installation,  # before load, which would take it for a program
    "load": Dashboard._load,
    "popup": lambda _, text: _log("Popup", text, "showing popup"),
    "addtolog": lambda _, text: _log("Log message", text, "Added log message"),
    "set operational mode": Dashboard._set_operational_mode,
    "generate flight report": lambda dashboard, _: _BARE["generate flight report"](dashboard),
    "generate support file": lambda _, __: "Completed successfully: a simulated robot writes no file",
}


def _parse(line: str) -> _Command | None:
    if command := _BARE.get(" ".join(line.casefold().split())):
        return command
    for verb, action in _WITH_TEXT.items():
        *words, text = line.split(maxsplit=verb.count(" ") + 1) or [""]
        if " ".join(words).casefold() == verb:
            return _with_text(action, text.rstrip())
    return None


def is_known(line: str) -> bool:
    return _parse(line) is not None
