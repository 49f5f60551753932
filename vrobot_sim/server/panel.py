"""One robot in detail, in the designer's units and in words."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from vrobot_sim.design.device import WiredSpec
from vrobot_sim.design.links import Triple
from vrobot_sim.messages.device_topics import sensor_topics
from vrobot_sim.messages.outputs import absolute_name, robot_prefix
from vrobot_sim.server import protocol
from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.devices.analog import Analog
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.drives import Servo
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.ports import Port
from vrobot_sim.sim.readings import ColorImage, DepthImage, Fix, Ids, Inertia, Pinhole, Range, Scan, WorldPoint
from vrobot_sim.sim.results import ColorReading
from vrobot_sim.sim.rig import Rig


def _whole(number: float) -> str:
    return f"{round(number):,}"


def _millimetres(metres: float) -> str:
    return f"{_whole(1000 * metres)} mm"


def _degrees(angles: Triple) -> str:
    return ", ".join(_whole(math.degrees(angle)) for angle in angles)


def _scan(scan: Scan) -> str:
    nearest = float(np.min(scan.ranges, where=(scan.ranges > 0) & (scan.ranges < scan.max_range), initial=math.inf))
    return f"{len(scan.ranges):,} beams, {'no echo' if math.isinf(nearest) else f'nearest {_millimetres(nearest)}'}"


def _range(seen: Range) -> str:
    if seen.distance >= seen.max_range:
        return "nothing in range"
    return "too near" if seen.distance < 0 else _millimetres(seen.distance)


def _inertia(inertia: Inertia) -> str:
    felt = inertia.measured
    return f"{_degrees(felt.roll_pitch_yaw)}°, turning {_degrees(felt.angular_velocity)}°/s"


_WORDS: Mapping[type, Callable[[Any], str]] = {
    Scan: _scan,
    Range: _range,
    Inertia: _inertia,
    Pinhole: lambda camera: f"{camera.width} \N{MULTIPLICATION SIGN} {camera.height}",
    ColorReading: lambda seen: f"red {seen.red}, green {seen.green}, blue {seen.blue}",
    Fix: lambda fix: f"{fix.measured.latitude:.7f}°, {fix.measured.longitude:.7f}°",
    WorldPoint: lambda point: f"{_whole(1000 * point.x)}, {_whole(1000 * point.y)}, {_millimetres(point.z)}",
    Ids: lambda held: ", ".join(f"piece {number}" for number in held.ids) or "nothing",
    ArmState: lambda arm: f"{arm.robot_mode}, {arm.safety}, {arm.program_state} {arm.program}".rstrip(),
    bool: lambda value: "yes" if value else "no",
    float: lambda value: f"{value:.6g}",
}
_PICTURES: Mapping[type, str] = {ColorImage: "colour", DepthImage: "depth"}
_ANSWERS: Mapping[str, Callable[[int], str]] = {
    "digital": lambda level: "high" if level else "low",
    "adc": str,
    "ping": "{} cm".format,
}


def describe_panel(rig: Rig) -> protocol.Panel:
    forward, sideways, turn = rig.body.record["twist"].tolist()
    return protocol.Panel(
        robot=rig.name,
        speeds=(forward, sideways, turn),
        sliders=[_slider(joint) for joint in rig.joints.values() if not (joint.takes_velocity or joint.leader)],
        devices=[_device(device, topics, robot_prefix(rig)) for device, topics in sensor_topics(rig).items()],
        ports=list(_ports(rig)),
    )


def _slider(joint: Joint) -> protocol.Slider:
    low, high = map(joint.in_design_units, joint.reach)
    return protocol.Slider(
        part=joint.name,
        unit=joint.spec.dimension.bare_unit,
        position=joint.in_design_units(joint.position),
        low=low,
        high=high,
        port=joint.drive.spec.port if isinstance(joint.drive, Servo) else None,
    )


def _device(device: Device[Any], topics: Mapping[str, list[str]], prefix: str) -> protocol.DeviceState:
    sample = device.sample([name for name, output in device._outputs.items() if output.reading not in _PICTURES])
    outputs = [
        protocol.Output(
            name=name,
            topic=", ".join(absolute_name(prefix + topic) for topic in topics[name]),
            text=_PICTURES.get(output.reading) or _WORDS.get(output.reading, str)(sample[name]),
        )
        for name, output in device._outputs.items()
    ]
    held = device.held_down if isinstance(device, Switch) else None
    return protocol.DeviceState(outputs=outputs, held=held, level=device.read() if isinstance(device, Analog) else None)


def _ports(rig: Rig) -> Iterator[protocol.PortState]:
    wired: dict[Port, list[str]] = defaultdict(list)
    for joint in rig.joints.values():
        for port in joint.drive.ports.values() if joint.drive else ():
            wired[port].append(joint.name)
    for device in rig.devices.values():
        if isinstance(device.spec, WiredSpec) and device.spec.port:
            wired[device.mount._port].append(device.spec.name)
    for number, board in sorted(rig.wiring.boards.items()):
        for port in board._used_ports():
            kinds = dict.fromkeys(answer.kind for answer in port.answers)
            answer = ", ".join(_ANSWERS[kind](port.read(kind)) for kind in kinds)
            yield protocol.PortState(
                board=number,
                name=port.name,
                wired_to=wired[port],
                sent=_sent(port),
                answer=answer,
                changes=port.changes,
            )


def _sent(port: Port) -> str:
    kind, value, _ = port.signal
    speed = f", speed {port.servo_speed:g}" if port.servo_speed else ""
    level = _ANSWERS["digital"](port.signal.high)
    return {"idle": "", "servo": f"servo {round(value, 1):g}{speed}", "pwm": f"PWM {value:.0f}%", "digital": level}[
        kind
    ]
