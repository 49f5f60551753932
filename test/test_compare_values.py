"""When two messages are the same: exactly, and within tolerances."""

import json
import math
import struct
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from foreign_bags import RULE, Custom, header, number, odometry, scan, schema_of, text, tf, write_mcap
from isolation import run
from vrobot_sim.messages.types import encode, message
from vrobot_sim.regression.bags.reading import open_bag
from vrobot_sim.regression.compare import RuleError, Rules, compare_bags

NAN, INF = math.nan, math.inf


@pytest.fixture
def compare(tmp_path):
    """Compares two messages, or two lists of them, on the topic /t."""

    def compare(a, b, *tolerances, schemas=(None, None), rules=None, **more):
        paths = []
        for name, each, schema in zip(("a.mcap", "b.mcap"), (a, b), schemas, strict=True):
            rows = [("/t", at, it) for at, it in enumerate(each if isinstance(each, list) else [each])]
            paths.append(write_mcap(tmp_path / name, rows, {"/t": schema}))
        return compare_bags(*paths, rules or Rules.parse(tolerances, **more))

    return compare


def found(comparison):
    first = comparison.first
    return first and (first.field, first.a, first.b)


def test_the_last_bit_is_a_difference(compare):
    after = math.nextafter(0.1, 1)
    assert found(compare(odometry(0.1), odometry(after))) == ("pose.pose.position.x", 0.1, after)
    assert compare(odometry(0.1), odometry(after), "1e-15").same
    assert "within the tolerances" in compare(odometry(0.1), odometry(after), "1e-15").text()
    assert "within" not in compare(odometry(0.1), odometry(0.1), "1e-15").text()


@pytest.mark.parametrize("tolerances", [(), ("1e300",), ("500%",), ("data=1rad",)])
@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        (NAN, NAN, True),
        (NAN, -NAN, True),
        (INF, INF, True),
        (0.0, -0.0, True),
        (NAN, 0.0, False),
        (0.0, NAN, False),
        (INF, -INF, False),
        (INF, 1e308, False),
        (INF, NAN, False),
    ],
)
def test_no_tolerance_reaches_nan_or_infinity(compare, a, b, same, tolerances):
    comparison = compare(number(a), number(b), *tolerances)
    assert comparison.same is same
    assert same or comparison.first.error == INF


def test_nan_and_infinity_beside_a_difference(compare):
    comparison = compare(scan([NAN, INF, 0.1, -INF] * 10), scan([NAN, INF, 0.3, -INF] * 10))
    assert found(comparison) == ("ranges[2]", 0.1, 0.3)
    assert comparison.topics["/t"].largest_error == (pytest.approx(0.2), "ranges")


@pytest.mark.parametrize(
    ("tolerance", "same"),
    [("0.25", True), ("0.24", False), ("25 cm", True), ("249mm", False), ("20%", True), ("19%", False)],
)
def test_amounts_and_units(compare, tolerance, same):
    assert compare(number(1.0), number(1.25), tolerance).same is same


@pytest.mark.parametrize("seed", range(8))
def test_the_error_of_a_quaternion_is_the_angle_between_the_rotations(compare, seed):
    a = Rotation.random(random_state=seed)
    b = a * Rotation.from_rotvec(Rotation.random(random_state=99).apply([3 * 10.0**-seed, 0, 0]))
    pair, angle = (odometry(rotation=a.as_quat()), odometry(rotation=b.as_quat() * (-1) ** seed)), 3 * 10.0**-seed
    assert compare(*pair).first.error == pytest.approx(angle, rel=1e-6)
    assert compare(*pair, f"{math.degrees(angle) * 1.01}deg").same
    assert not compare(*pair, f"{angle * 0.99}").same


def test_a_quaternion_and_its_opposite_are_the_same_only_with_a_tolerance(compare):
    pair = odometry(rotation=(0, 0, 0.6, 0.8)), odometry(rotation=(0, 0, -0.6, -0.8))
    assert compare(*pair).first.field == "pose.pose.orientation"
    assert compare(*pair, "orientation=0").same


