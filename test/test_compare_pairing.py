"""Which messages are compared with which, in bags from any recorder, and in how much memory."""

import os
import random
import tracemalloc

import pytest

from foreign_bags import (
    SECOND,
    WALL_CLOCK,
    number,
    odometry,
    scan,
    schema_of,
    text,
    tf,
    write_folder,
    write_mcap,
    write_metadata,
)
from vrobot_sim.errors import BagError
from vrobot_sim.messages.types import encode
from vrobot_sim.regression.compare import Rules, compare_bags, contents, streaming

TENTH = SECOND // 10


@pytest.fixture
def compare(tmp_path):
    def compare(a, b, *tolerances, **rules):
        paths = (write_mcap(tmp_path / name, rows, chunk_size=400) for name, rows in (("a.mcap", a), ("b.mcap", b)))
        return compare_bags(*paths, Rules.parse(tolerances, **rules))

    return compare


def recorded(indices, began=WALL_CLOCK, stamps_from=0, topic="/odom"):
    """As `ros2 bag record` would: by the wall clock, and each message a little late."""
    chance = random.Random(began)
    return [
        (topic, began + at * TENTH + chance.randrange(10**6), odometry(at, stamp_ns=stamps_from + at * TENTH))
        for at in indices
    ]


def test_storage_and_the_wall_clock_do_not_matter(tmp_path):
    a = write_folder(tmp_path / "a", recorded(range(50)), "SQLITE3", "MESSAGE")
    comparison = compare_bags(a, write_mcap(tmp_path / "b.mcap", recorded(range(50), 2 * WALL_CLOCK)))
    assert comparison.same
    assert comparison.text().startswith("A and B are the same: 50 messages on 1 topic.")


def test_the_first_difference_is_the_earliest_on_any_topic(compare):
    def rows(a_from, z_from):
        starts = {"/a": a_from, "/z": z_from}
        return [
            (name, WALL_CLOCK + at * TENTH, number(at * (at >= starts[name]))) for at in range(40) for name in starts
        ]

    comparison = compare(rows(99, 99), rows(30, 12))
    first = comparison.first
    assert (first.topic, first.time_ns, first.step, first.a, first.b) == ("/z", WALL_CLOCK + 12 * TENTH, None, 0, 12)
    assert [(it.counts, it.differing, it.largest_error) for it in comparison.topics.values()] == [
        ((40, 40), 10, (39, "data")),
        ((40, 40), 28, (39, "data")),
    ]
    assert "First difference: 1.2 s, log time 1760000001.2 s, /z data" in comparison.text()


def test_missing_topics_and_other_counts(compare):
    rows = recorded(range(30))
    comparison = compare(rows, [*rows[:25], ("/extra", rows[4][1], text("hello"))])
    assert (comparison.first.topic, comparison.first.a, comparison.first.b) == ("/extra", "no such topic", "a message")
    assert comparison.topics["/odom"].counts == (30, 25)
    assert comparison.topics["/odom"].first.time_ns == rows[25][1]
    assert "/extra is missing from A." in comparison.text()
    assert "/odom has 5 messages in A with no partner in B." in comparison.text()


@pytest.mark.parametrize(
    "rules", [{"ignore": ["/extra"]}, {"ignore": ["ext*"]}, {"topics": ["odom"]}, {"topics": ["/o*"]}]
)
def test_topics_can_be_chosen_or_left_out(compare, rules):
    rows = recorded(range(5))
    assert list(compare(rows, [*rows, ("/extra", WALL_CLOCK, text(""))], **rules).topics) == ["/odom"]


def test_a_glob_reaches_every_robot(compare):
    a, b = ([(name, 0, odometry(x)) for name in ("/odom", "/one/odom", "/two/odom")] for x in (0, 0.5))
    assert compare(a, b, "*/odom:position=1").same
    assert [it.same for it in compare(a, b, "/*/odom=1").topics.values()] == [False, True, True]


