"""What a recording holds, as other people's readers see it."""

import json
import math
import tracemalloc

import numpy as np
import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability
from ruamel.yaml import YAML

from recordings import contents, digest, drive, files_of, record, vrobot
from vrobot_sim import __version__
from vrobot_sim.errors import BagError
from vrobot_sim.regression.recording import recording
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import prepare_runner

SECOND = 10**9


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recording") / "bag"
    record(folder, seed=7)
    return folder


def metadata(folder):
    return YAML(typ="safe").load(folder / "metadata.yaml")["rosbag2_bagfile_information"]


def same_values(theirs, others):
    """Compare a message of rosbags with one of mcap-ros2-support."""
    if hasattr(others, "__slots__"):
        return all(same_values(getattr(theirs, name), getattr(others, name)) for name in others.__slots__)
    if isinstance(theirs, np.ndarray):
        return np.array_equal(theirs, np.frombuffer(others, np.uint8) if isinstance(others, bytes) else others, True)
    if isinstance(theirs, list):
        return len(theirs) == len(others) and all(map(same_values, theirs, others))
    return theirs == others


@pytest.mark.parametrize(("robot", "world"), [("rover", "yard"), ("mecanum", "field"), ("arm", "desk")])
def test_two_independent_readers_decode_every_topic_alike(tmp_path, robot, world):
    record(tmp_path, [(1, Command("reset_simulation"))], 10, robot=robot, world=world, record_images=True)
    with AnyReader([tmp_path]) as reader:
        by_rosbags = {name: [] for name in reader.topics}
        for connection, _, data in reader.messages():
            by_rosbags[connection.topic].append(reader.deserialize(data, connection.msgtype))
    by_mcap = {}
    with files_of(tmp_path)[0].open("rb") as file:
        for _, channel, _, message in make_reader(file, decoder_factories=[DecoderFactory()]).iter_decoded_messages():
            by_mcap.setdefault(channel.topic, []).append(message)
    assert by_mcap.keys() == by_rosbags.keys() >= {"/clock", "/ports", "/world/markers", "/sim/commands"}
    for topic, messages in by_mcap.items():
        assert same_values(by_rosbags[topic], messages), topic


def test_no_message_is_lost_flat_out(bag):
    times = {topic: [time for time, _ in messages] for topic, messages in contents(bag).items()}
    assert times["/scan"] == list(range(0, 2 * SECOND + 1, SECOND // 10))
    assert times["/imu/imu"] == list(range(0, 2 * SECOND + 1, SECOND // 50))
    assert times["/odom"] == times["/tf"] == times["/clock"]
    assert set(times["/clock"]) == {time for stamps in times.values() for time in stamps}


def test_latched_topics_are_offered_as_transient_local_in_the_folder_and_in_the_bare_file(bag):
    for path in (bag, files_of(bag)[0]):
        with AnyReader([path]) as reader:
            offers = {each.topic: each.ext.offered_qos_profiles[0].durability for each in reader.connections}
        latched = {topic for topic, durability in offers.items() if durability == QosDurability.TRANSIENT_LOCAL}
        assert latched == {"/tf_static", "/robot_description", "/world/markers"}


def test_the_metadata_has_exactly_the_shape_of_its_version(bag):
    information, messages = metadata(bag), contents(bag)
    extent = {"starting_time": {"nanoseconds_since_epoch": 0}, "duration": {"nanoseconds": 2 * SECOND}}
    extent["message_count"] = sum(map(len, messages.values()))
    topics = information.pop("topics_with_message_count")
    assert information == extent | {
        "version": 9,
        "storage_identifier": "mcap",
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": ["bag_0.mcap"],
        "files": [{"path": "bag_0.mcap", **extent}],
        "custom_data": None,
        "ros_distro": "jazzy",
    }
    counts = {each["topic_metadata"]["name"]: each["message_count"] for each in topics}
    assert counts == {topic: len(held) for topic, held in messages.items()}
    for_ever = {"sec": 9223372036, "nsec": 854775807}
    static = next(each["topic_metadata"] for each in topics if each["topic_metadata"]["name"] == "/tf_static")
    assert static.pop("type_description_hash").startswith("RIHS01_")
    profile = {"history": "keep_last", "depth": 1, "reliability": "reliable", "durability": "transient_local"}
    profile |= {"deadline": for_ever, "lifespan": for_ever, "liveliness_lease_duration": for_ever}
    profile |= {"liveliness": "automatic", "avoid_ros_namespace_conventions": False}
    expected = {"name": "/tf_static", "type": "tf2_msgs/msg/TFMessage", "serialization_format": "cdr"}
    assert static == expected | {"offered_qos_profiles": [profile]}


def test_it_holds_the_seed_the_versions_and_each_command_with_its_step(tmp_path):
    cues = [(3, drive()), (4, Command("get_pose", {"robot": "rover"})), (17, drive(math.nan))]
    record(tmp_path, cues, 20, seed=7)
    run = json.loads((tmp_path / "vrobot" / "run.json").read_text())
    assert (run["format"], run["seed"], run["rate"], run["versions"]["vrobot"]) == (1, 7, 100, __version__)
    (at, first), (_, second) = ((time, json.loads(data[8:-1])) for time, data in contents(tmp_path)["/sim/commands"])
    assert (at, first) == (30_000_000, {"step": 3, "name": "cmd_vel", "arguments": drive().arguments})
    assert (second["step"], second["refused"]) == (17, True)
    assert second["arguments"]["forward"] == {"float": "nan"}


def test_the_time_of_the_bag_goes_on_when_that_of_the_simulation_is_reset(tmp_path):
    record(tmp_path, [(100, Command("reset_simulation", {"time": True}))], 150)
    time, data = contents(tmp_path)["/clock"][-1]
    assert (time, np.frombuffer(data[4:], "<u4").tolist()) == (1_500_000_000, [0, 500_000_000])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"record_topics": "scan, /odom"}, {"/scan", "/odom"}),
        ({"record_topics": ["/sonar/*", "tf"], "record_exclude": "*/target"}, {"/sonar/range", "/tf"}),
        ({"record_topics": "[/camera/image_raw]"}, {"/camera/image_raw"}),
        ({"record_topics": "/scan", "record_images": "yes"}, {"/scan", "/camera/image_raw", "/camera/depth/image_raw"}),
    ],
)
def test_topics_can_be_chosen(tmp_path, given, expected):
    record(tmp_path, steps=5, **given)
    assert contents(tmp_path).keys() == expected | {"/sim/commands"}


