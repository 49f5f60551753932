"""What the bridge makes of scans, tf, positions, settings and lines. None of this needs ROS."""

import math
import socket

import numpy as np
import pytest

from tf_samples import edge, scan
from vrobot_sim.errors import CommandError, VrobotError
from vrobot_sim.ros.bridge import sweeps as sweeps_module
from vrobot_sim.ros.bridge.lines import read_request
from vrobot_sim.ros.bridge.positions import Repeater
from vrobot_sim.ros.bridge.settings import BridgeSettings
from vrobot_sim.ros.bridge.sweeps import Position, Sweeps
from vrobot_sim.ros.tf_buffer import SECOND
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sockets import Port, listen

INF, NAN = math.inf, math.nan


def mounted(place=(0, 0, 0.2), rpy=(0, 0, 0), base="base_footprint", **settings):
    sweeps = Sweeps(BridgeSettings.parse(**settings), "rover", Warnings())
    sweeps.tf.add([edge(base, "laser", 0, place, rpy)], static=True)
    return sweeps


def after(sweeps, *scans):
    for each in scans:
        sweeps.add("scan", each)
    return list(sweeps.ready())


def drive(sweeps, *times_and_xs):
    sweeps.tf.add([edge("odom", "base_footprint", seconds, (x, 0, 0)) for seconds, x in times_and_xs])


def distances(sweeps, ranges):
    (sweep,) = after(sweeps, scan(1, ranges))
    return sorted(sweep.distances.round(4))


@pytest.mark.parametrize(
    ("position", "rpy", "echo"),
    [
        ((0, 0, 1), (0, 0, 0), (0, 2)),
        ((1, -0.5, 1), (0, 0, 0), (1, 1.5)),
        ((1, 0, 1), (0, 0, math.pi / 2), (-1, 0)),
        ((0, 0, 1), (math.pi, 0, 0), (0, -2)),
        ((0, 0, 1), (math.pi / 3, 0, 0), (0, 1)),
    ],
)
def test_an_echo_on_the_lidars_left_is_seen_from_the_base(position, rpy, echo):
    (sweep,) = after(mounted(position, rpy, position="none"), scan(1, [INF, 2, INF, INF]))
    ((distance, bearing),) = zip(sweep.distances, sweep.bearings, strict=True)
    assert (distance * math.cos(bearing), distance * math.sin(bearing)) == pytest.approx(echo)
    assert (sweep.lidar_x, sweep.lidar_y) == pytest.approx(position[:2])


def test_readings_that_are_no_echo_are_left_out():
    sweeps = mounted(position="none")
    assert distances(sweeps, [INF, -INF, NAN, 0, 0.05, 10, 11, -1, 3, 9.99]) == [3, 9.99]
    assert distances(sweeps, []) == []
    assert not len(after(sweeps, scan(1, [1, 2], angle_min=INF))[0].distances)


def test_a_finite_no_echo_is_given_or_learnt():
    assert distances(mounted(position="none", no_echo=5.1), [5.1, 2, 7]) == [2, 7]
    sweeps = mounted(position="none")
    assert distances(sweeps, [4, 4, 4, 4]) == [4] * 4, "a round room is no lack of echoes"
    assert distances(sweeps, [9.5, 2, 9.5, 2, 9.5, 2]) == [2] * 3 + [9.5] * 3, "nor are a square one's corners"
    assert distances(sweeps, [9.99, 9.99, 9.99, 9.5]) == [9.5]
    assert distances(sweeps, [9.99, 3]) == [3]
    assert distances(mounted(position="none"), [9.99, 9.99, 9.99, INF]) == [9.99] * 3


def test_heights_leave_out_the_floor_and_the_ceiling():
    sweeps = mounted((0, 0, 0.5), (0, math.pi / 6, 0), position="none", min_height=0.05, max_height="2")
    assert distances(sweeps, [1, 3, 4, 5]) == [3, 5]


def test_a_scan_waits_for_its_tf_and_one_from_before_all_tf_is_dropped():
    sweeps = mounted()
    assert not after(sweeps, scan(0.5, [1]), scan(1.25, [1]), scan(1.5, [1]))
    drive(sweeps, (1, 0))
    assert not after(sweeps)
    drive(sweeps, (2, 4))
    assert [(each.stamp / SECOND, each.odometry.x) for each in after(sweeps)] == [(1.25, 1), (1.5, 2)]


@pytest.mark.parametrize("end", [0.2, 5])
@pytest.mark.parametrize("tf_first", [False, True])
def test_after_time_jumps_back_no_scan_gets_a_position_from_before(end, tf_first):
    sweeps = mounted()
    drive(sweeps, (0, 7), (end / 2, 7), (end, 7))
    assert len(after(sweeps, scan(end, [1]), scan(end + 0.1, [1]))) == 1
    if tf_first:
        drive(sweeps, (0, 0))
    found = after(sweeps, scan(0, [1]), scan(0.1, [1]))
    drive(sweeps, *([] if tf_first else [(0, 0)]), (0.1, 1))
    assert [each.odometry.x for each in found + after(sweeps)] == [0, 1]


