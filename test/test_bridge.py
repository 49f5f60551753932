"""The bridge of `vrobot run`, from real rclpy and socket clients. The tests share one simulator."""

import json
import math
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shapely import affinity, box, points, union_all

from bridge_client import bridge_port, connected
from builders import FOOTPRINT, cart, part, room
from builders import box as crate
from isolation import run
from ros_probe import probing, ros_type, stamp_of
from vrobot_sim.streams import MOST_CLIENTS

SCAN, POSITION, MOVE = (f"vrobot_msgs/msg/{name}" for name in ("NavigationScan", "NavigationPosition", "Move"))
ODOMETRY, TWIST, STAMPED = "nav_msgs/msg/Odometry", "geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"
NAVIGATOR = Path(__file__).parents[1] / "examples" / "navigator.py"


def lidar(name, position=(0, 0, 100), **settings):
    return {"name": name, "type": "lidar", "position": list(position), "beams": 90, "rate": 5, **settings}


ODD = cart(
    devices=[
        lidar("Offset", (80, -60, 100), rotation=[0, 0, 130]),
        lidar("Flipped", (-50, 20, 200), rotation=[180, 0, 30], angle=200),
        lidar("Tilted", (0, 0, 400), rotation=[2, -3, 0]),
        lidar("Panning", (90, 0, 0), part="Turret"),
        lidar("Short", max_range=2500, no_echo=2000.5),
        lidar("Left Out"),
    ]
)
ODD["parts"] += [part("Turret", {"type": "continuous_servo", "port": "D5"}, position=[30, 30, 300], top_speed=200)]
ODD_LIDARS = {"scan", "flipped/scan", "tilted/scan", "panning/scan", "short/scan"}
ODD_START, SCOUT_START = (1.0, 1.0, math.radians(40)), complex(-1, -2)
WORLD = room(crate(0, -2100, 200, 1800, 1000), crate(-1800, 1500, 600, 600, 1000, 30)) | {
    "robots": [
        {"use": "odd.json", "name": "Odd One", "first_board": 0, "start": {"position": [1000, 1000], "heading": 40}},
        {"use": "scout.json", "name": "scout", "start": {"position": [-1000, -2000]}},
    ]
}
SOLIDS = [box(-0.1, -3, 0.1, -1.2), affinity.rotate(box(-2.1, 1.2, -1.5, 1.8), 30)]
SURFACES = union_all([shape.boundary for shape in (box(-3, -3, 3, 3), *SOLIDS)])


