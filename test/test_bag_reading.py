"""Reading bags that other programs wrote: in every form, unfinished, and damaged."""

import os
import random
import shutil
import sqlite3
import struct
import tracemalloc
from contextlib import closing

import pytest
from mcap.data_stream import RecordBuilder
from mcap.records import Chunk
from mcap.writer import CompressionType, IndexType
from rosbags.typesys import Stores, get_typestore

from foreign_bags import (
    RULE,
    WALL_CLOCK,
    as_bytes,
    fill_old_database,
    number,
    odometry,
    schema_of,
    text,
    write_folder,
    write_mcap,
    write_metadata,
    write_old_database,
)
from recordings import contents, digest, files_of, record
from vrobot_sim.errors import BagError
from vrobot_sim.messages.types import encode, message
from vrobot_sim.regression.bags.reading import BagTopic, open_bag

ROWS = [
    row
    for index in range(100)
    for row in (("/odom", WALL_CLOCK + index, odometry(index)), ("/say", WALL_CLOCK + index, text(f"line {index}")))
]
SAID = [("/say", index, text(f"line {index}")) for index in range(60)]
PLAIN = {"compression": CompressionType.NONE}
NO_SUMMARY = dict.fromkeys(("repeat_channels", "repeat_schemas", "use_statistics", "use_summary_offsets"), False)
MCAP_FORMS = {
    "zstd": {},
    "lz4": {"compression": CompressionType.LZ4},
    "uncompressed": PLAIN,
    "no checksums": PLAIN | {"enable_crcs": False},
    "no chunks": {"use_chunking": False, "enable_data_crcs": True},
    "no indexes": {"index_types": IndexType.NONE},
    "no summary": NO_SUMMARY | {"index_types": IndexType.NONE},
    "channels only in chunks": {"repeat_channels": False, "repeat_schemas": False},
}
each_mcap_form = pytest.mark.parametrize("options", MCAP_FORMS.values(), ids=MCAP_FORMS)


def read(path):
    with open_bag(path) as bag:
        return list(bag.messages())


def refusal(path):
    with pytest.raises(BagError) as caught:
        read(path)
    return str(caught.value)


def check_whole(path):
    with open_bag(path) as bag:
        assert bag.finished
        assert bag.topics == {
            "/odom": BagTopic("/odom", "nav_msgs/msg/Odometry", False),
            "/say": BagTopic("/say", "std_msgs/msg/String", False),
        }
        assert list(bag.messages()) == as_bytes(ROWS)
        assert [bag.decode(name, data).pose.pose.position.x for name, _, data in bag.messages(["/odom"])] == [
            *range(100)
        ]
        assert list(bag.messages([])) == []


@each_mcap_form
def test_every_form_of_mcap_file(tmp_path, options):
    check_whole(write_mcap(tmp_path / "bag.mcap", ROWS, chunk_size=5000, **options))


@pytest.mark.parametrize("version", [8, 9])
@pytest.mark.parametrize("compression", [None, "FILE", "MESSAGE"])
@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_a_folder_opens_by_its_name_its_metadata_or_its_file(tmp_path, storage, compression, version):
    folder = write_folder(tmp_path / "bag", ROWS, storage, compression, version).rename(tmp_path / "a bag? 100% #1")
    before = digest(folder)
    for path in (folder, f"{folder}/", *folder.iterdir()):
        check_whole(path)
    assert digest(folder) == before


@each_mcap_form
def test_messages_come_in_order_of_time_and_then_of_writing(tmp_path, options):
    chance = random.Random(1)
    rows = [(chance.choice(["/a", "/b"]), chance.randrange(40), number(index)) for index in range(600)]
    assert read(write_mcap(tmp_path / "bag.mcap", rows, chunk_size=500, **options)) == sorted(
        as_bytes(rows), key=lambda row: row[1]
    )


