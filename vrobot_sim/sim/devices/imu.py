"""An inertial measurement unit, as in REP 145."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from transforms3d.quaternions import axangle2quat, qmult

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.model import setting
from vrobot_sim.design.units import ACCELERATION, ANGLE, TURN_SPEED, Quantity, Rate
from vrobot_sim.kernels.probes import feel_motion
from vrobot_sim.sim.devices.base import Device, Output
from vrobot_sim.sim.readings import Inertia
from vrobot_sim.sim.results import ImuReading
from vrobot_sim.sim.rotations import quaternion_of


class ImuSpec(DeviceSpec):
    """An IMU: its orientation in the world, and its rates and acceleration along its own axes."""

    type: Literal["imu"] = "imu"
    rate: Rate = setting("Messages a second on its topics.", 50)
    orientation_noise: Annotated[float, Quantity(ANGLE, least=0)] = setting(
        "The standard deviation of its orientation, about each axis.", 0
    )
    gyro_noise: Annotated[float, Quantity(TURN_SPEED, least=0)] = setting("The standard deviation of each rate.", 0)
    acceleration_noise: Annotated[float, Quantity(ACCELERATION, least=0)] = setting(
        "The standard deviation of the acceleration along each axis.", 0
    )


class Imu(Device[ImuSpec]):
    spec_type = ImuSpec

    @property
    def outputs(self) -> Sequence[Output]:
        noise = self.spec.orientation_noise, self.spec.gyro_noise, self.spec.acceleration_noise
        return [Output("imu", Inertia, lambda: Inertia(self.read(), noise))]

    def read(self) -> ImuReading:
        mount, context = self.mount, self.mount._context
        spin, acceleration = feel_motion(context.stage.scene, mount._body.index, mount._frame, context.clock.period)
        return ImuReading(
            orientation=self._orientation(),
            angular_velocity=mount._blur(spin, self.spec.gyro_noise, first_channel=3),
            linear_acceleration=mount._blur(acceleration, self.spec.acceleration_noise, first_channel=6),
        )

    def _orientation(self) -> tuple[float, float, float, float]:
        w, x, y, z = quaternion_of(self.mount.pose.tolist())
        error = self.mount._blur((0.0, 0.0, 0.0), self.spec.orientation_noise)
        if angle := math.hypot(*error):
            w, x, y, z = qmult((w, x, y, z), axangle2quat(error, angle)).tolist()
        return x, y, z, w
