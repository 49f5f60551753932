"""Reads one of rosbag2's SQLite files, of any version, without changing it or anything beside it."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from vrobot_sim.errors import BagError
from vrobot_sim.regression.bags.storage.records import BATCH_BYTES, RECORD_BYTES, Record, StoredTopic, Stretch, damaged

MAGIC = b"SQLite format 3\0"

_JOURNALS = ("-wal", "-journal")
_HEADER_BYTES = 100
_PAGE_SIZE, _PAGE_COUNT = slice(16, 18), slice(28, 32)


class SqliteFile:
    def __init__(self, path: Path, shown: Path, scratch: Callable[[], Path]) -> None:
        """`scratch` gives a path for a temporary file."""
        self._path, self._shown = path, shown
        self.counts: dict[str, int] = {}
        journals = [end for end in _JOURNALS if (it := Path(f"{path}{end}")).is_file() and it.stat().st_size]
        if journals:
            self._path = self._with_journals(journals, scratch())
        self.whole = not _lacks_pages(self._path)
        self.closed = self.whole and not journals
        if not self.whole:
            self._path = _whole_pages(self._path, scratch())
        with self._opened() as database:
            self._topics = self._read_topics(database)
        self.topics = list(self._topics.values())
        if not self.whole:
            self._path = self._whole_messages(scratch())
        with self._opened() as database:
            (start_ns,) = database.execute("SELECT min(timestamp) FROM messages").fetchone()
        if not isinstance(start_ns, int | None):
            raise damaged(shown, "a message has no time")
        self.stretches = [] if start_ns is None else [Stretch(start_ns, self._read)]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        address = f"{self._path.absolute().as_uri()}?immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                yield database
        except (sqlite3.Error, UnicodeError) as error:
            raise damaged(self._shown, error) from None

    def _with_journals(self, journals: list[str], copy: Path) -> Path:
        """A recorder that was killed leaves its last messages in a journal. SQLite takes them in by writing."""
        for ending in ("", *journals):
            shutil.copyfile(f"{self._path}{ending}", f"{copy}{ending}")
        try:
            with closing(sqlite3.connect(copy)) as database:
                database.execute("PRAGMA journal_mode = DELETE").fetchall()
        except sqlite3.Error as error:
            raise damaged(self._shown, error) from None
        return copy

    def _whole_messages(self, copy: Path) -> Path:
        """Copy the messages, in the order of writing, up to the first that is on a page which the file lacks."""
        with self._opened() as database, closing(sqlite3.connect(copy)) as kept:
            kept.execute("CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data)")
            # One at a time, since a cursor reads ahead and loses the row before a bad one.
            following = "SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1"
            row = (-1,)
            with suppress(sqlite3.DatabaseError):
                while row := database.execute(following, row[:1]).fetchone():
                    kept.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", row)
            kept.execute("CREATE INDEX timestamps ON messages(timestamp)")
            kept.commit()
        return copy

    def _read_topics(self, database: sqlite3.Connection) -> dict[int, StoredTopic]:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if not tables >= {"topics", "messages"}:
            raise BagError(f"{self._shown} is a database, but not a bag: it has no tables of topics and messages.")
        definitions = {}
        if "message_definitions" in tables:
            rows = database.execute("SELECT topic_type, encoding, encoded_message_definition FROM message_definitions")
            definitions = {name: (str(encoding), str(text)) for name, encoding, text in rows}
        columns = {column[1] for column in database.execute("PRAGMA table_info(topics)")}
        qos = "offered_qos_profiles" if "offered_qos_profiles" in columns else "''"
        rows = database.execute(f"SELECT id, name, type, {qos}, serialization_format FROM topics")
        return {number: StoredTopic(*map(str, facts), *definitions.get(facts[1], ())) for number, *facts in rows}

    def _read(self, topics: Collection[str]) -> Iterator[list[Record]]:
        names = {number: topic.name for number, topic in self._topics.items()}
        unwanted = ", ".join(f"{number:d}" for number, name in names.items() if name not in topics)
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id NOT IN ({unwanted}) ORDER BY 2, id"
        batch: list[Record] = []
        size = 0
        with self._opened() as database:
            for number, time_ns, data in database.execute(query):
                if number not in names or type(time_ns) is not int or type(data) is not bytes:
                    raise damaged(self._shown, "a message has no topic, no time or no data")
                batch.append((names[number], time_ns, data))
                if (size := size + len(data) + RECORD_BYTES) >= BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
        yield batch


def _pages(path: Path) -> tuple[int, int]:
    """Return the size of a page, and how many the header says there are."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    size = int.from_bytes(header[_PAGE_SIZE], "big")
    return size if size > 1 else 2**16, int.from_bytes(header[_PAGE_COUNT], "big")


def _lacks_pages(path: Path) -> bool:
    size, count = _pages(path)
    return path.stat().st_size < size * count


def _whole_pages(path: Path, copy: Path) -> Path:
    """Copy a file that is cut short, with a header that SQLite accepts."""
    size, _ = _pages(path)
    count = path.stat().st_size // size
    shutil.copyfile(path, copy)
    with copy.open("r+b") as file:
        file.seek(_PAGE_COUNT.start)
        file.write(count.to_bytes(4, "big"))
    os.truncate(copy, count * size)
    return copy
