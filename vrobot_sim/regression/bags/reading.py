"""Opens any ROS 2 bag: a folder or one file, MCAP or SQLite, compressed or not, finished or not."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from vrobot_sim.errors import BagError, suggest
from vrobot_sim.messages.types import Message
from vrobot_sim.regression.bags.decoding import Definition, UndefinedError, define, is_stored
from vrobot_sim.regression.bags.storage import mcap_reading, sqlite_reading
from vrobot_sim.regression.bags.storage.folder import METADATA, Listing, find_files, read_metadata
from vrobot_sim.regression.bags.storage.mcap_framing import MAGIC as MCAP_MAGIC
from vrobot_sim.regression.bags.storage.records import Record, Storage, StoredTopic, damaged, in_time_order

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_OTHER_FILES = {
    b"#ROSBAG V": "it is from ROS 1. Convert it with rosbags-convert",
    b"version https://git-lfs": "it is a Git LFS pointer. Fetch the bag itself with git lfs pull",
}


@dataclass(frozen=True)
class BagTopic:
    name: str
    type_name: str
    latched: bool


@contextmanager
def open_bag(path: str | os.PathLike[str]) -> Iterator["Bag"]:
    """Open a bag's folder, its `metadata.yaml`, or one `.mcap` or `.db3` file. All failures are `BagError`s."""
    with ExitStack() as cleanup:
        with _explained(path):
            bag = Bag(Path(os.path.expanduser(path)), cleanup)
        yield bag


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BagError(f"{error.filename or path} cannot be read: {(error.strerror or str(error)).lower()}.") from None


