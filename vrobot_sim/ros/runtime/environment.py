"""The environment of a process that talks to vrobot over ROS 2."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from vrobot_sim.errors import RosError, VrobotError
from vrobot_sim.paths import cache_dir
from vrobot_sim.ros.runtime.installation import Installation, find_installation
from vrobot_sim.ros.runtime.interfaces import provide_interfaces
from vrobot_sim.ros.runtime.search_path import prepend

_PROFILE = Path(__file__).with_name("large_images.xml")
_SHARED_MEMORY_NEEDED_BYTES = 32 * 2**20  # the profile's segment, and as much again for everyone else
_TRANSPORT_SETTINGS = (
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "ROS2_EASY_MODE",
)
_PROFILES_READ_FROM_WORKING_DIR = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")


def ros_environment() -> dict[str, str]:
    """Return the whole environment in which a child process has rclpy, `vrobot_msgs` and `tf2_msgs`.

    The first call on a machine builds the missing interfaces into the cache. Raises `RosError`.
    """
    environment, _ = complete(find_installation())
    return environment


def complete(installation: Installation) -> tuple[dict[str, str], list[Path]]:
    """Return the installation's environment with all that vrobot adds, and the prefixes of the added interfaces."""
    environment = dict(installation.environment)
    try:
        builds = provide_interfaces(installation)
        _find_room_for_logs(environment)
    except (VrobotError, OSError) as error:
        raise RosError(str(error)) from error
    for prefix in builds:
        prepend(environment, "AMENT_PREFIX_PATH", prefix)
        prepend(environment, "CMAKE_PREFIX_PATH", prefix)
        prepend(environment, "LD_LIBRARY_PATH", prefix / "lib")
        prepend(environment, "PYTHONPATH", prefix / "python")
    if _wants_profile(environment):
        name = "FASTRTPS_DEFAULT_PROFILES_FILE" if is_before_kilted(environment) else "FASTDDS_DEFAULT_PROFILES_FILE"
        environment[name] = str(_PROFILE)
    return environment, builds


def is_before_kilted(environment: Mapping[str, str]) -> bool:
    return environment.get("ROS_DISTRO", "") < "kilted"  # distributions are named in alphabetical order


def _wants_profile(environment: dict[str, str]) -> bool:
    if any(map(environment.get, _TRANSPORT_SETTINGS)) or any(map(os.path.exists, _PROFILES_READ_FROM_WORKING_DIR)):
        return False
    return os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free >= _SHARED_MEMORY_NEEDED_BYTES


def _find_room_for_logs(environment: dict[str, str]) -> None:
    """rclpy.init fails if it cannot write to ~/.ros."""
    if environment.get("ROS_LOG_DIR") or environment.get("ROS_HOME"):
        return
    home = environment.get("HOME", "")
    nearest = next(filter(os.path.lexists, (f"{home}/.ros/log", f"{home}/.ros")), home)
    if not (home and os.path.isdir(nearest) and os.access(nearest, os.W_OK)):
        environment["ROS_LOG_DIR"] = str(cache_dir() / "log")