@pytest.mark.parametrize("other", [(0, 0, 0, 0), (0, 0, 0, 2), (0, 0, NAN, 1)])
def test_a_quaternion_that_is_no_rotation_is_four_numbers(compare, other):
    assert not compare(odometry(), odometry(rotation=other), "0.1").same
    assert compare(odometry(0.01, rotation=other), odometry(rotation=other), "0.1").same


def test_angles_wrap_round_but_other_numbers_do_not(compare):
    a, b = (message("geometry_msgs/msg/Pose2D", theta=angle) for angle in (3.14, -3.14))
    assert compare(a, b).first.error == pytest.approx(math.tau - 6.28)
    assert compare(a, b, "0.01").same
    assert not compare(a, b, "0.001").same
    a, b = (message("sensor_msgs/msg/JointState", name=["arm"], position=np.array([it])) for it in (3.14, -3.14))
    assert not compare(a, b, "position=0.01").same
    assert not compare(a, b, "1deg").same
    assert compare(a, b, "position=1deg").same


def test_a_unit_keeps_a_tolerance_to_its_kind(compare):
    moved, turned = odometry(0.004), odometry(rotation=Rotation.from_euler("z", 0.004).as_quat())
    assert [compare(odometry(), it, "5mm").same for it in (moved, turned)] == [True, False]
    assert [compare(odometry(), it, "0.005rad").same for it in (moved, turned)] == [False, True]
    assert compare([odometry()] * 2, [moved, turned], "5mm", "0.005rad").same


def test_whole_numbers_and_stamps_are_exact_unless_they_are_named(compare):
    counts = number(1, "Int32"), number(2, "Int32")
    assert not compare(*counts, "5").same
    assert compare(*counts, "data=1").same
    stamps = odometry(stamp_ns=1_999_999_999), odometry(stamp_ns=2_000_000_001)
    assert not compare(*stamps, "/t=5").same
    assert "1.999999999 s" in compare(*stamps).text()
    assert [compare(*stamps, it).same for it in ("2ns", "1ns", "stamp=1e-8")] == [True, False, True]


@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [("Int8", -128, 127), ("UInt8", 0, 255), ("Int64", -(2**63), 2**63 - 1), ("UInt64", 2**63, 2**63 + 1)],
)
def test_whole_numbers_neither_overflow_nor_round(compare, kind, a, b):
    first = compare(number(a, kind), number(b, kind)).first
    assert (first.a, first.b, first.error) == (a, b, float(b - a))


@pytest.mark.parametrize(
    ("rule", "same"),
    [
        *((it, True) for it in ("x", "position", "pose.position.x", "/t:pose", "t:pose.*.position", ":pos*", "/?:x")),
        *((it, False) for it in ("y", "twist", "orientation", "/t:twist.twist.linear.x", "pose.covariance[0]")),
    ],
)
def test_a_rule_names_any_run_of_a_fields_path(compare, rule, same):
    assert compare(odometry(0.0), odometry(0.5), f"{rule}=1").same is same
    assert compare(odometry(0.0), odometry(0.5), ignore=[rule]).same is same


def test_the_later_tolerance_wins_and_an_ignore_beats_all(compare):
    pair = odometry(0.0), odometry(0.5)
    assert not compare(*pair, "1", "x=0.1").same
    assert compare(*pair, "x=0.1", "1").same
    assert compare(*pair, "x=0.1", ignore=["x"]).same


@pytest.mark.parametrize("beams", [8, 100])
def test_rules_for_some_items_of_an_array(compare, beams):
    a, b = scan([1.0] * beams), scan([2.0, 1.0, 2.0, 2.0, 1.0, 1.5] + [1.0] * (beams - 6))
    assert compare(a, b, ignore=["ranges[0]"]).first.field == "ranges[2]"
    assert compare(a, b, ignore=["ranges[:4]"]).first.field == "ranges[5]"
    assert compare(a, b, "ranges[5:]=0.5", ignore=["/t:ranges[0],ranges[2:4]"]).same
    assert compare(a, b, ignore=["ranges[*]"]).same
    assert compare(a, b, "ranges[1:4]=0.5").first.field == "ranges[0]"
    assert compare(a, b, "0.1", "ranges[3:]=0.2", "ranges[0]=1").first.field == "ranges[2]"


