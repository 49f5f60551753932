"""Writes files so that a failure leaves none of them half written."""

import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from vrobot_sim.errors import VrobotError


def save(files: Mapping[Path, bytes], check: Callable[[Path], object] | None = None) -> None:
    """Write a draft beside each file, and put them in place when all are complete and `check` has passed each."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".vrobot-{secrets.token_hex(8)}{path.suffix}")
            _write(drafts[path], content, like=path)
            if check is not None:
                check(drafts[path])
        for path, draft in drafts.items():
            os.replace(draft, path)
    except OSError as error:
        reason = "a file stands where its folder should be" if isinstance(error, FileExistsError) else error.strerror
        raise VrobotError(f"{path} cannot be written: {str(reason).lower()}.") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _write(draft: Path, content: bytes, like: Path) -> None:
    """It is on the disk before it takes a file's place, so that a power cut leaves the old one or the new."""
    with draft.open("xb") as file:
        with suppress(OSError):
            shutil.copymode(like, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
