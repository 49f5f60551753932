"""The topics of a robot's devices."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from vrobot_sim.messages.outputs import Topic
from vrobot_sim.messages.sensors import SENSOR_MESSAGES
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.rig import Rig


class Sensor(NamedTuple):
    """A device, with a topic and a message to fill for each of its outputs."""

    device: Device[Any]
    outputs: dict[str, tuple[Topic, Message]]


def robot_sensors(rig: Rig, prefix: str, stamp: Stamp) -> Iterator[Sensor]:
    links, bare_names = rig.spec.links, set()
    for device in rig.devices.values():
        outputs = {}
        for output in device.outputs:
            name = f"{links[device.mount._frame].name}/{output.name}"
            if output.first_is_bare and output.name not in bare_names:
                name = output.name
                bare_names.add(name)
            kind = SENSOR_MESSAGES[output.reading]
            blank = message(kind.type_name)
            if hasattr(blank, "header"):
                blank.header = stamp.header(kind.frame or links[device.mount._frame + output.frame_offset].name)
            outputs[output.name] = Topic(f"{prefix}{name}", kind.type_name, 5), blank
        yield Sensor(device, outputs)
