"""The commands that messages stand for, and the messages that come back, without ROS in between."""

import math

import pytest
from rosbags.typesys import Stores, get_typestore

from builders import TOP_SPIN, cart, load
from ros_probe import look_up, stamp_of
from vrobot_sim import Simulation
from vrobot_sim.messages.feed import Feed
from vrobot_sim.sim.commands import Command

TYPES = get_typestore(Stores.ROS2_JAZZY)


def cmd_vel(sim, forward, turn=0.0, timeout=0.5):
    arguments = {"robot": sim.robot.name, "forward": forward, "sideways": 0.0, "turn": turn, "timeout": timeout}
    Command("cmd_vel", arguments).apply(sim)


def joint_command(sim, names, positions=(), velocities=()):
    arguments = {"robot": sim.robot.name, "names": names, "positions": positions, "velocities": velocities}
    Command("joint_commands", arguments).apply(sim)


def decoded(messages):
    return {
        topic.name: TYPES.deserialize_cdr(data, topic.type_name) for topic, data in messages if topic.name != "/ports"
    }


def stamps(sim, feed, topic, steps):
    found = []
    for _ in range(steps):
        sim.step()
        found += map(stamp_of, decoded(feed.due(lambda each: each.name == topic)).values())
    return found


@pytest.mark.parametrize(("timeout", "distance"), [(0.5, 0.1), (2, 0.4), (0.001, 0.002), (0, 1)])
def test_cmd_vel_lasts_for_its_timeout_however_the_steps_are_batched(timeout, distance):
    sim = load(cart())
    cmd_vel(sim, 0.2, timeout=timeout)
    sim.run(5)
    assert sim.robot.get_x() == pytest.approx(distance, abs=1e-12)


def test_each_cmd_vel_starts_the_timeout_anew(caplog):
    sim = load(cart())
    for _ in range(10):
        cmd_vel(sim, 0.2)
        sim.run(0.4)
    cmd_vel(sim, 0)
    sim.run(2)
    assert sim.robot.get_x() == pytest.approx(0.8)
    assert not caplog.records


def test_the_timeout_stops_only_the_ports_that_cmd_vel_wrote_last():
    sim = load(cart())
    cmd_vel(sim, 0.2)
    sim.board(0).set_servo("D1", 180)
    sim.run(1)
    assert list(sim.robot.joint_states.velocity) == [0, TOP_SPIN]


def test_drive_after_cmd_vel_does_not_time_out():
    sim = load(cart())
    cmd_vel(sim, 0.2)
    sim.robot.drive(0.1, 0)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(0.3)


def test_timeouts_and_streams_survive_a_reset_of_time():
    sim = Simulation.load("rover")
    feed = Feed(sim, 50)
    first = stamps(sim, feed, "scan", 100)
    cmd_vel(sim, 0.2)
    sim.reset(time=True)
    cmd_vel(sim, 0.2)
    assert stamps(sim, feed, "scan", 100) == first == [k * 10**8 for k in range(1, 11)]
    assert sim.robot.get_x() == pytest.approx(0.1)


def test_after_a_day_every_message_of_a_step_has_the_same_stamp_and_tf_comes_first():
    sim = Simulation.load("rover")
    sim.run(86_400)
    messages = decoded(Feed(sim, 50).due(lambda _: True))
    assert list(messages)[:2] == ["/clock", "tf"]
    assert {"scan", "camera/image_raw", "odom"} <= set(messages)
    for unstamped in ("/world/markers", "sonar/target", "bumper/pressed", "led/brightness"):
        del messages[unstamped]
    assert {stamp_of(message) for message in messages.values()} == {86_400 * 10**9}


def test_set_pose_leaves_odometry_alone_and_moves_the_world_frame_and_reset_zeroes_it():
    sim = load(cart())
    feed = Feed(sim, 50)
    sim.robot.drive(0.25, 0)
    sim.run(2)
    sim.robot.set_pose(-1, 2, math.pi / 2)
    sim.run(1)
    now = decoded(feed.present(lambda _: True))
    assert (now["odom"].pose.pose.position.x, now["odom"].pose.pose.position.y) == pytest.approx((0.75, 0))
    assert look_up(now["tf"].transforms, "world", "base_footprint")[:2, 3] == pytest.approx([-1, 2.25])
    sim.robot.reset()
    assert decoded(feed.present(lambda _: True))["odom"].pose.pose.position.x == 0


ROVER_JOINTS = ["pan", "left_wheel", "tilt", "right_wheel"]


@pytest.mark.parametrize(
    ("names", "positions", "velocities", "head", "wheels", "warns"),
    [
        (ROVER_JOINTS, [0.5, -0.25], [3, -2], [0.5, -0.25], [3, -2], False),
        (ROVER_JOINTS, [0.5, math.nan, -0.25, math.nan], [math.nan, 3, math.nan, -2], [0.5, -0.25], [3, -2], False),
        (ROVER_JOINTS, [0.5, 0, -0.25, 0], [0, 3, 0, -2], [0.5, -0.25], [3, -2], False),
        (["Pan", "tilt"], [0.5], [], [0.5, 0], [0, 0], True),
        (["pan"], [], [0.25], [0.25, 0], [0, 0], False),
        (["pan"], [9], [], [math.pi / 2, 0], [0, 0], True),
        (["pan", "elbow"], [0.5, 1], [], [0.5, 0], [0, 0], True),
        (["left_wheel"], [], [100], [0, 0], [TOP_SPIN, 0], True),
        (["pan"], [math.inf], [], [0, 0], [0, 0], True),
        (ROVER_JOINTS, [], [], [0, 0], [0, 0], True),
        ([], [1], [1], [0, 0], [0, 0], False),
    ],
)
def test_joint_commands_may_be_short_empty_or_mixed(caplog, names, positions, velocities, head, wheels, warns):
    sim = Simulation.load("rover")
    joint_command(sim, names, positions, velocities)
    sim.run(1)
    states = sim.robot.joint_states
    assert list(states.position[2:]) == pytest.approx(head)
    assert list(states.velocity[:2]) == pytest.approx(wheels)
    assert bool(caplog.records) == warns


def test_a_joint_with_no_drive_follows_joint_commands_until_a_reset():
    sim = load({"parts": [{"name": "Lift", "joint": {"type": "prismatic", "top_speed": 100}}]})
    joint_command(sim, ["lift"], [0.05])
    sim.run(0.2)
    assert sim.robot.get_joint("lift") == pytest.approx(20)
    sim.run(1)
    assert sim.robot.get_joint("Lift") == 50
    sim.robot.reset()
    sim.run(1)
    assert sim.robot.get_joint("Lift") == 0
