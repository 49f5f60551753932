"""A running robot, as programs see it."""

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.checks import finite, look_up
from vrobot_sim.sim.devices.camera import Camera
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.joints import Joint, JointStates
from vrobot_sim.sim.rig import Rig


class Robot:
    """A robot in a simulation. Get one from `Simulation.robot` or `Simulation.robots`.

    Parts and devices go by their design names. All is in metres and radians, except in `get_joint` and `set_joint`.
    Getters measure the present state.
    """

    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    def __repr__(self) -> str:
        return f"<Robot {self.name!r}>"

    @property
    def name(self) -> str:
        return self._rig.name

    def drive(self, forward: float, turn: float = 0.0, sideways: float = 0.0) -> None:
        """Drive at m/s forward, rad/s to the left and m/s to the left, until something else is sent to the wheels.

        A request that is too fast is scaled down, keeping its curvature.
        """
        self._rig.drivetrain.drive(finite(forward, "forward"), finite(sideways, "sideways"), finite(turn, "turn"))

    def reset(self) -> None:
        """Go back to the start with every joint at home, release this robot's ports, and zero its odometry."""
        self._rig.reset()

    def get_pose(self) -> Pose:
        """Return the true x, y and yaw, measured from the floor's centre."""
        return self._rig.body.pose

    def get_x(self) -> float:
        return self.get_pose().x

    def get_y(self) -> float:
        return self.get_pose().y

    def get_yaw(self) -> float:
        return self.get_pose().yaw

    def set_pose(self, x: float, y: float, yaw: float = 0.0) -> None:
        """Pick the robot up and set it down. Its odometry does not notice. A place inside something is refused."""
        pose = Pose(finite(x, "x"), finite(y, "y"), finite(yaw, "yaw"))
        stage, body = self._rig.context.stage, self._rig.body
        if obstruction := stage.obstruction(body, pose):
            clear = stage.nearest_clear_pose(body, pose)
            hint = f" The nearest clear place is ({clear.x:g}, {clear.y:g})." if clear else ""
            raise CommandError(f"At ({pose.x:g}, {pose.y:g}) {self.name!r} would be inside {obstruction}.{hint}")
        stage.put(body, pose)

    def get_frame(self, name: str) -> NDArray[np.float64]:
        """Return the 4x4 world pose of a part's joint or of a device. A frame's name in tf works too."""
        frames = {link.name: index for index, link in enumerate(self._rig.spec.links)} | self._rig.frames
        return self._rig.context.stage.frame_pose(self._rig.body, look_up(frames, name, "part or device"))

    @property
    def joint_states(self) -> JointStates:
        """Every moving joint's position and velocity, in metres and radians."""
        records = self._rig.body.joints
        return JointStates(list(self._rig.joints.values()), records["position"].copy(), records["velocity"].copy())

    def get_joint(self, part: str) -> float:
        """Return the position of a part's joint, in degrees or millimetres."""
        joint = self._joint(part)
        return joint.in_design_units(joint.position)

    def set_joint(self, part: str, position: float) -> None:
        """Hold a part's joint at degrees or millimetres, at once and over its drive, until it is released or reset."""
        joint = self._joint(part)
        low, high = map(joint.in_design_units, joint.spec.limits)
        position = self._rig.context.warnings.clamp(position, (low, high), f"The position of {joint.name!r}")
        joint.hold(joint.spec.dimension.to_si(position))

    def release_joint(self, part: str) -> None:
        """Let the drive take a held joint on from where it is."""
        self._joint(part).release()

    def get_lidar_scan(self, device: str | None = None) -> NDArray[np.float64]:
        """Return a lidar's ranges, anticlockwise from its right edge or from behind; 0 is no echo, or too near."""
        return self._rig.device(device, Lidar, "lidar").ranges()

    def get_image(self, device: str | None = None) -> NDArray[np.uint8]:
        """Return what a camera sees, as (height, width, 3) RGB."""
        return self._rig.device(device, Camera, "camera").image()

    def get_depth(self, device: str | None = None) -> NDArray[np.float32]:
        """Return a camera's (height, width) distances along its axis; +inf is nothing in range, -inf too near."""
        return self._rig.device(device, Camera, "camera").depth()

    def get_image_and_depth(self, device: str | None = None) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """Return what `get_image` and `get_depth` do, for little more than the cost of one."""
        return self._rig.device(device, Camera, "camera").image_and_depth()

    def _joint(self, part: str) -> Joint:
        return self._rig.joint(part)
