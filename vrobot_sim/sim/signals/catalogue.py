"""The objects that have signals, by name."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.values import parse_port
from vrobot_sim.errors import UnknownNameError, suggest
from vrobot_sim.sim.checks import as_designed
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.fleet import Fleet
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.signals.of_devices import of_device
from vrobot_sim.sim.signals.of_robots import of_joint, of_port, of_pose, of_robot
from vrobot_sim.sim.signals.recorder import Tape
from vrobot_sim.sim.signals.sources import GAMEPAD, Source, SwitchBox
from vrobot_sim.sim.signals.terminals import Address, Terminals
from vrobot_sim.sim.world import World

RECORDER, SWITCH_BOX = "recorder", "switch box"
_PORT = re.compile(r"(?:board\s*(\d{1,9})\s*/)?(.+)", re.IGNORECASE)
_MOST_SUGGESTED = 500


class Catalogue:
    """A robot's parts and devices are `rover/Pan`, and ports `board 0/D2`."""

    def __init__(self, context: Context, fleet: Fleet, world: World) -> None:
        self._context, self._fleet, self._world = context, fleet, world
        self.tape, self.switch_box = Tape(context), SwitchBox()
        self.sources = {"gamepad": Source(GAMEPAD, {})}

    def everything(self) -> Iterator[tuple[str, Callable[[], Terminals]]]:
        """Yield each object's full name, and what makes its terminals. Of the ports, it has those that are in use."""
        yield from ((name, source.terminals) for name, source in self.sources.items())
        yield from ((RECORDER, self.tape.terminals), (SWITCH_BOX, self.switch_box.terminals))
        for rig in self._fleet.rigs.values():
            yield rig.name, partial(of_robot, rig)
            yield from ((f"{rig.name}/{name}", partial(of_joint, it)) for name, it in rig.joints.items())
            yield from ((f"{rig.name}/{name}", partial(of_device, it)) for name, it in rig.devices.items())
        for board in self._context.boards.in_use:
            yield from (
                (f"board {board.number}/{it.name}", partial(of_port, board, it.name)) for it in board._used_ports()
            )
        for name, walker in self._world._walkers.items():
            yield name, partial(of_pose, partial(getattr, walker.body, "pose"))
        pieces = self._context.pieces
        for number, piece in pieces.by_id.items():
            yield f"piece {number}", partial(of_pose, lambda piece=piece: pieces.place(piece)[0])  # type: ignore[misc]

    def index(self) -> Callable[[str], Terminals | None]:
        """Return a function that finds an object by its full name, as things stand now."""
        makers = dict(reversed(list(self.everything())))

        def find(name: str) -> Terminals | None:
            if name in makers:
                return makers[name]()
            with suppress(UnknownNameError):
                if (port := _port(name, 0, 0)) is not None:
                    return of_port(self._context.boards.find(port[0]), port[1])
            return None

        return find

    def address(self, given: str, home: Rig | None, is_in_design: bool = False) -> Address:
        """Return the full form of `object.signal`. Bare names are those of the `home` robot. It may not exist."""
        owner, dot, name = as_designed(given).rpartition(".")
        if not dot:
            raise UnknownNameError(f"{given!r} names no signal. Write the object, a dot and the signal: Pan.position.")
        return Address(self._full_name(owner.strip(), home, is_in_design), name.strip())

    def unknown(self, owner: str) -> UnknownNameError:
        home = f"{next(iter(self._fleet.rigs), '')}/"
        names = [name.removeprefix(home) for name, _ in islice(self.everything(), _MOST_SUGGESTED)]
        return UnknownNameError(f"There is no object named {owner!r} that has signals. {suggest(owner, names)}")

    def _full_name(self, owner: str, home: Rig | None, is_in_design: bool) -> str:
        if home and (owner in home.joints or owner in home.devices):
            return f"{home.name}/{owner}"
        if home and fold(owner) == "robot" and owner not in self._fleet.rigs:
            return home.name
        first_board = home.wiring.first_board if home else 0
        if port := _port(owner, first_board, first_board if is_in_design else 0):
            return f"board {port[0]}/{port[1]}"
        return next((name for name in (*self.sources, RECORDER, SWITCH_BOX) if fold(name) == fold(owner)), owner)


def _port(name: str, usual_board: int, added: int) -> tuple[int, str] | None:
    found = _PORT.fullmatch(name)
    try:
        return found and (int(found[1]) + added if found[1] else usual_board, parse_port(found[2]))
    except InvalidValueError:
        return None