def test_a_chunk_may_have_fields_that_are_not_known_yet(tmp_path, monkeypatch):
    finish = RecordBuilder.finish_record

    def finish_with_more(builder):
        builder.write(b"more")
        finish(builder)

    def write_longer(chunk, builder, write=Chunk.write):
        with monkeypatch.context() as patch:
            patch.setattr(RecordBuilder, "finish_record", finish_with_more)
            write(chunk, builder)

    monkeypatch.setattr(Chunk, "write", write_longer)
    path = write_mcap(tmp_path / "bag.mcap", SAID, chunk_size=500)
    assert path.read_bytes().count(b"more") > 1
    assert read(path) == as_bytes(SAID)


def test_a_database_is_read_in_order_of_time_too(tmp_path):
    rows = [("/a", time_ns, number(index)) for index, time_ns in enumerate([5, 1, 5, 3, 1])]
    assert read(write_old_database(tmp_path / "bag.db3", rows)) == [as_bytes(rows)[at] for at in (1, 4, 3, 0, 2)]


@pytest.mark.parametrize(("write", "ending"), [(write_mcap, "mcap"), (write_old_database, "db3")])
def test_split_files_join_up_with_or_without_metadata(tmp_path, write, ending):
    rows = [(topic, time_ns // 20, data) for topic, time_ns, data in SAID]  # so only the files' order tells
    folder, names = tmp_path / "run", [f"run_{index}.{ending}" for index in range(12)]
    for index, name in enumerate(names):
        write(folder / name, rows[5 * index : 5 * index + 5])
    with open_bag(folder) as bag:
        assert (list(bag.messages()), bag.unfinished) == (as_bytes(rows), "it has no metadata.yaml")
    assert read(write_metadata(folder, names, {"/say": 60})) == as_bytes(rows)
    (folder / names[3]).unlink()
    assert f"{names[3]} is missing" in refusal(folder)
    (folder / "metadata.yaml").unlink()
    assert "lacks its file run_3" in refusal(folder)


def test_files_that_overlap_in_time_are_merged(tmp_path):
    write_mcap(tmp_path / "run" / "run_0.mcap", SAID[::2], chunk_size=100)
    write_mcap(tmp_path / "run" / "run_1.mcap", SAID[1::2], chunk_size=100)
    assert read(tmp_path / "run") == as_bytes(SAID)


@pytest.mark.parametrize(("version", "listed"), [(1, "old/old.db3"), (3, "old/old.db3"), (4, "old.db3")])
def test_older_metadata_and_a_renamed_folder(tmp_path, version, listed):
    write_old_database(tmp_path / "renamed" / "old.db3", SAID)
    with open_bag(write_metadata(tmp_path / "renamed", [listed], {"/say": 60, "/quiet": 0}, version)) as bag:
        assert list(bag.topics) == ["/quiet", "/say"]
        assert [bag.decode(name, data).data for name, _, data in bag.messages()][-1] == "line 59"


@pytest.mark.parametrize(
    "save",
    [
        lambda it: it.replace("\n", "\r\n").encode(),
        lambda it: it.encode("utf-8-sig"),
        lambda it: it.encode("utf-16"),
        lambda it: f"# notes\n---\n{it}\n\n".encode(),
    ],
)
def test_metadata_that_an_editor_has_saved(tmp_path, save):
    metadata = write_folder(tmp_path / "bag", ROWS) / "metadata.yaml"
    metadata.write_bytes(save(metadata.read_text()))
    check_whole(metadata.parent)


@pytest.mark.parametrize(
    ("qos", "latched"),
    [
        ('"- history: 1\\n  durability: 1\\n  reliability: 1"', True),
        ('"- history: 1\\n  durability: 2\\n  reliability: 1"', False),
        ("[{durability: transient_local}]", True),
        ("[{durability: transient_local}, {durability: volatile}]", False),
        ("[]", False),
    ],
)
def test_latched_topics_by_number_or_word(tmp_path, qos, latched):
    write_old_database(tmp_path / "bag" / "bag.db3", SAID)
    bare = write_mcap(tmp_path / "bag.mcap", SAID, qos=qos.strip('"').replace("\\n", "\n"))
    for path in (bare, write_metadata(tmp_path / "bag", ["bag.db3"], {"/say": 60}, qos=qos)):
        with open_bag(path) as bag:
            assert bag.topics["/say"].latched is latched


def test_our_own_bags_read_as_the_mcap_library_reads_them(tmp_path):
    record(tmp_path / "bag", steps=300)
    with open_bag(tmp_path / "bag") as bag:
        found = {name: [(time_ns, data) for _, time_ns, data in bag.messages([name])] for name in bag.topics}
        assert found == contents(tmp_path / "bag")
        assert [bag.topics[name].latched for name in ("/tf", "/tf_static")] == [False, True]
        assert all(bag.decode(name, messages[0][1]) for name, messages in found.items())


def test_idl_definitions(tmp_path):
    idl = (
        f'{RULE}\nIDL: own/msg/Outer\n// made by hand\n#include "own/msg/Inner.idl"\n'
        "module own { module msg { struct Outer { own::msg::Inner inner; sequence<double> values; }; }; };\n"
        f"{RULE}\nIDL: own/msg/Inner\nmodule own {{ module msg {{ struct Inner {{ int32 count; }}; }}; }};\n"
    )
    data = b"\0\1\0\0" + struct.pack("<iI2d", -7, 2, 0.5, 1.5)
    with open_bag(write_mcap(tmp_path / "a.mcap", [("/a", 0, data)], {"/a": ("own/msg/Outer", "ros2idl", idl)})) as bag:
        decoded = bag.decode("/a", data)
    assert (decoded.inner.count, decoded.values.tolist()) == (-7, [0.5, 1.5])


def test_a_database_without_definitions_has_the_standard_types_of_its_day_and_ours(tmp_path):
    humble = get_typestore(Stores.ROS2_HUMBLE)
    stamp = humble.types["builtin_interfaces/msg/Time"](1, 2)
    old = humble.types["sensor_msgs/msg/Range"](humble.types["std_msgs/msg/Header"](stamp, ""), 0, 0.0, 0.0, 4.0, 2.5)
    rows = [
        ("/old", 0, bytes(humble.serialize_cdr(old, old.__msgtype__))),
        ("/new", 1, message("sensor_msgs/msg/Range", variance=0.25)),
        ("/servo", 2, message("vrobot_msgs/msg/Servo", port="D3")),
        ("/own", 3, b"\0\1\0\0abcd"),
    ]
    types = {"/old": "sensor_msgs/Range", "/own": "own/msg/Thing"}
    with open_bag(write_old_database(tmp_path / "bag.db3", rows, types)) as bag:
        data = {name: data for name, _, data in bag.messages()}
        assert bag.decode("/old", data["/old"]).range == 2.5
        assert bag.decode("/new", data["/new"]).variance == 0.25
        assert bag.decode("/servo", data["/servo"]).port == "D3"
        with pytest.raises(BagError, match=r"/own .* cannot be decoded: the bag has no definition of own/msg/Thing"):
            bag.decode("/own", data["/own"])
        with pytest.raises(BagError, match="does not fit the definition"):
            bag.decode("/servo", b"\0\1\0\0\1")
        with pytest.raises(BagError, match="Did you mean '/servo'"):
            bag.decode("/srevo", b"")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("int32 !", "cannot be read"), ("Other o", "lacks that of"), ("Thing[] t", "itself"), ("wstring w", "wstring")],
)
def test_a_definition_that_is_of_no_use_leaves_the_bytes(tmp_path, source, cause):
    path = write_mcap(tmp_path / "bag.mcap", [("/a", 0, b"\0\1\0\0")], {"/a": ("own/msg/Thing", "ros2msg", source)})
    with open_bag(path) as bag, pytest.raises(BagError, match=cause):
        bag.decode("/a", next(bag.messages())[2])


