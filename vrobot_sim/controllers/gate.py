"""All the controllers of a run. They think side by side, and are heard in the order of their robots."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from vrobot_sim.controllers.casting import Casting
from vrobot_sim.controllers.door import Door, Hello, turn_away
from vrobot_sim.controllers.libraries import DEFAULT_PORT
from vrobot_sim.controllers.seat import Seat
from vrobot_sim.controllers.session import SENDER
from vrobot_sim.errors import UnknownNameError, VrobotError, suggest
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.clock import NEVER
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sockets import LOOPBACK, Port, address_of, listen

_BETWEEN_LOOKS_AT_THE_DOOR, _WORTH_SAYING = 0.05, 3.0
"""Wall seconds."""


class Controllers:
    """The runner's `Gate`, and a Supervisor's `Powers`."""

    def __init__(self, runner: Runner, settings: RunSettings) -> None:
        self.exit_status = 0
        self._runner, self._fleet = runner, runner.simulation._fleet
        self._casting = Casting(runner.simulation, settings)
        self._seats: dict[str, Seat] = {}
        self._known: dict[str, Rig] = {}
        self._revision: int | None = None
        self._to_restart: set[str] = set()
        self._postponed: dict[str | None, Callable[[], None]] = {}
        """A Supervisor's restarts, until all have asked for their steps. So it is no matter how long they think."""
        self._door: Door | None = None
        self._looked_at = 0.0
        self._wait: tuple[str, int, float] = "", 0, 0.0
        """For whom, at which step, and when to say so."""
        self._leaving: list[threading.Thread] = []

    def next_due(self) -> int:
        if not self._seats:
            return NEVER
        dues = [seat.session.next_due() for seat in self._seats.values() if seat.session]
        return self._runner.simulation.step_count + min(dues, default=NEVER) - self._runner.steps_taken

    def work(self, seconds: float) -> str | None:
        self.follow_robots()
        if self._door is None:
            return None
        deadline = (now := time.monotonic()) + seconds
        for seat in self._seats.values():
            if seat.session:
                seat.session.catch_up()
        if now - self._looked_at > _BETWEEN_LOOKS_AT_THE_DOOR:
            self._look_at(self._door, 0)
        for seat in self._seats.values():
            if seat.is_expected and seat.role.spec.synchronous:
                self._look_at(self._door, deadline - time.monotonic())
            if not seat.lets_time_pass(deadline):
                return self._waiting_for(seat)
        while self._postponed:
            self._postponed.pop(next(iter(self._postponed)))()
        return "the controllers' restart" if self._to_restart else None

    def follow_robots(self, is_strict: bool = False) -> None:
        if self._revision == self._fleet.revision and not self._to_restart:
            return
        rigs, restarts = self._fleet.rigs, self._to_restart
        self._revision, self._to_restart = self._fleet.revision, set()
        for name in [name for name, rig in self._known.items() if rig is not rigs.get(name) or name in restarts]:
            self._dismiss(name)
        for name, rig in rigs.items():
            if name not in self._known:
                self._known[name] = rig
                self._start(rig, is_strict)
        self._seats = {name: self._seats[name] for name in rigs if name in self._seats}

    def witness(self, command: Command, outcome: object) -> None:
        if command.sender == SENDER or isinstance(outcome, VrobotError):
            return
        if command.name == "reset_simulation" and command.arguments.get("state", True):
            self._to_restart |= self._seats.keys()
        elif command.name == "reset":
            self._to_restart |= self._seats.keys() & {command.arguments["robot"]}

    def quit(self, status: int) -> None:
        self.exit_status = status % 256
        self._runner.stop()

    def reset(self, restarts: bool) -> None:
        if restarts:
            self._postponed[None] = lambda: self._reset(restarts=True)
        else:
            self._reset(restarts=False)

    def _reset(self, restarts: bool) -> None:
        self._runner.apply(Command("reset_simulation", {}, SENDER))
        for name, seat in self._seats.items():
            if (rig := self._fleet.rigs.get(name)) and rig.design is seat.rig.design and not restarts:
                seat.carry_on(rig)
                self._known[name] = rig
            else:
                self._to_restart.add(name)

    def restart(self, robot: str) -> None:
        if robot not in self._seats:
            raise UnknownNameError(f"{robot!r} has no controller. {suggest(robot, self._seats)}")
        self._postponed[robot] = lambda: self._to_restart.add(robot)

    def close(self) -> None:
        for thread in [*self._leaving, *filter(None, [seat.dismiss() for seat in self._seats.values()])]:
            thread.join()
        if self._door:
            self._door.close()

    def _start(self, rig: Rig, is_strict: bool) -> None:
        try:
            if role := self._casting.role_of(rig):
                if self._door is None:
                    is_sought = any(
                        it.spec.controller and it.spec.controller.is_extern for it in self._fleet.rigs.values()
                    )
                    port = Port(DEFAULT_PORT if is_sought or role.program is None else 0, may_move=True)
                    self._door = Door(listen(LOOPBACK, port, "The controllers' server"))
                self._seats[rig.name] = Seat(self._runner, rig, role, address_of(self._door.listener))
        except VrobotError as error:
            if is_strict:
                raise
            logger.warning("%s", error)

    def _dismiss(self, name: str) -> None:
        del self._known[name]
        if seat := self._seats.pop(name, None):
            self._leaving = [thread for thread in (*self._leaving, seat.dismiss()) if thread and thread.is_alive()]
            seat.stop_motors()

    def _look_at(self, door: Door, seconds: float) -> None:
        self._looked_at = time.monotonic()
        for hello in door.arrivals(seconds):
            self._seat(hello)

    def _seat(self, hello: Hello) -> None:
        for each in self._seats.values():
            each.make_room()
        free = {name: seat for name, seat in self._seats.items() if seat.is_free and seat.key == hello.key}
        if (
            seat := next(iter(free.values()))
            if len(free) == 1 and (hello.key or not hello.robot)
            else free.get(hello.robot)
        ):
            seat.take(hello.wire, self)
        elif free:
            turn_away(hello.wire, f"Name the robot with --robot. {suggest(hello.robot, free)}")
        else:
            turn_away(hello.wire, "No robot is waiting for a controller. Run vrobot with --controller extern.")

    def _waiting_for(self, seat: Seat) -> str:
        now, step = time.monotonic(), self._runner.steps_taken
        if self._wait[:2] != (seat.title, step):
            self._wait = seat.title, step, now + _WORTH_SAYING
        elif now > self._wait[2]:
            self._wait = seat.title, step, float("inf")
            what = "to connect" if seat.is_expected else "to ask for its next step"
            logger.info("The simulation is waiting for %s %s.", seat.title, what)
        return seat.title


@contextmanager
def controlling(runner: Runner, settings: RunSettings) -> Iterator[Controllers]:
    """Run each robot's controller program. Enter it after whatever records, so that their commands are kept."""
    with closing(Controllers(runner, settings)) as controllers:
        runner.gate = controllers
        runner.witnesses.append(controllers.witness)
        controllers.follow_robots(is_strict=True)
        yield controllers
