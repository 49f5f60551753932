"""The cell controller's side of the dashboard: its questions, the operator's commands, and the rules for those."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import Literal, NamedTuple

from vrobot_sim.cell.dashboard import is_known
from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.cell.report import Exchange
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.checks import logger

Ask = Callable[[str], str]
"""Sends a line and returns the reply to that very line. Raises `MachineAwayError`."""

_BETWEEN_POLLS = 1.0
_POLLS = ("robotmode", "safetystatus", "programState")
_URGENT = ("pause", "stop")
_CUTTING_POWER = ("power off", "restart safety", "shutdown")
_LINES_KEPT, _MOST_WAITING, _LONGEST_LINE = 100, 100, 1000
_ADVICE = {
    "PROTECTIVE_STOP": "Protective stop. Find the cause and wait 5 s. Then unlock it, and play.",
    "SAFEGUARD_STOP": "Safeguard stop. Close the guard door, and play.",
}


class RobotStatus(NamedTuple):
    """All is empty while the robot does not answer."""

    mode: str = ""
    safety: str = ""
    program_state: str = ""
    program: str = ""

    @property
    def alarm(self) -> str | None:
        if self.safety in ("", "NORMAL", "REDUCED"):
            return None
        return _ADVICE.get(self.safety, f"The robot's safety status is {self.safety}.")


class _Order(NamedTuple):
    line: str
    reply: Future[str]

    @property
    def verb(self) -> str:
        return " ".join(self.line.casefold().split())


class Supervisor:
    """`submit` and the attributes are for any thread. One thread calls `work`, so one question is out at a time."""

    def __init__(self, ask: Ask, now: Callable[[], float]) -> None:
        self.status = RobotStatus()
        self.is_connected = False
        self.conversation: deque[Exchange] = deque(maxlen=_LINES_KEPT)
        self._ask, self._now = ask, now
        self._orders: list[_Order] = []
        self._lock = threading.RLock()
        self._numbers = count(1)
        self._replies: dict[str, str] = {}
        self._polls: list[str] = []
        self._polls_at = 0.0

    def submit(self, line: str) -> Future[str]:
        order = _Order(line.strip(), Future())
        order.reply.set_running_or_notify_cancel()
        with self._lock:
            if len(order.line) > _LONGEST_LINE or not order.line.isprintable():
                self._refuse(order, f"a command is one line of at most {_LONGEST_LINE} characters")
            elif not is_known(order.line):
                self._refuse(order, f"unknown command {order.line!r}")
            elif len(self._orders) >= _MOST_WAITING * (2 if order.verb in _URGENT else 1):
                self._refuse(order, "too many commands are waiting")
            elif order.verb in _URGENT:
                # A play that it overtook would undo it.
                self._drop(lambda waiting: waiting.verb == "play", f"{order.verb} came after it, and goes first")
                self._orders.insert(sum(waiting.verb in _URGENT for waiting in self._orders), order)
            else:
                self._orders.append(order)
        return order.reply

    def work(self) -> None:
        """Ask all that is due. Commands go before the questions of each second."""
        if self._now() >= self._polls_at:
            self._polls, self._polls_at = list(_POLLS), self._now() + _BETWEEN_POLLS
        while self._orders or self._polls:
            try:
                self._take_turn()
            except MachineAwayError as error:
                self._lose(str(error))
                return

    def close(self) -> None:
        self._drop(lambda _: True, "the cell is shutting down")

    def _take_turn(self) -> None:
        with self._lock:
            order = self._orders[0] if self._orders else None
        if order is None:
            if self._polls:
                self._poll(self._polls.pop(0))
            return
        for question in _POLLS if order.verb in ("play", *_CUTTING_POWER) else ():  # A rule needs the present state.
            self._poll(question)
            if self._orders[:1] != [order]:
                return
        with self._lock:
            if self._orders[:1] != [order]:
                return
            del self._orders[0]
        if rule := self._rule_against(order.verb):
            self._refuse(order, rule)
        else:
            self._send(order)

    def _rule_against(self, verb: str) -> str | None:
        if verb == "play" and self.status.safety != "NORMAL":
            return "play needs safety NORMAL"
        if verb == "play" and self.status.mode != "RUNNING":
            return "play needs robot mode RUNNING"
        if verb in _CUTTING_POWER and self.status.program_state == "PLAYING":
            return f"no {verb} while playing: pause or stop first"
        return None

    def _send(self, order: _Order) -> None:
        try:
            reply = self._ask(order.line)
        except MachineAwayError as error:
            if order.verb in _URGENT:  # It does no harm twice.
                with self._lock:
                    self._orders.insert(0, order)
                raise
            self._note(order.line, str(error), "unanswered")
            order.reply.set_exception(MachineAwayError(f"{error} It may or may not have carried out {order.line!r}."))
            raise
        self._note(order.line, reply, "command")
        self._polls = list(_POLLS)
        order.reply.set_result(reply)

    def _poll(self, question: str) -> None:
        reply = self._ask(question)
        if not self.is_connected:
            self.is_connected, self._replies = True, {}
        if reply == self._replies.get(question):
            return
        self._replies[question] = reply
        self._note(question, reply, "poll")
        mode, safety, program = (self._replies.get(each, "") for each in _POLLS)
        before, (state, _, name) = self.status.alarm, program.partition(" ")
        name = "" if name == "<unnamed>" else name
        self.status = RobotStatus(mode.rpartition(" ")[2], safety.rpartition(" ")[2], state, name)
        if self.status.alarm not in (None, before):
            logger.warning("%s", self.status.alarm)

    def _lose(self, reason: str) -> None:
        """Only a pause or a stop waits for the robot's return. By then nobody would expect any other command."""
        if self._replies.get("") != reason:
            self._note("(connection)", reason, "unanswered")
            logger.warning("%s The cell keeps trying.", reason)
        self.is_connected, self.status, self._replies, self._polls = False, RobotStatus(), {"": reason}, []
        self._drop(lambda order: order.verb not in _URGENT, reason)

    def _drop(self, is_meant: Callable[[_Order], bool], reason: str) -> None:
        with self._lock:
            dropped = list(filter(is_meant, self._orders))
            self._orders = [order for order in self._orders if order not in dropped]
        for order in dropped:
            self._refuse(order, reason)

    def _refuse(self, order: _Order, rule: str) -> None:
        self._note(order.line[:_LONGEST_LINE], rule, "refused")
        order.reply.set_exception(CommandError(rule))

    def _note(self, question: str, reply: str, kind: Literal["command", "poll", "refused", "unanswered"]) -> None:
        with self._lock:
            number = next(self._numbers)
            self.conversation.append(
                Exchange(number=number, time=self._now(), question=question, reply=reply, kind=kind)
            )
