"""Keeps a design that came over a network from naming files outside its folder."""

import os
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path

from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.paths import share_dir

_watcher: ContextVar[Callable[[Path], None] | None] = ContextVar("watcher", default=None)


def about_to_read(path: Path) -> None:
    """Every reader of a file that a design names calls this first. It raises `FileError` if that is not allowed."""
    if (watch := _watcher.get()) is not None:
        watch(path)


def real(path: Path) -> Path:
    """Return a path with its links followed. One that no file can have stays as it is."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path


def is_shipped(path: Path) -> bool:
    return any(real(path).is_relative_to(real(share_dir() / folder)) for folder in ("config", "urdf"))


@contextmanager
def noting_reads() -> Iterator[set[Path]]:
    """Collect the files that this thread reads meanwhile."""
    read: set[Path] = set()
    with _watching(lambda path: read.add(real(path))):
        yield read


def confined_to(folders: Sequence[Path], also: Set[Path] = frozenset()) -> AbstractContextManager[None]:
    """Let this thread read only in some folders, what is shipped, and what `noting_reads` has collected."""

    def check(path: Path) -> None:
        if not (real(path) in also or any(map(real(path).is_relative_to, map(real, folders))) or is_shipped(path)):
            raise FileError(Mistake(f"this is outside the design's folder, {folders[0]}. Copy it there.", str(path)))

    return _watching(check)


@contextmanager
def _watching(watch: Callable[[Path], None]) -> Iterator[None]:
    before = _watcher.set(watch)
    try:
        yield
    finally:
        _watcher.reset(before)
