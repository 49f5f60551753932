"""The types of device that other packages add, through the entry point group `vrobot.devices`."""

import inspect
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.model import fold
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.devices.base import Device

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_GROUP = "vrobot.devices"


def load_plug_ins(built_in: Collection[str]) -> dict[str, type[Device[Any]] | str]:
    """Return each installed type's class, or else a sentence that says why it cannot be used."""
    from importlib.metadata import entry_points

    found: dict[str, type[Device[Any]] | str] = {}
    for entry in entry_points(group=_GROUP):
        name = fold(entry.name)
        source = f"the device type {name!r} ({entry.value}, of the package {entry.dist.name if entry.dist else '?'})"
        if name in built_in:
            logger.warning("vrobot has a type of that name itself, so it ignores %s.", source)
        elif name in found:
            found[name] = f"{source} is added by another package too. Uninstall one of them."
        else:
            try:
                found[name] = _load(entry, name)
            except (Exception, SystemExit) as error:  # noqa: BLE001 - importing can raise anything
                found[name] = f"{source} cannot be used. {type(error).__name__}: {error}"
    return found


def _load(entry: "EntryPoint", name: str) -> type[Device[Any]]:
    device = entry.load()
    if not (isinstance(device, type) and issubclass(device, Device)):
        raise TypeError("it must be a subclass of vrobot_sim.devices.Device.")
    if inspect.isabstract(device):
        raise TypeError(f"it must define {', '.join(sorted(device.__abstractmethods__))}.")
    spec = getattr(device, "spec_type", None)
    if not (isinstance(spec, type) and issubclass(spec, DeviceSpec)):
        raise TypeError("its spec_type must be a subclass of vrobot_sim.devices.DeviceSpec.")
    if spec.model_fields["type"].default != name:
        raise TypeError(f'{spec.__name__} must have type: Literal["{name}"] = "{name}".')
    if getattr(spec, "answers", None) and device.answer is Device.answer:
        raise TypeError("it answers a port, so it must define answer(), or list AnalogSensor before Device.")
    spec.model_rebuild()
    return device