def test_arrays_of_other_lengths(compare):
    assert found(compare(scan([1, 2]), scan([1, 2, 3]), "9")) == ("len(ranges)", 2, 3)
    assert found(compare(scan([]), scan([1]))) == ("len(ranges)", 0, 1)
    assert compare(scan([1, 2]), scan([1, 2, 3]), ignore=["ranges"]).same


def test_an_item_is_named_by_its_joint_or_frame(compare):
    a, b = (message("sensor_msgs/msg/JointState", name=["pan", "tilt"], position=np.array([0, it])) for it in (1.0, 2))
    assert "/t position[1] (tilt)" in compare(a, b).text()
    assert "transforms[0].transform.translation.x (base)" in compare(tf("odom", "base"), tf("odom", "base", 1)).text()


def test_what_follows_an_ignored_text_is_still_compared(compare):
    assert compare(odometry(frame="a"), odometry(frame="a longer name"), ignore=["frame_id"]).same
    moved = odometry(1.0, frame="a longer name")
    assert compare(odometry(frame="a"), moved, ignore=["frame_id"]).first.field == "pose.pose.position.x"


def test_a_long_text_is_shown_where_it_differs(compare):
    said = compare(text("a" * 5000 + "one\x1b[2J" + "z" * 5000), text("a" * 5000 + "two" + "z" * 5000)).text()
    assert "aaaone\\x1b[2Jzzz" in said
    assert "aaatwozzz" in said
    assert len(said) < 800


def test_folders_may_be_ignored_but_not_names(compare):
    def urdf(folder, name="arm.stl"):
        return text(f'<mesh filename="file://{folder}/{name}" scale="1/2"/>')

    assert not compare(urdf("/home/a"), urdf("/srv/my robots")).same
    assert compare(urdf("/home/a"), urdf("/srv/my robots"), ignore_folders=True).same
    assert compare(text("file:///a/x.stl"), text("file:///b/c/x.stl"), ignore_folders=True).same
    assert not compare(urdf("/home/a"), urdf("/home/a", "leg.stl"), ignore_folders=True).same
    assert not compare(text("file:///a/x is 1/2"), text("file:///a/x is 3/2"), ignore_folders=True).same


def test_across_platforms_allows_rounding_and_no_more(compare):
    loose = Rules().across_platforms()
    assert compare(scan([30.0]), scan([np.nextafter(np.float32(30), np.float32(31))]), rules=loose).same
    assert not compare(scan([30.0]), scan([30.001]), rules=loose).same
    assert not compare(number(10**9, "Int32"), number(10**9 + 1, "Int32"), rules=loose).same
    assert not compare(number(0.0), number(1e-9), rules=Rules.parse(["data=1e-12"]).across_platforms()).same
    assert compare(number(0.0), number(1.0), rules=Rules().ignoring("data", "/not_there")).same


def test_padding_and_byte_order_do_not_matter(compare):
    thing = Custom("uint8 small\nfloat64 large\nstring word")
    clean, schemas = thing(1, 2.5, "a"), (thing.schema, thing.schema)
    dirty = clean[:3] + b"\2" + clean[4:5] + b"garbage" + clean[12:] + b"??"
    assert compare([clean] * 2, [dirty, thing(1, 2.5, "a", little_endian=False)], schemas=schemas).same
    assert found(compare(dirty, thing(1, 3.5, "a", little_endian=False), schemas=schemas)) == ("large", 2.5, 3.5)