def test_nothing_to_compare_is_not_a_pass(compare, tmp_path):
    rows = recorded(range(5))
    for a, rules in (([], {}), (rows, {"ignore": ["*"]}), (rows, {"topics": ["/odom"], "ignore": ["/odom"]})):
        with pytest.raises(BagError, match="nothing to compare"):
            compare(a, a, **rules)
    assert not compare([], rows).same
    assert not compare(rows, [], overlap=True).same
    write_mcap(tmp_path / "bag" / "bag.mcap", rows)
    quiet = write_metadata(tmp_path / "bag", ["bag.mcap"], {"/quiet": 0})
    with pytest.raises(BagError, match="on the topics that are chosen"):
        compare_bags(quiet, quiet, Rules.parse(topics=["/quiet"]))
    assert compare_bags(quiet, quiet / "bag.mcap").same  # A topic that never spoke is as good as none.


def test_stamps_from_the_wall_clock(compare):
    a, b = (recorded(range(20), began, began) for began in (WALL_CLOCK, WALL_CLOCK + 3600 * SECOND))
    assert "add --ignore stamp" in compare(a, b).text()
    assert compare(a, b, ignore=["stamp"]).same


def test_timing_is_compared_on_request_from_each_bags_start(compare):
    a, b = recorded(range(20)), recorded(range(20), 2 * WALL_CLOCK)
    assert compare(a, b, "log_time=2ms").same
    b[7] = "/odom", b[7][1] + 50_000_000, b[7][2]
    assert compare(a, b).same
    first = compare(a, b, "log_time=2ms").first
    assert (first.field, first.time_ns, first.error) == ("log_time", a[7][1], pytest.approx(0.05, abs=0.002))
    assert compare(a, b, "log_time=2ms", pair="time").topics["/odom"].unpaired == [1, 1]


def test_recordings_that_began_and_ended_at_other_times(compare):
    a, b = recorded(range(60)), recorded(range(15, 80), 2 * WALL_CLOCK)
    assert not compare(a, b).same
    assert compare(a, b, pair="stamp").topics["/odom"].unpaired == [15, 20]
    comparison = compare(a, b, pair="stamp", overlap=True)
    assert (comparison.same, comparison.topics["/odom"].paired) == (True, 45)
    assert "outside the overlap: 15 messages of A" in comparison.text()
    del b[20]
    comparison = compare(a, b, pair="stamp", overlap=True)
    assert (comparison.first.time_ns, comparison.first.b) == (a[35][1], "no message")
    assert (comparison.topics["/odom"].differing, comparison.topics["/odom"].unpaired) == (0, [1, 0])


def test_stamps_pair_within_their_tolerance(compare):
    a, b = recorded(range(9)), recorded(range(9), stamps_from=3_000_000)
    assert compare(a, b, pair="stamp", overlap=True).topics["/odom"].unpaired == [9, 9]
    assert compare(a, b, "stamp=5ms", pair="stamp").same
    said = [("/say", WALL_CLOCK, text("hello"))]
    assert "no stamp are paired in order: /say" in compare(a + said, a + said, pair="stamp").text()


def test_the_overlap_does_not_excuse_a_topic_that_falls_silent(compare):
    def rows(odom, other):
        return recorded(range(odom)) + recorded(range(other), topic="/other")

    assert compare(rows(100, 100), rows(60, 58), overlap=True).same
    assert compare(rows(100, 100), rows(60, 20), overlap=True).first.topic == "/other"
    assert compare(rows(100, 100), rows(60, 0), overlap=True).first.topic == "/other"


def test_the_publishers_of_tf_may_arrive_in_any_order(compare):
    def rows(order, x=0.0):
        edges = {"map": lambda at: tf("map", "odom", x, at), "base": lambda at: tf("odom", "base", at, at)}
        return [("/tf", at, edges[name](at)) for at in range(20) for name in order]

    assert compare(rows(["map", "base"]), rows(["base", "map"])).same
    assert compare(rows(["map", "base"]), rows(["base", "map"])[4:], pair="stamp", overlap=True).same
    assert compare(rows(["map", "base"]), rows(["base", "map"], 1.0)).first.about == "odom"
    assert compare(rows(["map", "base"]), rows(["base"])).first.about == "odom"


