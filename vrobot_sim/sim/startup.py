"""Getting a live run ready."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from vrobot_sim.design.links import BASE_LINK
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.kernels.probes import is_walled_off
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation, read_designs, usual_rate
from vrobot_sim.sim.trees import mesh_tree

_EVERY_KERNEL = {
    "robot": {
        "devices": [
            {"name": "a", "type": "lidar", "beams": 2},
            {"name": "b", "type": "camera", "width": 1, "height": 1, "depth": True, "noise": 1},
            {"name": "c", "type": "range_finder"},
            {"name": "d", "type": "imu", "gyro_noise": 1},
        ]
    },
    "world": {"rate": 100},
}
"""A robot that is added in mid-run may have any device, and meshes."""


def load_simulation(settings: RunSettings) -> Simulation:
    options = UrdfOptions.parse(settings.xacro_args, settings.package_paths)
    robot, world = read_designs(settings.robot, settings.world, options)
    assert world.world is not None
    rate = settings.rate or (usual_rate(world.world, has_controller=True) if settings.controller else None)
    return Simulation(robot, world, settings.seed, rate, options)


def prepare_runner(settings: RunSettings) -> Runner:
    """Load a simulation and every kernel that it will need, so that the run never stalls for the compiler."""
    with _interruptible():
        simulation = load_simulation(settings)
        for each in (Simulation.load(_EVERY_KERNEL), simulation):
            _exercise(each)
        mesh_tree(Triangles(np.eye(3)[None]))
        is_walled_off(simulation._context.stage.scene, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
    return Runner(simulation, settings.speed, settings.paused)


def _exercise(simulation: Simulation) -> None:
    simulation.step()
    simulation.robot.get_frame(BASE_LINK)
    devices = {type(device): device for rig in simulation._rigs.values() for device in rig.devices.values()}
    for device in devices.values():
        device.sample([output.name for output in device.outputs])
    simulation.reset(time=True)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl-C end the process outright. Inside the compiler, a KeyboardInterrupt comes late or is swallowed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
