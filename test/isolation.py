"""Keeps tests apart from each other, and from whatever else uses ROS 2 on this machine."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from vrobot_sim.ros.domains import free_domain
from vrobot_sim.ros.runtime import ros_environment
from vrobot_sim.ros.runtime.installation import NoRosError

ROOT = Path(__file__).resolve().parents[1]
SET_BY_A_ROS_OR_A_BUILD = (
    "AMENT_",
    "CMAKE_PREFIX_PATH",
    "COLCON_",
    "FASTDDS_",
    "FASTRTPS_",
    "LD_LIBRARY_PATH",
    "MAKE",
    "MFLAGS",
    "PYTHONPATH",
    "RMW_",
    "ROS_DISTRO",
    "VIRTUAL_ENV",
    "_ROS_WHEELS_",
    "_VROBOT_",
)


def unavailable(reason):
    """Skip, naming what is missing. CI installs everything, so there it fails."""
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@contextmanager
def isolated_ros_environment():
    """Yield `ros_environment()` with a domain of its own."""
    try:
        environment = ros_environment()
    except NoRosError as error:
        unavailable(str(error))
    with free_domain() as domain:
        yield environment | {"ROS_DOMAIN_ID": domain}


def plain_environment(**changes):
    """Return the environment of a new shell, with no ROS sourced and no virtual environment activated."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(SET_BY_A_ROS_OR_A_BUILD)}
    prefixes = [sys.prefix] if sys.prefix != sys.base_prefix else []
    prefixes += filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    path = [entry for entry in os.get_exec_path() if not any(map(Path(entry).is_relative_to, prefixes))]
    return environment | {"PATH": os.pathsep.join(path)} | {name: str(value) for name, value in changes.items()}


def copy_project(destination):
    """Copy what a clone would hold, edits included, and return the copy."""
    made_by_tools = shutil.ignore_patterns(
        ".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__", "*.egg-info", "node_modules", "bundle"
    )

    def ignore(folder, names):
        return made_by_tools(folder, names) | ({"build", "dist", "install", "log"} if Path(folder) == ROOT else set())

    return shutil.copytree(ROOT, destination, ignore=ignore)


def run(*command, status=0, **options):
    """Run a command to its end, check its exit status, and return what it printed on both streams."""
    result = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        **options,
    )
    assert result.returncode == status, f"{command} ended with {result.returncode}:\n{result.stdout}"
    return result.stdout