@each_mcap_form
def test_a_file_cut_anywhere_gives_what_is_whole(tmp_path, options):
    path, rows = write_mcap(tmp_path / "bag.mcap", SAID[:12], chunk_size=150, **options), as_bytes(SAID[:12])
    whole, counts = path.read_bytes(), []
    for size in range(8, len(whole)):
        path.write_bytes(whole[:size])
        with open_bag(path) as bag:
            counts.append(len(found := list(bag.messages())))
            assert (found, bag.unfinished) == (rows[: len(found)], "bag.mcap was never closed")
        if options.get("compression") is CompressionType.NONE:
            assert len(found) == sum(data in whole[:size] for _, _, data in rows)
    assert counts == sorted(counts)
    assert counts[-1] == 12


@pytest.mark.parametrize("zeros", [3, 40, 5000])
def test_zeros_at_the_end_were_never_written(tmp_path, zeros):
    path = write_mcap(tmp_path / "bag.mcap", SAID, use_chunking=False)
    last = encode(SAID[30][2])
    path.write_bytes(path.read_bytes().partition(last)[0] + last + bytes(zeros))
    assert read(path) in (as_bytes(SAID[:31]), as_bytes(SAID[:30]))  # Its last byte is a zero too.


def test_our_own_cut_bag_ends_between_two_steps(tmp_path):
    record(folder := tmp_path / "bag", steps=500, record_compression="none")
    whole, (path,) = read(folder), files_of(folder)
    (folder / "metadata.yaml").unlink()
    os.truncate(path, path.stat().st_size * 2 // 3)
    found = read(folder)
    end_ns = found[-1][1]
    assert 2e9 < end_ns < 4e9
    assert found == [each for each in whole if each[1] <= end_ns]


def test_a_last_file_that_was_only_just_made(tmp_path):
    write_mcap(tmp_path / "run" / "run_0.mcap", SAID)
    (tmp_path / "run" / "run_1.mcap").touch()
    assert read(tmp_path / "run") == as_bytes(SAID)


def test_a_file_that_was_being_compressed(tmp_path):
    write_old_database(tmp_path / "run" / "run_0.db3", SAID)
    (tmp_path / "run" / "run_0.db3.zstd").write_bytes(b"\x28\xb5\x2f\xfd")
    assert read(tmp_path / "run") == as_bytes(SAID)


def test_messages_that_are_still_in_the_write_ahead_log(tmp_path):
    (live := tmp_path / "live").mkdir()
    with closing(sqlite3.connect(live / "run_0.db3")) as database:
        database.execute("PRAGMA journal_mode = WAL")
        fill_old_database(database, SAID)
        killed = shutil.copytree(live, tmp_path / "run")
    before = digest(killed)
    with open_bag(killed / "run_0.db3") as bag:
        assert (list(bag.messages()), bag.finished) == (as_bytes(SAID), False)
    assert digest(killed) == before


def test_a_database_that_is_cut_short(tmp_path):
    path = write_old_database(tmp_path / "run" / "run_0.db3", ROWS)
    os.truncate(path, path.stat().st_size * 3 // 4 + 100)
    with open_bag(path.parent) as bag:
        found = list(bag.messages())
        assert not bag.finished
    assert 100 < len(found) < 200
    assert found == as_bytes(ROWS[: len(found)])
    assert "run_0.db3 is damaged: it is cut short" in refusal(write_metadata(path.parent, [path.name], {"/say": 100}))


@pytest.mark.parametrize("compression", [None, "FILE"])
@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_a_finished_bag_must_be_whole(tmp_path, storage, compression, share):
    folder = write_folder(tmp_path / "bag", ROWS, storage, compression)
    (path,) = folder.glob("bag*")
    os.truncate(path, int(path.stat().st_size * share))
    assert path.name in refusal(folder)


def test_only_the_last_file_of_an_unfinished_bag_may_be_cut(tmp_path):
    os.truncate(write_mcap(tmp_path / "run" / "run_0.mcap", SAID[:30]), 300)
    write_mcap(tmp_path / "run" / "run_1.mcap", SAID[30:])
    assert "run_0.mcap is damaged: it is cut short" in refusal(tmp_path / "run")


def test_fewer_messages_than_the_metadata_counts(tmp_path):
    write_mcap(tmp_path / "run" / "run_0.mcap", SAID)
    folder = write_metadata(tmp_path / "run", ["run_0.mcap"], {"/say": 61})
    assert "/say has 60 messages, but its metadata.yaml counts 61" in refusal(folder)


@pytest.mark.parametrize("form", ["zstd", "lz4", "uncompressed", "no chunks", "no summary"])
def test_no_changed_byte_goes_unnoticed_where_there_are_checksums(tmp_path, form):
    path = write_mcap(tmp_path / "bag.mcap", SAID[:8], chunk_size=150, **MCAP_FORMS[form])
    whole, refused = path.read_bytes(), 0
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x44]) + whole[at + 1 :])
        try:
            with open_bag(path) as bag:
                found = list(bag.messages())
        except BagError:
            refused += 1
        else:  # A chunk's opcode has no checksum, so only the summary's counts can vouch for it.
            assert found == as_bytes(SAID[:8]) or (form, whole[at]) == ("no summary", 6), at
    assert refused > len(whole) / 4