class Bag:
    """Make one with `open_bag`."""

    path: Path
    """Its folder, or its one file."""
    unfinished: str | None
    """A clause that says how it shows that the recorder did not finish."""
    topics: dict[str, BagTopic]

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self._cleanup, self._decompressor = cleanup, zstandard.ZstdDecompressor()
        self.path, self._listing = _locate(path)
        has_metadata = self._listing.compresses_messages is not None
        self.unfinished = None if has_metadata or self.path.is_file() else f"it has no {METADATA}"
        self._files: list[Storage] = []
        for file in self._listing.files:
            self._add(file, may_be_open=not has_metadata and file == self._listing.files[-1])
        self._stored = _merged(chain(*(file.topics for file in self._files)), self._listing.topics)
        self.topics = {name: BagTopic(name, it.type_name, it.latched) for name, it in sorted(self._stored.items())}
        self._definitions: dict[str, Definition] = {}

    @property
    def finished(self) -> bool:
        return self.unfinished is None

    def messages(self, topics: Iterable[str] | None = None) -> Iterator[Record]:
        """Yield the topic, the log time in nanoseconds and the CDR of each message, in order of time."""
        return chain.from_iterable(self.batches(topics))

    def batches(self, topics: Iterable[str] | None = None) -> Iterator[list[Record]]:
        """Yield `messages` in lists, none of them empty. At the end, fail if the bag should have had more."""
        wanted = set(self.topics if topics is None else topics)
        counts = Counter[str]()
        with _explained(self.path):
            for batch in in_time_order(chain(*(file.stretches for file in self._files)), wanted):
                counts.update(map(itemgetter(0), batch))
                if self._listing.compresses_messages is not False and batch[0][2].startswith(_ZSTD_MAGIC):
                    yield from map(self._decompressed, batch)
                else:
                    yield batch
        in_files = sum((Counter(file.counts) for file in self._files), Counter[str]())
        for name in sorted(wanted):
            for source, stated in (("summary", in_files[name]), (METADATA, self._listing.counts.get(name, 0))):
                if counts[name] < stated:
                    raise damaged(self.path, f"{name} has {counts[name]} messages, but its {source} counts {stated}")

    def definition(self, topic: str) -> Definition:
        """Return how a topic's messages are laid out, or raise `UndefinedError`."""
        if topic not in self._stored:
            raise BagError(f"{self.path} has no topic {topic!r}. {suggest(topic, self.topics)}")
        if topic not in self._definitions:
            sample = (data for _, _, data in self.messages([topic]))
            self._definitions[topic] = define(self._stored[topic], lambda: next(sample, None))
        return self._definitions[topic]

    def definition_text(self, topic: str) -> str:
        """Return the definition as the bag stores it, or nothing if it stores none."""
        return self._stored[topic].definition if is_stored(self._stored[topic]) else ""

    def decode(self, topic: str, data: bytes) -> Message:
        """Return a message as an object with the fields of rclpy's."""
        try:
            return self.definition(topic).decode(data)
        except UndefinedError as error:
            raise BagError(f"{topic} in {self.path} cannot be decoded: {error}.") from None

    def _add(self, path: Path, may_be_open: bool) -> None:
        plain, start = path, _start_of(path)
        if start.startswith(_ZSTD_MAGIC):
            plain, may_be_open = self._unpacked(path), False
            start = _start_of(plain)
        file: Storage
        if start.startswith(MCAP_MAGIC):
            file = mcap_reading.McapFile(plain, path)
        elif start.startswith(sqlite_reading.MAGIC):
            file = sqlite_reading.SqliteFile(plain, path, self._scratch)
        elif may_be_open and self.unfinished and MCAP_MAGIC.startswith(start.rstrip(b"\0")):
            return  # The recorder had only just made it.
        else:
            known = (cause for magic, cause in _OTHER_FILES.items() if start.startswith(magic))
            cause = next(known, "it is neither MCAP nor SQLite" if start else "it is empty")
            raise BagError(f"{path} is not a file of a ROS 2 bag: {cause}.")
        if not file.closed and may_be_open:
            self.unfinished = f"{path.name} was never closed"
        elif not file.whole:
            raise damaged(path, "it is cut short")
        self._files.append(file)

    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(TemporaryDirectory(prefix="vrobot-bag-")), "file")

    def _unpacked(self, path: Path) -> Path:
        with path.open("rb") as packed:
            try:
                with (plain := self._scratch()).open("wb") as file:
                    zstandard.ZstdDecompressor().copy_stream(packed, file)
            except zstandard.ZstdError:
                raise damaged(path, "it cannot be decompressed") from None
            except OSError as error:
                raise BagError(f"{path} cannot be unpacked: {error.strerror}. Set TMPDIR to a roomy folder.") from None
        return plain

    def _decompressed(self, record: Record) -> list[Record]:
        """Each is a batch to itself, since there is no telling how large they come out."""
        topic, time_ns, data = record
        stream = self._decompressor.decompressobj()
        try:
            data = stream.decompress(data)
        except zstandard.ZstdError:
            data = b""
        if not stream.eof:
            raise damaged(self.path, f"the message on {topic} at {time_ns} ns cannot be decompressed")
        return [(topic, time_ns, data)]


def _locate(path: Path) -> tuple[Path, Listing]:
    if path.is_dir():
        return path, read_metadata(path / METADATA) if os.path.lexists(path / METADATA) else find_files(path)
    if not path.exists():
        beside = sorted(each.name for each in path.parent.iterdir()) if path.parent.is_dir() else []
        raise BagError(f"There is no bag at {path}. {suggest(path.name, beside) if beside else ''}".strip())
    if not path.is_file():
        raise BagError(f"{path} is not a file or a folder. A bag cannot be read from a pipe or a device.")
    if path.suffix.lower() in {".yaml", ".yml"}:
        return path.parent, read_metadata(path)
    return path, Listing([path])


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(32)


def _merged(in_files: Iterable[StoredTopic], in_metadata: Iterable[StoredTopic]) -> dict[str, StoredTopic]:
    """A topic is in each file of a split bag, and in MCAP it may have a channel for each publisher."""
    topics: dict[str, StoredTopic] = {}
    for topic in in_files:
        known = topics.setdefault(topic.name, topic)
        types = dict.fromkeys([*known.type_name.split(" and "), topic.type_name])
        if len(types) > 1:
            topics[topic.name] = StoredTopic(topic.name, " and ".join(types), known.qos)
        elif not is_stored(known):
            topics[topic.name] = topic
    for topic in in_metadata:
        known = topics.setdefault(topic.name, topic)
        topics[topic.name] = known._replace(qos=known.qos or topic.qos, type_name=known.type_name or topic.type_name)
    return topics
