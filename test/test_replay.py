"""`vrobot replay`, on bags of its own and on those of others."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer

import mesh_samples
import urdfs
from builders import HALF_TRACK, TOP_SPEED
from map_files import drawn, save_map
from recordings import contents, drive, record, vrobot
from samples import BURGER, LINOROBOT, sample
from vrobot_sim.design.files import templates
from vrobot_sim.messages.definitions import type_store
from vrobot_sim.messages.types import encode, message
from vrobot_sim.regression.bags.reading import open_bag
from vrobot_sim.sim.commands import Command

STORED = Path(__file__).parent / "format_1"
SECOND, COMMANDS = 10**9, "/sim/commands"
LEFT_WHEEL_AHEAD = Command("servo", {"board": 0, "port": "D0", "position": 180.0, "speed": -1, "release": False})
NOISY = """
vrobot: 1
robot:
  name: rover
  parts:
    - {name: L, joint: {type: continuous, position: [0, 85, 40], axis: +y}, wheel: {radius: 40},
       drive: {type: continuous_servo, port: D0}}
    - {name: R, joint: {type: continuous, position: [0, -85, 40], axis: +y}, wheel: {radius: 40},
       drive: {type: continuous_servo, port: D1}}
    - {name: Hat, shape: {type: mesh, file: wedge.stl, scale: 3}}
  devices: [{name: Lidar, type: lidar, position: [0, 0, 100], beams: 36, noise: 10}]
