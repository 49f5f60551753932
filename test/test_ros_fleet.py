"""Several robots and a changing world, from a real rclpy client.

The tests share one paused simulator, which is reset before each, and step it themselves.
"""

import json
import math
import sys

import numpy as np
import pexpect
import pytest
from PIL import Image

from builders import TOP_SPEED, box, cart, room, spinner, wheel
from forked import run_vrobot
from ros_probe import look_up, probing, ros_type, stamp_of

VROBOT = [sys.executable, "-m", "vrobot_sim"]
ODOMETRY, TF, TWIST = "nav_msgs/msg/Odometry", "tf2_msgs/msg/TFMessage", "geometry_msgs/msg/Twist"
SCAN, MARKERS = "sensor_msgs/msg/LaserScan", "visualization_msgs/msg/MarkerArray"
BALL_COLOR, WALKER_COLOR, TWIN_COLOR = (250, 0, 0), (0, 250, 0), (0, 0, 250)

LIDAR = {"name": "Lidar", "type": "lidar", "position": [0, 0, 100], "beams": 4}
CLAW = {"name": "Claw", "type": "gripper", "port": "D8", "position": [200, 0, 40]}
TWIN = cart(devices=[LIDAR, CLAW])
TWIN["parts"] += [
    {"name": "Body", "shape": {"type": "box", "size": [200, 200, 200], "offset": [0, 0, 100], "color": TWIN_COLOR}}
]
CORNERS = [(x, y) for x in (100, -100) for y in (100, -100)]
MECANUM = {
    "parts": [
        wheel(f"Wheel {n}", spinner(f"D{n}"), y, x) | {"wheel": {"type": "mecanum", "radius": 40}}
        for n, (x, y) in enumerate(CORNERS)
    ]
}
WORLD = room(box(2000, 2000, 200, 200) | {"name": "Crate"}) | {
    "robots": [
        {"use": "twin.json", "name": "Twin A", "first_board": 0, "start": {"position": [0, 0]}},
        {"use": "twin.json", "name": "Twin B", "first_board": 0, "start": {"position": [0, 1000]}},
        {"use": "mecanum.json", "name": "crab", "start": {"position": [-2000, -2000]}},
        {"use": "drifter.json", "name": "drifter", "start": {"position": [2380, -1000]}},
    ],
    "pieces": [{"id": 4, "type": "sphere", "kind": "ball", "position": [-1000, 500], "color": BALL_COLOR}],
    "actors": [{"name": "Ann", "type": "cart", "waypoints": [[-2000, 2000], [0, 2000]], "color": WALKER_COLOR}],
}


