"""A contact switch: a box that is pressed by whatever touches it."""

from typing import Literal

from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Size
from vrobot_sim.design.values import DigitalPort, Name
from vrobot_sim.kernels.probes import FOOTPRINT
from vrobot_sim.kernels.records import FLOOR
from vrobot_sim.sim.devices.holding import WatcherSpec
from vrobot_sim.sim.devices.mount import EVERYTHING, box
from vrobot_sim.sim.devices.switch import Switch, SwitchSpec

_PRESSING = EVERYTHING & ~(1 << FLOOR) | 1 << FOOTPRINT


class ContactSwitchSpec(SwitchSpec, WatcherSpec):
    """A box that is pressed while it touches anything but the floor. The footprint of another robot counts."""

    type: Literal["contact_switch"] = "contact_switch"
    port: DigitalPort | None = setting("The port that it is wired to, if any.", None)
    size: tuple[Size, Size, Size] = setting("The extent of the box, which is centred on its position.", [20, 20, 20])
    gripper: Name | None = setting("It is also pressed while this gripper or intake holds a piece.", None)


class ContactSwitch(Switch[ContactSwitchSpec]):
    spec_type = ContactSwitchSpec

    def _is_touched(self) -> bool:
        mount, spec = self.mount, self.spec
        probe = box(spec.size, margin=mount.noise(spec.noise))
        return bool(mount._held_by(spec.gripper) or mount._touches(probe, _PRESSING))
