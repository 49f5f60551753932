"""Finds the files of a bag: from its `metadata.yaml`, of any version, or else by their names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.text import read_text
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import BagError, suggest
from vrobot_sim.regression.bags.storage.records import StoredTopic, damaged

METADATA = "metadata.yaml"

_ROOT_KEY = "rosbag2_bagfile_information"
_COMPRESSED = ".zstd"
_STORAGE_NAME = re.compile(r"(?P<stem>[^.].*?)(?:_(?P<number>[0-9]+))?\.(?:mcap|db3)(?:\.zstd)?", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    """What a bag's folder says of it."""

    files: list[Path]
    topics: list[StoredTopic] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    compresses_messages: bool | None = None
    """None if there is no metadata to say."""


def read_metadata(path: Path) -> Listing:
    try:
        document = parse_yaml(read_text(path), str(path))
    except FileError as error:
        raise BagError(str(error)) from None
    if not isinstance(document, dict) or _ROOT_KEY not in document:
        raise BagError(f"{path} does not describe a bag: it has no key {_ROOT_KEY!r}.")
    try:
        return _listing(document[_ROOT_KEY], path)
    except KeyError as error:
        raise damaged(path, f"the key {error} is missing") from None
    except (TypeError, ValueError, AttributeError):
        raise damaged(path, "its lists of files and topics are not as rosbag2 writes them") from None


def _listing(facts: Any, path: Path) -> Listing:
    mode, compression = ((facts.get(key) or "none").lower() for key in ("compression_mode", "compression_format"))
    if mode != "none" and compression != "zstd":
        raise BagError(f"{path.parent} is compressed with {compression!r}. Only zstd can be read.")
    topics, counts = [], Counter[str]()
    for entry in facts["topics_with_message_count"] or ():
        topic = entry["topic_metadata"]
        name, qos = topic["name"].strip(), str(topic.get("offered_qos_profiles"))
        topics.append(StoredTopic(name, topic["type"] or "", qos, topic.get("serialization_format") or "cdr"))
        counts[name] += int(entry["message_count"])
    if not isinstance(names := facts["relative_file_paths"] or [], list):
        raise TypeError
    # Before version 4 each path starts with the folder's name.
    files = [_listed(path.parent / re.split(r"[/\\]", name)[-1]) for name in names]
    return Listing(list(dict.fromkeys(files)), topics, counts, mode == "message")


def _listed(path: Path) -> Path:
    """A compressed file may have been unpacked since it was listed, or packed."""
    plain = path.name.removesuffix(_COMPRESSED)
    for candidate in (path, path.parent / plain, path.parent / f"{plain}{_COMPRESSED}"):
        if candidate.is_file():
            return candidate
    raise BagError(f"{path} is missing, though {METADATA} lists it.")


def find_files(folder: Path) -> Listing:
    """List a folder that has no metadata."""
    names = {path.name for path in folder.iterdir() if path.is_file()}
    # While the plain file is still there, the recorder has not finished compressing it.
    names -= {f"{name}{_COMPRESSED}" for name in names}
    found = sorted(filter(None, map(_STORAGE_NAME.fullmatch, names)), key=lambda each: int(each["number"] or 0))
    if not found:
        inside = sorted(path.parent.name for path in folder.glob(f"*/{METADATA}"))
        hint = f" It holds bags: name one. {suggest('', inside)}" if inside else ""
        raise BagError(f"{folder} is not a bag: it has no {METADATA}, and no .mcap or .db3 file.{hint}")
    stem, numbers = found[0]["stem"], [int(each["number"] or 0) for each in found]
    if any(each["stem"] != stem for each in found) or len(set(numbers)) < len(numbers):
        choices = suggest("", sorted(each[0] for each in found))
        raise BagError(f"{folder} has no {METADATA}, and holds the files of several bags. Name one. {choices}")
    gap = next((index for index, number in enumerate(numbers) if index != number), None)
    if gap is not None and (len(found) > 1 or stem == folder.resolve().name):
        raise BagError(f"{folder} lacks its file {stem}_{gap}, which comes before {found[gap][0]}.")
    return Listing([folder / each[0] for each in found])
