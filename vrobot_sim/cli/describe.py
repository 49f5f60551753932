"""Describes a robot or a world: as lines for people, in a file's units, and as data for programs, in SI."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import get_args

import numpy as np
from rich.cells import cell_len

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.drives import ServoSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import Link, home_poses
from vrobot_sim.design.model import Model
from vrobot_sim.design.parts import Part
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.units import ANGLE, LENGTH, Quantity
from vrobot_sim.design.world import WorldSpec

_MOST_OBSTACLES_LISTED = 20


@dataclass(frozen=True)
class _Driving:
    """What the driven wheels can do together, in metres, radians and seconds."""

    wheels: list[str | None]
    track: float
    wheelbase: float
    top_speed: float
    top_turn_rate: float


def _driving(robot: RobotSpec) -> _Driving | None:
    wheels = [robot.links[index] for index in robot.wheelbase.links]
    top_spins = [link.joint.top_speed for link in wheels if link.joint and link.part and link.part.drive]
    if not top_spins:
        return None
    poses = home_poses(robot.links)
    wheelbase, track = np.ptp([poses[index][:2, 3] for index in robot.wheelbase.links], axis=0).tolist()
    forward, _, turn = np.max(np.abs(robot.wheelbase.spin_from_twist.T) / top_spins, axis=1).tolist()
    can_turn = robot.wheelbase.twist_from_spin[2].any()
    return _Driving([link.design_name for link in wheels], track, wheelbase, 1 / forward, 1 / turn if can_turn else 0.0)


def _ros_names(robot: RobotSpec) -> dict[str | None, str]:
    return {link.design_name: link.name for link in robot.links}


def robot_facts(robot: RobotSpec) -> dict[str, object]:
    driving, ros_names = _driving(robot), _ros_names(robot)
    return {
        **_settings(robot),
        "parts": [{**_part_facts(part), "ros_name": ros_names[part.name]} for part in robot.parts],
        "devices": [{**_settings(device), "ros_name": ros_names[device.name]} for device in robot.devices],
        "driving": driving and asdict(driving),
    }


def _part_facts(part: Part) -> dict[str, object]:
    facts = _settings(part) | {"wheel": part.wheel and {"radius": part.wheel_radius}}
    if isinstance(part.drive, ServoSpec) and part.drive.calibration and isinstance(part.joint, MovingJoint):
        rows = [[position, part.joint.dimension.to_si(*value)] for position, value in part.drive.calibration]
        facts["drive"] = _settings(part.drive) | {"calibration": rows}
    return facts


def world_facts(world: WorldSpec) -> dict[str, object]:
    return _settings(world)


def _settings(model: Model) -> dict[str, object]:
    return {key: _as_data(getattr(model, key)) for key in type(model).model_fields}


def _as_data(value: object) -> object:
    if isinstance(value, Model):
        return _settings(value)
    return [_as_data(item) for item in value] if isinstance(value, tuple) else value


def describe_robot(robot: RobotSpec) -> Iterator[str]:
    radius = robot.footprint_radius
    footprint = f"footprint radius {LENGTH.show(radius)}" if radius else "no footprint, so nothing stops it"
    yield f"Robot {robot.name}: {_count(robot.parts, 'part')}, {_count(robot.devices, 'device')}, {footprint}"
    yield f"  {_driving_text(_driving(robot))}"
    ros_names = _ros_names(robot)
    yield from _table(["Part", "ROS name", "Joint", "Drive"], list(_part_rows(robot.links)))
    rows = [
        [each.name, _if_other(ros_names[each.name], each.name), each.type, each.part or "the base", _own_settings(each)]
        for each in robot.devices
    ]
    yield from _table(["Device", "ROS name", "Type", "On", "Settings"], rows)


def _driving_text(driving: _Driving | None) -> str:
    if driving is None:
        return "No driven wheels: the base stays where it is."
    layout = [f"track {_rounded_length(driving.track)}"]
    if round(driving.wheelbase, 6):
        layout.append(f"wheelbase {_rounded_length(driving.wheelbase)}")
    turning = f"{math.degrees(driving.top_turn_rate):.0f} deg/s on the spot" if driving.top_turn_rate else "no turning"
    speeds = f"Top speed {driving.top_speed:.3g} m/s, and {turning}."
    return f"{_count(driving.wheels, 'driven wheel')}, {', '.join(layout)}. {speeds}"


def _part_rows(links: Sequence[Link]) -> Iterator[list[str]]:
    depths: dict[int, int] = {}
    for index, link in enumerate(links):
        if (part := link.part) is not None:
            depths[index] = depths.get(link.parent, -1) + 1
            name = "  " * depths[index] + part.name
            yield [name, _if_other(link.name, part.name), _joint_text(part), _drive_text(part)]


def _joint_text(part: Part) -> str:
    joint = part.joint
    if not isinstance(joint, MovingJoint):
        return joint.type
    words = [f"{joint.type} {_axis_text(joint.axis)}"]
    low, high = joint.limits
    if math.isfinite(low):
        words.append(f"{joint.dimension.from_si(low):g} to {joint.dimension.show(high)}")
    words.append(f"{joint.dimension.show(joint.top_speed)}/s")
    if part.wheel_radius is not None:
        words.append(f"wheel radius {LENGTH.show(part.wheel_radius)}")
    return ", ".join(words)


def _axis_text(axis: Sequence[float]) -> str:
    for letter, component in zip("xyz", axis, strict=True):
        if abs(component) == 1:
            return ("+" if component > 0 else "-") + letter
    return f"[{', '.join(f'{component:.3g}' for component in axis)}]"


def _drive_text(part: Part) -> str:
    if (drive := part.drive) is None:
        return ""
    ports = [port if key == "port" else f"{key} {port}" for key, port in drive.ports.items()]
    board = [f"board {drive.board}"] if drive.board else []
    inverted = ["inverted"] if getattr(drive, "invert", False) else []
    return f"{drive.type} on {', '.join(board + ports + inverted)}"


def _own_settings(device: DeviceSpec) -> str:
    """List what the file sets beyond the keys that every device has."""
    shown = []
    for key, field in type(device).model_fields.items():
        if key in DeviceSpec.model_fields or key not in device.model_fields_set:
            continue
        value = getattr(device, key)
        notes = [*field.metadata, *(note for kind in get_args(field.annotation) for note in get_args(kind))]
        quantity = next((note for note in notes if isinstance(note, Quantity)), None)
        if isinstance(value, bool):
            value = str(value).lower()
        elif quantity is not None and isinstance(value, int | float):
            value = quantity.dimension.show(value)
        shown.append(f"{key} {value}")
    return ", ".join(shown)


def describe_world(world: WorldSpec) -> Iterator[str]:
    floor, start = world.floor, world.start
    walls = f"walls {floor.wall_height:g} m high" if floor.walls else "no walls"
    yield f"World: a floor of {_metres(floor.size, ' x ')}, {walls}, {_count(world.obstacles, 'obstacle')}"
    yield f"  Start at {_metres(start.position)}, heading {ANGLE.show(start.heading)}. {world.rate:g} steps a second."
    rows = [
        [each.name or "(no name)", each.type, _metres(each.position), _metres(each.size, " x ")]
        for each in world.obstacles[:_MOST_OBSTACLES_LISTED]
    ]
    yield from _table(["Obstacle", "Type", "Position", "Size"], rows)
    if unlisted := len(world.obstacles) - len(rows):
        yield f"  ... and {unlisted:,} more."


def _metres(values: Sequence[float], between: str = ", ") -> str:
    return between.join(f"{value:g}" for value in values) + " m"


def _rounded_length(metres: float) -> str:
    return LENGTH.show(round(metres, 4))


def _count(things: Sequence[object], noun: str) -> str:
    return f"{len(things):,} {noun}{'' if len(things) == 1 else 's'}"


def _if_other(ros_name: str, name: str) -> str:
    return "" if ros_name == name else ros_name


def _table(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    """Line up the columns that hold something. Lines are never wrapped, so that they can be searched."""
    if not rows:
        return
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    yield ""
    for row in zip(*columns, strict=True):
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield f"  {'  '.join(cells)}".rstrip()