"""


def placed(x, y):
    return {"frame": "", "position": [x, y, 0.0], "xyzw": [0.0, 0.0, 0.0, 1.0]}


@pytest.fixture
def designs(tmp_path):
    folder = tmp_path / "designs"
    folder.mkdir()
    (folder / "wedge.stl").write_bytes(mesh_samples.binary_stl())
    (folder / "noisy.yaml").write_text(NOISY)
    return folder


@pytest.mark.parametrize("world", templates("world"))
def test_every_template_replays(tmp_path, world):
    robot = {"field": "mecanum", "desk": "arm"}.get(world, "rover")
    servo = Command("servo", {"board": 0, "port": "D2", "position": 30.0, "speed": -1, "release": False})
    record(
        tmp_path,
        [(0, servo), (3, drive(robot=robot)), (60, Command("reset_simulation"))],
        100,
        robot=robot,
        world=world,
    )
    vrobot("replay", tmp_path)


def test_the_bag_alone_is_enough_whatever_files_the_run_read(tmp_path, designs, monkeypatch):
    save_map(designs, drawn("#" * 9, *["#..?....#"] * 7, "#" * 9), resolution=1, origin="[-4.5, -4.5, 1e-7]")
    mesh = f"{{type: mesh, file: {designs / 'wedge.stl'}, scale: 20}}"
    cart = urdfs.save(designs, urdfs.cart(urdfs.hung("hat", shape='<mesh filename="wedge.stl" scale=".01 .01 .01"/>')))
    robots = "[{name: a}, {use: rover, start: {position: [0, 1 m]}}, {use: bot.urdf, start: {position: [0, -1 m]}}]"
    (designs / "world.yaml").write_text(f"vrobot: 1\nworld:\n  map: map.yaml\n  robots: {robots}\n")
    cues = [
        (0, drive(robot="a")),
        (5, Command("add_obstacle", {"design": mesh, "pose": [1.0, 0.0]})),
        (6, Command("add_robot", {"design": str(designs / "noisy.yaml"), "name": "b", "pose": [2.0, 2.0]})),
        (6, Command("add_robot", {"design": str(designs / "missing.yaml")})),
        (7, drive(robot="b")),
        (20, Command("spawn_entity", {"uri": str(cart), "name": "c", "placement": placed(-2.0, 2.0)})),
        (21, Command("spawn_entity", {"uri": str(designs / "wedge.stl"), "placement": placed(2.0, -2.0)})),
        (22, Command("spawn_entity", {"text": "piece: {type: sphere}", "name": "p", "placement": placed(3.0, 0.0)})),
        (30, drive(robot="c")),
        (50, Command("reset_simulation", {"time": True, "state": False, "spawned": False})),
        (70, Command("remove_robot", {"name": "b"})),
    ]
    end = record(tmp_path / "bag", cues, 100, robot=designs / "noisy.yaml", world=designs / "world.yaml", seed=3)
    assert (len(end.robots), len(end.world.obstacles), len(end.world.pieces)) == (4, 2, 1)
    shutil.rmtree(designs)
    moved = (tmp_path / "bag").rename(tmp_path / "moved")
    monkeypatch.setenv("VROBOT_CACHE", str(tmp_path / "another cache"))
    vrobot("replay", moved, "--record", tmp_path / "again")
    before, again = contents(moved), contents(tmp_path / "again")
    assert [topic for topic in before if before[topic] != again[topic]] == ["/world/markers", "/sim/commands"]
    vrobot("replay", tmp_path / "again")


@pytest.mark.parametrize(("robot", "world"), [(BURGER, "maps/tb3_sandbox.yaml"), (LINOROBOT, "maps/depot.yaml")])
def test_real_robots_in_real_maps_replay(tmp_path, robot, world):
    name = record(tmp_path / "look", [], 0, robot=sample(robot)).robot.name
    end = record(tmp_path / "bag", [(0, drive(robot=name))], 100, robot=sample(robot), world=sample(world))
    assert end.robot.get_odometry().x > 0.1
    vrobot("replay", tmp_path / "bag")


def test_pictures_replay_too(tmp_path):
    record(tmp_path, steps=20, record_images=True, record_split="1MB")
    assert "/camera/depth/image_raw" in vrobot("replay", tmp_path)


@pytest.mark.parametrize("command", [drive(), LEFT_WHEEL_AHEAD], ids=["cmd_vel", "servo"])
def test_one_percent_on_a_wheels_radius_is_caught_at_the_first_step_that_rolls_it(tmp_path, designs, command):
    record(tmp_path / "bag", [(131, command)], robot=designs / "noisy.yaml")
    copy = (tmp_path / "bag" / "vrobot" / "robot.yaml").read_text()
    (tmp_path / "same.yaml").write_text(copy.replace("name: rover", "name: renamed"))
    (tmp_path / "worn.yaml").write_text(copy.replace("radius: 40", "radius: 40.4", 1))
    vrobot("replay", tmp_path / "bag", "--robot", tmp_path / "same.yaml")
    said = vrobot("replay", tmp_path / "bag", "--robot", tmp_path / "worn.yaml", "--tolerance", "1e-6", status=1)
    assert "1.32 s" in said
    assert "step 132" in said
    edit(tmp_path / "worn.yaml", "scale: 3", "scale: 2")
    record(tmp_path / "smaller", [(131, command)], robot=tmp_path / "worn.yaml")
    said = vrobot("compare", tmp_path / "bag", tmp_path / "smaller", status=1)
    assert "First difference: 0 s, step 0, /robot_description" in said
    assert (
        f"First in what happens: 1.32 s, step 132, /{'joint_states' if command == drive() else 'ground_truth'}" in said
    )


def test_a_changed_world_shows_in_the_scan_alone(tmp_path):
    record(tmp_path / "bag", steps=50, record_topics="/scan /odom /world/markers")
    (tmp_path / "hall.yaml").write_text("vrobot: 1\nworld: {floor: {size: [9 m, 9 m]}}")
    assert "ranges" in vrobot("replay", tmp_path / "bag", "--world", tmp_path / "hall.yaml", status=1)
    vrobot("replay", tmp_path / "bag", "--world", tmp_path / "hall.yaml", "--ignore", "/scan")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_tolerances_apply_only_across_versions_and_platforms_and_it_says_so(tmp_path, designs):
    bag = tmp_path / "bag"
    record(bag, robot=designs / "noisy.yaml")
    edit(bag / "vrobot" / "robot.yaml", "radius: 40", "radius: 40.00000000001")
    vrobot("replay", bag, status=1)
    run = json.loads((bag / "vrobot" / "run.json").read_text())
    run["versions"]["platform"] = "Linux aarch64"
    (bag / "vrobot" / "run.json").write_text(json.dumps(run))
    said = vrobot("replay", bag)
    assert "recorded with platform Linux aarch64" in said
    assert "within tolerances" in said
    edit(bag / "vrobot" / "robot.yaml", "radius: 40.00000000001", "radius: 40.4")
    vrobot("replay", bag, status=1)


def test_the_design_and_the_bag_of_format_1_open_for_good(tmp_path):
    vrobot("check", STORED / "design.yaml")
    with open_bag(STORED / "bag") as bag:
        decoded = [bag.decode(topic, data) for topic, _, data in bag.messages()]
        assert {"/scan", "/odom", "/ports", "/sim/commands"} <= bag.topics.keys()
        names = {json.loads(bag.decode(COMMANDS, data).data)["name"] for _, _, data in bag.messages([COMMANDS])}
    assert (len(decoded), len(names)) == (216, 25)
    vrobot("replay", STORED / "bag")
    vrobot("replay", STORED / "bag", "--robot", STORED / "design.yaml", "--world", STORED / "design.yaml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"seed"', '"sed"', "'seed' is missing"),
        ("{", "", "is damaged"),
        ('"rate": 100.0', '"rate": null', "rate: expected a finite number"),
    ],
)
def test_a_run_file_that_cannot_be_read_is_named(tmp_path, old, new, cause):
    record(tmp_path, steps=1)
    edit(tmp_path / "vrobot" / "run.json", old, new)
    assert cause in vrobot("replay", tmp_path, status=2)


def test_a_command_that_this_release_does_not_know_is_named(tmp_path):
    record(tmp_path, steps=1)
    with Writer(tmp_path / "edited", version=9, storage_plugin=StoragePlugin.MCAP) as writer:
        line = message("std_msgs/msg/String", data='{"step": 0, "name": "pwm", "arguments": {"pin": 1}}')
        writer.write(writer.add_connection("/sim/commands", line.__msgtype__, typestore=type_store()), 0, encode(line))
    shutil.copytree(tmp_path / "vrobot", tmp_path / "edited" / "vrobot")
    assert "the command at 0 s" in vrobot("replay", tmp_path / "edited", status=2)
    assert "no bag" in vrobot("replay", tmp_path / "nothing", status=2)


def test_two_urdfs_that_differ_only_in_their_text_are_both_kept(tmp_path):
    paths = [urdfs.save(tmp_path, urdfs.cart(f'<gazebo reference="{name}"/>'), f"{name}.urdf") for name in "ab"]
    cues = [(1, Command("add_robot", {"design": str(path), "pose": [-1.0, y]})) for y, path in enumerate(paths)]
    record(tmp_path / "bag", cues, 2, record_topics="*description")
    assert len(contents(tmp_path / "bag")) == 4
    vrobot("replay", tmp_path / "bag")


def test_flags_that_would_do_nothing_are_refused(tmp_path):
    record(tmp_path / "bag", [], 1, world="yard")
    assert "own commands and seed" in vrobot("replay", tmp_path / "bag", "--seed", 1, status=2)
    shutil.rmtree(tmp_path / "bag" / "vrobot")
    assert "not beside" in vrobot("replay", tmp_path / "bag", status=2)
    assert "nothing to compare" in vrobot("replay", tmp_path / "bag", "--ignore", "/clock", status=2)


def other_bag(folder, rows, storage=StoragePlugin.SQLITE3):
    """Write rows of seconds, topic and message with rosbags, on the wall clock of a real robot."""
    with Writer(folder, version=9, storage_plugin=storage) as writer:
        kinds = {topic: each.__msgtype__ for _, topic, each in rows}
        connections = {
            topic: writer.add_connection(topic, kind, typestore=type_store()) for topic, kind in kinds.items()
        }
        for seconds, topic, each in sorted(rows, key=lambda row: row[0]):
            writer.write(connections[topic], 1_790_000_000 * SECOND + round(seconds * SECOND), encode(each))
    return folder


def twist(speed, stamped=False):
    plain = message("geometry_msgs/msg/Twist")
    plain.linear.x = speed
    return message("geometry_msgs/msg/TwistStamped", twist=plain) if stamped else plain


def note():
    return message("std_msgs/msg/String")


def end_of(folder):
    with open_bag(folder) as bag:
        *_, (_, time_ns, data) = bag.messages(["/ground_truth"])
        pose = bag.decode("/ground_truth", data).pose.pose
    return time_ns / SECOND, pose.position.x, 2 * np.arctan2(pose.orientation.z, pose.orientation.w)


@pytest.mark.parametrize(("storage", "stamped"), [(StoragePlugin.SQLITE3, False), (StoragePlugin.MCAP, True)])
def test_a_real_robots_cmd_vel_drives_until_it_times_out(tmp_path, storage, stamped):
    rows = [(1 + tick / 10, "/cmd_vel", twist(0.2, stamped)) for tick in range(11)]
    bag = other_bag(tmp_path / "real", [(0, "/note", note()), *rows, (4, "/note", note())], storage)
    assert "(0.3, 0)" in vrobot("replay", bag, "--record", tmp_path / "simulated")
    assert end_of(tmp_path / "simulated") == pytest.approx((4, 0.2 * 1.5, 0))
    vrobot("replay", tmp_path / "simulated")


def test_port_topics_drive_by_the_bags_own_clock(tmp_path):
    def clock(seconds):
        return message("rosgraph_msgs/msg/Clock", clock=message("builtin_interfaces/msg/Time", sec=seconds, nanosec=0))

    servo = message("vrobot_msgs/msg/Servo", port="D0", position=180.0, speed=-1.0)
    rows = [(0, "/clock", clock(50)), (0.1, "/clock", clock(52)), (9, "/servo", servo), (9.1, "/clock", clock(53))]
    vrobot("replay", other_bag(tmp_path / "real", rows), "--record", tmp_path / "simulated")
    seconds, _, yaw = end_of(tmp_path / "simulated")
    assert (seconds, yaw) == pytest.approx((3, -TOP_SPEED / (2 * HALF_TRACK)))


def test_a_topic_of_another_name_is_suggested_and_can_be_remapped(tmp_path):
    bag = other_bag(tmp_path / "real", [(0, "/base/velocity", twist(0.1)), (2, "/note", note())])
    assert "--remap /base/velocity:=/cmd_vel" in vrobot("replay", bag, status=2)
    assert "(0.2, 0)" in vrobot("replay", bag, "--remap", "base/velocity:=cmd_vel", "--cmd-vel-timeout", 0)
    assert "is a std_msgs/msg/String" in vrobot("replay", bag, "--remap", "/note:=/cmd_vel", status=2)
    assert "Did you mean '/cmd_vel'?" in vrobot("replay", bag, "--remap", "/note:=/cmdvel", status=2)
