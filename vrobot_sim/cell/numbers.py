"""The numbers by which Modbus and RTDE tell a Universal Robots controller's state."""

from collections.abc import Mapping

from vrobot_sim.sim.arm.state import ProgramState, RobotMode, Safety

VERSION = (5, 19, 0, 1210631)
"""The release of PolyScope that clients are told of. They choose their commands and fields by it."""
ROBOT_MODES: Mapping[RobotMode, int] = {"POWER_OFF": 3, "POWER_ON": 4, "IDLE": 5, "RUNNING": 7}
JOINT_MODES: Mapping[RobotMode, int] = {"POWER_OFF": 239, "POWER_ON": 247, "IDLE": 255, "RUNNING": 253}
SAFETY_MODES: Mapping[Safety, int] = {"NORMAL": 1, "PROTECTIVE_STOP": 3, "SAFEGUARD_STOP": 5}
RUNTIME_STATES: Mapping[ProgramState, int] = {"STOPPED": 1, "PLAYING": 2, "PAUSED": 4}
