"""Turns a URDF or xacro file into the data of a robot."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from vrobot_sim.design.links import BASE_FOOTPRINT
from vrobot_sim.design.units import ACCELERATION, TURN_ACCELERATION
from vrobot_sim.design.urdf.description import describe
from vrobot_sim.design.urdf.drive import DriveFinder
from vrobot_sim.design.urdf.geometry import Geometry
from vrobot_sim.design.urdf.hull import footprint_of
from vrobot_sim.design.urdf.interfaces import read_interfaces
from vrobot_sim.design.urdf.notes import Imported, Notes
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.urdf.parts import PartMaker, stand_in_wheels
from vrobot_sim.design.urdf.plugins import TopicNames, is_a, label
from vrobot_sim.design.urdf.rolling import Wheel, WheelFinder
from vrobot_sim.design.urdf.sensors import SensorMaker
from vrobot_sim.design.urdf.skeleton import read_skeleton
from vrobot_sim.design.urdf.source import Source, read_source
from vrobot_sim.design.urdf.standing import anchor_of, stand
from vrobot_sim.design.urdf.stated_drive import StatedDrive, stated_drive
from vrobot_sim.design.urdf.vocabulary import unknown_in
from vrobot_sim.design.urdf.writing import Data, given, quantity
from vrobot_sim.design.visuals import move

_DONE_ANYWAY = ("jointstatepublisher", "sensorssystem", "systems::sensors", "imusystem", "systems::imu")
_PHYSICS = {"link/inertial": "mass and inertia", "joint/dynamics": "damping and friction", "transmission": "gearing"}


def import_urdf(
    path: Path, text: str, options: UrdfOptions, apply_acceleration_limits: bool, radii: Mapping[str, float]
) -> tuple[Data, Imported]:
    """Return what goes under `robot:` in a design, and what a design has no keys for.

    `radii` are those that a wrapper gives to wheels, by the name of the link or the joint. The robot stands on them.
    """
    source = read_source(path, text, options)
    notes, skeleton = source.notes, read_skeleton(source)
    geometry, interfaces, stated = Geometry(source, skeleton), read_interfaces(source), stated_drive(source)
    moving = sum(joint.moves for joint in skeleton.joints.values())
    meshes = len(set(filter(None, geometry.files.values())))
    notes.add("read", f"Links: {len(skeleton.links)}. Joints that move: {moving}. Mesh files: {meshes}.")

    anchor = anchor_of(skeleton)
    finder = WheelFinder(skeleton, geometry, skeleton.from_root(anchor), notes)
    drive = DriveFinder(source, skeleton, finder, stated, interfaces).find(may_reverse=anchor != BASE_FOOTPRINT)
    floor = min((_bottom(wheel, radii) for wheel in drive.driven), default=None)
    if floor is None and (stated := stated or finder.fixed_wheels()):
        floor = lowest if math.isfinite(lowest := finder.lowest(list(skeleton.links))) else 0.0
    standing = stand(skeleton, floor, drive.heading, notes)
    parts = PartMaker(standing, drive, interfaces, stated.most_steering if stated else None).make(geometry, notes)

    # An arm reaches over things, so only its foot is in their way.
    solid = [joint.child for joint in standing.joints] if floor is not None else skeleton.fixed_to(skeleton.root)
    footprint = footprint_of(move(geometry.points(solid), standing.floor_from_root))
    if footprint is None:
        notes.add("guessed", "It has no shape to take a footprint from, and gets the usual circle.")
    else:
        covered = "its foot" if floor is None else "all its links, with the joints at 0"
        notes.add("guessed", f"The footprint is the hull of {covered}.")
    if floor is None:
        notes.add("guessed", "It has no wheels, so its base is fixed. Its joints obey joint_commands.")
    elif stated and not drive.driven:
        notes.add("guessed", f"It has no wheels that turn, and gets unseen ones for {stated.source}.")
        half_track = stated.separation * 500 if stated.separation else max(abs(y) for _, y in footprint or [[0, 100]])
        parts += stand_in_wheels(stated.kind, half_track, {*skeleton.links, *skeleton.joints})

    topics = TopicNames(notes)
    robot = {"name": source.root.get("name") or path.name.partition(".")[0] or None, "footprint": footprint}
    robot |= _drive_settings(stated, topics, apply_acceleration_limits, notes) if stated else {}
    sensors = SensorMaker(source, skeleton, standing, topics)
    devices = sensors.make()
    _note_the_rest(source, [*sensors.plugins, stated.plugin if stated else None])
    description = None if standing.renamed else describe(source, geometry.files)
    imported = Imported(path, description, notes.all(), tuple(source.packages.used))
    return given(robot) | {"parts": parts, "devices": devices}, imported


def _bottom(wheel: Wheel, radii: Mapping[str, float]) -> float:
    return float(wheel.centre[2]) - radii.get(wheel.joint.child, radii.get(wheel.joint.name, wheel.radius))


def _drive_settings(stated: StatedDrive, names: TopicNames, apply_limits: bool, notes: Notes) -> Data:
    wanted = {"cmd_vel": stated.cmd_vel, "odom": stated.odom}
    topics = given({usual: names.claim(further, stated.source, usual) for usual, further in wanted.items()})
    for usual, further in topics.items():
        notes.add("read", f"Further names for {usual}: {{}}.", *([further] if isinstance(further, str) else further))
    if stated.limits_speed:
        notes.add("ignored", f"The speed limits of {stated.source}. Only those of the wheels' joints apply.")
    limits = {}
    for key, value, dimension, unit in (
        ("max_acceleration", stated.acceleration, ACCELERATION, "m/s²"),
        ("max_turn_acceleration", stated.turn_acceleration, TURN_ACCELERATION, "rad/s²"),
    ):
        if value and apply_limits:
            limits[key] = quantity(value, dimension)
            notes.add("read", "Acceleration limits: {}.", f"{value:g} {unit}")
        elif value:
            advice = "To obey them, wrap the file with apply_acceleration_limits: true."
            notes.add("ignored", f"Acceleration limits: {{}}. {advice}", f"{value:g} {unit}")
    return limits | {"topics": topics}


def _note_the_rest(source: Source, plugins_read: Sequence[Element | None]) -> None:
    for plugin in source.plugins:
        if plugin not in plugins_read and not is_a(plugin, *_DONE_ANYWAY):
            source.notes.add("ignored", "Plugins: {}.", label(plugin))
    if source.root.find("ros2_control") is not None:
        source.notes.add("ignored", "The hardware of <ros2_control>. No controller is started.")
    for path, subject in _PHYSICS.items():
        if source.root.find(path) is not None:
            source.notes.add("ignored", "Physics: {}.", subject)
    for kind, words in unknown_in(source.root):
        source.notes.add("ignored", f"Unknown {kind}: {{}}.", words)
