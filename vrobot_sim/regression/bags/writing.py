"""Writing a rosbag2 folder, in flat memory, and so that it can be read however its writer ends."""

import fcntl
import os
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mcap import records

from vrobot_sim.errors import BagError, VrobotError
from vrobot_sim.messages.outputs import Topic, absolute_name
from vrobot_sim.messages.types import definition
from vrobot_sim.regression.bags.metadata import offered_qos, write_metadata
from vrobot_sim.regression.bags.storage.mcap_writing import Contents, OpenChunk, append_summary, opening, serialised
from vrobot_sim.regression.run_file import RUN_FOLDER
from vrobot_sim.sim.clock import NANOSECONDS
from vrobot_sim.sim.settings import Split

_LARGEST_CHUNK = 4 * 2**20


class BagWriter:
    """Takes the messages of one step at a time. A chunk, and so a file, never ends in the middle of them."""

    def __init__(self, folder: Path, compression: str, split: Split) -> None:
        self._folder, self._compression, self._split = folder, compression, split
        self._stem = Path(os.path.realpath(folder)).name
        self._channels: dict[Topic, int] = {}
        self._schemas: dict[str, int] = {}
        self._declarations = bytearray()
        self._finished: dict[str, Contents] = {}
        self._chunk: OpenChunk | None = None
        self._time_ns = 0
        self._failure: BagError | None = None
        self.has_begun = False
        """Whether time has moved, so that there is something to keep."""
        self._file_start = self._size = self._declared = 0
        self._file = self._open_file()

    def attach(self, files: Mapping[str, bytes]) -> None:
        """Put files beside the messages. One that is there already stays."""
        for name, content in files.items():
            if not (path := self._folder / RUN_FOLDER / name).exists():
                with self._writing():
                    path.parent.mkdir(exist_ok=True)
                    path.write_bytes(content)

    def declare(self, topic: Topic) -> int:
        """List a topic, even if it never gets a message, and return its channel."""
        text, type_hash = definition(topic.type_name)
        if topic.type_name not in self._schemas:
            schema = self._schemas[topic.type_name] = len(self._schemas) + 1
            self._declarations += serialised(records.Schema(schema, text.encode(), "ros2msg", topic.type_name))
        channel = self._channels[topic] = len(self._channels) + 1
        notes = {"offered_qos_profiles": offered_qos(topic), "topic_type_hash": type_hash}
        schema = self._schemas[topic.type_name]
        self._declarations += serialised(records.Channel(channel, absolute_name(topic.name), "cdr", notes, schema))
        return channel

    def write(self, time_ns: int, messages: Sequence[tuple[Topic, bytes]]) -> None:
        self.has_begun |= time_ns > 0
        if not messages:
            return
        if time_ns > self._time_ns:
            self._move_on(time_ns)
        chunk = self._chunk = self._chunk or OpenChunk(time_ns)
        chunk.add(time_ns, [(self._channels.get(topic) or self.declare(topic), data) for topic, data in messages])

    def save(self) -> None:
        """Hand all that has been written to the system, which keeps it if this process is killed."""
        chunk, self._chunk = self._chunk, None
        data = self._declarations[self._declared :] + (chunk.closed(self._compression) if chunk else b"")
        with self._writing():
            self._file.write(data)
            self._file.flush()
        self._declared, self._size = len(self._declarations), self._size + len(data)

    def finish(self) -> None:
        """Make it a bag that any reader opens, unless writing has failed."""
        if self._failure is None:
            self._finish_file()
            with self._writing():
                write_metadata(self._folder, self._finished)

    def discard(self, keep_folder: bool) -> None:
        """Remove a bag that has not begun."""
        shutil.rmtree(self._folder / RUN_FOLDER, ignore_errors=True)
        with suppress(OSError):
            self._path.unlink()
            if not keep_folder:
                self._folder.rmdir()

    def close(self) -> None:
        with suppress(OSError):  # What it could not write has been reported.
            self._file.close()

    def _move_on(self, time_ns: int) -> None:
        self._time_ns, chunk = time_ns, self._chunk
        if chunk and (time_ns - chunk.start >= NANOSECONDS or len(chunk.content) >= _LARGEST_CHUNK):
            self.save()
        if self._size >= self._split.size or (time_ns - self._file_start) / NANOSECONDS >= self._split.seconds:
            self._finish_file()
            self._file_start, self._size, self._declared = time_ns, 0, 0
            self._file = self._open_file()

    def _open_file(self) -> BinaryIO:
        self._path = self._folder / f"{self._stem}_{len(self._finished)}.mcap"
        with self._writing():
            file = self._path.open("xb")
            file.write(opening())
        return file

    def _finish_file(self) -> None:
        self.save()
        with self._writing():
            self._file.close()
            self._finished[self._path.name] = append_summary(self._path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failure nothing more is written, since it would follow half a record."""
        if self._failure is not None:
            raise self._failure
        try:
            yield
        except (OSError, VrobotError) as error:
            repair = shlex.join(["vrobot", "repair", str(self._folder)])
            advice = f" What was recorded is kept. When there is room, finish the bag with: {repair}"
            cause = f"{self._folder} cannot be written: {_reason(error)}."
            self._failure = BagError(cause + advice if self.has_begun else cause)
            raise self._failure from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rpartition(": ")[2].lower().rstrip(".")


def check_unused(folder: Path) -> None:
    """A bag never overwrites anything, so its folder must be new or empty."""
    try:
        is_free = not os.path.lexists(folder) or (folder.is_dir() and not os.listdir(folder))
    except (OSError, ValueError) as error:
        raise BagError(f"{folder} cannot be written: {_reason(error)}.") from None
    if not is_free:
        raise BagError(f"{folder} exists already, and a recording overwrites nothing. Name a new folder.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other recordings and repairs out of a folder. The system lets go however this process ends."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BagError(f"{folder} is being written by another vrobot. Stop that first.") from None
        except OSError:  # Some network file systems have no locks.
            pass
        yield
    finally:
        os.close(handle)


@contextmanager
def creating_bag(
    folder: Path, files: Mapping[str, bytes], compression: str, split: Split | None
) -> Iterator[BagWriter]:
    """Yield the writer of a new bag, and finish it. A run that fails before its first step leaves nothing behind."""
    check_unused(folder)
    was_there = folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BagError(f"{folder} cannot be written: {_reason(error)}.") from None
    with locked(folder):
        check_unused(folder)
        bag = BagWriter(folder, compression, split or Split())
        try:
            bag.attach(files)
            yield bag
        except BaseException:
            if bag.has_begun:
                bag.finish()
            else:
                bag.discard(keep_folder=was_there)
            raise
        else:
            bag.finish()
        finally:
            bag.close()
