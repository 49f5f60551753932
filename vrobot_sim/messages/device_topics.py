"""The topics of a robot's devices."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from vrobot_sim.design.names import RosNames
from vrobot_sim.messages.outputs import Topic
from vrobot_sim.messages.sensors import SENSOR_MESSAGES
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.rig import Rig


class Sensor(NamedTuple):
    """A device, with a topic and a message to fill for each of its outputs."""

    device: Device[Any]
    outputs: dict[str, tuple[Topic, Message]]


def robot_sensors(rig: Rig, prefix: str, stamp: Stamp) -> Iterator[Sensor]:
    """Yield each device with its usual topics, and again for the further names that its design gives them."""
    for device, names in sensor_topics(rig).items():
        for row in zip_longest(*names.values()):
            outputs = {}
            for ending, name in zip(names, row, strict=True):
                if name is not None:
                    blank = _blank(rig, device, device._outputs[ending], stamp)
                    outputs[ending] = Topic(f"{prefix}{name}", blank.__msgtype__, 5), blank
            yield Sensor(device, outputs)


def sensor_topics(rig: Rig) -> dict[Device[Any], dict[str, list[str]]]:
    """Return the topics of each output of each device. A usual name gives way to one that the design asks for."""
    asked = [rig.spec.topics, *(device.spec.topics for device in rig.devices.values())]
    taken = {name for topics in asked for names in topics.values() for name in names}
    found: dict[Device[Any], dict[str, list[str]]] = {}
    for device, stem in zip(rig.devices.values(), _stems(rig), strict=True):
        found[device] = {}
        for output in device.outputs:
            further = device.spec.topics.get(output.name, ())
            is_bare = output.first_is_bare and (output.name in further or output.name not in taken)
            usual = output.name if is_bare else f"{stem}/{output.name}"
            found[device][output.name] = [*([] if usual in taken else [usual]), *further]
            taken.add(usual)
        # rviz and image_transport look for a picture's camera_info beside it.
        if f"{stem}/depth/image_raw" in found[device].get("depth/image_raw", ()):
            beside = f"{stem}/depth/camera_info"
            found[device].get("camera_info", []).extend({beside} - taken)
    return found


def _stems(rig: Rig) -> list[str]:
    """Return what each device's topics start with: its own frame's name, unless the design has chosen the frame."""
    devices = rig.devices.values()
    framed = {each.spec.name: rig.spec.links[each.mount._frame].name for each in devices if not each.spec.frame}
    names = RosNames(framed.values())
    return [framed.get(name) or names.claim(name) for name in rig.devices]


def _blank(rig: Rig, device: Device[Any], output: Output, stamp: Stamp) -> Message:
    kind = SENSOR_MESSAGES[output.reading]
    blank = message(kind.type_name)
    if hasattr(blank, "header"):
        frame = kind.frame or device.spec.frame or rig.spec.links[device.mount._frame + output.frame_offset].name
        blank.header = stamp.header(frame)
    return blank
