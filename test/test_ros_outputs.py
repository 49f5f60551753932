"""What a real rclpy client reads from a simulator in another process, while the robot drives in circles."""

import io
import json
import math
from itertools import pairwise

import numpy as np
import pytest
import yourdfpy

from ros_probe import look_up, matrix, probing, stamp_of

HALF_ROOM = np.array([2.5, 1.5])
DESIGN = {
    "vrobot": 1,
    "robot": {
        "name": "probe bot",
        "parts": [
            *(
                {
                    "name": name,
                    "joint": {"type": "continuous", "position": [0, y, 40], "axis": "+y", "top_speed": 720},
                    "drive": {"type": "continuous_servo", "port": port},
                    "wheel": {"radius": 40},
                }
                for name, y, port in (("Left Wheel", 85, "D0"), ("Right Wheel", -85, "D1"))
            ),
            {
                "name": "Turret",
                "joint": {"type": "continuous", "position": [30, 10, 100], "rotation": [0, 0, 25], "top_speed": 100},
                "shape": {"type": "box", "size": [600, 40, 200]},
                "drive": {"type": "continuous_servo", "port": "D2"},
            },
            {
                "name": "Lift",
                "parent": "Turret",
                "joint": {"type": "prismatic", "rotation": [20, 10, 0], "axis": [0, 1, 1], "home": 30},
            },
        ],
        "devices": [
            {"name": "Lidar", "type": "lidar", "part": "Turret", "position": [20, 0, 50], "rotation": [0, 0, 70]},
            {"name": "Short Lidar", "type": "lidar", "position": [0, 0, 300], "angle": 270, "beams": 541, "rate": 7}
            | {"max_range": 1600, "no_echo": 1590},
            {"name": "Near Lidar", "type": "lidar", "position": [0, 0, 300], "min_range": 1700, "max_range": 2300},
            {"name": "Eye", "type": "camera", "part": "Turret", "position": [0, 0, 300], "rotation": [0, 5, 0]}
            | {"width": 80, "height": 60, "fov": 85, "depth": True},
        ],
    },
    "world": {
        "floor": {"size": ["5 m", "3 m"], "wall_height": "5 m"},
        "start": {"position": [400, -200], "heading": 50},
    },
}
TOPICS = {
    "/clock": "rosgraph_msgs/msg/Clock",
    "/tf": "tf2_msgs/msg/TFMessage",
    "/joint_states": "sensor_msgs/msg/JointState",
    "/odom": "nav_msgs/msg/Odometry",
    "/ground_truth": "nav_msgs/msg/Odometry",
    "/scan": "sensor_msgs/msg/LaserScan",
    "/short_lidar/scan": "sensor_msgs/msg/LaserScan",
    "/near_lidar/scan": "sensor_msgs/msg/LaserScan",
    "/eye/image_raw": "sensor_msgs/msg/Image",
    "/eye/depth/image_raw": "sensor_msgs/msg/Image",
    "/eye/camera_info": "sensor_msgs/msg/CameraInfo",
    "/eye/depth/camera_info": "sensor_msgs/msg/CameraInfo",
}
LATCHED = {
    "/tf_static": "tf2_msgs/msg/TFMessage",
    "/robot_description": "std_msgs/msg/String",
    "/world/markers": "visualization_msgs/msg/MarkerArray",
}


@pytest.fixture(scope="module")
def probe(module_ros_env, tmp_path_factory):
    design = tmp_path_factory.mktemp("design") / "probe bot.json"
    design.write_text(json.dumps(DESIGN))
    with probing(module_ros_env, design, "--cmd-vel-timeout", "0", "--speed", "0.5") as probe:
        yield probe


@pytest.fixture(scope="module")
def heard(probe):
    """1.5 s of every topic, by stamp."""
    for topic, type_name in TOPICS.items():
        probe.listen(topic, type_name)
    for topic, type_name in LATCHED.items():
        probe.listen(topic, type_name, latched=True)
    probe.publisher("/servo", "vrobot_msgs/msg/Servo")(port="D2", position=180.0)
    drive = probe.publisher("/joint_commands", "sensor_msgs/msg/JointState")
    drive(name=["left_wheel", "right_wheel"], velocity=[(0.2 - 1.5 * 0.085) / 0.04, (0.2 + 1.5 * 0.085) / 0.04])
    probe.until(lambda: all(probe.heard["/joint_states"][-1].velocity[:3]))
    start = stamp_of(probe.after(probe.heard["/tf"], 0.2))
    end = start + 1_500_000_000
    probe.until(lambda: all(stamp_of(probe.heard[topic][-1]) > end for topic in TOPICS))
    return {
        topic: {stamp_of(message): message for message in probe.heard[topic] if start < stamp_of(message) <= end}
        for topic in TOPICS
    } | {topic: probe.heard[topic][0] for topic in LATCHED}


