"""Getting a live run ready."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation


def prepare_runner(settings: RunSettings) -> Runner:
    """Load a simulation and every kernel that it will need, so that the run never stalls for the compiler."""
    with _interruptible():
        simulation = Simulation.load(settings.robot, settings.world, seed=settings.seed, rate=settings.rate)
        simulation.step()
        simulation.reset(time=True)
        devices = {type(device): device for rig in simulation._rigs.values() for device in rig.devices.values()}
        for device in devices.values():
            device.sample([output.name for output in device.outputs])
    return Runner(simulation, settings.speed, settings.paused)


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