def test_scans_go_on_without_odometry_and_get_it_again_when_it_comes(monkeypatch, caplog):
    sweeps = mounted()
    with monkeypatch.context() as patch:
        patch.setattr(sweeps_module, "_PATIENCE", 0)
        assert [each.odometry for each in after(sweeps, scan(1, [1]), scan(2, [1]))] == [None, None]
        assert not after(sweeps, scan(2, [1], frame="nowhere"))
        after(sweeps, scan(2, [1]))
    no_odometry, no_mount = caplog.messages
    assert "no position for rover: tf has no frame 'odom'" in no_odometry
    assert "Scans from scan are left out for rover: tf has no frame 'nowhere'" in no_mount
    drive(sweeps, (2, 0))
    assert not after(sweeps, scan(3, [1]))
    drive(sweeps, (3, 5))
    assert after(sweeps)[0].odometry.x == 5


@pytest.mark.parametrize(("base", "settings"), [("base_link", {}), ("hull", {"base_frame": "hull"})])
def test_the_base_may_have_another_name(base, settings):
    assert after(mounted(base=base, position="none", **settings), scan(1, [1]))[0].frame == base


def test_the_last_position_is_repeated_only_while_nobody_reports():
    repeater = Repeater("odom")
    assert repeater.after_scan(5 * SECOND) == (5 * SECOND, "odom", 0, 0, 0)
    for second in range(6, 10):
        repeater.report(Position(0, "map", second, 2, 3))
        assert not any(repeater.after_scan(second * SECOND + tenth * SECOND // 10) for tenth in range(10))
    assert not any(repeater.after_scan(stamp) for stamp in [10 * SECOND, 10 * SECOND - SECOND // 2] * 9), "two lidars"
    assert not repeater.after_scan(0), "a jump back is no time gone by"
    assert repeater.after_scan(SECOND) == (SECOND, "map", 9, 2, 3)


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"port": 70000}, "port: expected a number up to 65535"),
        ({"port": "-1"}, "port: expected a number"),
        ({"position": "odom"}, "Did you mean 'odometry'"),
        ({"lidars": "scan, rear scan"}, "'rear scan' is no topic's name"),
        ({"no_echo": "nan"}, "no_echo: expected a number of metres"),
        ({"all_robots": "maybe"}, "expected true or false"),
        ({"min_height": 2, "max_height": 1}, "must be below"),
    ],
)
def test_a_bad_setting_is_named(given, error):
    with pytest.raises(VrobotError, match=error):
        BridgeSettings.parse(**given)


def test_settings_are_read_as_people_and_yaml_write_them():
    settings = BridgeSettings.parse(port=False, position=" Repeat", lidars=["scan", "/a/b"], exclude="x, y,", host="")
    assert settings == BridgeSettings(port=None, position="repeat", lidars=("scan", "/a/b"), exclude=("x", "y"))
    assert BridgeSettings.parse(port=0).port == Port(0)


def test_only_the_default_port_gives_way_when_it_is_busy():
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with listen("127.0.0.1", BridgeSettings().port._replace(number=busy), "It") as listener:
            assert listener.getsockname()[1] != busy
        with pytest.raises(VrobotError, match=f"port {busy}: Address already in use. Give it another"):
            listen("127.0.0.1", BridgeSettings.parse(port=busy).port, "It")
    with pytest.raises(VrobotError, match="it is no address"):
        listen("a..b", Port(0), "It")


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"forward", "not JSON"),
        (b"\xff\xfe", "not UTF-8"),
        (b"[" * 60000, "nested too deeply|not JSON"),
        (b"[1]", "must be a JSON object"),
        (b"{}", 'needs a "type"'),
        (b'{"type": ["move"]}', "no type a list"),
        (b'{"type": "mvoe"}', "Did you mean 'move'"),
        (b'{"type": "move", "direction": "left"}', 'needs "speed": a number'),
        (b'{"type": "move", "direction": "left", "sped": 1}', "Did you mean 'speed'"),
        (b'{"type": "move", "direction": "left", "speed": "1"}', 'must be a number, not "1"'),
        (b'{"type": "move", "direction": "left", "speed": true}', "must be a number, not true"),
        (b'{"type": "move", "direction": "left", "speed": NaN}', "finite"),
        (b'{"type": "move", "direction": "left", "speed": ' + b"9" * 5000 + b"}", "finite"),
        (b'{"type": "position", "x": 0, "y": 0, "yaw": 0, "frame": "\\ud800\\u0000"}', "must be text"),
        (b'{"type": "hold_scans", "hold": 1}', "true or false"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_line_is_explained(data, error):
    with pytest.raises(CommandError, match=error):
        read_request(data)


def test_bearings_rise_even_if_the_beams_run_clockwise():
    (sweep,) = after(mounted(position="none"), scan(1, [1, 2, 3], angle_min=1.0, angle_increment=-1.0))
    assert np.array([sweep.distances, sweep.bearings]) == pytest.approx(np.array([[3, 2, 1], [-1, 0, 1]]))