def pose(heard, stamp, target, source):
    return look_up([*heard["/tf"][stamp].transforms, *heard["/tf_static"].transforms], target, source)


def off_the_room(points):
    """Return how far each point is from the nearest wall or the floor."""
    return np.minimum(np.abs(np.abs(points[:, :2]) - HALF_ROOM).min(axis=1), np.abs(points[:, 2]))


def test_streams_are_stamped_at_the_first_step_at_or_after_each_period(heard):
    for topic, rate in (("/scan", 10), ("/short_lidar/scan", 7), ("/eye/image_raw", 15)):
        stamps = list(heard[topic])
        first = stamps[0] * rate // 10**9
        assert stamps == [-(-100 * k // rate) * 10**7 for k in range(first, first + len(stamps))]
        assert len(stamps) >= int(1.5 * rate)


def test_clock_tf_odometry_and_joints_come_at_50_hz_and_at_every_sensor_stamp(heard):
    stamps = set(heard["/clock"])
    sensors = set().union(*(heard[topic] for topic in TOPICS if topic.endswith(("scan", "raw"))))
    assert stamps == sensors | {
        stamp for stamp in range(min(stamps), max(stamps) + 1, 10**7) if stamp % (2 * 10**7) == 0
    }
    for topic in ("/tf", "/odom", "/ground_truth", "/joint_states"):
        assert set(heard[topic]) == stamps


def test_a_scan_placed_by_the_tf_of_its_stamp_lies_on_the_walls_while_everything_spins(heard):
    for stamp, scan in heard["/scan"].items():
        bearings = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
        ranges = np.array(scan.ranges)
        in_lidar = np.array([ranges * np.cos(bearings), ranges * np.sin(bearings), 0 * ranges, np.ones_like(ranges)])
        in_world = (pose(heard, stamp, "world", scan.header.frame_id) @ in_lidar).T
        assert np.abs(np.abs(in_world[:, :2]) - HALF_ROOM).min(axis=1).max() < 1e-5


@pytest.mark.parametrize(("topic", "beams", "first"), [("/scan", 360, -180), ("/short_lidar/scan", 541, -135)])
def test_a_scan_header_implies_its_own_count_of_beams(heard, topic, beams, first):
    scan = next(iter(heard[topic].values()))
    assert len(scan.ranges) == beams == round((scan.angle_max - scan.angle_min) / scan.angle_increment) + 1
    assert scan.angle_min == pytest.approx(math.radians(first))
    assert scan.time_increment == 0
    assert not scan.intensities


def test_ranges_follow_rep_117_unless_a_no_echo_value_is_set(heard):
    near = np.concatenate([scan.ranges for scan in heard["/near_lidar/scan"].values()])
    assert np.isposinf(near).any()
    assert np.isneginf(near).any()
    assert 1.7 - 1e-6 <= near[np.isfinite(near)].min() < near[np.isfinite(near)].max() <= 2.3 + 1e-6
    short = np.concatenate([scan.ranges for scan in heard["/short_lidar/scan"].values()])
    assert np.isfinite(short).all()
    assert np.mean(short == np.float32(1.59)) > 0.3


def test_depth_projected_by_camera_info_and_tf_lies_on_the_walls_and_floor(heard):
    for stamp, image in heard["/eye/depth/image_raw"].items():
        info = heard["/eye/depth/camera_info"][stamp]
        assert info == heard["/eye/camera_info"][stamp]
        assert (image.encoding, image.step, image.header.frame_id) == ("32FC1", 320, "eye_optical")
        assert (info.width, info.height, info.header.frame_id) == (80, 60, "eye_optical")
        depth = np.frombuffer(image.data, np.float32)
        rows, columns = np.divmod(np.arange(80 * 60), 80)
        rays = np.linalg.inv(info.k.reshape(3, 3)) @ np.array([columns, rows, np.ones(80 * 60)])
        in_world = (pose(heard, stamp, "world", "eye_optical") @ np.vstack([rays * depth, np.ones(80 * 60)])).T
        assert off_the_room(in_world).max() < 1e-4
        assert np.array_equal(info.p.reshape(3, 4), np.hstack([info.k.reshape(3, 3), np.zeros((3, 1))]))


def test_a_colour_image_is_rgb8_with_the_floor_at_the_bottom(heard):
    image = next(iter(heard["/eye/image_raw"].values()))
    assert (image.encoding, image.step, image.header.frame_id) == ("rgb8", 240, "eye_optical")
    pixels = np.frombuffer(image.data, np.uint8).reshape(60, 80, 3).astype(int)
    assert np.ptp(pixels[-1, 40]) <= 1  # grey
    assert pixels[0, 40, 0] > pixels[0, 40, 2]  # a warm wall


def test_the_twist_of_odometry_is_in_the_body_frame_at_every_heading(heard):
    for odometry in [*heard["/odom"].values(), *heard["/ground_truth"].values()]:
        twist = odometry.twist.twist
        assert (twist.linear.x, twist.linear.y, twist.angular.z) == pytest.approx((0.2, 0, 1.5), abs=1e-9)


@pytest.mark.parametrize(("topic", "frame"), [("/odom", "odom"), ("/ground_truth", "world")])
def test_odometry_names_frames_of_tf_and_agrees_with_it(heard, topic, frame):
    for stamp, odometry in heard[topic].items():
        assert (odometry.header.frame_id, odometry.child_frame_id) == (frame, "base_footprint")
        reported = matrix(odometry.pose.pose.position, odometry.pose.pose.orientation)
        assert reported == pytest.approx(pose(heard, stamp, frame, "base_footprint"), abs=1e-12)


def test_odom_is_where_the_robot_started(heard):
    world_from_odom = pose(heard, max(heard["/tf"]), "world", "odom")
    assert world_from_odom[:2, 3] == pytest.approx([0.4, -0.2], abs=1e-9)
    assert math.atan2(world_from_odom[1, 0], world_from_odom[0, 0]) == pytest.approx(math.radians(50), abs=1e-9)


def test_the_description_with_the_joint_states_gives_the_same_frames_as_tf(heard):
    urdf = yourdfpy.URDF.load(io.StringIO(heard["/robot_description"].data), load_meshes=False)
    assert {"base_link", "left_wheel", "lift", "eye", "eye_optical", "short_lidar"} <= set(urdf.link_map)
    for stamp, states in list(heard["/joint_states"].items())[::10]:
        urdf.update_cfg(dict(zip(states.name, states.position, strict=True)))
        for link in urdf.link_map:
            expected = urdf.get_transform(link, "base_footprint")
            assert pose(heard, stamp, "base_footprint", link) == pytest.approx(expected, abs=1e-9)


def test_joint_angles_are_unwrapped_and_follow_their_velocities(heard):
    for before, after in pairwise(heard["/joint_states"].values()):
        seconds = (stamp_of(after) - stamp_of(before)) / 1e9
        assert np.subtract(after.position, before.position) == pytest.approx(np.multiply(after.velocity, seconds))
    assert after.position[1] > math.tau


def test_each_frame_has_one_parent_from_one_topic(heard):
    edges = [*next(iter(heard["/tf"].values())).transforms, *heard["/tf_static"].transforms]
    children = [edge.child_frame_id for edge in edges]
    assert len(children) == len(set(children))
    assert {edge.header.frame_id for edge in edges} - set(children) == {"odom"}


def test_the_markers_are_the_floor_and_the_walls(heard):
    clearing, *markers = heard["/world/markers"].markers
    assert clearing.action == clearing.DELETEALL
    assert [marker.ns for marker in markers] == ["floor", *["walls"] * 4]
    assert {marker.header.frame_id for marker in markers} == {"world"}
    assert markers[1].pose.position.x - markers[1].scale.x / 2 == pytest.approx(2.5)


def test_every_topic_has_one_reliable_publisher(probe, heard):
    from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

    for topic in [*TOPICS, *LATCHED]:
        (publisher,) = probe.node.get_publishers_info_by_topic(topic)
        assert publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
        assert (publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL) == (topic in LATCHED)
