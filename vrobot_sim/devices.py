"""All that another package needs to add a type of device, through the entry point group `vrobot.devices`."""

from vrobot_sim.design.device import AdcSpec, DeviceSpec, DigitalSpec, JointSensorSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Angle, Distance, Number, Rate, Size
from vrobot_sim.sim.devices.base import AnalogSensor, Device, DistanceSensor, Output
from vrobot_sim.sim.devices.mount import Mount

__all__ = [
    "AdcSpec",
    "AnalogSensor",
    "Angle",
    "Device",
    "DeviceSpec",
    "DigitalSpec",
    "Distance",
    "DistanceSensor",
    "JointSensorSpec",
    "Mount",
    "Number",
    "Output",
    "Rate",
    "Size",
    "setting",
]
