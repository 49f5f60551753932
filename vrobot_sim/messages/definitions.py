"""The constants and fields of every type of message.

rosbags makes the classes of six distributions before it tells any, which takes a tenth of the time to start a
simulator. So what it told is kept in the cache.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rosbags.interfaces

from vrobot_sim.errors import VrobotError
from vrobot_sim.paths import cache_dir, share_dir

if TYPE_CHECKING:
    from rosbags.typesys.store import Typestore


def _own_files() -> list[Path]:
    return sorted((share_dir() / "vrobot_msgs" / "msg").glob("*.msg"))


@cache
def type_store() -> "Typestore":
    """Return the standard types, and those of vrobot_msgs from the files that ROS builds them from."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_JAZZY)
    own: dict[str, Any] = {}
    for path in _own_files():
        own |= get_types_from_msg(path.read_text(encoding="utf-8"), f"vrobot_msgs/msg/{path.stem}")
    store.register(own)
    return store


@cache
def definitions() -> dict[str, Any]:
    """Return the `fielddefs` of `type_store`."""
    with suppress(Exception):  # unpickling a damaged file can raise anything
        return dict(pickle.loads(_kept().read_bytes()))
    found = dict(type_store().fielddefs)
    with suppress(OSError, VrobotError):  # a full disk costs only time
        _kept().parent.mkdir(exist_ok=True)
        (draft := _kept().with_suffix(f".{os.getpid()}")).write_bytes(pickle.dumps(found))
        draft.replace(_kept())
    return found


def _kept() -> Path:
    """The file is named after all that went into it. A new version of rosbags comes as new files."""
    library = Path(rosbags.interfaces.__file__)
    inputs = [library, library.stat().st_mtime_ns, Path(__file__).read_bytes()]
    inputs += [(path.name, path.read_bytes()) for path in _own_files()]
    return cache_dir() / "messages" / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}.pickle"
