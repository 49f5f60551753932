"""Reads an MCAP file, with or without chunks, indexes and a summary, and as far as it is whole.

The mcap library parses the records that describe. Messages are sliced out here, because its reader makes an object of
each, and holds them all to sort a file that has no indexes.
"""

import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import lz4.frame  # type: ignore[import-untyped]
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Header, Schema, Statistics

from vrobot_sim.errors import BagError
from vrobot_sim.regression.bags.storage.mcap_framing import MAGIC, RECORD_HEAD, before_zeros, written_size
from vrobot_sim.regression.bags.storage.records import BATCH_BYTES, Record, StoredTopic, Stretch, damaged, time_of

_MESSAGE = struct.Struct("<BQH4xQ8x")
"""The head, the channel and the log time."""
_CHUNK = struct.Struct("<Q8xQII")
"""The earliest time, the size and CRC of the records, and the length of the compression's name."""
_FOOTER = struct.Struct("<BQQ8xI8s")
"""The head, where the summary starts, its CRC, and the magic."""
_DESCRIPTIONS = {Opcode.HEADER, Opcode.SCHEMA, Opcode.CHANNEL, Opcode.STATISTICS}


class _Block(NamedTuple):
    """A chunk's records, or a run of messages outside any chunk."""

    start_ns: int
    offset: int
    length: int
    compression: str = ""
    size: int | None = None
    """Of the records, once they are decompressed. None if the block is cut short."""
    crc: int = 0


