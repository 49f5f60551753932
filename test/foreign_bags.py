"""Bags as other programs write them. A row is a topic, a log time, and a message or its bytes."""

import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from vrobot_sim.messages.types import definition, encode, message

SECOND = 10**9
WALL_CLOCK = 1_760_000_000 * SECOND
RULE = "=" * 80


def text(data):
    return message("std_msgs/msg/String", data=data)


def number(data, kind="Float64"):
    return message(f"std_msgs/msg/{kind}", data=data)


def header(stamp_ns=0, frame=""):
    stamp = message("builtin_interfaces/msg/Time", sec=stamp_ns // SECOND, nanosec=stamp_ns % SECOND)
    return message("std_msgs/msg/Header", stamp=stamp, frame_id=frame)


def odometry(x=0.0, y=0.0, rotation=(0.0, 0.0, 0.0, 1.0), stamp_ns=0, frame="odom"):
    made = message("nav_msgs/msg/Odometry", header=header(stamp_ns, frame), child_frame_id="base")
    at, turn = made.pose.pose.position, made.pose.pose.orientation
    at.x, at.y, (turn.x, turn.y, turn.z, turn.w) = x, y, rotation
    return made


def scan(ranges, stamp_ns=0):
    return message("sensor_msgs/msg/LaserScan", header=header(stamp_ns, "lidar"), ranges=np.array(ranges, np.float32))


def tf(parent, child, x=0.0, stamp_ns=0):
    edge = message("geometry_msgs/msg/TransformStamped", header=header(stamp_ns, parent), child_frame_id=child)
    edge.transform.translation.x = x
    return message("tf2_msgs/msg/TFMessage", transforms=[edge])


class Custom:
    """A type of the user's own, which may hold standard ones."""

    def __init__(self, fields, name="own_msgs/msg/Thing"):
        self.name, self.store = name, get_typestore(Stores.ROS2_JAZZY)
        self.store.register(get_types_from_msg(fields, name))
        self.schema = name, "ros2msg", self.store.generate_msgdef(name, ros_version=2)[0]

    def __call__(self, *values, little_endian=True):
        made = self.store.types[self.name](*values)
        return bytes(self.store.serialize_cdr(made, self.name, little_endian=little_endian))


def as_bytes(rows):
    return [(topic, time_ns, data if isinstance(data, bytes) else encode(data)) for topic, time_ns, data in rows]


@cache
def schema_of(type_name):
    return type_name, "ros2msg", definition(type_name)[0]


def write_mcap(path, rows, schemas=None, qos="", **options):
    """Write one file with the mcap library. `schemas` has a name, an encoding and a text for topics of bytes."""
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        writer, channels = McapWriter(file, **options), {}
        writer.start("ros2")
        for topic, time_ns, data in rows:
            if topic not in channels:
                name, encoding, source = (schemas or {}).get(topic) or schema_of(data.__msgtype__)
                schema = writer.register_schema(name, encoding, source.encode())
                channels[topic] = writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": qos})
            writer.add_message(channels[topic], time_ns, data if isinstance(data, bytes) else encode(data), time_ns)
        writer.finish()
    return path


def write_folder(path, rows, storage="SQLITE3", compression=None, version=9):
    """Write a whole bag with the rosbags library."""
    writer, connections = Writer(path, version=version, storage_plugin=StoragePlugin[storage]), {}
    if compression:
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        for topic, time_ns, data in rows:
            if topic not in connections:
                source, digest = definition(data.__msgtype__)
                connections[topic] = writer.add_connection(topic, data.__msgtype__, msgdef=source, rihs01=digest)
            writer.write(connections[topic], time_ns, encode(data))
    return path


def fill_old_database(database, rows, types=None):
    """The tables of the first rosbag2, with no definitions and no quality of service."""
    database.executescript("""
        CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
        CREATE INDEX timestamp_idx ON messages (timestamp ASC);
    """)
    types = {topic: (types or {}).get(topic) or data.__msgtype__ for topic, _, data in rows}
    numbers = {topic: index for index, topic in enumerate(types, 1)}
    database.executemany("INSERT INTO topics VALUES (?, ?, ?, 'cdr')", [(numbers[it], it, types[it]) for it in types])
    values = [(numbers[topic], time_ns, data) for topic, time_ns, data in as_bytes(rows)]
    database.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?)", values)
    database.commit()


def write_old_database(path, rows, types=None):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        fill_old_database(database, rows, types)
    return path


def write_metadata(folder, files, counts, version=4, qos='""', more=""):
    """All its topics are of strings."""
    topics = "".join(
        f"""
    - topic_metadata:
        name: {name}
        type: std_msgs/msg/String
        serialization_format: cdr
        {f"offered_qos_profiles: {qos}" if version >= 4 else ""}
      message_count: {count}"""
        for name, count in counts.items()
    )
    (folder / "metadata.yaml").write_text(
        f"rosbag2_bagfile_information:\n  version: {version}\n  relative_file_paths: [{', '.join(files)}]\n"
        f"  message_count: {sum(counts.values())}\n  topics_with_message_count:{topics}\n{more}"
    )
    return folder
