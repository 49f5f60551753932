"""Finds the tools that build interfaces, and says how to install those that are missing."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from vrobot_sim.errors import RosError
from vrobot_sim.ros.runtime.installation import Installation

_PYTHON = "{}.{}".format(*sys.version_info)
_INSTALL_LINES = {
    "debian": f"sudo apt install build-essential cmake python{_PYTHON}-dev",
    "fedora": "sudo dnf install gcc-c++ make cmake python3-devel",
    "arch": "sudo pacman -S base-devel cmake python",
    "suse": "sudo zypper install gcc-c++ make cmake python3-devel",
}
_GENERATOR_MODULES = "catkin_pkg, em, lark, numpy, setuptools"
_PRINT_INCLUDE_DIR = f"import sysconfig, {_GENERATOR_MODULES}; print(sysconfig.get_path('include'))"


def check_tools(installation: Installation) -> str:
    """Raise `RosError` unless interfaces can be built, and return the Python that runs the generators."""
    environment = installation.environment
    programs = {
        "a C compiler": [environment.get("CC") or "cc"],
        "a C++ compiler": [environment.get("CXX") or "c++"],
        "CMake": ["cmake"],
        "Make or Ninja": ["ninja", "make"],
    }
    missing = [
        what
        for what, commands in programs.items()
        if not any(shutil.which(command.split(" ")[0], path=environment.get("PATH")) for command in commands)
    ]
    python, include_dir = _generator_python(installation)
    if not (include_dir / "Python.h").exists():
        missing.append("the Python headers")
    if missing:
        raise RosError(
            f"vrobot builds its ROS 2 messages once, and this machine lacks {' and '.join(missing)}. "
            f"Run with --no-ros, or install what is missing:\n    {_install_line()}"
        )
    return python


def _generator_python(installation: Installation) -> tuple[str, Path]:
    """A sourced ROS 2 keeps its generators' modules in the system's Python, which a virtual environment may hide."""
    base = str(Path(sys.base_prefix, "bin", f"python{_PYTHON}"))
    for python in (base, sys.executable) if installation.sourced and Path(base).exists() else (sys.executable,):
        probe = subprocess.run(
            [python, "-c", _PRINT_INCLUDE_DIR],
            env=installation.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if probe.returncode == 0:
            return python, Path(probe.stdout.strip())
    cause = probe.stderr.strip().rpartition("\n")[2]
    distribution = installation.environment.get("ROS_DISTRO", "jazzy")
    remedy = (
        f"Install them: sudo apt install ros-{distribution}-rosidl-default-generators"
        if installation.sourced
        else "Install vrobot again with its `ros` extra."
    )
    raise RosError(f"The ROS 2 message generators cannot run in {python} ({cause}). {remedy}")


def _install_line() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    families = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()
    return next((_INSTALL_LINES[name] for name in families if name in _INSTALL_LINES), _INSTALL_LINES["debian"])
