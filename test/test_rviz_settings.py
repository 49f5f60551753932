"""rviz would find what its settings name. A subscriber is made for each display, as rviz makes it."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from ros_probe import probing, ros_type
from vrobot_sim import Simulation

FILES = sorted((Path(__file__).parents[1] / "config" / "rviz").glob("*.rviz"))
TYPES = {
    "Image": "sensor_msgs/msg/Image",
    "LaserScan": "sensor_msgs/msg/LaserScan",
    "MarkerArray": "visualization_msgs/msg/MarkerArray",
    "Odometry": "nav_msgs/msg/Odometry",
    "RobotModel": "std_msgs/msg/String",
}
OF_THE_STACKS = {
    "sim": set(),
    "slam": {"map", "slam_toolbox/graph_visualization"},
    "nav2": {
        *("map", "plan", "particle_cloud"),
        *("global_costmap/costmap", "local_costmap/costmap", "local_costmap/published_footprint"),
    },
}
CELL = FILES[0].with_stem("cell")
each_file = pytest.mark.parametrize("file", [file for file in FILES if file != CELL], ids=lambda file: file.stem)


def settings(file):
    return YAML(typ="safe").load(file)["Visualization Manager"]


def topics(entries):
    """Return the class and the topic's settings of each display or tool that has a topic, by the topic's name."""
    found = [(entry["Class"].split("/")[1], entry.get("Topic") or entry.get("Description Topic")) for entry in entries]
    return {topic["Value"]: (kind, topic) for kind, topic in found if topic}


def qos_of(topic):
    from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

    reliabilities = {"Reliable": ReliabilityPolicy.RELIABLE, "Best Effort": ReliabilityPolicy.BEST_EFFORT}
    durabilities = {"Volatile": DurabilityPolicy.VOLATILE, "Transient Local": DurabilityPolicy.TRANSIENT_LOCAL}
    return QoSProfile(
        depth=topic["Depth"],
        reliability=reliabilities[topic["Reliability Policy"]],
        durability=durabilities[topic["Durability Policy"]],
    )


@pytest.fixture(scope="module")
def probe(module_ros_env):
    with probing(module_ros_env, "rover") as probe:
        probe.ask("/sim/add_robot", design="rover", name="scout", pose=[0.0, 1.0])
        yield probe


def test_there_are_settings_for_each_launch_file():
    assert {file.stem for file in FILES} == {*OF_THE_STACKS, "cell"}


def test_the_cell_shows_what_the_simulator_does_and_frames_that_the_arm_has():
    displays, usual = settings(CELL)["Displays"], topics(settings(CELL.with_stem("sim"))["Displays"])
    assert topics(displays) == {name: usual[name] for name in ("/world/markers", "robot_description")}
    arm = Simulation.load("ur5e", world="cell").robot
    base, tool = (arm.get_frame(each["Reference Frame"])[:3, 3] for each in displays if "Reference Frame" in each)
    assert tool - base == pytest.approx(arm.arm.state.tool_pose[:3])


@each_file
def test_only_the_worlds_markers_stay_outside_a_robots_namespace(file):
    named = topics(settings(file)["Displays"] + settings(file)["Tools"])
    assert [name for name in named if name.startswith("/")] == ["/world/markers"]
    assert (named["goal_pose"][0], named["initialpose"][0]) == ("SetGoal", "SetInitialPose")
    assert OF_THE_STACKS[file.stem] <= set(named)


@each_file
@pytest.mark.parametrize("namespace", ["", "/scout"])
def test_each_display_of_the_simulators_topics_gets_a_message(probe, file, namespace):
    ours = {
        name: each for name, each in topics(settings(file)["Displays"]).items() if name not in OF_THE_STACKS[file.stem]
    }
    assert {kind for kind, _ in ours.values()} == set(TYPES)
    heard = {name: [] for name in ours}
    subscriptions = [
        probe.node.create_subscription(
            ros_type(TYPES[kind]), name if name[0] == "/" else f"{namespace}/{name}", heard[name].append, qos_of(topic)
        )
        for name, (kind, topic) in ours.items()
    ]
    probe.until(lambda: all(heard.values()), patience=60)
    for subscription in subscriptions:
        probe.node.destroy_subscription(subscription)


@pytest.mark.parametrize("name", ["slam", "nav2"])
def test_the_floor_is_kept_from_hiding_the_map(probe, name):
    (world,) = (each for each in settings(FILES[0].with_stem(name))["Displays"] if each["Name"] == "True world")
    assert world["Namespaces"] == {"floor": False}
    messages = probe.listen(world["Topic"]["Value"], TYPES["MarkerArray"], latched=True)
    probe.until(lambda: any(marker.ns == "floor" for message in messages for marker in message.markers))
