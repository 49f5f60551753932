"""Writing an MCAP file so that it can be finished from its bytes alone.

The mcap library's writer keeps every chunk's index in memory, and cannot go on with a file that was cut off. So the
summary here is made by reading the file back, at the end of a recording just as in a repair.
"""

import os
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode

from vrobot_sim import __version__
from vrobot_sim.regression.bags.storage.mcap_framing import MAGIC, RECORD_HEAD, Span, read_record, whole_records

MESSAGE_HEAD = struct.Struct("<BQHIQQ")
"""Opcode, length, channel, sequence, log time and publish time."""

_CHUNK_HEAD = struct.Struct("<QQQII")
_INDEX_HEAD = struct.Struct("<BQHI")
_INDEX_ENTRY_SIZE = 16
_MESSAGE = int(Opcode.MESSAGE)
_MESSAGE_FIELDS_SIZE = MESSAGE_HEAD.size - RECORD_HEAD.size

Indexes = Mapping[int, Sequence[int]]
"""For each channel, a message's time and its place in the chunk, and then those of the next."""


def serialised(*parts: Any) -> bytes:
    builder = RecordBuilder()
    for part in parts:
        part.write(builder)
    return bytes(builder.end())  # type: ignore[no-untyped-call]


def opening() -> bytes:
    return MAGIC + serialised(records.Header("ros2", f"vrobot {__version__}"))


def index_records(indexes: Indexes) -> bytes:
    return b"".join(
        _INDEX_HEAD.pack(Opcode.MESSAGE_INDEX, 6 + 8 * len(entries), channel, 8 * len(entries))
        + struct.pack(f"<{len(entries)}Q", *entries)
        for channel, entries in sorted(indexes.items())
    )


class OpenChunk:
    """Messages that are not on the disk yet."""

    def __init__(self, time_ns: int) -> None:
        self.start = self._end = time_ns
        self.content = bytearray()
        self._indexes: dict[int, list[int]] = defaultdict(list)

    def add(self, time_ns: int, messages: Iterable[tuple[int, bytes]]) -> None:
        """Add the messages of one instant, each with its channel."""
        content, indexes, self._end = self.content, self._indexes, time_ns
        for channel, data in messages:
            indexes[channel] += time_ns, len(content)
            content += MESSAGE_HEAD.pack(_MESSAGE, _MESSAGE_FIELDS_SIZE + len(data), channel, 0, time_ns, time_ns)
            content += data

    def closed(self, compression: str) -> bytes:
        content = self.content
        data, name = (zstandard.compress(content, 1), "zstd") if compression == "zstd" else (bytes(content), "")
        chunk = records.Chunk(name, data, self._end, self.start, zlib.crc32(content), len(content))
        return serialised(chunk) + index_records(self._indexes)


@dataclass
class Contents:
    """What one file holds."""

    schemas: dict[int, records.Schema] = field(default_factory=dict)
    channels: dict[int, records.Channel] = field(default_factory=dict)
    counts: Counter[int] = field(default_factory=Counter)
    chunks: int = 0
    start: int = 0
    end: int = 0

    def chunk_indexes(self, file: BinaryIO, end: int) -> Iterator[records.ChunkIndex]:
        """Read through a file's data, taking note of it."""
        index = None
        for span in whole_records(file, end):
            if span.opcode == Opcode.MESSAGE_INDEX and index is not None:
                channel, size = struct.unpack("<HI", file.read(6))
                self.counts[channel] += size // _INDEX_ENTRY_SIZE
                index.message_index_offsets[channel] = span.start
                index.message_index_length += span.end - span.start
                continue
            ended, index = index, self._take(file, span)
            yield from [ended] if ended else ()
        yield from [index] if index else ()

    def _take(self, file: BinaryIO, span: Span) -> records.ChunkIndex | None:
        if span.opcode == Opcode.SCHEMA:
            schema = read_record(records.Schema, file, span)
            self.schemas[schema.id] = schema
        elif span.opcode == Opcode.CHANNEL:
            channel = read_record(records.Channel, file, span)
            self.channels[channel.id] = channel
        elif span.opcode == Opcode.CHUNK:
            start, self.end, size, _, name_length = _CHUNK_HEAD.unpack(file.read(_CHUNK_HEAD.size))
            self.start, self.chunks = self.start if self.chunks else start, self.chunks + 1
            name, stored = file.read(name_length).decode(), int.from_bytes(file.read(8), "little")
            return records.ChunkIndex(span.end - span.start, span.start, name, stored, self.end, 0, {}, start, size)
        return None

    def statistics(self) -> records.Statistics:
        return records.Statistics(
            attachment_count=0,
            channel_count=len(self.channels),
            channel_message_counts={channel: self.counts[channel] for channel in self.channels},
            chunk_count=self.chunks,
            message_count=self.counts.total(),
            message_end_time=self.end,
            message_start_time=self.start,
            metadata_count=0,
            schema_count=len(self.schemas),
        )


def append_summary(path: os.PathLike[str]) -> Contents:
    """Finish a file that ends with a whole chunk and its indexes, or has none."""
    contents, groups = Contents(), []
    with open(path, "rb") as source, open(path, "ab") as file:
        end = file.tell()
        file.write(serialised(records.DataEnd(0)))
        summary_start = file.tell()

        def write_group(opcode: Opcode, group: Iterable[records.McapRecord]) -> None:
            start = file.tell()
            file.writelines(map(serialised, group))
            if file.tell() > start:
                groups.append(records.SummaryOffset(opcode, start, file.tell() - start))

        for _ in contents.chunk_indexes(source, end):  # Some readers need the channels before the chunks.
            pass
        write_group(Opcode.SCHEMA, contents.schemas.values())
        write_group(Opcode.CHANNEL, contents.channels.values())
        write_group(Opcode.STATISTICS, [contents.statistics()])
        write_group(Opcode.CHUNK_INDEX, Contents().chunk_indexes(source, end))
        file.write(serialised(*groups, records.Footer(summary_start, file.tell(), 0)) + MAGIC)
        file.flush()
        os.fsync(file.fileno())
    return contents