@pytest.mark.parametrize("kind", ["mcap", "db3"])
def test_damage_never_gives_a_traceback(tmp_path, kind):
    path = tmp_path / f"bag.{kind}"
    if kind == "mcap":
        write_mcap(path, SAID, chunk_size=300, **MCAP_FORMS["no checksums"])
    else:
        write_old_database(path, SAID)
    whole, chance, refused = path.read_bytes(), random.Random(2), 0
    places = [at for at, byte in enumerate(whole) if byte or kind == "mcap"]
    for _ in range(600):
        changed = bytearray(whole)
        for at in chance.sample(places, 3):
            changed[at] = chance.randrange(256)
        path.write_bytes(changed)
        try:
            read(path)
        except BagError:
            refused += 1
    assert refused > 50


def test_a_compressed_message_that_is_cut(tmp_path):
    folder = write_folder(tmp_path / "bag", ROWS, compression="MESSAGE")
    with closing(sqlite3.connect(folder / "bag.db3")) as database, database:
        database.execute("UPDATE messages SET data = substr(data, 1, 12) WHERE id = 7")
    assert "cannot be decompressed" in refusal(folder)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mcap", b"", "it is empty"),
        ("a.mcap", b"hello", "neither MCAP nor SQLite"),
        ("a.bag", b"#ROSBAG V2.0\n", "from ROS 1"),
        ("a.mcap", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("metadata.yaml", b"", "does not describe a bag"),
        ("metadata.yaml", b"a: [", "not closed"),
        ("metadata.yaml", b"rosbag2_bagfile_information: {version: 9}", "'topics_with_message_count' is missing"),
        ("metadata.yaml", b"rosbag2_bagfile_information: [1]", "not as rosbag2 writes them"),
        ("metadata.yaml", b"rosbag2_bagfile_information: {compression_mode: FILE, compression_format: xz}", "'xz'"),
    ],
)
def test_what_is_no_bag(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_wrong_paths(tmp_path):
    assert "is not a bag" in refusal(tmp_path)
    write_folder(tmp_path / "monday", SAID)
    assert "It holds bags: name one. Choose from: monday" in refusal(tmp_path)
    assert "Did you mean 'monday'" in refusal(tmp_path / "mondy")
    for name in ("one.mcap", "two.mcap"):
        write_mcap(tmp_path / name, SAID)
    assert "the files of several bags" in refusal(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert "pipe or a device" in refusal(tmp_path / "pipe")
    with closing(sqlite3.connect(tmp_path / "shop.db3")) as database:
        database.execute("CREATE TABLE prices(a)")
    assert "a database, but not a bag" in refusal(tmp_path / "shop.db3")


@pytest.mark.parametrize("form", ["zstd", "no chunks", "no summary", "database"])
def test_memory_is_flat(tmp_path, form):
    data = encode(text("x" * 10_000))
    rows = [("/say", index // 3000, data) for index in range(6000)]
    if form == "database":
        path = write_old_database(tmp_path / "bag.db3", rows, {"/say": "std_msgs/msg/String"})
    else:
        path = write_mcap(tmp_path / "bag.mcap", rows, {"/say": schema_of("std_msgs/msg/String")}, **MCAP_FORMS[form])
    tracemalloc.start()
    with open_bag(path) as bag:
        size = sum(len(data) for _, _, data in bag.messages())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size > 60e6
    assert peak < 8e6
