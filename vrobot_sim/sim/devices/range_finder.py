"""A range finder, such as a time-of-flight sensor."""

from typing import Literal

from vrobot_sim.design.model import setting
from vrobot_sim.design.units import Size
from vrobot_sim.sim.devices.ranger import Ranger, RangerSpec


class RangeFinderSpec(RangerSpec):
    """A sensor with no port, which gives the distance from its face and what it hit."""

    type: Literal["range_finder"] = "range_finder"
    max_range: Size = setting("Anything further gives no echo.", "2 m")


class RangeFinder(Ranger[RangeFinderSpec]):
    spec_type = RangeFinderSpec
