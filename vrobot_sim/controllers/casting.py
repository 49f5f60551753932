"""Which program each robot gets, and whether that may be started."""

from pathlib import Path
from typing import NamedTuple

from vrobot_sim.controllers.command_line import find_program
from vrobot_sim.design.confinement import real
from vrobot_sim.design.controller import ControllerSpec
from vrobot_sim.design.files import read_item
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation


class Role(NamedTuple):
    spec: ControllerSpec
    program: Path | None
    """None for one that is started by hand."""


class Casting:
    """A design can come from the page or the network, so its word alone cannot start just any program."""

    def __init__(self, simulation: Simulation, settings: RunSettings) -> None:
        self._fleet, self._given = simulation._fleet, None
        if settings.controller:
            given = {"program": settings.controller, "args": settings.controller_args}
            self._given = _role(read_item(ControllerSpec, given, "--controller"), Path())
        roles = [role for rig in self._fleet.rigs.values() if (role := self._designed(rig))]
        self._named = {(role.program, role.spec.args) for role in roles}
        self._folders = {real(role.program.parent) for role in roles if role.program}
        self._folders |= {real(design.path.parent) for design in simulation._designs if design.path}

    def role_of(self, rig: Rig) -> Role | None:
        """Raises `VrobotError`."""
        role = self._designed(rig)
        if role is None or role.program is None or (role.program, role.spec.args) in self._named:
            return role
        is_at_home = any(map(real(role.program).is_relative_to, self._folders))
        if is_at_home and role.program.suffix == ".py" and not role.spec.args:
            return role
        raise VrobotError(
            f"The controller {role.program.name} of {rig.name!r} is not started. A design that comes while vrobot runs "
            "may start only a Python file in the first design's folder, with no arguments. Start vrobot again with it."
        )

    def _designed(self, rig: Rig) -> Role | None:
        """The flag is for the first robot. It keeps what that robot's design says of waiting and of the end."""
        spec = rig.spec.controller
        if self._given and rig.name == self._fleet.lineup[0].name:
            own = {key: getattr(self._given.spec, key) for key in ("program", "args")}
            return self._given._replace(spec=spec.model_copy(update=own)) if spec else self._given
        return own_role(rig)


def own_role(rig: Rig) -> Role | None:
    """Return what the robot's design names. Raises `VrobotError` if there is no such program."""
    spec = rig.spec.controller
    return _role(spec, rig.design.path.parent if rig.design.path else Path()) if spec else None


def _role(spec: ControllerSpec, folder: Path) -> Role:
    return Role(spec, None if spec.is_extern else find_program(spec.program, folder))
