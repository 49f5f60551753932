"""An ultrasonic sensor, which answers a ping in centimetres."""

from typing import Literal

from vrobot_sim.design.device import DigitalSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Size
from vrobot_sim.design.values import DigitalPort
from vrobot_sim.sim.devices.ranger import Ranger, RangerSpec

_MOST_CENTIMETRES = 255


class UltrasonicSpec(DigitalSpec, RangerSpec):
    """An ultrasonic sensor. `get_ping` reads the nearest whole centimetres, at most 255."""

    type: Literal["ultrasonic"] = "ultrasonic"
    max_range: Size = setting("With nothing this near, its port reads this range.", 2550)
    echo_port: DigitalPort | None = setting("The echo pin of a real twin's sensor. By default its port.", None)

    answers = "ping"


class Ultrasonic(Ranger[UltrasonicSpec]):
    spec_type = UltrasonicSpec
    _ultrasound = True

    def answer(self) -> int:
        return min(round(100 * min(self.distance(), self.spec.max_range)), _MOST_CENTIMETRES)
