"""Makes a robot's URDF one that Gazebo runs."""

from xml.etree.ElementTree import Element, SubElement

from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.export.gazebo.drives import NoPluginError, drive_plugin
from vrobot_sim.export.gazebo.elements import Tags, fill
from vrobot_sim.export.gazebo.masses import add_inertial
from vrobot_sim.export.gazebo.sensors import add_sensors, lost_topics


def add_gazebo_tags(root: Element, robot: RobotSpec) -> list[str]:
    """Add to the URDF of a robot. Return sentences on what it cannot hold."""
    for element, link in zip(root.findall("link"), robot.links, strict=True):
        if link.joint or (link.part and link.part.all_shapes):
            add_inertial(element, link.part.all_shapes if link.part else ())
    notes = []
    gazebo = SubElement(root, "gazebo")
    _add_plugin(gazebo, "joint-state-publisher", {"topic": "joint_states"})
    try:
        if robot.wheelbase.wheels:
            name, tags = drive_plugin(robot)
            frames = {"topic": "cmd_vel", "odom_topic": "odom", "tf_topic": "tf", "frame_id": "odom"}
            _add_plugin(gazebo, name, {**tags, **frames, "child_frame_id": robot.links[0].name})
    except NoPluginError as need:
        notes.append(f"Gazebo has no drive plugin for these wheels, so the URDF names none. It needs {need}.")
    if left_out := list(add_sensors(root, robot)):
        notes.append(f"URDF has only the frames of: {', '.join(left_out)}.")
    if lost := lost_topics(root, robot):
        notes.append(f"Gazebo has one name for each topic, so these are left out: {', '.join(lost)}.")
    if renamed := _tell_joints_from_links(root):
        notes.append(f"Gazebo refuses a joint with the name of a link, so these are renamed: {', '.join(renamed)}.")
    return notes


def _tell_joints_from_links(root: Element) -> list[str]:
    """Return the new names of the joints that move, which are those that users command."""
    links = {link.attrib["name"] for link in root.findall("link")}
    taken, names = links | {joint.attrib["name"] for joint in root.findall("joint")}, {}
    for joint in root.findall("joint"):
        name = old = joint.attrib["name"]
        while old in links and name in taken:
            name += "_joint"
        taken.add(name)
        joint.attrib["name"] = names[old] = name
    for mimic in root.iterfind("joint/mimic"):
        mimic.set("joint", names[mimic.attrib["joint"]])
    for setting in root.iterfind("gazebo/plugin/*"):
        if setting.tag.endswith("_joint"):
            setting.text = names[str(setting.text)]
    moving = {joint.attrib["name"] for joint in root.findall("joint") if joint.get("type") != "fixed"}
    return [f"{old} to {new}" for old, new in names.items() if old != new and new in moving]


def _add_plugin(gazebo: Element, name: str, tags: Tags) -> None:
    class_name = name.title().replace("-", "")
    fill(SubElement(gazebo, "plugin", filename=f"gz-sim-{name}-system", name=f"gz::sim::systems::{class_name}"), tags)
