"""The types of device. Each is one file here, and one entry in `_BUILT_IN`."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from vrobot_sim.design.device import DeviceSpecs
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.camera import Camera
from vrobot_sim.sim.devices.lidar import Lidar

_BUILT_IN: tuple[type[Device[Any]], ...] = (Lidar, Camera)


@cache
def device_types() -> Mapping[str, type[Device[Any]]]:
    """Return the class of each device, by its `type` key."""
    return {device.spec_type.model_fields["type"].default: device for device in _BUILT_IN}


def device_specs() -> DeviceSpecs:
    return {name: device.spec_type for name, device in device_types().items()}
