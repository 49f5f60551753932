"""Where the libraries for controller programs are, and how those find the simulator."""

from pathlib import Path

PYTHON_LIBRARY = Path(__file__).absolute().with_name("python")
C_LIBRARY = Path(__file__).absolute().with_name("c")
DEFAULT_PORT = 8096
ADDRESS_VARIABLE, ROBOT_VARIABLE = "VROBOT_CONTROLLER_ADDRESS", "VROBOT_CONTROLLER_ROBOT"
KEY_VARIABLE, SEED_VARIABLE = "VROBOT_CONTROLLER_KEY", "VROBOT_CONTROLLER_SEED"