def test_what_rclpy_serialises_is_the_same_as_what_rosbags_does(compare, tmp_path, ros_env):
    script = """if True:
        import json
        from rclpy.serialization import serialize_message
        from sensor_msgs.msg import JointState
        states = [JointState(name=["a" * size], velocity=[0.5], effort=[1.0] * (size % 2)) for size in range(9)]
        print(json.dumps([serialize_message(state).hex() for state in states]))"""
    theirs = [bytes.fromhex(it) for it in json.loads(run(sys.executable, "-c", script, env=ros_env).splitlines()[-1])]
    kind = "sensor_msgs/msg/JointState"

    def ours(speed):
        return [message(kind, name=["a" * it], velocity=np.array([speed]), effort=np.ones(it % 2)) for it in range(9)]

    assert compare(theirs, ours(0.5), schemas=(schema_of(kind), None)).same
    fields = compare(theirs, ours(0.75), schemas=(schema_of(kind), None)).topics["/t"].fields
    assert {name: (it.differing, it.largest_error) for name, it in fields.items()} == {"velocity": (9, 0.25)}
    with open_bag(tmp_path / "a.mcap") as bag:
        assert [bag.decode("/t", data).name for data in theirs] == [["a" * size] for size in range(9)]


def test_a_type_without_a_definition_is_compared_as_bytes_and_says_so(compare):
    schemas, data = [("own/msg/Secret", "unknown", "")] * 2, b"\0\1\0\0abcd"
    same = compare(data, data, schemas=schemas)
    assert same.same
    assert "/t is compared as bytes, because the bag has no definition of own/msg/Secret." in same.text()
    assert same.topics["/t"].note == "/t is compared as bytes, because the bag has no definition of own/msg/Secret."
    assert found(compare(data, b"\0\1\0\0abxd", "1e9", schemas=schemas)) == ("bytes[6]", ord("c"), ord("x"))
    assert found(compare(data, data + b"e", schemas=schemas)) == ("len(bytes)", 8, 9)
    assert found(compare(b"", data, schemas=schemas)) == ("len(bytes)", 0, 8)
    with pytest.raises(RuleError, match="no fields of /t are known"):
        compare(data, data, "/t=1", schemas=schemas)


def test_one_bags_definition_serves_both(compare):
    thing = Custom("float64 depth")
    assert compare(thing(1.0), thing(1.05), "0.1", schemas=((thing.name, "unknown", ""), thing.schema)).same


@pytest.mark.parametrize("spoil", [lambda it: it[:-9], lambda it: it + bytes(16), lambda it: b"\0\7" + it[2:]])
def test_a_message_that_does_not_fit_its_type_is_never_the_same(compare, spoil):
    good = encode(scan([1, 2, 3]))
    comparison = compare([good] * 2, [good, spoil(good)], "1e9", schemas=[schema_of("sensor_msgs/msg/LaserScan")] * 2)
    assert comparison.first.time_ns == 1
    assert "because they do not fit their type" in comparison.text()


def test_a_length_of_billions_is_not_believed(compare):
    good = encode(tf("a", "b"))
    huge = good[:4] + struct.pack("<I", 2**32 - 1) + good[8:]
    assert not compare(good, huge, schemas=[schema_of("tf2_msgs/msg/TFMessage")] * 2).same


def test_different_types_differ_though_their_bytes_are_equal(compare):
    comparison = compare(number(1, "Int32"), number(1, "UInt32"))
    assert found(comparison) == ("type", "std_msgs/msg/Int32", "std_msgs/msg/UInt32")
    assert "/t is std_msgs/msg/Int32 in A, but std_msgs/msg/UInt32 in B." in comparison.text()


def test_two_versions_of_a_type_are_compared_by_the_fields_names(compare):
    old, new = Custom("float64 x\nfloat64 y"), Custom("float64 y\nfloat64 x\nint8 extra")
    schemas = old.schema, new.schema
    assert found(compare(old(1, 2), new(2, 1, 0), schemas=schemas)) == (
        "extra",
        "no such field",
        "a field of type int8",
    )
    assert compare(old(1, 2), new(2, 1, 0), ignore=["extra"], schemas=schemas).same
    swapped = Custom("float64 y\nfloat64 x")
    assert found(compare(old(1, 2), swapped(1, 2), schemas=(old.schema, swapped.schema))) == ("x", 1, 2)
    commented = old.name, "ros2msg", "# where\nfloat64 x\nfloat64 y\nint8 LIMIT=3"
    assert compare(old(1, 2), old(1, 2), schemas=(old.schema, commented)).same


