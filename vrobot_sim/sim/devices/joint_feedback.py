"""A potentiometer on a joint."""

from collections.abc import Sequence
from typing import Literal

from vrobot_sim.design.device import AdcSpec, JointSensorSpec
from vrobot_sim.design.model import setting
from vrobot_sim.sim.devices.analog import CountNoise
from vrobot_sim.sim.devices.base import AnalogSensor, Device, Output
from vrobot_sim.sim.results import FULL_ANALOG


class JointFeedbackSpec(AdcSpec, JointSensorSpec):
    """The position of its part's joint: 0 at the joint's minimum, and 4095 at its maximum."""

    type: Literal["joint_feedback"] = "joint_feedback"
    noise: CountNoise = setting("The standard deviation of what it reads, in counts.", 0)

    needs_limits = True


class JointFeedback(AnalogSensor, Device[JointFeedbackSpec]):
    spec_type = JointFeedbackSpec

    @property
    def outputs(self) -> Sequence[Output]:
        return [Output("analog", int, self.answer)]

    def read(self) -> int:
        return self.answer()

    def analog(self) -> float:
        low, high = self.mount._joint.spec.limits
        share = (self.mount.joint_position - low) / (high - low) if high > low else 0.0
        return FULL_ANALOG * share + self.mount.noise(self.spec.noise)