@pytest.fixture(scope="module")
def shared(module_ros_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    for name, robot in (("twin", TWIN), ("mecanum", MECANUM), ("drifter", cart(odometry={"scale_error": 10}))):
        (folder / f"{name}.json").write_text(json.dumps({"vrobot": 1, "robot": robot}))
    (folder / "world.json").write_text(json.dumps({"vrobot": 1, "world": WORLD}))
    with probing(module_ros_env, "--world", folder / "world.json", "--paused", "--cmd-vel-timeout", "0") as probe:
        probe.ports = probe.listen("/ports", "vrobot_msgs/msg/Ports")
        yield probe


@pytest.fixture
def probe(shared):
    assert shared.call("/sim/pause").success
    assert shared.call("/sim/reset").success
    shared.until(lambda: not changes(shared))
    return shared


def changes(probe):
    return sum(board.changes for board in probe.ports[-1].boards)


def drive(probe, namespace, forward=0.0, sideways=0.0):
    """Send one cmd_vel, and wait until it has reached the ports."""
    message, before = ros_type(TWIST)(), changes(probe)
    message.linear.x, message.linear.y = forward, sideways
    probe.publisher(f"{namespace}/cmd_vel", TWIST)(message)
    probe.until(lambda: changes(probe) > before)


def step(probe, steps, *topics):
    """Step, and return each topic's message for the instant that this ends at."""
    end = probe.ask("/sim/step", steps=steps).time_ns
    probe.until(lambda: all(stamp_of(messages[-1]) == end for messages in topics))
    return [messages[-1] for messages in topics]


def place(probe, namespace):
    pose = probe.ask(f"{namespace}/get_pose")
    return pose.x, pose.y


def endpoints(probe, namespace):
    node = probe.node
    return node.count_publishers(f"{namespace}/odom"), node.count_subscribers(f"{namespace}/cmd_vel")


def shown(messages):
    """Return the markers that rviz would show after these messages."""
    markers = {}
    for marker in (marker for message in messages for marker in message.markers):
        if marker.action == marker.DELETEALL:
            markers.clear()
        elif marker.action == marker.DELETE:
            del markers[marker.ns, marker.id]
        else:
            position = marker.pose.position
            markers[marker.ns, marker.id] = tuple(round(value, 6) for value in (position.x, position.y, position.z))
    return markers


@pytest.fixture(scope="module")
def markers(shared):
    return shared.listen("/world/markers", MARKERS, latched=True)


def test_each_robot_has_its_own_input_sensors_and_tf_with_plain_frames(probe):
    tf_a, tf_b = probe.listen("/twin_a/tf", TF), probe.listen("/twin_b/tf", TF)
    scans, fixed = probe.listen("/twin_a/scan", SCAN), probe.listen("/twin_b/tf_static", TF, latched=True)
    assert (scans[-1].header.frame_id, scans[-1].ranges[3]) == ("lidar", pytest.approx(0.9))
    drive(probe, "/twin_b", 0.2)  # The twins share a board, so both go.
    a, b = step(probe, 100, tf_a, tf_b)
    assert look_up(a.transforms, "world", "base_footprint")[:3, 3] == pytest.approx([0.2, 0, 0])
    assert look_up([*b.transforms, *fixed[-1].transforms], "world", "lidar")[:3, 3] == pytest.approx([0.2, 1, 0.1])
    assert place(probe, "/crab") == (-2, -2)
    assert not any(map(probe.node.count_publishers, ("/tf", "/tf_static", "/odom", "/scan")))


def test_two_robots_on_one_board_both_follow_one_servo_message(probe):
    servo = probe.publisher("/servo", "vrobot_msgs/msg/Servo")
    servo(port="D0", position=180.0)
    servo(port="D1", position=180.0)
    probe.until(lambda: changes(probe) == 2)
    step(probe, 100)
    assert [*place(probe, "/twin_a"), *place(probe, "/twin_b")] == pytest.approx([TOP_SPEED, 0, TOP_SPEED, 1])
    assert place(probe, "/drifter") == (2.38, -1)


def test_sideways_cmd_vel_moves_a_mecanum_robot(probe):
    odometry = probe.listen("/crab/odom", ODOMETRY)
    drive(probe, "/crab", sideways=0.25)
    (last,) = step(probe, 200, odometry)
    assert last.twist.twist.linear.y == pytest.approx(0.25)
    assert place(probe, "/crab") == pytest.approx((-2, -1.5))


def test_wheel_odometry_drifts_and_counts_on_at_a_wall_while_the_truth_stays_true(probe):
    topics = [probe.listen(f"/drifter/{name}", kind) for name, kind in (("odom", ODOMETRY), ("ground_truth", ODOMETRY))]
    topics.append(probe.listen("/drifter/tf", TF))
    drive(probe, "/drifter", 0.25)
    variances = []
    for steps, counted, true_x, speed in ((100, 0.275, 2.63, 0.25), (300, 1.1, 2.88, 0)):
        odometry, truth, tf = step(probe, steps, *topics)
        assert (odometry.pose.pose.position.x, odometry.twist.twist.linear.x) == pytest.approx((counted, 0.275))
        assert (truth.pose.pose.position.x, truth.twist.twist.linear.x) == pytest.approx((true_x, speed), abs=1e-6)
        assert look_up(tf.transforms, "odom", "base_footprint")[0, 3] == pytest.approx(counted)
        assert look_up(tf.transforms, "world", "base_footprint")[:2, 3] == pytest.approx([true_x, -1])
        variances.append(odometry.pose.covariance[0])
    assert truth.pose.covariance[0] < 1e-6 < variances[0] < variances[1]


def test_robots_gain_and_lose_their_endpoints_and_a_reset_restores_them(probe):
    odometry = probe.listen("/twin_a/odom", ODOMETRY)
    text = json.dumps({"robot": cart(name="guest", devices=[LIDAR])})
    guest = probe.ask("/sim/add_robot", design=text, pose=[1.0, -2.0, math.pi / 2]).robot
    assert (guest.name, guest.ros_namespace, guest.first_board) == ("guest", "/guest", 3)
    assert probe.listen("/guest/scan", SCAN)[0].ranges[0] == pytest.approx(1)
    assert 'name="guest"' in probe.listen("/guest/robot_description", "std_msgs/msg/String", latched=True)[0].data
    drive(probe, "/guest", 0.1)
    probe.ask("/sim/remove_robot", name="crab")
    probe.until(lambda: endpoints(probe, "/crab") == (0, 0) and not probe.node.count_services("/crab/get_pose"))
    step(probe, 100)
    assert place(probe, "/guest") == pytest.approx((1, -1.9))
    assert probe.call("/sim/reset").success
    probe.until(lambda: endpoints(probe, "/guest") == (0, 0) and endpoints(probe, "/crab") == (1, 1))
    assert place(probe, "/crab") == (-2, -2)
    step(probe, 2, odometry)


def test_a_namespace_that_a_reset_hands_back_serves_its_first_robot(probe):
    probe.ask("/sim/remove_robot", name="crab")
    assert probe.ask("/sim/add_robot", design="empty", name="Crab", pose=[1.0, -2.0]).robot.ros_namespace == "/crab"
    assert place(probe, "/crab") == (1, -2)
    assert probe.call("/sim/reset").success
    assert place(probe, "/crab") == (-2, -2)
    drive(probe, "/crab", 0.1)


def test_a_robot_can_come_and_go_in_the_middle_of_its_traffic(probe):
    assert probe.call("/sim/resume").success
    probe.ask("/sim/add_robot", design="rover", name="visitor", pose=[1.0, -2.0])
    odometry, send = probe.listen("/visitor/odom", ODOMETRY), probe.publisher("/visitor/cmd_vel", TWIST + "Stamped")
    for _ in range(10):
        for _ in range(20):
            send()
        probe.ask("/sim/remove_robot", name="visitor")
        probe.ask("/sim/add_robot", design="rover", name="visitor", pose=[1.0, -2.0])
    message = ros_type(TWIST + "Stamped")()
    message.twist.linear.x = 0.1
    probe.until(lambda: send(message) or odometry[-1].twist.twist.linear.x > 0)
    assert endpoints(probe, "/visitor") == (1, 1)


def test_the_world_is_changed_and_listed(probe):
    drum = "{type: cylinder, diameter: 200, height: 1 m, position: [1 m, -1 m], color: [1, 2, 3]}"
    assert probe.ask("/sim/add_obstacle", design=drum).name == "obstacle 2"
    probe.ask("/sim/move_obstacle", name="obstacle 2", pose=[1.5, -1.0, 0.5])
    probe.ask("/sim/remove_obstacle", name="Crate")
    assert probe.ask("/sim/add_piece", design="type: box\nkind: cube", pose=[-1.0, -1.0, 1.0]).id == 5
    probe.ask("/sim/move_piece", id=5, pose=[-1.0, -0.5])
    probe.ask("/sim/remove_piece", id=4)
    assert probe.ask("/sim/add_actor", design="{name: Bo, waypoints: [[1 m, 2 m]]}").name == "Bo"
    probe.ask("/sim/remove_actor", name="Ann")
    world = probe.ask("/sim/get_world")
    (obstacle,), (piece,), (actor,) = world.obstacles, world.pieces, world.actors
    assert (obstacle.type, obstacle.x, obstacle.y, obstacle.yaw) == ("cylinder", 1.5, -1, 0.5)
    assert (list(obstacle.size), list(obstacle.color)) == ([0.2, 0.2, 1], [1, 2, 3])
    assert (piece.id, piece.kind, piece.y, piece.yaw, piece.z, piece.held_by) == (5, "cube", -0.5, 1, 0.025, "")
    assert (actor.name, actor.type, actor.x, actor.y) == ("Bo", "person", 1, 2)
    listed = [(robot.ros_namespace, robot.first_board) for robot in world.robots]
    assert listed == [("/twin_a", 0), ("/twin_b", 0), ("/crab", 1), ("/drifter", 2)]


def test_markers_follow_what_moves_and_do_not_repeat_what_stands_still(probe, markers):
    probe.until(lambda: shown(markers).get(("actors/Ann", 0)) == (-2, 2, 0.45) and ("pieces", 4) in shown(markers))
    probe.ask("/sim/move_piece", id=4, pose=[0.2, 1.0])
    probe.until(lambda: shown(markers)["pieces", 4] == (0.2, 1, 0.03))
    count = len(markers)
    probe.publisher("/digital", "vrobot_msgs/msg/Digital")(port="D8", high=True)
    probe.until(lambda: changes(probe))
    drive(probe, "/twin_b", -0.2)
    step(probe, 100)
    probe.until(lambda: shown(markers)["pieces", 4] == (0, 1, 0.04))
    assert probe.ask("/sim/get_world").pieces[0].held_by == "Twin B"
    assert shown(markers)["actors/Ann", 0] == (-1, 2, 0.45)
    assert shown(markers)["robots/Twin B", 0] == (-0.2, 1, 0.1)
    sent = {marker.ns for message in markers[count:] for marker in message.markers}
    assert sent == {"pieces", "actors/Ann", "robots/Twin A", "robots/Twin B"}


def test_markers_are_deleted_and_a_late_subscriber_gets_the_whole_present_world(probe, markers):
    probe.until(lambda: {("pieces", 4), ("robots/Twin A", 0), ("actors/Ann", 0)} <= shown(markers).keys())
    probe.ask("/sim/remove_piece", id=4)
    probe.ask("/sim/remove_robot", name="Twin A")
    probe.ask("/sim/remove_actor", name="Ann")
    probe.ask("/sim/move_obstacle", name="Crate", pose=[1.0, 2.0])
    probe.until(lambda: (1, 2, 0.25) in shown(markers).values())
    present = shown(markers)
    assert sorted(ns for ns, _ in present) == ["floor", "obstacles", "robots/Twin B", *["walls"] * 4]
    for _ in range(2):  # The second comes as the first goes, so the count of subscribers stays the same.
        late = []
        subscription = probe.node.create_subscription(ros_type(MARKERS), "/world/markers", late.append, 10)
        assert shown(probe.until(lambda late=late: late)) == present
        probe.node.destroy_subscription(subscription)


def test_a_snapshot_shows_pieces_actors_and_the_other_robots(probe, module_ros_env, tmp_path):
    output = run_vrobot("snapshot", "--robot", "crab", env=module_ros_env, cwd=tmp_path)
    assert "crab-001-top-view.png" in output
    picture = np.asarray(Image.open(tmp_path / "crab-001-top-view.png"))
    for color, expected in ((BALL_COLOR, (-1, 0.5)), (WALKER_COLOR, (-2, 2)), (TWIN_COLOR, (0, 0.5))):
        rows, columns = np.nonzero((picture == color).all(axis=2))
        centre = np.array([columns.mean() - 479.5, 479.5 - rows.mean()]) * 6.2 / 880  # The walls span 880 pixels.
        assert centre == pytest.approx(expected, abs=0.03)


def test_teleop_slides_the_robot_that_it_is_given_until_that_is_removed(probe, module_ros_env):
    assert probe.call("/sim/resume").success
    words = [*VROBOT[1:], "teleop", "--robot", "crab"]
    with pexpect.spawn(VROBOT[0], words, env=module_ros_env, encoding="utf-8", timeout=60) as terminal:
        terminal.expect("Driving crab on /crab/cmd_vel")
        for key, speeds in (("j", "0.00, 0.25 m/s"), ("L", "0.00,-0.25 m/s")):
            probe.until(lambda k=key, s=speeds: terminal.send(k) and not terminal.expect([s, pexpect.TIMEOUT], 0.05))
        probe.ask("/sim/remove_robot", name="crab")
        terminal.expect("'crab' has been removed")


def test_a_robot_of_a_large_fleet_has_its_services_and_hears_either_type_of_cmd_vel(ros_env, tmp_path):
    robots = [{"name": f"r{n}", "start": {"position": [n * 250 - 2750, 0], "heading": 90}} for n in range(23)]
    (tmp_path / "crowd.json").write_text(json.dumps({"vrobot": 1, "robot": cart(), "world": {"robots": robots}}))
    with probing(ros_env, tmp_path / "crowd.json") as probe:
        assert place(probe, "/r22") == (2.75, 0)
        assert not probe.node.count_services("/r22/get_x")  # Nobody has asked for it.
        for name, kind in (("r20", TWIST), ("r21", TWIST + "Stamped")):
            message = ros_type(kind)()
            getattr(message, "twist", message).linear.x = 0.1
            probe.publisher(f"/{name}/cmd_vel", kind)(message)
            probe.until(lambda name=name: probe.ask(f"/{name}/get_y").value > 0)


def test_a_lone_robot_keeps_its_bare_topics_when_another_joins_and_no_robot_is_needed(ros_env):
    with probing(ros_env) as probe:
        odometry, clock = probe.listen("/odom", ODOMETRY), probe.listen("/clock", "rosgraph_msgs/msg/Clock")
        assert probe.ask("/sim/add_robot", design="rover", name="b", pose=[0.0, -1.0]).robot.ros_namespace == "/b"
        probe.after(odometry, 0.1)
        assert (place(probe, ""), place(probe, "/b")) == ((0, 0), (0, -1))
        rows = run_vrobot("topics", "--robot", "b", env=ros_env).splitlines()
        topics = {row.split()[0] for row in rows}
        assert {"/b/scan", "/b/tf", "/clock", "/servo"} <= topics
        assert not {"/scan", "/tf", "/camera/image_raw"} & topics
        for name in ("rover", "b"):
            probe.ask("/sim/remove_robot", name=name)
        probe.until(lambda: endpoints(probe, "") == (0, 0))
        probe.after(clock, 0.1)
        assert "has no robot" in run_vrobot("call", "get_x", status=2, env=ros_env)
        assert 'ros_namespace: "/rover"' in run_vrobot("call", "add_robot", "rover", env=ros_env)
