"""Output that goes to a full disk is lost, and the run goes on."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_STDERR = 2


class _Lossy(io.FileIO):
    _has_warned = False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            if not self._has_warned:
                self._has_warned = True
                with suppress(OSError):
                    os.write(_STDERR, f"Warning: output is being lost: {error.strerror}. The run goes on.\n".encode())
            return len(data)


def outlast_a_full_disk() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is not None and stream is getattr(sys, f"__{name}__") and not stream.isatty():
            buffer = io.BufferedWriter(_Lossy(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True))
