"""Makes ROS 2 work in the running process."""

import ctypes
import importlib
import os
import sys
from functools import cache
from pathlib import Path

from vrobot_sim.errors import RosError
from vrobot_sim.ros.runtime.environment import complete
from vrobot_sim.ros.runtime.installation import Installation, find_installation
from vrobot_sim.ros.runtime.interfaces import PACKAGES
from vrobot_sim.ros.runtime.search_path import folders


@cache
def activate() -> None:
    """Make rclpy, `vrobot_msgs` and `tf2_msgs` work in this process and its children. Raises `RosError`.

    The interfaces' libraries are preloaded. Only if the process started with the wrong libraries on its path (wheels
    beside a sourced ROS 2, or wheels outside a virtual environment) is it restarted, so call this early.
    """
    installation = find_installation()
    restart_if_needed(installation)
    environment, builds = complete(installation)
    os.environ.update(environment)
    sys.path[:0] = [entry for entry in map(str, folders(environment, "PYTHONPATH")) if entry not in sys.path]
    importlib.invalidate_caches()
    for package in PACKAGES:  # from a clone's root, the folder vrobot_msgs/ imports as an empty namespace package
        if package in sys.modules and getattr(sys.modules[package], "__file__", None) is None:
            del sys.modules[package]
    for prefix in builds:
        _preload(prefix)


def restart_if_needed(installation: Installation) -> None:
    """Run this program again from its start, in the same process, if its library path has to change."""
    if not installation.needs_restart:
        return
    if sys.argv[0] in ("", "-"):
        raise RosError("This Python started with the wrong ROS libraries on its path. Start it with `vrobot exec`.")
    sys.stdout.flush()
    sys.stderr.flush()
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], installation.environment)


def _preload(prefix: Path) -> None:
    """It is too late to change the library path, but a library that ROS asks for by name may be loaded already."""
    try:
        for library in sorted(prefix.glob("lib/*.so")):
            ctypes.CDLL(str(library))
    except OSError as error:
        raise RosError(f"vrobot's messages do not load: {error}. Delete {prefix} to have them built again.") from error
