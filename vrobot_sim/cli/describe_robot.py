"""A robot or an assembly as lines for people, in a file's units."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from vrobot_sim.cli.findings import Driving, ros_names, uses_in
from vrobot_sim.cli.tables import mesh_cells, short_table, table
from vrobot_sim.design.assemblies import Assembly, AssemblyFile, AssemblyUse
from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import parents_first
from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import Model
from vrobot_sim.design.odometry import OdometrySpec
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewiring import ports_of
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.tree import Tree
from vrobot_sim.design.units import ANGLE, LENGTH, PERCENT, Dimension, Quantity
from vrobot_sim.errors import counted


def describe_robot(robot: RobotSpec, driving: Driving | None) -> Iterator[str]:
    yield f"Robot {robot.name}: {_counts(robot.tree)}, {_footprint_text(robot)}"
    yield f"  {_driving_text(driving)}"
    limits = [f"{robot.max_acceleration:g} m/s²"] if robot.max_acceleration else []
    limits += [f"{math.degrees(robot.max_turn_acceleration):g} deg/s²"] if robot.max_turn_acceleration else []
    if limits:
        yield f"  It accelerates at up to {' and '.join(limits)}."
    if robot.odometry.from_wheels:
        yield f"  {_odometry_text(robot.odometry)}"
    yield from _contents(robot, ros_names(robot))


def describe_assembly(assembly: Assembly) -> Iterator[str]:
    yield f"Assembly: {_counts(assembly.tree)}"
    yield from _contents(assembly, {})


def _counts(tree: Tree) -> str:
    parts = [origin for origin in tree.part_origins if not origin.freedom and not origin.is_assembly]
    return f"{counted(len(parts), 'part')}, {counted(len(tree.devices), 'device')}"


def _footprint_text(robot: RobotSpec) -> str:
    if robot.footprint:
        length, width = (max(values) - min(values) for values in zip(*robot.footprint, strict=True))
        return f"a footprint of {len(robot.footprint)} corners, {LENGTH.from_si(length):g} x {_rounded_length(width)}"
    radius = robot.footprint_radius
    return f"footprint radius {LENGTH.show(radius)}" if radius else "no footprint, so nothing stops it"


def _driving_text(driving: Driving | None) -> str:
    if driving is None:
        return "No driven wheels: the base stays where it is."
    layout = [counted(len(driving.wheels), "driven wheel"), f"track {_rounded_length(driving.track)}"]
    if round(driving.wheelbase, 6):
        layout.append(f"wheelbase {_rounded_length(driving.wheelbase)}")
    sideways = f", {driving.top_sideways_speed:.3g} m/s sideways" if driving.top_sideways_speed else ""
    turning = f"{math.degrees(driving.top_turn_rate):.0f} deg/s on the spot" if driving.top_turn_rate else "no turning"
    if driving.turning_radius:
        turning = f"a turning radius of {_rounded_length(driving.turning_radius)}"
    speeds = f"Top speed {driving.top_speed:.3g} m/s{sideways}, and {turning}."
    return f"{driving.kind.replace('_', '-').capitalize()} drive: {', '.join(layout)}. {speeds}"


def _odometry_text(odometry: OdometrySpec) -> str:
    errors = [("slip", odometry.slip), ("scale error", odometry.scale_error), *odometry.wheel_errors.items()]
    shown = [f"{name} {PERCENT.show(error)}" for name, error in errors if error]
    return f"Odometry comes from the wheels{': ' if shown else ''}{', '.join(shown)}."


def _contents(design: RobotSpec | Assembly, in_ros: Mapping[str, str]) -> Iterator[str]:
    def ros_name(name: str) -> str:
        return "" if in_ros.get(name) == name else in_ros.get(name, "")

    uses = [[name, _file_text(use), _use_text(use)] for name, use in uses_in(design)]
    yield from table(["Assembly", "From", "Changes"], uses)
    parts = [
        [shown, ros_name(part.name), _joint_name(part), joint, _drive_text(part)]
        for shown, part, joint in _outline(design.tree)
    ]
    yield from table(["Part", "ROS name", "Joint name", "Joint", "Drive"], parts)
    meshes = [
        [*mesh_cells(shape), " x ".join(f"{LENGTH.from_si(side):.4g}" for side in shape.size) + " mm", part.name]
        for part in design.tree.parts
        for shape in part.all_shapes
        if isinstance(shape, MeshSettings)
    ]
    yield from short_table(["Mesh", "Triangles", "Size", "On"], meshes)
    root = "the base" if isinstance(design, RobotSpec) else "its frame"
    devices = [
        [each.name, ros_name(each.name), each.type, each.part or root, _wiring_text(each), _own_settings(each)]
        for each in design.tree.devices
    ]
    yield from table(["Device", "ROS name", "Type", "On", "Port", "Settings"], devices)


def _joint_name(part: Part) -> str:
    return part.joint_name or "" if isinstance(part.joint, MovingJoint) else ""


def _file_text(use: AssemblyUse) -> str:
    return use.use.path if isinstance(use.use, AssemblyFile) else "(inline)"


def _use_text(use: AssemblyUse) -> str:
    changes = [
        use.mirror and "mirrored",
        use.invert_motors and "motors inverted",
        *(f"{old} to {new}" for old, new in use.ports.items()),
        use.port_offset and f"{'other ' if use.ports else ''}ports {use.port_offset:+}",
        use.first_board and f"boards +{use.first_board}",
    ]
    return ", ".join(str(change) for change in changes if change)


def _outline(tree: Tree) -> Iterator[tuple[str, Part, str]]:
    """Yield each part's name, indented by its depth, the part, and the text for its joint."""
    origins = dict(zip(tree.names, tree.part_origins, strict=False))
    depths: dict[str | None, int] = {None: -1}
    for part in parents_first(tree.parts):
        depths[part.name] = depths[part.parent] + 1
        joint = "assembly" if origins[part.name].is_assembly else _joint_text(part)
        if compound := origins[part.name].compound:
            joint = f"{compound}: {joint}"
        yield "  " * depths[part.name] + part.name, part, joint


