"""What a condition can read, and the unit and the range of each."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.units import ACCELERATION, ANGLE, LENGTH, PLAIN, SPEED, TURN_SPEED, Dimension
from vrobot_sim.errors import suggest
from vrobot_sim.regression.scenarios.format.conditions import Condition
from vrobot_sim.regression.scenarios.format.values import DUTY
from vrobot_sim.regression.scenarios.judging.surroundings import Surroundings
from vrobot_sim.sim.board import Board
from vrobot_sim.sim.body import beside
from vrobot_sim.sim.devices.base import DistanceSensor
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.results import FULL_ANALOG
from vrobot_sim.sim.robot import Robot

Value = float | bool | str

_ANY, _NOT_NEGATIVE = (-math.inf, math.inf), (0.0, math.inf)
_FIELD_UNITS = {
    **dict.fromkeys(("distance", "x", "y", "z", "altitude"), LENGTH),
    "angular_velocity": TURN_SPEED,
    "linear_acceleration": ACCELERATION,
    **dict.fromkeys(("roll", "pitch", "yaw"), ANGLE),
}


class Probe(NamedTuple):
    what: str
    read: Callable[[], Value]
    dimension: Dimension = PLAIN
    possible: tuple[float, float] = _ANY
    is_circular: bool = False


def show_amount(value: float, dimension: Dimension, unlike: tuple[float, ...] = ()) -> str:
    """Write a value in the unit of a bare number, with digits enough to tell it from some others."""
    number, others = dimension.from_si(value), [dimension.from_si(other) for other in unlike if other != value]
    digits = next((count for count in range(3, 12) if all(round(number - it, count) for it in others)), 12)
    return f"{round(number, digits) + 0.0:.15g} {dimension.bare_unit}".rstrip()


def show_position(x: float, y: float) -> str:
    return "[{:.15g}, {:.15g}]".format(*(round(LENGTH.from_si(each), 1) + 0.0 for each in (x, y)))


def make_probe(condition: Condition, robot: Robot, surroundings: Surroundings) -> Probe:
    """Raises `CommandError` or `InvalidValueError` if the robot has nothing of the kind."""
    if condition.port is not None:
        return _of_port(condition, robot._rig.context.boards.find(robot.first_board + condition.board))
    if condition.device is not None:
        return _of_device(condition, condition.device, robot)
    if condition.part is not None:
        joint = robot._joint(condition.part)
        return Probe(f"the joint of {joint.name!r}", lambda: joint.position, joint.spec.dimension, joint.spec.limits)
    if (place := condition.position) is not None:
        what = f"the distance to {show_position(*place)}"
        return Probe(what, lambda: math.dist(robot.get_pose()[:2], place), LENGTH, _NOT_NEGATIVE)
    body, start = robot._rig.body, robot._rig.start
    if condition.read == "clearance" and not body.record["footprint"]["bound"]:
        raise InvalidValueError(f"{robot.name!r} has no footprint, so it has no clearance.", "read")

    def odometry_error() -> float:
        return math.dist(beside(start, *robot.get_odometry()[:2])[:2], robot.get_pose()[:2])

    return {
        "x": Probe("x", robot.get_x, LENGTH),
        "y": Probe("y", robot.get_y, LENGTH),
        "heading": Probe("the heading", robot.get_yaw, ANGLE, is_circular=True),
        "speed": Probe("the speed", lambda: math.hypot(*body.record["twist"][:2]), SPEED, _NOT_NEGATIVE),
        "turn_speed": Probe("the turning speed", lambda: float(body.record["twist"][2]), TURN_SPEED),
        "clearance": Probe("the clearance", lambda: surroundings.gap(body).metres, LENGTH, _NOT_NEGATIVE),
        "odometry_error": Probe("the odometry's error", odometry_error, LENGTH, _NOT_NEGATIVE),
    }[condition.read]


def _of_port(condition: Condition, board: Board) -> Probe:
    what, read = f"the {condition.read} value of {condition.port}", getattr(board, f"get_{condition.read}")
    possible = {"pwm": (0.0, 100.0), "adc": (0.0, FULL_ANALOG)}.get(condition.read, _NOT_NEGATIVE)
    return Probe(what, lambda: read(condition.port), DUTY if condition.read == "pwm" else PLAIN, possible)


def _of_device(condition: Condition, name: str, robot: Robot) -> Probe:
    def distance() -> float:
        sensor = robot._rig.device(name, DistanceSensor, "distance sensor")
        return _nearest_echo(sensor) if isinstance(sensor, Lidar) else sensor.distance()

    if condition.read == "device":
        return _of_field(condition.field, name, robot)
    return {
        "distance": Probe(f"the distance from {name!r}", distance, LENGTH, _NOT_NEGATIVE),
        "analog": Probe(f"the value of {name!r}", lambda: robot.get_analog(name), PLAIN, (0, FULL_ANALOG)),
        "button": Probe(f"the button {name!r}", lambda: robot.get_button(name)),
        "led": Probe(f"the brightness of {name!r}", lambda: robot.get_led(name), PLAIN, (0, 1)),
    }[condition.read]


def _nearest_echo(lidar: Lidar) -> float:
    """Return -inf if a beam is too near to measure, which only a scan tells from one with no echo."""
    scan: Any = lidar.sample(["scan"])["scan"]
    nearest = float(scan.ranges.min())
    return lidar.distance() if nearest == lidar.spec.no_echo else nearest


def _of_field(field: str | None, name: str, robot: Robot) -> Probe:
    values, key = _flattened(robot.read(name)), re.sub(r"\[(.*)\]", r".\1", fold(field or ""))
    if not values:
        raise InvalidValueError(f"{name!r} gives no single value. For a lidar's nearest echo, read distance.", "device")
    if "" in values and key:
        raise InvalidValueError(f"{name!r} gives one value, so it has no fields. Remove this key.", "field")
    if key not in values:
        cause = f"{name!r} has no field {field!r}." if key else f"{name!r} gives several values, so add a field."
        raise InvalidValueError(f"{cause} {suggest(key, values)}", "field")
    what, dimension = (
        f"the {f'field {key}' if key else 'value'} of {name!r}",
        _FIELD_UNITS.get(key.partition(".")[0], PLAIN),
    )
    possible = _NOT_NEGATIVE if key in ("held", "distance") else _ANY
    return Probe(what, lambda: _flattened(robot.read(name))[key], dimension, possible, dimension is ANGLE)


def _flattened(reading: Any, key: str = "") -> dict[str, Value]:
    """Return the plain values in a device's reading, by their fields' names."""
    reading = reading.item() if isinstance(reading, np.generic) else reading
    if isinstance(reading, bool | int | float | str):
        return {key: reading}
    inner: Mapping[str, Any] = {}
    if key == "held":
        return {key: len(reading)}
    if is_dataclass(reading):
        inner = {field.name: getattr(reading, field.name) for field in fields(reading)}
        inner = {**inner, **dict(zip(("roll", "pitch", "yaw"), getattr(reading, "roll_pitch_yaw", ()), strict=False))}
    elif isinstance(reading, Mapping):
        inner = reading
    elif isinstance(reading, tuple):
        inner = dict(zip(getattr(reading, "_fields", "xyzw"), reading, strict=False))
    found = (_flattened(value, f"{key}.{fold(name)}".removeprefix(".")) for name, value in inner.items())
    return {name: value for values in found for name, value in values.items()}
