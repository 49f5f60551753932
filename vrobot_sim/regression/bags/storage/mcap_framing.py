"""How records lie in an MCAP file, for its reader, its writer and its repair."""

import struct
from collections.abc import Iterator
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

from mcap.data_stream import ReadDataStream

MAGIC = b"\x89MCAP0\r\n"
RECORD_HEAD = struct.Struct("<BQ")
"""A record's opcode, and the length of the rest."""

_BLOCK = 2**20
_SECTOR = 512


class Span(NamedTuple):
    """Where a record is."""

    opcode: int
    start: int
    end: int


def whole_records(file: BinaryIO, end: int) -> Iterator[Span]:
    """Yield each record that ends by `end`, with the file at its content. Zeros count as the end."""
    start = len(MAGIC)
    while start + RECORD_HEAD.size <= end:
        file.seek(start)
        opcode, length = RECORD_HEAD.unpack(file.read(RECORD_HEAD.size))
        if not opcode or (stop := start + RECORD_HEAD.size + length) > end:
            return
        yield Span(opcode, start, stop)
        start = stop


def read_record(kind: Any, file: BinaryIO, span: Span) -> Any:
    file.seek(span.start + RECORD_HEAD.size)
    return kind.read(ReadDataStream(BytesIO(file.read(span.end - file.tell()))))


def written_size(file: BinaryIO, size: int) -> int:
    """After a power cut a file may end in a sector or more of zeros, which were never written."""
    end = before_zeros(file, size)
    return size if size - end < _SECTOR else end


def before_zeros(file: BinaryIO, size: int) -> int:
    """Return a file's size without the zeros at its end."""
    for start in reversed(range(0, size, _BLOCK)):
        file.seek(start)
        if written := file.read(min(_BLOCK, size - start)).rstrip(b"\0"):
            return start + len(written)
    return 0
