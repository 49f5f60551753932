"""All the connections of a simulation. It carries them after each step, and costs nothing while there are none."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

from vrobot_sim.design.connections import ConnectionSpec
from vrobot_sim.design.files import Design
from vrobot_sim.errors import CommandError, UnknownNameError, VrobotError, suggest
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.fleet import Fleet
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.signals.catalogue import RECORDER, SWITCH_BOX, Catalogue
from vrobot_sim.sim.signals.channels import Channel
from vrobot_sim.sim.signals.connection import Connection, in_order
from vrobot_sim.sim.signals.terminals import Address, Inlet, Kind, Outlet, Terminals, check_channel_name
from vrobot_sim.sim.world import World

_Terminal = TypeVar("_Terminal", Inlet, Outlet)
_Find = Callable[[str], Terminals | None]

MOST_CONNECTIONS = 2000


class Network:
    def __init__(self, context: Context, fleet: Fleet, world: World) -> None:
        self.catalogue = Catalogue(context, fleet, world)
        self.connections: dict[tuple[Address, Address], Connection] = {}
        self._context, self._fleet = context, fleet
        self._designs: list[object] = []
        self._order: list[Connection] = []
        self._bound_for: tuple[object, int] | None = None

    def address(self, given: str) -> Address:
        return self.catalogue.address(given, next(iter(self._fleet.rigs.values()), None))

    def outlet(self, given: str) -> Outlet:
        address = self.address(given)
        return self._find(address, self._terminals(address, self.catalogue.index()).outputs, "output")

    def inlet(self, given: str) -> Inlet:
        address = self.address(given)
        return self._find(address, self._terminals(address, self.catalogue.index()).inputs, "input")

    def connect(self, spec: ConnectionSpec) -> None:
        self._add(Connection(self.address(spec.output), self.address(spec.input), spec), self.catalogue.index())

    def disconnect(self, output: str, input: str) -> None:  # noqa: A002
        self._bind()
        if (key := (self.address(output), self.address(input))) not in self.connections:
            raise UnknownNameError(f"{key[0]} is not connected to {key[1]}.")
        self._remove([self.connections[key]])

    def channels_fed(self, owner: str) -> set[str]:
        return {each.input.name for each in self.connections.values() if each.input.owner == owner}

    def follow_designs(self, world: Design, is_strict: bool = False) -> None:
        """Make the connections of the designs that are new, and end those of the ones that have gone."""
        assert world.world is not None
        if self.connections:
            self._bind()  # so that nothing is written to what has gone
        present: list[object] = [*self._fleet.rigs.values(), world]
        known, self._designs = set(map(id, self._designs)), present
        staying = {id(None), *map(id, present)}
        self._remove([each for each in self.connections.values() if id(each.designed_in) not in staying])
        for rig in self._fleet.rigs.values():
            if id(rig) not in known:
                self._add_designed(rig.spec.connections, rig, rig.design, is_strict)
        if id(world) not in known:
            self._add_designed(world.world.connections, None, world, is_strict)

    def reset(self, world: Design) -> None:
        """What was connected by hand stays, and so does what was recorded."""
        self.catalogue.tape.stop()
        self.catalogue.switch_box.levels.update(dict.fromkeys(self.catalogue.switch_box.levels, False))
        for connection in self.connections.values():
            connection.value = None
        self._designs = []
        self.follow_designs(world)

    def refresh(self) -> None:
        """Have the terminals looked up again before the next step's values are carried."""
        self._bound_for = None
        if self.connections or self.catalogue.tape.state != "stopped":
            self._context.timers.set(self._after_step, self._context.clock.steps + 1)

    def _add_designed(self, specs: Iterable[ConnectionSpec], rig: Rig | None, design: Design, is_strict: bool) -> None:
        home, find = rig or next(iter(self._fleet.rigs.values()), None), None
        for index, spec in enumerate(specs):
            try:
                ends = [self.catalogue.address(end, home, rig is not None) for end in (spec.output, spec.input)]
                self._add(Connection(ends[0], ends[1], spec, rig or design), find := find or self.catalogue.index())
            except CommandError as error:
                if is_strict:
                    raise design.error(str(error), "robot" if rig else "world", "connections", index) from None
                self._context.warnings.once(("connection", str(error)), f"A connection was left out. {error}")

    def _add(self, connection: Connection, find: _Find) -> None:
        output, target = key = connection.output, connection.input
        if len(self.connections) >= MOST_CONNECTIONS and key not in self.connections:
            raise CommandError(f"There are too many connections. The most is {MOST_CONNECTIONS:,}.")
        gives = self._kind(output, self._terminals(output, find).outputs, "output")
        takes = self._kind(target, self._terminals(target, find).inputs, "input")
        if (kind := gives or takes) is None:
            raise CommandError(f"Neither {output} nor {target} has a type yet. Connect one of them to something else.")
        if kind != (takes or kind):
            raise CommandError(f"{output} is a {gives}, and {target} takes a {takes}, so they cannot be connected.")
        if kind == "boolean" and not connection.spec.is_plain:
            raise CommandError(f"{output} is true or false, so it has no gain, offset or limits.")
        for end, is_known in ((output, gives), (target, takes)):
            if end.owner == SWITCH_BOX:
                self.catalogue.switch_box.levels.setdefault(end.name, False)
            elif not is_known:
                self.catalogue.tape.channels[end.name] = Channel(kind)
        self.connections[key] = connection
        self.refresh()

    def _remove(self, connections: Iterable[Connection]) -> None:
        for connection in connections:
            del self.connections[connection.output, connection.input]
            with suppress(VrobotError):
                connection.fall_silent()
        used = {end for key in self.connections for end in key}
        levels, channels = self.catalogue.switch_box.levels, self.catalogue.tape.channels
        for name in [name for name in levels if (SWITCH_BOX, name) not in used]:
            del levels[name]
        for name in [name for name, it in channels.items() if not it.times and (RECORDER, name) not in used]:
            del channels[name]
        self.refresh()

    def _terminals(self, address: Address, find: _Find) -> Terminals:
        if (terminals := find(address.owner)) is None:
            owner, _, start = address.owner.partition(".")
            if owner.casefold() in (RECORDER, SWITCH_BOX):
                check_channel_name(f"{start}.{address.name}")
            raise self.catalogue.unknown(address.owner)
        return terminals

    def _kind(self, address: Address, terminals: Mapping[str, _Terminal], what: str) -> Kind | None:
        """A new channel of the recorder has no type until it is connected."""
        if address.owner in (RECORDER, SWITCH_BOX) and address.name not in terminals:
            check_channel_name(address.name)
            return "boolean" if address.owner == SWITCH_BOX else None
        return self._find(address, terminals, what).kind

    def _find(self, address: Address, terminals: Mapping[str, _Terminal], what: str) -> _Terminal:
        if address.name not in terminals:
            hint = suggest(address.name, terminals)
            raise UnknownNameError(f"{address.owner} has no {what} named {address.name!r}. {hint}")
        return terminals[address.name]

    def _bind(self) -> None:
        find = self.catalogue.index()
        owners = {end.owner for key in self.connections for end in key}
        found = {owner: find(owner) or Terminals() for owner in owners}
        for each in self.connections.values():
            outlet = found[each.output.owner].outputs.get(each.output.name)
            each.inlet = inlet = found[each.input.owner].inputs.get(each.input.name)
            each.outlet = outlet if outlet and inlet and outlet.kind == inlet.kind else None
            if inlet is None or (each.input.owner == RECORDER and each.outlet):
                each.value = None
        self._order = in_order(self.connections.values())

    def _after_step(self) -> None:
        tape, scene = self.catalogue.tape, self._context.stage.scene
        if self._bound_for is None or self._bound_for[0] is not scene or self._bound_for[1] != self._fleet.revision:
            self._bind()
            self._bound_for = scene, self._fleet.revision
        tape.before_signals()
        for connection in self._order:
            try:
                connection.carry()
            except VrobotError as error:
                message = f"{connection.output} could not be given to {connection.input}. {error}"
                self._context.warnings.once(("signal", connection.output, connection.input), message)
        tape.after_signals()
        if self._order or tape.state != "stopped":
            self._context.timers.set(self._after_step, self._context.clock.steps + 1)