@pytest.fixture(scope="module")
def shared(module_ros_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bridge")
    for name, robot in (("odd", ODD), ("scout", cart(devices=[lidar("Lidar", beams=360)]))):
        (folder / f"{name}.json").write_text(json.dumps({"vrobot": 1, "robot": robot}))
    (folder / "world.json").write_text(json.dumps({"vrobot": 1, "world": WORLD}))
    flags = "--speed", "3", "--bridge-port", "0", "--bridge-exclude", "Left Out", "--bridge-exclude", "rear"
    with probing(module_ros_env, "--world", folder / "world.json", *flags) as probe:
        probe.port, probe.folder = bridge_port(probe), folder
        probe.truth = probe.listen("/scout/ground_truth", ODOMETRY)
        probe.move = probe.publisher("/scout/navigation/move", MOVE)
        yield probe


@pytest.fixture
def probe(shared):
    before = set(shared.node.subscriptions)
    assert shared.call("/sim/reset").success
    yield shared
    for subscription in set(shared.node.subscriptions) - before:
        shared.node.destroy_subscription(subscription)
        del shared.heard[subscription.topic]


def velocity(probe):
    twist = probe.truth[-1].twist.twist
    return round(twist.linear.x, 2), round(twist.angular.z, 2)


def readers(probe, *topics):
    return sum(map(probe.node.count_subscribers, topics))


def complex_of(distances, bearings):
    return np.array(distances) * np.exp(1j * np.array(bearings))


def off_surfaces(places):
    return SURFACES.distance(points(places.real, places.imag))


def test_it_reads_sensors_only_for_an_audience_and_leaves_cmd_vel_alone(probe):
    sensors = "/scout/scan", "/scout/tf", "/scout/tf_static"
    probe.move(direction="stop")
    probe.after(probe.truth, 0.5)
    assert readers(probe, *sensors, "/clock") == probe.node.count_publishers("/scout/cmd_vel") == 0
    with connected(probe.port, "scout") as client:
        client.read("scan")
        probe.until(lambda: all(readers(probe, topic) for topic in sensors))
        assert readers(probe, "/odd_one/scan", "/odd_one/tf") == 0
    probe.until(lambda: readers(probe, *sensors) == 0)


def test_echoes_lie_on_the_walls_whatever_the_mount_while_the_robot_and_a_joint_turn(probe):
    probe.publisher("/servo", "vrobot_msgs/msg/Servo")(port="D5", position=180.0)
    with connected(probe.port, "Odd One") as driver:
        driver.do("move", direction="forward", speed=0.3)
        scans = probe.listen("/odd_one/navigation/scan", SCAN)
        positions = probe.listen("/odd_one/navigation/position", POSITION)
        driver.do("move", direction="left", speed=1)
        probe.until(lambda: positions[-1].yaw > 1.5 and len(scans) > 40)
    by_stamp = {stamp_of(each): each for each in positions}
    located = [(scan, by_stamp[stamp_of(scan)]) for scan in scans if stamp_of(scan) in by_stamp]
    assert {scan.lidar for scan, _ in located} == ODD_LIDARS
    for scan, position in located:
        assert (scan.header.frame_id, position.header.frame_id) == ("base_footprint", "odom")
        assert list(scan.bearings) == sorted(scan.bearings)
        assert 0 < len(scan.distances) < 70 if scan.lidar == "short/scan" else len(scan.distances) == 90
        in_odom = complex(position.x, position.y) + complex_of(scan.distances, np.add(scan.bearings, position.yaw))
        assert off_surfaces(complex(*ODD_START[:2]) + in_odom * np.exp(1j * ODD_START[2])).max() < 1e-4
    assert np.ptp([scan.lidar_x for scan in scans if scan.lidar == "panning/scan"]) > 0.1
    assert readers(probe, "/odd_one/left_out/scan") == 0
    assert "to exclude 'rear', but Odd One has no such lidar" in probe.simulator.output


def test_a_service_holds_scans_back_and_lets_them_go(probe):
    scans = probe.listen("/scout/navigation/scan", SCAN)
    assert probe.call("/scout/navigation/hold_scans", "std_srvs/srv/SetBool", data=True).success
    held_at = stamp_of(probe.after(probe.truth, 0.3))
    let_go_at = stamp_of(probe.after(probe.truth, 0.8))
    assert probe.call("/scout/navigation/hold_scans", "std_srvs/srv/SetBool", data=False).success
    probe.until(lambda: stamp_of(scans[-1]) >= let_go_at)
    assert not [scan for scan in scans if held_at < stamp_of(scan) < let_go_at]


def test_one_move_outlasts_the_timeout_and_a_stop_gives_cmd_vel_up(probe):
    moves = [("forward", 0.1, (0.1, 0)), ("left", 1.0, (0, 1)), (" Right", 0.5, (0, -0.5)), ("reverse", 0.2, (-0.2, 0))]
    for direction, speed, expected in moves:
        probe.move(direction=direction, speed=speed)
        probe.until(lambda expected=expected: velocity(probe) == expected)
    for direction, speed in (("backward", 1.0), ("forward", -1.0), ("forward", math.nan)):
        probe.move(direction=direction, speed=speed)
    probe.after(probe.truth, 1.5)
    probe.until(lambda: velocity(probe) == (-0.2, 0))
    for warning in ("no direction 'backward'", "must be 0 or more, not -1", "must be a finite number, not nan"):
        assert warning in probe.simulator.output
    probe.move(direction="forward")
    probe.until(lambda: velocity(probe) == (0, 0) and "a speed of 0 stands still" in probe.simulator.output)
    probe.until(lambda: probe.node.count_publishers("/scout/cmd_vel") + readers(probe, "/clock") == 0)


def test_it_drives_in_the_type_that_another_publisher_has_made_the_simulator_read(probe):
    def types(endpoints):
        return {each.topic_type for each in endpoints("/odd_one/cmd_vel")}

    node = probe.node
    probe.until(lambda: not node.count_publishers("/odd_one/cmd_vel"))
    (other,) = {TWIST, STAMPED} - types(node.get_subscriptions_info_by_topic)
    nav2 = node.create_publisher(ros_type(other), "/odd_one/cmd_vel", 1)
    probe.until(nav2.get_subscription_count)
    with connected(probe.port, "odd_one") as client:
        client.do("move", direction="forward", speed=0.2)
        while client.read("position")["x"] < 0.05:
            pass
        probe.until(lambda: node.count_publishers("/odd_one/cmd_vel") == 2)
        assert types(node.get_publishers_info_by_topic) == {other}
    node.destroy_publisher(nav2)


def test_the_robot_stops_when_the_client_that_drives_it_goes_but_not_when_another_does(probe):
    with connected(probe.port, "scout") as first, connected(probe.port, "scout") as second:
        first.do("move", direction="left", speed=1)
        second.do("move", direction="right", speed=1)
        first.close()
        probe.after(probe.truth, 1)
        probe.until(lambda: velocity(probe) == (0, -1))
    probe.until(lambda: velocity(probe) == (0, 0))
    probe.until(lambda: not probe.node.count_publishers("/scout/cmd_vel"))


def test_a_client_chooses_among_robots_that_come_and_go(probe):
    with connected(probe.port) as client:
        assert client.read() == {"type": "robots", "names": ["Odd One", "scout"], "chosen": None}
        assert "No robot is chosen" in client.ask("move", direction="stop")["message"]
        assert "Did you mean 'scout'" in client.ask("choose", robot="scuot")["message"]
        probe.ask("/sim/add_robot", design=str(probe.folder / "scout.json"), name="late", pose=[2.0, 2.0])
        assert "late" in client.read("robots")["names"]
        client.do("choose", robot="late")
        scan, position = client.read("scan"), client.read()
        assert (position["type"], position["time"], position["x"]) == ("position", scan["time"], 0)
        assert off_surfaces(2 + 2j + complex_of(scan["distances"], scan["bearings"])).max() < 1e-3
        assert "reports positions itself" in client.ask("position", x=0, y=0, yaw=0)["message"]
        client.do("move", direction="left", speed=1)
        probe.ask("/sim/remove_robot", name="late")
        assert client.read("robots") == {"type": "robots", "names": ["Odd One", "scout"], "chosen": None}
        assert "'late' has gone" in client.ask("move", direction="stop")["message"]
    probe.until(lambda: not any(name.startswith("/late/") for name, _ in probe.node.get_topic_names_and_types()))


def test_lines_may_be_split_joined_too_long_or_wrong(probe):
    stop = b'{"type": "move", "direction": "stop"}'
    with connected(probe.port, "scout") as client:
        client.socket.sendall(b"\xef\xbb\xbf" + stop + b"\r\n\n" + b"{oops\n" + stop[:9])
        replies = [client.reply(), client.reply()]
        client.socket.sendall(stop[9:] + b"\n" + b" " * 300_000 + stop + b"\n" + stop)
        client.socket.shutdown(socket.SHUT_WR)
        replies += [client.reply() for _ in range(3)]
    assert [(each["line"], each["type"]) for each in replies] == [
        (2, "ok"),
        (4, "error"),
        (5, "ok"),
        (6, "error"),
        (7, "ok"),
    ]
    assert "longer than 65536 bytes" in replies[3]["message"]


def test_a_client_too_many_is_told_the_limit(probe):
    with ExitStack() as stack:
        clients = (stack.enter_context(connected(probe.port)) for _ in range(MOST_CLIENTS + 1))
        refusal = next(first for client in clients if (first := client.read())["type"] == "error")
        assert refusal == {"type": "error", "line": 0, "message": "The most is 128 clients at once."}

    def is_greeted():
        with connected(probe.port) as client:
            return client.read()["type"] == "robots"

    probe.until(is_greeted)


def test_a_request_from_a_browser_is_not_obeyed(probe):
    with connected(probe.port) as client:
        client.socket.sendall(b'POST / HTTP/1.1\r\n\r\n{"type": "choose", "robot": "scout"}\n')
        assert [json.loads(line)["type"] for line in client.lines] == ["robots", "error"]


def test_a_stalled_client_misses_whole_sweeps_and_holds_nobody_up(probe):
    with connected(probe.port, "Odd One", receive_buffer=4096) as stalled, connected(probe.port, "Odd One") as lively:
        times = [lively.read("scan")["time"] for _ in range(150)]
        stalled.socket.sendall(b'{"type": "move", "direction": "stop"}\n')
        backlog = list(iter(stalled.read, {"type": "ok", "line": 2}))
        assert stalled.read("scan")["time"] >= max(times)
    assert [each["type"] for each in backlog] == ["scan", "position"] * (len(backlog) // 2)
    assert sum(each["time"] < max(times) for each in backlog[::2]) < 120


def test_the_example_navigator_goes_round_a_wall_and_maps_the_room(probe, tmp_path):
    begin = stamp_of(probe.after(probe.truth, 0.1))
    command = sys.executable, NAVIGATOR, "2", "0", "--port", probe.port, "--robot", "scout"
    run(*command, cwd=tmp_path, timeout=200)
    goal, end = SCOUT_START + 2, probe.ask("/scout/get_pose")
    assert abs(complex(end.x, end.y) - goal) < 0.15
    probe.until(lambda: probe.truth[-1].pose.pose.position.x > 0.8)
    trail = [each.pose.pose.position for each in probe.truth if stamp_of(each) >= begin]
    assert off_surfaces(np.array([complex(each.x, each.y) for each in trail])).min() > FOOTPRINT

    pixels = np.array(Image.open(tmp_path / "map.png"))[::4, ::4]
    assert pixels.shape == (121, 121, 3)  # 6 m in cells of 5 cm, with the walls' own
    rows, columns = np.indices(pixels.shape[:2])
    places = -3 + 3j + 0.05 * (columns - 1j * rows)
    occupied, free = places[(pixels == 0).all(-1)], places[(pixels == 255).all(-1)]
    assert off_surfaces(occupied).max() < 0.05
    samples = np.concatenate([line.segmentize(0.05).coords for line in SURFACES.geoms]) @ [1, 1j]
    assert (abs(samples[:, None] - occupied).min(1) < 0.08).mean() > 0.7
    assert len(free) * 0.05**2 > 28
    assert not union_all(SOLIDS).buffer(-0.05).contains(points(free.real, free.imag)).any()


def test_a_move_holds_and_a_stop_gets_through_flat_out_and_beside_a_client_that_floods(ros_env):
    with probing(ros_env, "--speed", "max", "--bridge-port", "0") as probe:
        port = bridge_port(probe)
        with connected(port) as client, connected(port) as flooder:
            client.do("move", direction="forward", speed=0.001)
            while (first := client.read("position"))["x"] < 0.002:
                pass
            while (last := client.read("position"))["time"] < first["time"] + 50:
                pass
            assert (last["x"] - first["x"]) / (last["time"] - first["time"]) == pytest.approx(0.001, rel=0.01)
            flooder.socket.sendall(b"junk\n" * 10_000)
            client.do("move", direction="stop")
            while client.read("position")["x"] != client.read("position")["x"]:
                pass
        assert "no cmd_vel came" not in probe.simulator.output
