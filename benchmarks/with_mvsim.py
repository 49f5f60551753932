"""The scene in MVSim, whose library is called in this process through a small driver."""

import ctypes
import os
import shutil
import subprocess
import weakref
from ctypes import byref, c_char_p, c_double, c_int, c_void_p
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks import scene as s
from benchmarks.measuring import BenchmarkError
from benchmarks.mvsim_world import make_world


def find_mvsim() -> Path | None:
    """Return the prefix in which MVSim is installed: `MVSIM_PREFIX`, or else that of the `mvsim` command."""
    if prefix := os.environ.get("MVSIM_PREFIX"):
        return Path(prefix).resolve()
    command = shutil.which("mvsim")
    return Path(command).resolve().parents[1] if command else None


def _cmake(*arguments: str) -> None:
    if not shutil.which("cmake"):
        raise BenchmarkError("the driver for MVSim needs cmake and a C++ compiler, and there is no cmake.")
    done = subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchmarkError(f"the driver for MVSim did not compile:\n{done.stderr[-2000:]}")


def _raise_its_message(message: bytes | None, *_: object) -> None:
    if message is not None:
        raise BenchmarkError(f"MVSim says: {message.decode(errors='replace')}")


def compile_driver(prefix: Path) -> ctypes.CDLL:
    source = Path(__file__).with_name("mvsim_driver")
    with TemporaryDirectory() as folder:
        _cmake("-S", str(source), "-B", folder, "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={prefix}")
        _cmake("--build", folder)
        try:
            driver = ctypes.CDLL(f"{folder}/libdriver.so")
        except OSError as error:
            raise BenchmarkError(f"the driver for MVSim did not load: {error}") from error
    driver.version.restype = c_char_p
    for function in driver.load, driver.run, driver.read_ranges:
        function.restype, function.errcheck = c_char_p, _raise_its_message
    return driver


class Mvsim:
    """Robots that drive in circles, from the first of the scene's places, and see each other."""

    def __init__(self, driver: ctypes.CDLL, scene: s.Scene, robots: int = 1) -> None:
        self.scene = scene
        self._driver, self._world, self._robots = driver, c_void_p(), robots
        with TemporaryDirectory() as folder:
            path = Path(folder, "scene.world.xml")
            path.write_text(make_world(scene, robots))
            driver.load(byref(self._world), bytes(path))
        weakref.finalize(self, driver.unload, self._world)
        self._run(1 / s.STEP_RATE)  # from here on, a sweep comes with the last step of each period
        self.put(*scene.places[:robots])

    def put(self, *places: s.Place, speeds: tuple[float, float] = (s.SPEED, s.TURN_RATE)) -> None:
        """Move each robot to a place."""
        for index, place in zip(range(self._robots), places, strict=True):
            self._driver.put(self._world, index, *map(c_double, (*place, *speeds)))

    def _poses(self) -> NDArray[np.float64]:
        poses = np.zeros((self._robots, 3))
        self._driver.read_poses(self._world, poses.ctypes)
        return poses

    def positions(self) -> NDArray[np.float64]:
        return self._poses()[:, :2]

    def _run(self, seconds: float) -> int:
        sweeps = c_int()
        self._driver.run(self._world, c_double(seconds), byref(sweeps))
        return sweeps.value

    def drive(self, sweeps: int) -> None:
        """Step, with no return to Python. The driver is handed every sweep."""
        if (taken := self._run(sweeps / s.SWEEP_RATE)) != sweeps * self._robots:
            raise BenchmarkError(f"MVSim took {taken} sweeps where {sweeps * self._robots} were due.")

    def ranges(self) -> NDArray[np.float64]:
        """Return a sweep for each robot, with inf for no echo. The robots stand still until the next one is due."""
        places = [s.Place(*pose) for pose in self._poses()]
        self.put(*places, speeds=(0, 0))
        self.drive(1)
        self.put(*places)
        ranges = np.zeros((self._robots, s.BEAMS))
        self._driver.read_ranges(self._world, ranges.ctypes, s.BEAMS)
        return ranges
