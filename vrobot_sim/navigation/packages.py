"""The ROS packages that are installed."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from vrobot_sim.errors import RosError


class Packages:
    """Looks packages up in the ament index of an environment."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self._prefixes = [Path(entry) for entry in environment.get("AMENT_PREFIX_PATH", "").split(os.pathsep) if entry]
        self._distribution = environment.get("ROS_DISTRO") or "$ROS_DISTRO"

    def share(self, name: str) -> Path | None:
        """Return a package's folder of data, or None if it is not installed."""
        for prefix in self._prefixes:
            if os.path.isfile(prefix / "share/ament_index/resource_index/packages" / name):
                return prefix / "share" / name
        return None

    def version(self, name: str) -> tuple[int, ...]:
        """Return a package's version, which is empty if it is not known."""
        share = self.share(name)
        manifest = (share / "package.xml").read_bytes() if share and (share / "package.xml").is_file() else b""
        found = re.search(rb"<version[^>]*>\s*(\d+)\.(\d+)\.(\d+)", manifest)
        return tuple(map(int, found.groups())) if found else ()

    def require(self, names: Iterable[str]) -> None:
        """Raise a `RosError` that says how to install those that are missing."""
        missing = [name for name in dict.fromkeys(names) if self.share(name) is None]
        if "nav2_bt_navigator" in missing:
            missing = ["navigation2", *(name for name in missing if not name.startswith("nav2_"))]
        if missing:
            debs = " ".join(f"ros-{self._distribution}-{name.replace('_', '-')}" for name in missing)
            verb = "is" if len(missing) == 1 else "are"
            raise RosError(f"{', '.join(missing)} {verb} not installed, or not sourced: sudo apt install {debs}")
