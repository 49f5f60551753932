"""Folders as data that can be sent to another machine, and putting one in the place of another."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.packing import Files


@contextmanager
def _explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = "a file stands where a folder should be" if isinstance(error, FileExistsError) else error.strerror
        raise VrobotError(f"{error.filename or path} cannot be {verb}: {str(reason).lower()}.") from None


def read_folder(folder: Path) -> Files:
    """Return every file below a folder, by its path from there."""
    with _explained(folder, "read"):
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    with _explained(folder, "written"):
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise VrobotError(f"{name} lies outside {folder}, so it is not written.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def below(prefix: str, files: Mapping[str, bytes]) -> Files:
    return {f"{prefix}/{name}": content for name, content in files.items()}


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """The old one goes only once the new one is whole and in its place."""
    folder = Path(os.path.realpath(folder))
    draft, old = (folder.with_name(f".{folder.name[:40]}.{word}-{secrets.token_hex(4)}") for word in ("new", "old"))
    try:
        write_folder(draft, files)
        with _explained(folder, "replaced"):
            if folder.exists():
                folder.rename(old)
            draft.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
