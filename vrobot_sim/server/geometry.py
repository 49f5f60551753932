"""Meshes and maps as the bytes that the page draws from."""

import hashlib
import threading
from collections import OrderedDict
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from vrobot_sim.design.triangles import Triangles
from vrobot_sim.sim.fixtures import MapFixture

_Source = Triangles | MapFixture
_KEPT = 256
"""Those of a draft would be gone before the page asks for them."""


class Geometry:
    """Names each by its content, so that a browser may keep it for good."""

    def __init__(self) -> None:
        self._names: WeakKeyDictionary[_Source, str] = WeakKeyDictionary()
        self._sources: WeakValueDictionary[str, _Source] = WeakValueDictionary()
        self._recent: OrderedDict[str, _Source] = OrderedDict()
        self._lock = threading.Lock()

    def name(self, source: _Source) -> str:
        with self._lock:
            if source not in self._names:
                self._names[source] = hashlib.sha256(_as_bytes(source)).hexdigest()[:24]
            name = self._names[source]
            self._sources[name] = self._recent[name] = source
            self._recent.move_to_end(name)
            if len(self._recent) > _KEPT:
                self._recent.popitem(last=False)
            return name

    def content(self, name: str) -> bytes | None:
        source = self._sources.get(name)
        return None if source is None else _as_bytes(source)


def _as_bytes(source: _Source) -> bytes:
    """A count, then float32: 4 for each block of a map, or 9 for each triangle, and then any triangles' RGB bytes."""
    numbers, colors = (source.blocks, None) if isinstance(source, MapFixture) else (source.corners, source.colors)
    head = len(numbers).to_bytes(4, "little")
    return head + np.asarray(numbers, "<f4").tobytes() + (b"" if colors is None else colors.tobytes())
