"""One connection at work, and the order in which many are carried."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import isnan

from vrobot_sim.design.connections import ConnectionSpec
from vrobot_sim.sim.signals.catalogue import SWITCH_BOX
from vrobot_sim.sim.signals.terminals import LARGEST, Address, Inlet, Outlet, Value


@dataclass(eq=False)
class Connection:
    """It writes only when its value changes. So an input may have several, and the last write wins."""

    output: Address
    input: Address
    spec: ConnectionSpec
    designed_in: object = None
    """The rig or the world whose design has it."""
    outlet: Outlet | None = None
    inlet: Inlet | None = None
    """Either is None while its object is away."""
    value: Value | None = None

    def carry(self) -> None:
        value = self.outlet.read() if self.outlet else None
        if value is None:
            self.fall_silent()
            return
        if isinstance(value, tuple):
            value = tuple(map(self._shaped, value))
        elif not isinstance(value, bool):
            value = self._shaped(value)
        if value != self.value and self.inlet:
            self.value = value
            self.inlet.write(value)

    def fall_silent(self) -> None:
        was, self.value = self.value, None
        if was is not None and self.inlet and self.inlet.rest is not None:
            self.inlet.write(self.inlet.rest)

    def _shaped(self, number: float) -> float:
        spec = self.spec
        number = spec.offset + (0.0 if isnan(scaled := number * spec.gain) else scaled)
        return min(max(number, -LARGEST if spec.min is None else spec.min), LARGEST if spec.max is None else spec.max)


def in_order(connections: Collection[Connection]) -> list[Connection]:
    """Put each after those that feed it. In a loop one cannot be, so it reads what the step before has left."""

    def node(address: Address) -> object:
        return address if address.owner == SWITCH_BOX else address.owner

    feeding: defaultdict[object, list[Connection]] = defaultdict(list)
    for connection in connections:
        feeding[node(connection.input)].append(connection)
    order, seen = list[Connection](), set[Connection]()
    path: list[tuple[Connection | None, Iterator[Connection]]] = [(None, iter(connections))]
    while path:
        if (earlier := next((each for each in path[-1][1] if each not in seen), None)) is not None:
            seen.add(earlier)
            path.append((earlier, iter(feeding[node(earlier.output)])))
        elif (finished := path.pop()[0]) is not None:
            order.append(finished)
    return order
