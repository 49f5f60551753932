"""Keeps built interface packages in the cache.

A build's folder is named after everything that went into it, so a stale one is never chosen. It appears by one rename,
so a cut-off one is never seen, and under a lock, so that concurrent processes build it once.
"""

import hashlib
import json
import shutil
import sys
import sysconfig
import tempfile
import zlib
from pathlib import Path

from vrobot_sim.errors import RosError
from vrobot_sim.paths import cache_dir, share_dir
from vrobot_sim.ros.runtime.installation import BUILD_RECORD, Installation
from vrobot_sim.ros.runtime.search_path import find_package

PACKAGES = ("vrobot_msgs", "tf2_msgs")
_BUILT_AGAINST = (
    "builtin_interfaces",
    "geometry_msgs",
    "rclpy",
    "rosidl_generator_py",
    "rosidl_runtime_c",
    "rosidl_typesupport_fastrtps_c",
    "std_msgs",
)
_RECIPE = ("build.py", "interfaces.py", "quick_build.cmake", "quick_generators.py")


def provide_interfaces(installation: Installation) -> list[Path]:
    """Return a prefix for each interface package that the installation lacks, building it if need be."""
    missing = [package for package in PACKAGES if not find_package(installation.prefixes, package)]
    return [_provide(package, installation) for package in missing]


def _provide(package: str, installation: Installation) -> Path:
    sources = _sources(package)
    prefix = cache_dir() / "ros" / f"{package}-{_fingerprint(sources, installation)}"
    try:
        if not _is_whole(prefix):
            _build_once(prefix, package, sources, installation)
    except OSError as error:
        raise RosError(
            f"{package} cannot be built in {prefix.parent}: {str(error.strerror or error).lower()}. "
            "VROBOT_CACHE chooses another folder, and --no-ros runs without it."
        ) from error
    return prefix


def _build_once(prefix: Path, package: str, sources: dict[str, bytes], installation: Installation) -> None:
    import fcntl

    prefix.parent.mkdir(exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:  # the system releases it however its holder ends
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another vrobot to build {package}...", file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_whole(prefix):
            _replace(prefix, package, sources, installation)


def _replace(prefix: Path, package: str, sources: dict[str, bytes], installation: Installation) -> None:
    from vrobot_sim.ros.runtime.build import build

    for remains in (prefix, *prefix.parent.glob(f"{prefix.name}.work-*")):
        shutil.rmtree(remains, ignore_errors=True)
    work = Path(tempfile.mkdtemp(prefix=f"{prefix.name}.work-", dir=prefix.parent))
    try:
        built = build(package, sources, installation, work, log=prefix.with_suffix(".log"))
        files = (path for path in built.rglob("*") if path.is_file() and path.suffix != ".pyc")
        sums = {str(path.relative_to(built)): zlib.crc32(path.read_bytes()) for path in files}
        (built / BUILD_RECORD).write_text(json.dumps(sums))
        built.rename(prefix)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _is_whole(prefix: Path) -> bool:
    """A power cut or a cleaning tool can damage a finished build. Zeros may leave a file its size."""
    try:
        sums = dict(json.loads((prefix / BUILD_RECORD).read_bytes()))
        return all(zlib.crc32((prefix / name).read_bytes()) == known for name, known in sums.items())
    except (OSError, TypeError, ValueError):
        return False


def _sources(package: str) -> dict[str, bytes]:
    """Return the package's files by name. Of tf2_msgs only the message is made, with the build files of vrobot_msgs."""
    folder = share_dir() / "vrobot_msgs"
    sources = {
        name: (folder / name).read_bytes().replace(b"vrobot_msgs", package.encode())
        for name in ("CMakeLists.txt", "package.xml")
    }
    if package == "tf2_msgs":
        return sources | {"msg/TFMessage.msg": b"geometry_msgs/TransformStamped[] transforms\n"}
    interfaces = sorted([*folder.glob("msg/*.msg"), *folder.glob("srv/*.srv")])
    return sources | {str(path.relative_to(folder)): path.read_bytes() for path in interfaces}


def _fingerprint(sources: dict[str, bytes], installation: Installation) -> str:
    """Wheels count by version alone, so that virtual environments share a build."""
    inputs: list[object] = [sources, sysconfig.get_config_var("EXT_SUFFIX"), installation.python_only]
    inputs += [Path(__file__).with_name(name).read_bytes() for name in _RECIPE]
    for package in _BUILT_AGAINST:
        if prefix := find_package(installation.prefixes, package):
            inputs += [(prefix / "share" / package / "package.xml").read_bytes(), installation.sourced and str(prefix)]
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
