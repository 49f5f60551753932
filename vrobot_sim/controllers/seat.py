"""One robot's controller, from its start to its end."""

import secrets
import threading
from contextlib import suppress

from vrobot_sim.controllers.casting import Role
from vrobot_sim.controllers.command_line import command_line
from vrobot_sim.controllers.libraries import ADDRESS_VARIABLE, KEY_VARIABLE, SEED_VARIABLE
from vrobot_sim.controllers.process import Process
from vrobot_sim.controllers.session import SENDER, Session
from vrobot_sim.controllers.supervising import Powers
from vrobot_sim.controllers.wire import ProtocolError, Wire
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.runner import Runner


class Seat:
    def __init__(self, runner: Runner, rig: Rig, role: Role, address: str) -> None:
        """Raises `VrobotError`."""
        self.rig, self.role, self._runner = rig, role, runner
        self.title = f"the controller of {rig.name!r}"
        self.key = secrets.token_hex(16) if role.program else ""
        self.session: Session | None = None
        self.is_expected = True
        """Whether it has yet to connect."""
        self._epoch, self._process = runner.steps_taken, None
        if role.program is None:
            logger.info("To be %s, run: vrobot controller --address %s PROGRAM", self.title, address)
            return
        variables = {
            ADDRESS_VARIABLE: address,
            KEY_VARIABLE: self.key,
            "WEBOTS_ROBOT_NAME": rig.name,
            SEED_VARIABLE: str(rig.context.noise_key(rig.name)),
        }
        self._process = Process(rig.name, command_line(role.program, role.spec.args), variables)

    @property
    def is_free(self) -> bool:
        """One that is started by hand may come again."""
        return self.session is None and (self.is_expected or self._process is None)

    def make_room(self) -> None:
        """One that was started by hand may have left in the middle of a step, as in a pause."""
        if self._process is None and self.session and self.session.wire.has_hung_up:
            self._end()

    def take(self, wire: Wire, powers: Powers) -> None:
        self.session = Session(self._runner, powers, self.rig, self.role.spec, wire, self._epoch)
        self.is_expected = False

    def carry_on(self, rig: Rig) -> None:
        """After a Supervisor's reset it goes on, with its time at 0."""
        self.rig, self._epoch = rig, self._runner.steps_taken
        if self.session:
            self.session.epoch = self._epoch
            self.session.follow(rig)

    def lets_time_pass(self, deadline: float) -> bool:
        if self.is_expected and self._process and self._process.has_ended:
            self._end()
        try:
            is_ready = self.session.listen(deadline) if self.session else not self.is_expected
        except EOFError:
            self._end()
        except ProtocolError as error:
            logger.warning("The controller of %r was cut off: %s", self.rig.name, error)
            self._end(f"The controller was cut off: {error}")
        else:
            if not is_ready and self._process and self._process.has_ended:  # A child of it has the connection.
                self._end()
            return is_ready or not self.role.spec.synchronous
        return True

    def dismiss(self) -> threading.Thread | None:
        has_left = not (self.session or self.is_expected)
        if self.session:
            self.session.close()
        self.session, self.is_expected = None, False
        return self._process.dismiss(has_left) if self._process else None

    def stop_motors(self) -> None:
        if self.rig.governors:
            with suppress(VrobotError):
                self._runner.apply(Command("stop_motors", {"robot": self.rig.name}, SENDER))

    def _end(self, error: str | None = None) -> None:
        if self.session:
            self.session.close(error)
        self.session, self.is_expected = None, False
        if self._process is None:
            logger.info("The controller of %r has left.", self.rig.name)
        if self.role.spec.on_exit == "pause":
            self._runner.pause()
            logger.info("The run is paused, since %s has ended.", self.title)
        self.stop_motors()