def test_messages_that_are_a_time_a_rotation_or_nothing(compare):
    assert compare(header(1).stamp, header(2).stamp).first.field == "time"
    assert compare(*(message("geometry_msgs/msg/Quaternion", w=w) for w in (1.0, -1.0)), "0").same
    assert compare(b"\0\1\0\0\0", b"\0\1\0\0\7\0\0\0", schemas=[("std_msgs/msg/Empty", "ros2msg", "")] * 2).same


NESTED = Custom(
    f"bool flag\nPart[] parts\nstring[2] words\nfloat64[] values\nint16[3] three\nuint8 last\n{RULE}\n"
    "MSG: own_msgs/Part\nstring name\nfloat32[] samples\nint64 count\nuint8[] blob"
)
_words, _few = st.sampled_from(["", "a", "b", "é", "four"]), st.sampled_from([0, 1, 4])
_part = st.tuples(_words, st.lists(_few, max_size=2), _few, st.sampled_from([[], [1], [2], [1] * 20, [1] * 19 + [4]]))
_nested = st.tuples(
    st.booleans(),
    st.lists(_part, max_size=2),
    st.tuples(_words, _words),
    st.lists(_few, max_size=2),
    st.tuples(_few, _few, _few),
    _few,
)


def _serialised(flag, parts, words, values, three, last):
    part = NESTED.store.types["own_msgs/msg/Part"]
    parts = [part(name, np.array(it, "f4"), count, np.array(blob, "u1")) for name, it, count, blob in parts]
    return NESTED(flag, parts, list(words), np.array(values, "f8"), np.array(three, "i2"), last)


def _are_close(a, b):
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(_are_close, a, b))
    return a == b if isinstance(a, str | bool) else abs(a - b) <= 1


@settings(max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(_nested, _nested, st.integers(0, 5)), min_size=1, max_size=12))
def test_batches_of_all_shapes_agree_with_a_plain_walk(compare, cases):
    pairs = [(a, (*a[:at], other[at], *a[at + 1 :])) for a, other, at in cases]
    a, b = ([_serialised(*pair[side]) for pair in pairs] for side in (0, 1))
    for tolerances, same in (((), lambda a, b: a == b), ((":*=1",), _are_close)):
        result = compare(a, b, *tolerances, schemas=[NESTED.schema] * 2).topics["/t"]
        differing = [at for at, pair in enumerate(pairs) if not same(*pair)]
        assert (result.differing, result.first and result.first.time_ns) == (
            len(differing),
            min(differing, default=None),
        )


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"tolerances": ["/tt=1"]}, "'tolerance /tt=1' matches no topic in either bag. Did you mean '/t'?"),
        ({"ignore": ["/t:pose.pose.postion"]}, "matches no field. Did you mean 'pose.pose.position"),
        ({"ignore": ["stmap"]}, "matches no topic and no field. Did you mean 'stamp'?"),
        ({"ignore": ["orientation.w"]}, "Did you mean 'pose.pose.orientation'?"),
        ({"ignore": ["position[0]"]}, "is not an array"),
        ({"ignore": ["covariance[5:2]"]}, "has no items"),
        ({"ignore": ["pose..x"]}, "is not a field's name"),
        ({"ignore": [""]}, "names no topic and no field"),
        ({"topics": ["/scan"]}, "Neither bag has a topic '/scan'"),
        ({"tolerances": ["frame_id=1"]}, "header.frame_id is text"),
        ({"tolerances": ["position=1deg"]}, "The unit must suit the field"),
        ({"tolerances": ["log_time=1%"]}, "log_time is a time"),
        ({"tolerances": ["0,5"]}, "Write decimals with a point"),
        ({"tolerances": ["1 degs"]}, "Did you mean 'deg'?"),
        *(({"tolerances": [it]}, "finite number of 0 or more") for it in ("-1", "nan", "inf", "1e999", "/t", "x=")),
        ({"pair": "stamps"}, "Did you mean 'stamp'?"),
    ],
)
def test_a_rule_that_can_do_nothing_is_an_error(compare, rules, cause):
    with pytest.raises(RuleError) as caught:
        compare(odometry(), odometry(), rules=Rules.parse(**rules))
    assert cause in str(caught.value)
