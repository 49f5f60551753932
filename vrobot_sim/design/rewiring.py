"""Moves an assembly's drives and devices to other ports and boards."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from string import digits
from typing import Annotated, TypeVar

from pydantic import PlainValidator, WithJsonSchema, field_validator

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.drives import MotorSpec
from vrobot_sim.design.model import InvalidValueError, Model, setting
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewriting import Rules, changed, rewrite
from vrobot_sim.design.units import Quantity
from vrobot_sim.design.values import AnalogPort, BoardNumber, DigitalPort, ServoPort, parse_port
from vrobot_sim.errors import suggest

_Wired = TypeVar("_Wired", Part, DeviceSpec)

_PORT_TYPES = ((DigitalPort, ("D",)), (ServoPort, ("D", "V")), (AnalogPort, ("ADC",)))
_AnyPort = Annotated[str, PlainValidator(parse_port), WithJsonSchema({"title": "port", "type": "string"})]


def ports_of(model: Model) -> list[str]:
    """Return the ports that a part, a drive or a device of any type is wired to."""
    found: list[str] = []
    rewrite(model, [(kind, found.append) for kind, _ in _PORT_TYPES])
    return found


def boards_of(model: Model) -> list[int]:
    found: list[int] = []
    rewrite(model, [(BoardNumber, found.append)])
    return found


class Rewiring(Model):
    """How one use of an assembly is wired."""

    ports: dict[_AnyPort, _AnyPort] = setting("The ports to use in place of its own, as in {D0: D4}.", {})
    port_offset: Annotated[int, Quantity(whole=True)] = setting("Added to the number of each of its other ports.", 0)
    first_board: BoardNumber = setting("Added to its board numbers.", 0)
    invert_motors: bool = setting("Flip `invert` in each of its motors, as on the far side of a real robot.", False)

    @field_validator("ports", mode="wrap")
    @classmethod
    def _check_each_once(cls, given: object, validate: Callable[[object], dict[str, str]]) -> dict[str, str]:
        ports = validate(given)
        if isinstance(given, Mapping) and len(given) > len(ports):
            raise InvalidValueError("a port is given twice, in different spellings. Keep one.")
        return ports

    def rewire(self, parts: Sequence[Part], devices: Sequence[DeviceSpec]) -> tuple[list[Part], list[DeviceSpec]]:
        own = [port for wired in (*parts, *devices) for port in ports_of(wired)]
        for port in self.ports:
            if port not in own:
                raise InvalidValueError(f"the assembly does not use {port}. {suggest(port, own)}", "ports", port)
        return [self._invert(self._rewire(part)) for part in parts], [self._rewire(device) for device in devices]

    def _rewire(self, wired: _Wired) -> _Wired:
        rules: Rules = [(kind, partial(self._port, wired.name, families)) for kind, families in _PORT_TYPES]
        rewired = rewrite(wired, [*rules, (BoardNumber, lambda board: board + self.first_board)])
        sources: dict[str, str] = {}
        for old, new in zip(ports_of(wired), ports_of(rewired), strict=True):
            if (other := sources.setdefault(new, old)) != old:
                cause = f"{wired.name!r} needs {other} and {old} to stay apart, but both become {new}. Choose another."
                raise InvalidValueError(cause, "ports", old if old in self.ports else other)
        return rewired

    def _port(self, owner: str, families: Sequence[str], old: str) -> str:
        family = old.rstrip(digits)
        new = self.ports.get(old) or f"{family}{int(old.removeprefix(family)) + self.port_offset}"
        try:
            return parse_port(new, families)
        except InvalidValueError as error:
            if old in self.ports:
                raise InvalidValueError(f"{old} is a port of {owner!r}, and {error}", "ports", old) from None
            advice = f"Give it a place of its own, with ports: {{{old}: ...}}."
            raise InvalidValueError(f"this moves {old} of {owner!r} too far: {error} {advice}", "port_offset") from None

    def _invert(self, part: Part) -> Part:
        if self.invert_motors and isinstance(part.drive, MotorSpec):
            return changed(part, drive=changed(part.drive, invert=not part.drive.invert))
        return part