def test_pictures_are_left_out_unless_asked_for(bag):
    assert {topic for topic in contents(bag) if "camera" in topic} == {
        "/camera/camera_info",
        "/camera/depth/camera_info",
    }


@pytest.mark.parametrize(("limit", "files"), [("500 ms", 5), ("100kB", 3)])
def test_a_split_and_uncompressed_bag_holds_the_same_messages(bag, tmp_path, limit, files):
    record(tmp_path, seed=7, record_split=limit, record_compression="none")
    assert contents(tmp_path) == contents(bag)
    assert metadata(tmp_path)["relative_file_paths"] == [path.name for path in files_of(tmp_path)]
    assert len(files_of(tmp_path)) == files
    assert sum(path.stat().st_size for path in files_of(tmp_path)) > 2 * files_of(bag)[0].stat().st_size
    with AnyReader([tmp_path]) as reader:
        assert sum(1 for _ in reader.messages()) == metadata(bag)["message_count"]


def test_a_moving_world_is_shown_whole_again_for_those_who_join_late(tmp_path):
    record(tmp_path, [], 2100, world="yard", record_topics="/world/markers")
    with AnyReader([tmp_path]) as reader:
        arrays = [(time, reader.deserialize(data, each.msgtype)) for each, time, data in reader.messages()]
    cleared = [time for time, array in arrays if array.markers[0].action == array.markers[0].DELETEALL]
    assert [round(time / SECOND) for time in cleared] == [0, 10, 20]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--record-topics", "/scna"], "Did you mean '/scan'?"),
        (["--record-exclude", "*"], "No topic is left"),
        (["--record-split", "500"], "such as 500MB or 60s"),
        (["--record-split", "5 m"], "not a unit of size or time"),
        (["--record-compression", "zip"], "Choose from: zstd, none"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(tmp_path, flags, cause):
    assert cause in vrobot("run", "--no-ros", "--duration", 0, "--record", tmp_path / "bag", *flags, status=2)
    assert not list(tmp_path.iterdir())


def test_a_setting_of_a_recording_is_refused_without_one():
    assert "none is made" in vrobot("run", "--no-ros", "--duration", 0, "--record-images", status=2)


def test_it_never_overwrites(bag):
    before = digest(bag)
    for path in (bag, bag / "metadata.yaml"):
        with pytest.raises(BagError, match="exists already"):
            record(path)
    with pytest.raises(BagError, match="cannot be written: not a directory"):
        record(bag / "metadata.yaml" / "inside")
    assert digest(bag) == before


def test_a_run_that_fails_to_start_leaves_the_name_free(tmp_path):
    settings = RunSettings.parse(record=tmp_path / "bag")
    with pytest.raises(KeyboardInterrupt), recording(prepare_runner(settings), settings):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_memory_stays_flat(tmp_path):
    def peak(seconds):
        settings = RunSettings.parse(record=tmp_path / str(seconds), speed="max", state_rate=1, robot="empty")
        runner = prepare_runner(settings)
        tracemalloc.start()
        try:
            with recording(runner, settings):
                runner.run(seconds)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(5)
    assert peak(3000) < peak(100) + 100_000  # An index of each second's chunk would take 2 MB.
