"""The scene in MuJoCo, through the fewest calls that do the work."""

import math

import mujoco
import numpy as np
from numpy.typing import NDArray

from benchmarks import scene as s
from benchmarks.measuring import BenchmarkError
from benchmarks.mujoco_model import NEAR_PLANE, ROBOT_GROUP, make_model


class Mujoco:
    """Robots that drive in circles, from the first of the scene's places, and see each other."""

    def __init__(self, scene: s.Scene, robots: int = 1) -> None:
        self.scene = scene
        self._model = make_model(scene, robots)
        self._data = mujoco.MjData(self._model)
        self._data.ctrl[:] = 1
        bearings = np.linspace(-math.pi, math.pi, s.BEAMS, endpoint=False)
        self._beams = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(s.BEAMS)])
        self._mount = np.array([0, 0, s.SENSOR_HEIGHT])
        self._ranges = np.zeros((robots, s.BEAMS))
        self._hit = np.zeros(s.BEAMS, np.int32)
        self.put(*scene.places[:robots])

    def put(self, *places: s.Place) -> None:
        """Move each robot to a place."""
        self._data.qpos[:] = np.ravel(places)
        self._data.qvel[:] = 0
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)

    def positions(self) -> NDArray[np.float64]:
        return np.array(self._data.qpos.reshape(-1, 3)[:, :2])

    def drive(self, sweeps: int) -> None:
        """Step, and read every sweep."""
        for _ in range(sweeps):
            mujoco.mj_step(self._model, self._data, s.STEPS_PER_SWEEP)
            self._sweep()

    def _sweep(self) -> None:
        model, data = self._model, self._data
        origins = data.xpos[1:] + self._mount
        fans = self._beams @ data.xmat[1:].reshape(-1, 3, 3).transpose(0, 2, 1)
        for body, (origin, fan, ranges) in enumerate(zip(origins, fans, self._ranges, strict=True), 1):
            mujoco.mj_multiRay(
                model, data, origin, fan.ravel(), None, True, body, self._hit, ranges, None, s.BEAMS, s.LIDAR_RANGE
            )

    def ranges(self) -> NDArray[np.float64]:
        """Return a sweep for each robot, with inf for no echo."""
        self._sweep()
        return np.where((self._ranges >= 0) & (self._ranges <= s.LIDAR_RANGE), self._ranges, np.inf)


class MujocoWithCamera(Mujoco):
    """One robot whose camera draws on llvmpipe. One pass gives colour and depth, where `mujoco.Renderer` takes two."""

    def __init__(self, scene: s.Scene) -> None:
        super().__init__(scene)
        try:
            self._gl = mujoco.GLContext(s.WIDTH, s.HEIGHT)
            self._gl.make_current()
        except (AttributeError, ImportError, RuntimeError) as error:
            raise BenchmarkError(
                f"MuJoCo cannot draw ({error}). Install libegl1, libopengl0 and libgl1-mesa-dri."
            ) from error
        self._context = mujoco.MjrContext(self._model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._view = mujoco.MjvScene(self._model, self._model.ngeom)
        self._view.flags[:] = 0
        self._view.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = 1
        self._options = mujoco.MjvOption()
        self._options.geomgroup[ROBOT_GROUP] = self._options.sitegroup[ROBOT_GROUP] = 0
        self._camera = mujoco.MjvCamera()
        self._camera.type, self._camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        self._window = mujoco.MjrRect(0, 0, s.WIDTH, s.HEIGHT)
        self._colors = np.zeros((s.HEIGHT, s.WIDTH, 3), np.uint8)
        self._buffer = np.zeros((s.HEIGHT, s.WIDTH), np.float32)

    def draw(self) -> None:
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, self._data, self._options, None, self._camera, everything, self._view)
        mujoco.mjr_render(self._window, self._view, self._context)
        mujoco.mjr_readPixels(self._colors, self._buffer, self._window, self._context)

    def depths(self) -> NDArray[np.float32]:
        """Return a depth picture in metres. `draw` is spared this work, and leaves OpenGL's own values, upside down."""
        self.draw()
        near, far, buffer = NEAR_PLANE, s.CAMERA_RANGE, self._buffer[::-1]
        return np.where(buffer > 0, near * far / (near + buffer * (far - near)), np.inf)
