"""The signals of devices. Outputs follow from the kinds of reading, so a new type of device has them at once."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.design.links import Triple
from vrobot_sim.sim.devices.analog import Analog
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.holding import Holding
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.devices.vector_line import VectorLine
from vrobot_sim.sim.ports import FULL_DUTY, Signal
from vrobot_sim.sim.readings import Ids, Inertia, Range, Scan, WorldPoint
from vrobot_sim.sim.results import ColorReading
from vrobot_sim.sim.signals.of_robots import DEGREES, MM
from vrobot_sim.sim.signals.terminals import Inlet, Kind, Outlet, Terminals


class _Part(NamedTuple):
    """One signal from a reading."""

    kind: Kind
    take: Callable[[Any], object]
    unit: str = ""
    name: str = ""
    """By default that of the device's output."""


def _times(vector: Iterable[float], factor: float) -> Triple:
    x, y, z = (part * factor for part in vector)
    return x, y, z


def _nearest(scan: Scan) -> float:
    return MM * float(np.min(scan.ranges, where=scan.ranges > 0, initial=scan.max_range))


_PARTS: Mapping[type, list[_Part]] = {
    bool: [_Part("boolean", bool)],
    int: [_Part("number", float)],
    float: [_Part("number", float)],
    Range: [_Part("number", lambda it: MM * min(max(it.distance, it.min_range), it.max_range), "mm")],
    Scan: [_Part("number", _nearest, "mm", "nearest")],
    Ids: [_Part("number", lambda it: float(len(it.ids)))],
    WorldPoint: [_Part("vector", lambda it: _times((it.x, it.y, it.z), MM), "mm")],
    ColorReading: [_Part("vector", lambda it: _times((it.red, it.green, it.blue), 1.0))],
    Inertia: [
        _Part("vector", lambda it: _times(it.measured.roll_pitch_yaw, DEGREES), "°", "orientation"),
        _Part("vector", lambda it: _times(it.measured.angular_velocity, DEGREES), "°/s", "turn"),
        _Part("vector", lambda it: _times(it.measured.linear_acceleration, MM), "mm/s²", "acceleration"),
    ],
}


def _light(led: Led, brightness: float) -> None:
    led.mount._port.write(Signal("pwm", FULL_DUTY * min(max(brightness, 0.0), 1.0)))


_INLETS: Mapping[type, Callable[[Any], dict[str, Inlet]]] = {
    Switch: lambda switch: {"pressed": Inlet("boolean", switch.hold, rest=False)},
    Analog: lambda knob: {"analog": Inlet("number", knob.set)},
    Led: lambda led: {name: Inlet(kind, partial(_light, led)) for name, kind in _LIGHTING.items()},
    Holding: lambda gripper: {"closed": Inlet("boolean", lambda closed: gripper.operate(1 if closed else -1))},
    VectorLine: lambda line: {"vector": Inlet("vector", partial(setattr, line, "vector"), rest=(0.0, 0.0, 0.0))},
}
_LIGHTING: Mapping[str, Kind] = {"brightness": "number", "lit": "boolean"}


def of_device(device: Device[Any]) -> Terminals:
    def read(output: str, part: _Part) -> object:
        return part.take(device.sample([output])[output])

    terminals = Terminals()
    for name, output in device._outputs.items():
        for part in _PARTS.get(output.reading, ()):
            terminals.add_output(part.name or name, Outlet(part.kind, partial(read, name, part), part.unit))
    for kind, inlets in _INLETS.items():
        terminals.inputs |= inlets(device) if isinstance(device, kind) else {}
    return terminals
