"""Finishing a bag whose recording was cut off. It is done in place, so it needs next to no room."""

import re
import zlib
from pathlib import Path
from struct import error as struct_error
from typing import BinaryIO

import zstandard
from mcap import records
from mcap.exceptions import McapError
from mcap.opcode import Opcode

from vrobot_sim.errors import BagError
from vrobot_sim.regression.bags.metadata import write_metadata
from vrobot_sim.regression.bags.storage.folder import METADATA
from vrobot_sim.regression.bags.storage.mcap_framing import (
    MAGIC,
    RECORD_HEAD,
    Span,
    read_record,
    whole_records,
    written_size,
)
from vrobot_sim.regression.bags.storage.mcap_writing import MESSAGE_HEAD, Contents, append_summary, index_records
from vrobot_sim.regression.bags.writing import locked
from vrobot_sim.regression.run_file import RUN_FOLDER, read_run

_NUMBERED = re.compile(r".*_(\d+)\.mcap", re.DOTALL)
_LONGEST_OTHER_RECORD = 2**20
_CHUNK_TIMES_AND_CHECK = 28


def repair(folder: Path) -> dict[str, Contents] | None:
    """Finish a bag, and return what each of its files holds, or None if it was finished already."""
    if not folder.is_dir():
        raise BagError(f"{folder} is not a bag's folder." if folder.exists() else f"There is no bag {folder}.")
    try:
        with locked(folder):
            return _finish(folder)
    except OSError as error:
        raise BagError(f"{folder} cannot be repaired: {str(error.strerror).lower()}. No message was lost.") from None


def _finish(folder: Path) -> dict[str, Contents] | None:
    if read_run(folder) is None:
        cause = f"it has no folder {RUN_FOLDER!r}. For a bag of `ros2 bag record`, use `ros2 bag reindex`"
        raise BagError(f"{folder} was not recorded by vrobot: {cause}.")
    paths = {int(found[1]): path for path in folder.iterdir() if (found := _NUMBERED.fullmatch(path.name))}
    if missing := sorted(set(range(max(paths, default=0) + 1)) - paths.keys()):
        raise BagError(f"{folder} lacks the file that ends in _{missing[0]}.mcap. Put it back first.")
    last_chunks = {path: _last_chunk(path) for _, path in sorted(paths.items())}  # all are checked before any changes
    if (folder / METADATA).exists() and all(map(_is_closed, last_chunks)):
        return None
    files = {path.name: _finish_file(path, *chunk) for path, chunk in last_chunks.items() if chunk}
    if not files:
        raise BagError(f"{folder} was cut off before its first message was saved, so there is nothing to finish.")
    for path in (path for path, chunk in last_chunks.items() if not chunk):
        path.unlink()
    write_metadata(folder, files)
    return files


def _is_closed(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(MAGIC), len(MAGIC)))
        return file.read() == MAGIC


def _last_chunk(path: Path) -> tuple[Span, bytes] | None:
    """Return the last whole chunk and its indexes, having made sure that nothing of worth lies beyond it."""
    last, end = None, len(MAGIC)
    with path.open("rb") as file:
        if not MAGIC.startswith(file.read(len(MAGIC)).rstrip(b"\0")):
            raise _damaged(path, 0)
        size = written_size(file, path.stat().st_size)
        for span in whole_records(file, size):
            if span.opcode == Opcode.CHUNK:
                _content(path, file, span)
                last = span
            end = span.end
        file.seek(end)
        if (rest := file.read(RECORD_HEAD.size)) and not _is_cut_record(file, rest, size):
            raise _damaged(path, end)
        return last and (last, _indexes(_content(path, file, last)))


def _is_cut_record(file: BinaryIO, head: bytes, size: int) -> bool:
    """Whether the end of a file is the start of a record that we write, and not a damaged one with more behind it."""
    start = file.tell() - len(head)
    if MAGIC.startswith(head) or len(head) < RECORD_HEAD.size or size <= start + RECORD_HEAD.size:
        return True
    opcode, length = RECORD_HEAD.unpack(head)
    if opcode != Opcode.CHUNK:
        return bool(0 < opcode <= Opcode.DATA_END and length < _LONGEST_OTHER_RECORD)
    file.seek(start + RECORD_HEAD.size + _CHUNK_TIMES_AND_CHECK)  # A chunk states the size of its data too.
    file.read(min(int.from_bytes(file.read(4), "little"), len("zstd")))
    stated = file.read(8)
    data_start = file.tell()
    agree = data_start + int.from_bytes(stated, "little") == start + RECORD_HEAD.size + length
    return agree or size <= data_start


def _content(path: Path, file: BinaryIO, span: Span) -> bytes:
    try:
        chunk = read_record(records.Chunk, file, span)
        content: bytes = zstandard.decompress(chunk.data) if chunk.compression else chunk.data
    except (McapError, ValueError, OverflowError, struct_error, zstandard.ZstdError):
        raise _damaged(path, span.start) from None
    if zlib.crc32(content) != chunk.uncompressed_crc:
        raise _damaged(path, span.start)
    return content


def _indexes(content: bytes) -> bytes:
    indexes: dict[int, list[int]] = {}
    offset = 0
    while offset < len(content):
        _, length, channel, _, time_ns, _ = MESSAGE_HEAD.unpack_from(content, offset)
        indexes.setdefault(channel, []).extend((time_ns, offset))
        offset += RECORD_HEAD.size + length
    return index_records(indexes)


def _finish_file(path: Path, last_chunk: Span, indexes: bytes) -> Contents:
    with path.open("r+b") as file:
        file.seek(last_chunk.end)
        file.write(indexes)
        file.truncate()
    return append_summary(path)


def _damaged(path: Path, offset: int) -> BagError:
    return BagError(
        f"{path} is damaged at byte {offset:,}, and not just cut off. Nothing was changed. "
        "`mcap recover` can save the messages around the damage."
    )