def _joint_text(part: Part) -> str:
    joint = part.joint
    if not isinstance(joint, MovingJoint):
        return joint.type
    words = [f"{joint.type} {_axis_text(joint.axis)}"]
    low, high = joint.limits
    if math.isfinite(low):
        words.append(f"{joint.dimension.from_si(low):g} to {_brief(high, joint.dimension)}")
    if joint.mimic is None:
        words.append(f"{_brief(joint.top_speed, joint.dimension)}/s")
    if part.wheel is not None and part.wheel_radius is not None:
        kind = "" if part.wheel.type == "plain" else f"{part.wheel.type} "
        words.append(f"{kind}wheel radius {LENGTH.show(part.wheel_radius)}")
        if part.wheel.roller_angle is not None:
            words.append(f"rollers at {ANGLE.show(part.wheel.roller_angle)}")
    return ", ".join(words)


def _axis_text(axis: Sequence[float]) -> str:
    for letter, component in zip("xyz", axis, strict=True):
        if abs(component) == 1:
            return ("+" if component > 0 else "-") + letter
    return f"[{', '.join(f'{component:.3g}' for component in axis)}]"


def _drive_text(part: Part) -> str:
    if isinstance(joint := part.joint, MovingJoint) and joint.mimic:
        offset = joint.dimension.to_si(*joint.mimic.offset)
        added = f" {'+' if offset > 0 else '-'} {joint.dimension.show(abs(offset))}" if offset else ""
        return f"mimics {joint.mimic.part} x {joint.mimic.multiplier:g}{added}"
    if (drive := part.drive) is None:
        return ""
    return f"{drive.type} on {_wiring_text(drive)}{', inverted' if getattr(drive, 'invert', False) else ''}"


def _wiring_text(wired: Model) -> str:
    ports = ports_of(wired)
    keys = {value: f"{key} " for key, value in wired if value in ports and key not in ("port", "name", "part")}
    board = [f"board {number}"] if ports and (number := getattr(wired, "board", 0)) else []
    return ", ".join(board + [keys.get(port, "") + port for port in ports])


def _own_settings(device: DeviceSpec) -> str:
    """List what the file sets beyond what has a column, and where the device is."""
    wiring = [key for key, value in device if key == "board" or value in ports_of(device)]
    return _settings_text(device, ["name", "type", "part", "position", "rotation", "frame", *wiring])


def _settings_text(model: Model, left_out: Sequence[str] = ()) -> str:
    return ", ".join(
        f"{key} {_value_text(getattr(model, key), _quantity_in(field.rebuild_annotation()))}"
        for key, field in type(model).model_fields.items()
        if key in model.model_fields_set and key not in left_out
    )


def _quantity_in(kind: object) -> Quantity | None:
    return kind if isinstance(kind, Quantity) else next(filter(None, map(_quantity_in, get_args(kind))), None)


def _value_text(value: object, quantity: Quantity | None) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | float() if quantity:
            return _brief(value, quantity.dimension)
        case (str() as only,):
            return only
        case tuple():
            return f"[{', '.join(_value_text(item, quantity) for item in value)}]"
        case dict():
            return "{" + ", ".join(f"{key}: {_value_text(item, quantity)}" for key, item in value.items()) + "}"
        case Model():
            return "{" + _settings_text(value) + "}"
    return str(value)


def _brief(value: float, dimension: Dimension) -> str:
    return f"{dimension.from_si(value):g} {dimension.bare_unit}".rstrip()


def _rounded_length(metres: float) -> str:
    return LENGTH.show(round(metres, 4))
