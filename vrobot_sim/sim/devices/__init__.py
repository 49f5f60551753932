"""The types of device. Each is one file here, and one entry in `_BUILT_IN`. Other packages can add more."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from vrobot_sim.design.device import DeviceSpec, DeviceSpecs
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.sim.devices.analog import Analog
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.button import Button
from vrobot_sim.sim.devices.camera import Camera
from vrobot_sim.sim.devices.color_probe import ColorProbe
from vrobot_sim.sim.devices.contact_switch import ContactSwitch
from vrobot_sim.sim.devices.encoder import Encoder
from vrobot_sim.sim.devices.gps import Gps
from vrobot_sim.sim.devices.gripper import Gripper
from vrobot_sim.sim.devices.imu import Imu
from vrobot_sim.sim.devices.infrared import Infrared
from vrobot_sim.sim.devices.intake import Intake
from vrobot_sim.sim.devices.joint_feedback import JointFeedback
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.devices.plug_ins import load_plug_ins
from vrobot_sim.sim.devices.range_finder import RangeFinder
from vrobot_sim.sim.devices.ultrasonic import Ultrasonic
from vrobot_sim.sim.devices.ur_controller import UrController
from vrobot_sim.sim.devices.vector_line import VectorLine

_BUILT_IN: tuple[type[Device[Any]], ...] = (
    Lidar,
    Camera,
    Led,
    Button,
    Ultrasonic,
    Infrared,
    Analog,
    JointFeedback,
    RangeFinder,
    ColorProbe,
    ContactSwitch,
    Imu,
    Gps,
    Encoder,
    Gripper,
    Intake,
    UrController,
    VectorLine,
)
_BY_TYPE = {device.spec_type.model_fields["type"].default: device for device in _BUILT_IN}


@cache
def _plug_ins() -> Mapping[str, type[Device[Any]] | str]:
    return load_plug_ins(_BY_TYPE)


def device_type(name: str) -> type[Device[Any]]:
    """Return the class for a `type` key. Other packages are looked at only if vrobot has no such type."""
    device = _BY_TYPE.get(name) or _plug_ins()[name]
    if isinstance(device, str):
        raise InvalidValueError(device, "type")
    return device


class _Specs(DeviceSpecs):
    """It lists the types that work. Asking for a broken one is a mistake in the design that does so."""

    def __getitem__(self, name: str) -> type[DeviceSpec]:
        return device_type(name).spec_type

    def __iter__(self) -> Iterator[str]:
        yield from _BY_TYPE
        yield from (name for name, device in _plug_ins().items() if not isinstance(device, str))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def device_specs() -> DeviceSpecs:
    return _Specs()
