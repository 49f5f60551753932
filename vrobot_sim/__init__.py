"""vrobot: a robot that exists only in software.

What is exported here is the public API. So are the exports of `bags`, `devices` and `gym`. All else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vrobot_sim.errors import CommandError, DesignError, RosError, UnknownNameError, VrobotError

if TYPE_CHECKING:
    from vrobot_sim.sim.arm.handle import Arm
    from vrobot_sim.sim.arm.state import ArmState
    from vrobot_sim.sim.board import Board
    from vrobot_sim.sim.body import Pose
    from vrobot_sim.sim.joint_states import JointStates
    from vrobot_sim.sim.results import (
        ColorReading,
        EncoderReading,
        GpsReading,
        GripperReading,
        ImuReading,
        RangeReading,
    )
    from vrobot_sim.sim.robot import Robot
    from vrobot_sim.sim.signals.handle import Recorder, Signals
    from vrobot_sim.sim.simulation import Simulation
    from vrobot_sim.sim.world import Actor, Obstacle, Piece, World

__version__ = "0.1.0"
__all__ = [
    "Actor",
    "Arm",
    "ArmState",
    "Board",
    "ColorReading",
    "CommandError",
    "DesignError",
    "EncoderReading",
    "GpsReading",
    "GripperReading",
    "ImuReading",
    "JointStates",
    "Obstacle",
    "Piece",
    "Pose",
    "RangeReading",
    "Recorder",
    "Robot",
    "RosError",
    "Signals",
    "Simulation",
    "UnknownNameError",
    "VrobotError",
    "World",
]

# These are imported on first use, so that commands which do not simulate start without numba.
_MODULES = {"Board": "board", "Pose": "body", "Robot": "robot", "Simulation": "simulation"}
_MODULES |= {"Arm": "arm.handle", "ArmState": "arm.state", "Recorder": "signals.handle", "Signals": "signals.handle"}
_MODULES |= {"JointStates": "joint_states"}
_MODULES |= dict.fromkeys(("Actor", "Obstacle", "Piece", "World"), "world")
_MODULES |= {name: "results" for name in __all__ if name.endswith("Reading")}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.sim.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