def test_an_unfinished_bag_says_so(tmp_path):
    a, b = (write_mcap(tmp_path / name, recorded(range(50)), chunk_size=3000) for name in ("a.mcap", "b.mcap"))
    os.truncate(b, b.stat().st_size // 2)
    assert not compare_bags(a, b).same
    assert "add --overlap" in compare_bags(a, b).text()
    comparison = compare_bags(a, b, Rules.parse(overlap=True), labels=("golden", "new"))
    assert comparison.same
    assert "new is unfinished: b.mcap was never closed." in comparison.text()


@pytest.mark.parametrize("pair", ["order", "time", "stamp"])
@pytest.mark.parametrize("seed", range(4))
def test_little_memory_changes_no_result(compare, monkeypatch, pair, seed):
    chance = random.Random(seed)

    def series():
        """For each topic, a value at some of 200 instants: dense, sparse, early or late."""
        spans = {f"/t{index}": sorted(chance.sample(range(1, 200), 2)) for index in range(5)}
        steps = {name: range(*span, chance.choice([1, 1, 2, 7])) for name, span in spans.items()}
        return {"/start": {0: 0}} | {name: {at: chance.random() < 0.1 for at in ats} for name, ats in steps.items()}

    a, b = series(), series()
    rows = [
        sorted(((name, at, scan([value], at)) for name in it for at, value in it[name].items()), key=lambda row: row[1])
        for it in (a, b)
    ]
    monkeypatch.setattr(streaming, "_STEP_BYTES", 1000)
    monkeypatch.setattr(streaming, "_MOST_WAITING_BYTES", 3000)
    monkeypatch.setattr(contents, "_MOST_PLACES_KEPT", 150)
    for name, result in compare(*rows, pair=pair, ignore=["stamp"]).topics.items():
        one, other = a[name], b[name]
        pairs = list(zip(one, other, strict=False)) if pair == "order" else [(at, at) for at in one if at in other]
        differing = [first for first, second in pairs if one[first] != other[second]]
        alone = [own.keys() - {each[side] for each in pairs} for side, own in enumerate((one, other))]
        assert (result.paired, result.differing, result.unpaired) == (len(pairs), len(differing), [*map(len, alone)])
        assert (result.first and result.first.time_ns) == min([*differing, *alone[0], *alone[1]], default=None)


@pytest.mark.parametrize("shape", ["differing", "denser", "missing", "opposite"])
def test_memory_is_flat_however_lopsided_the_bags(tmp_path, shape):
    count, beams = 4000, 5000
    near, far = (encode(scan([value] * beams)) for value in (1, 2))

    def rows(data, **times):
        return sorted(((f"/{name}", at, data) for name, ats in times.items() for at in ats), key=lambda row: row[1])

    every, later = range(count), range(count, 2 * count)
    a, b, expected = {
        "differing": (rows(near, p=every, q=every), rows(far, p=every, q=every), (count, [0, 0])),
        "denser": (rows(near, p=every, q=every), rows(far, p=every[::100], q=every), (40, [count - 40, 0])),
        "missing": (rows(near, p=every, q=every), rows(far, q=every), (0, [count, 0])),
        "opposite": (rows(near, p=every, q=later), rows(far, p=later, q=every), (count, [0, 0])),
    }[shape]
    schemas = dict.fromkeys(("/p", "/q"), schema_of("sensor_msgs/msg/LaserScan"))
    paths = write_mcap(tmp_path / "a.mcap", a, schemas), write_mcap(tmp_path / "b.mcap", b, schemas)
    tracemalloc.start()
    topics = compare_bags(*paths).topics
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (topics["/p"].differing, topics["/p"].unpaired) == expected
    assert topics["/q"].differing == count
    assert peak < 60e6  # One topic of one bag is 80 MB.
