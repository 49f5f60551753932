"""Where vrobot's shipped files are, and where it may keep what it builds."""

import os
import stat
import tempfile
from functools import cache
from pathlib import Path

from vrobot_sim.errors import VrobotError


@cache
def share_dir() -> Path:
    """Return the folder that holds `config/`, `launch/`, `urdf/` and `vrobot_msgs/`."""
    here = Path(__file__).absolute()
    clone = here.resolve().parents[1]  # also reached from an editable install and from colcon's --symlink-install
    installed = (prefix / "share" / "vrobot_sim" for prefix in here.parents)
    for folder in (clone, *installed):
        if os.path.isfile(folder / "vrobot_msgs" / "package.xml"):
            return folder
    raise VrobotError(f"vrobot's data folder, share/vrobot_sim, is not above {here.parent}. Install vrobot again.")


def cache_dir() -> Path:
    """Return a writable folder, which exists, for things that can be built again.

    It is `VROBOT_CACHE` if that is set, else the user's cache folder, else a private folder among the temporary files.
    """
    if chosen := os.environ.get("VROBOT_CACHE"):
        folder = Path(os.path.expanduser(chosen)).absolute()
        if not _make_writable(folder):
            raise VrobotError(f"VROBOT_CACHE is {chosen!r}, which is not a folder that you can write to.")
        return folder
    for base in (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")):
        if os.path.isabs(base) and _make_writable(Path(base, "vrobot")):
            return Path(base, "vrobot")
    return _private_temporary_dir()


def _make_writable(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)


def _private_temporary_dir() -> Path:
    """The cache holds code that gets loaded, so a folder in a shared place must be closed to everyone else."""
    folder = Path(tempfile.gettempdir(), f"vrobot-{os.getuid()}")
    if _make_writable(folder):
        found = folder.lstat()
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
            return folder
    raise VrobotError(
        f"vrobot has nowhere to keep its cache: your home is read-only, and {folder} is not a folder private to you. "
        "Set VROBOT_CACHE to a folder that you can write to."
    )
