"""A bag's metadata.yaml, in exactly the shape of the version that Jazzy writes."""

import io
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from vrobot_sim.design.saving import save
from vrobot_sim.messages.outputs import Topic
from vrobot_sim.regression.bags.storage.folder import METADATA
from vrobot_sim.regression.bags.storage.mcap_writing import Contents

_VERSION = 9
_DISTRIBUTION = "jazzy"
"""Whose message definitions a bag has, with or without a ROS 2 at hand."""
_DURATIONS = ("deadline", "lifespan", "liveliness_lease_duration")


def offered_qos(topic: Topic) -> str:
    """Return the list of a topic's profiles as YAML. Without it, a player sends nothing latched."""
    return _qos_text(topic.depth, topic.latched)


@cache
def _qos_text(depth: int, latched: bool) -> str:
    profile = {
        "history": "keep_last",
        "depth": depth,
        "reliability": "reliable",
        "durability": "transient_local" if latched else "volatile",
        "liveliness": "automatic",
        **{name: {"sec": 9223372036, "nsec": 854775807} for name in _DURATIONS},  # for ever
        "avoid_ros_namespace_conventions": False,
    }
    return _dumped([profile])


def write_metadata(folder: Path, files: Mapping[str, Contents]) -> None:
    topics, counts = {}, Counter[str]()
    for contents in files.values():
        for channel in contents.channels.values():
            counts[channel.topic] += contents.counts[channel.id]
            topics[channel.topic] = {
                "name": channel.topic,
                "type": contents.schemas[channel.schema_id].name,
                "serialization_format": channel.message_encoding,
                "offered_qos_profiles": YAML(typ="safe").load(channel.metadata["offered_qos_profiles"]),
                "type_description_hash": channel.metadata["topic_type_hash"],
            }
    first, last = min(each.start for each in files.values()), max(each.end for each in files.values())
    information = {
        "version": _VERSION,
        "storage_identifier": "mcap",
        **_extent(first, last, counts.total()),
        "topics_with_message_count": [
            {"topic_metadata": topic, "message_count": counts[name]} for name, topic in sorted(topics.items())
        ],
        "compression_format": "",  # MCAP compresses its own chunks.
        "compression_mode": "",
        "relative_file_paths": list(files),
        "files": [{"path": name, **_extent(each.start, each.end, each.counts.total())} for name, each in files.items()],
        "custom_data": None,
        "ros_distro": _DISTRIBUTION,
    }
    save({folder / METADATA: _dumped({"rosbag2_bagfile_information": information}).encode()})


def _extent(start: int, end: int, count: int) -> dict[str, Any]:
    times = {"starting_time": {"nanoseconds_since_epoch": start}, "duration": {"nanoseconds": end - start}}
    return {**times, "message_count": count}


def _dumped(content: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 2**20
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(content, text)
    return text.getvalue()
