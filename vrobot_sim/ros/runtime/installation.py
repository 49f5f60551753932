"""Chooses between a sourced ROS 2 and the wheels, and keeps the two apart."""

import os
import platform
import site
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from vrobot_sim.errors import RosError
from vrobot_sim.ros.runtime.search_path import append, find_package, folders, prepend, set_folders

_NEWEST_PYTHON_WITH_WHEELS = (3, 13)
BUILD_RECORD = "vrobot-build.json"
"""The file that marks a prefix as one of vrobot's own builds."""


class NoRosError(RosError):
    """There is no ROS 2 at all, as opposed to one that does not work."""


@dataclass(frozen=True)
class Wheels:
    """The ROS wheels installed for this Python."""

    distribution: str
    prefix: Path
    library_dirs: tuple[Path, ...]


@dataclass(frozen=True)
class Installation:
    """The ROS 2 to use, before vrobot's interfaces are added to it."""

    environment: dict[str, str]
    """The whole environment of a process that uses it."""
    sourced: bool
    """False for the wheels."""
    needs_restart: bool
    """Whether this process started with a library path on which it cannot be loaded, or not on its own."""

    @property
    def prefixes(self) -> list[Path]:
        """The ament prefixes, overlays first."""
        return folders(self.environment, "AMENT_PREFIX_PATH")

    @property
    def python_only(self) -> bool:
        """Whether no C++ node can come from it, as is so for the bare wheels."""
        return not self.sourced and not find_package(self.prefixes, "rclcpp")


def find_installation() -> Installation:
    """Return the sourced ROS 2 if there is one, else the wheels."""
    environment = _without_own_builds(dict(os.environ))
    wheels = find_wheels()
    prefixes = folders(environment, "AMENT_PREFIX_PATH")
    others = [prefix for prefix in prefixes if not (wheels and prefix.resolve() == wheels.prefix.resolve())]
    if rclpy_prefix := find_package(others, "rclpy"):
        set_folders(environment, "AMENT_PREFIX_PATH", others)
        return _sourced(environment, rclpy_prefix, wheels)
    if wheels:
        return _from_wheels(environment, wheels)
    raise NoRosError(_why_there_is_no_ros())


def find_wheels() -> Wheels | None:
    """Return the ROS wheels in this Python's own site folders, if any."""
    user_site = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    for packages in map(Path, [*site.getsitepackages(), *user_site]):
        distributions = sorted(path.name.split("_")[1] for path in packages.glob("ros_*_rclpy-*.dist-info"))
        if len(distributions) > 1:
            raise RosError(
                f"{packages} has the wheels of {' and '.join(distributions)}, which overwrite each other. "
                "Make a new virtual environment with one of them."
            )
        if distributions and (prefix := find_package(packages.parents, "rclpy")):
            bundled = sorted(path.resolve() for path in packages.glob("ros_*.libs"))
            return Wheels(distributions[0], prefix, (prefix / "lib", *bundled))
    return None


def _without_own_builds(environment: dict[str, str]) -> dict[str, str]:
    """Take out the interfaces that a parent vrobot added, which may have gone stale since."""
    builds = [prefix for prefix in folders(environment, "AMENT_PREFIX_PATH") if os.path.isfile(prefix / BUILD_RECORD)]
    for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH", "LD_LIBRARY_PATH", "PYTHONPATH") if builds else ():
        kept = [entry for entry in folders(environment, name) if not any(map(entry.is_relative_to, builds))]
        set_folders(environment, name, kept)
    return environment


def _from_wheels(environment: dict[str, str], wheels: Wheels) -> Installation:
    needs_restart = not set(wheels.library_dirs) <= set(folders(environment, "LD_LIBRARY_PATH"))
    append(environment, "LD_LIBRARY_PATH", *wheels.library_dirs)
    append(environment, "AMENT_PREFIX_PATH", wheels.prefix)
    append(environment, "CMAKE_PREFIX_PATH", wheels.prefix)
    prepend(environment, "PATH", wheels.prefix / "bin")
    environment.update(ROS_DISTRO=wheels.distribution, ROS_VERSION="2", ROS_PYTHON_VERSION="3")
    environment["_ROS_WHEELS_BOOTSTRAP_COMPLETE"] = "1"  # or the wheels restart each Python to set its library path
    if not environment.get("ROS_AUTOMATIC_DISCOVERY_RANGE"):
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    return Installation(environment, sourced=False, needs_restart=needs_restart)


def _sourced(environment: dict[str, str], rclpy_prefix: Path, wheels: Wheels | None) -> Installation:
    _reach_rclpy(environment, rclpy_prefix)
    if sys.prefix != sys.base_prefix:
        append(environment, "PATH", Path(sys.prefix, "bin"))
    needs_restart = False
    if wheels:
        environment["_ROS_WHEELS_BOOTSTRAP_COMPLETE"] = "1"
        needs_restart = _remove_wheel_libraries(environment, wheels)
    return Installation(environment, sourced=True, needs_restart=needs_restart)


def _reach_rclpy(environment: dict[str, str], prefix: Path) -> None:
    """Make sure that the sourced rclpy suits this Python, and comes before any other."""
    modules = sorted(prefix.glob("lib/python3*/*-packages/rclpy/_rclpy_pybind11.*.so"))
    usable = [module for module in modules if module.name.endswith(sysconfig.get_config_var("EXT_SUFFIX"))]
    if modules and not usable:
        raise RosError(
            f"The ROS 2 sourced from {prefix} was built for {modules[0].name.split('.')[1]}, but vrobot runs on Python "
            f"{platform.python_version()} ({sys.executable}). Install vrobot with the Python of that ROS 2 (in a "
            "clone: delete .venv, then `make run PYTHON=/usr/bin/python3`), or use a shell that has not sourced it."
        )
    if usable and prefix != Path(sys.prefix):
        append(environment, "PYTHONPATH", usable[0].parents[1])


def _remove_wheel_libraries(environment: dict[str, str], wheels: Wheels) -> bool:
    """Undo what the wheels do as Python starts: they add their folders to the library path, and shuffle it."""
    entries = folders(environment, "LD_LIBRARY_PATH")
    kept = [entry for entry in entries if entry not in wheels.library_dirs]
    if kept == entries:
        return False
    in_overlay_order = [
        entry for prefix in folders(environment, "AMENT_PREFIX_PATH") for entry in kept if entry.is_relative_to(prefix)
    ]
    set_folders(environment, "LD_LIBRARY_PATH", [*in_overlay_order, *kept])
    return True


def _why_there_is_no_ros() -> str:
    here = (sys.platform, platform.machine(), sys.implementation.name)
    if here == ("linux", "x86_64", "cpython") and sys.version_info[:2] <= _NEWEST_PYTHON_WITH_WHEELS:
        return (
            "No ROS 2 is sourced, and its wheels are not installed. Source one (source /opt/ros/jazzy/setup.bash), "
            "install vrobot with its `ros` extra (in its clone: pip install '.[ros]'), or run with --no-ros."
        )
    return (
        f"No ROS 2 is sourced, and there are no ROS wheels for Python {platform.python_version()} on "
        f"{platform.system()} {platform.machine()} (they need Linux x86_64 and CPython 3.10 to 3.13). "
        "Source a ROS 2, or run with --no-ros."
    )