class McapFile:
    def __init__(self, path: Path, shown: Path) -> None:
        self._path, self._shown = path, shown
        self._schemas: dict[int, Schema] = {}
        self._channels: dict[int, Channel] = {}
        self._statistics: Statistics | None = None
        self._blocks: list[_Block] = []
        self._size, self._is_ours = path.stat().st_size, False
        with self._opened() as file:
            self.closed = self.whole = self._has_footer(file)
            self._scan(file)
            if not self._knows_all_channels():
                for block in self._blocks:
                    self._describe_all(self._records(file, block))
            self.topics = list(map(self._topic, self._channels.values()))
        self.stretches = [Stretch(block.start_ns, partial(self._read, block)) for block in self._blocks]
        self.counts: dict[str, int] = Counter()
        stated: dict[int, int] = self._statistics.channel_message_counts if self._statistics else {}
        for number, count in stated.items():
            if number in self._channels:
                self.counts[self._channels[number].topic] += count

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with self._path.open("rb") as file:
                yield file
        except (struct.error, McapError, UnicodeError, OverflowError, MemoryError):
            raise damaged(self._shown, "one of its records makes no sense") from None
        except ValueError as error:
            raise damaged(self._shown, error) from None

    def _has_footer(self, file: BinaryIO) -> bool:
        if self._size < len(MAGIC) + _FOOTER.size:
            return False
        file.seek(self._size - _FOOTER.size)
        opcode, length, summary_start, crc, magic = _FOOTER.unpack(file.read(_FOOTER.size))
        if (opcode, length, magic) != (Opcode.FOOTER, 20, MAGIC):
            return False
        if crc and summary_start and crc != _crc(file, summary_start, self._size - len(MAGIC) - 4):
            raise ValueError("its summary does not match its checksum")
        return True

    def _scan(self, file: BinaryIO) -> None:
        """Pass over the file, and note where the messages are."""
        written = self._size
        if not self.closed:
            self._size = written_size(file, self._size)
            written = before_zeros(file, self._size)
        offset, end = len(MAGIC), self._size - self.closed * _FOOTER.size
        while offset < min(end, written):
            file.seek(offset)
            head = file.read(_MESSAGE.size)
            opcode, length = RECORD_HEAD.unpack(head[: RECORD_HEAD.size].ljust(RECORD_HEAD.size, b"\xff"))
            body, after = offset + RECORD_HEAD.size, offset + RECORD_HEAD.size + length
            if not opcode or (self.closed and after > end):
                raise ValueError(f"the record at byte {offset} makes no sense")
            file.seek(body)
            if opcode == Opcode.CHUNK:
                self._note_chunk(file, after)
            elif after > end:
                return
            elif opcode == Opcode.MESSAGE:
                self._note_message(_MESSAGE.unpack(head)[3], offset, after)
            elif opcode in _DESCRIPTIONS:
                self._describe(opcode, file.read(length))
            elif opcode == Opcode.DATA_END:
                self._check_data(file, offset)
            offset = after

    def _note_chunk(self, file: BinaryIO, after: int) -> None:
        whole = after <= self._size
        if not whole and file.tell() + _CHUNK.size + len("zstd") + 8 > self._size:
            return
        start_ns, size, crc, name_length = _CHUNK.unpack(file.read(_CHUNK.size))
        compression = file.read(min(name_length, 100)).decode()
        (length,) = struct.unpack("<Q", file.read(8))
        spare = after - file.tell() - length
        if spare < 0 or (spare and not self.closed):  # A later MCAP may add fields at a record's end.
            raise ValueError(f"the chunk before byte {file.tell()} has two different lengths")
        if compression not in {"", "zstd", "lz4"}:
            raise BagError(f"{self._shown} is compressed with {compression!r}. Only zstd and lz4 can be read.")
        if whole:
            self._blocks.append(_Block(start_ns, file.tell(), length, compression, size, crc))
        elif not self._is_ours:  # vrobot's chunks are short and end between two steps. Half a step would not replay.
            self._blocks.append(_Block(start_ns, file.tell(), self._size - file.tell(), compression))

    def _note_message(self, time_ns: int, offset: int, after: int) -> None:
        last = self._blocks[-1] if self._blocks else _Block(0, 0, 0)
        if last.offset + last.length == offset and last.length < BATCH_BYTES and not (last.compression or last.crc):
            time_ns, offset = min(time_ns, last.start_ns), self._blocks.pop().offset
        self._blocks.append(_Block(time_ns, offset, after - offset, "", after - offset))

    def _check_data(self, file: BinaryIO, end: int) -> None:
        (crc,) = struct.unpack("<I", file.read(4))
        if crc and not all(block.crc for block in self._blocks) and crc != _crc(file, 0, end):
            raise ValueError("its data do not match their checksum")

    def _describe(self, opcode: int, body: bytes) -> None:
        stream = ReadDataStream(BytesIO(body))
        if opcode == Opcode.HEADER:
            self._is_ours = Header.read(stream).library.startswith("vrobot")
        elif opcode == Opcode.SCHEMA:
            schema = Schema.read(stream)
            self._schemas[schema.id] = schema
        elif opcode == Opcode.CHANNEL:
            channel = Channel.read(stream)
            self._channels[channel.id] = channel
        else:
            self._statistics = Statistics.read(stream)

    def _describe_all(self, records: bytes) -> None:
        offset = 0
        while (body := offset + RECORD_HEAD.size) <= len(records):
            opcode, length = RECORD_HEAD.unpack_from(records, offset)
            offset = body + length
            if opcode in _DESCRIPTIONS and offset <= len(records):
                self._describe(opcode, records[body:offset])

    def _knows_all_channels(self) -> bool:
        """A summary need not repeat the channels and schemas that are inside chunks."""
        wanted = {channel.schema_id for channel in self._channels.values()} - {0}
        statistics = self._statistics
        return bool(statistics and len(self._channels) >= statistics.channel_count and wanted <= self._schemas.keys())

    def _topic(self, channel: Channel) -> StoredTopic:
        qos = channel.metadata.get("offered_qos_profiles", "")
        if not channel.schema_id:
            return StoredTopic(channel.topic, "", qos, channel.message_encoding)
        if (schema := self._schemas.get(channel.schema_id)) is None:
            raise ValueError(f"the schema of {channel.topic} is missing")
        text = schema.data.decode(errors="replace")
        return StoredTopic(channel.topic, schema.name, qos, channel.message_encoding, schema.encoding, text)

    def _records(self, file: BinaryIO, block: _Block) -> bytes:
        file.seek(block.offset)
        records = file.read(block.length)
        try:
            if block.compression == "zstd":
                records = zstandard.ZstdDecompressor().stream_reader(BytesIO(records), read_across_frames=True).read()
            elif block.compression == "lz4":
                records = lz4.frame.LZ4FrameDecompressor().decompress(records)
        except (zstandard.ZstdError, RuntimeError):
            raise ValueError(f"the chunk at byte {block.offset} cannot be decompressed") from None
        if block.size not in {None, len(records)} or (block.crc and block.crc != zlib.crc32(records)):
            raise ValueError(f"the chunk at byte {block.offset} does not match its checksum or size")
        return records

    def _read(self, block: _Block, topics: Collection[str]) -> Iterator[list[Record]]:
        names = {number: each.topic if each.topic in topics else None for number, each in self._channels.items()}
        with self._opened() as file:
            try:
                batch = _messages(self._records(file, block), names, whole=block.size is not None)
            except KeyError:
                raise ValueError(f"a message after byte {block.offset} belongs to no topic") from None
            batch.sort(key=time_of)
            if batch and batch[0][1] < block.start_ns:
                raise ValueError(f"the chunk at byte {block.offset} has a message from before its start")
        yield batch


def _messages(records: bytes, names: dict[int, str | None], whole: bool) -> list[Record]:
    """Return the messages of the channels that have a name. This loop is most of the time that reading takes."""
    batch: list[Record] = []
    unpack, append, head, message = _MESSAGE.unpack_from, batch.append, _MESSAGE.size, int(Opcode.MESSAGE)
    offset, end = 0, len(records)
    while offset + head <= end:
        opcode, length, channel, time_ns = unpack(records, offset)
        start, offset = offset + head, offset + length + 9
        if opcode == message and start <= offset <= end:
            if (name := names[channel]) is not None:
                append((name, time_ns, records[start:offset]))
        elif whole and (not opcode or opcode == message):
            raise McapError
    while whole and offset < end:  # records that are shorter than any message
        offset += RECORD_HEAD.size + RECORD_HEAD.unpack_from(records, offset)[1]
    if whole and offset != end:
        raise McapError
    return batch


def _crc(file: BinaryIO, start: int, end: int) -> int:
    crc = 0
    for offset in range(file.seek(start), end, BATCH_BYTES):
        crc = zlib.crc32(file.read(min(BATCH_BYTES, end - offset)), crc)
    return crc
