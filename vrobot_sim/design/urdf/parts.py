"""Makes a design's parts of a URDF's links and joints."""

import math
from collections.abc import Mapping
from dataclasses import replace

from vrobot_sim.design.links import BASE_FOOTPRINT, BASE_LINK
from vrobot_sim.design.names import RosNames, ros_name
from vrobot_sim.design.units import ANGLE, LENGTH, SPEED, TURN_SPEED, Dimension
from vrobot_sim.design.urdf.drive import Drive
from vrobot_sim.design.urdf.geometry import Geometry
from vrobot_sim.design.urdf.interfaces import Interface
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.rolling import Wheel
from vrobot_sim.design.urdf.skeleton import Joint
from vrobot_sim.design.urdf.standing import Standing
from vrobot_sim.design.urdf.writing import Data, angle, given, length, placement, quantity
from vrobot_sim.design.values import DIGITAL_PORTS

_USUAL_RIM_SPEED, _FASTEST_RIM_SPEED = 2.0, 100.0
_USUAL_STEERING = math.radians(35)
_LEAST_LIKELY_RIM_SPEED = 0.05
_AXES = {(1, 0, 0): "+x", (-1, 0, 0): "-x", (0, 1, 0): "+y", (0, -1, 0): "-y", (0, 0, 1): "+z", (0, 0, -1): "-z"}


class PartMaker:
    def __init__(
        self, standing: Standing, drive: Drive, interfaces: Mapping[str, Interface], most_steering: float | None
    ) -> None:
        self._standing, self._drive, self._interfaces = standing, drive, interfaces
        self._most_steering = most_steering or _USUAL_STEERING
        self._joints = {joint.name: joint for joint in standing.joints}
        self._wheels = {wheel.joint.name: wheel for wheel in drive.wheels}
        self._steering = [joint.name for joint in drive.steering]
        steered_by = dict.fromkeys(self._first_leader(joint).name for joint in drive.steering)
        powered = [*(wheel.joint.name for wheel in drive.driven), *steered_by]
        ports = (*DIGITAL_PORTS, *(f"V{number}" for number in range(len(powered))))
        self._ports = dict(zip(powered, ports, strict=False))

    def make(self, geometry: Geometry, notes: Notes) -> list[Data]:
        parts, frames = [], [ros_name(joint.child) for joint in self._standing.joints]
        for joint in self._standing.joints:
            link, shapes = joint.child, [shape.data for shape in geometry.shown[joint.child]]
            is_usual = link == ros_name(link) and frames.count(link) == 1 and link not in (BASE_FOOTPRINT, BASE_LINK)
            part = {
                "name": link,
                "frame": None if is_usual or link in self._standing.renamed else link,
                "parent": joint.parent or None,
                "joint_name": joint.name if joint.name not in ("", link) else None,
                "joint": placement(joint.position, joint.rotation),
                "shape": shapes[0] if shapes else None,
                "shapes": shapes[1:],
            }
            parts.append(given(part | (self._moving(joint, notes) if joint.moves else {})))
        return parts

    def _first_leader(self, joint: Joint) -> Joint:
        for _ in self._joints:  # A cycle is reported when the design is validated.
            joint = self._joints[joint.mimic.joint] if joint.mimic else joint
        return joint

    def _limits(self, joint: Joint, depth: int = 0) -> tuple[float, float]:
        """Other readers let a mimic go wherever its leader takes it, so its limits are widened to allow that."""
        if joint.name in self._wheels:
            return -math.inf, math.inf
        if joint.mimic is None or depth > 100:
            return joint.limits
        leader, multiplier, offset = joint.mimic
        ends = [offset + (multiplier and multiplier * end) for end in self._limits(self._joints[leader], depth + 1)]
        low, high = min(*ends, joint.limits[0]), max(*ends, joint.limits[1])
        return (low, high) if joint.turns or math.isfinite(high - low) else joint.limits

    def _moving(self, joint: Joint, notes: Notes) -> Data:
        limits, wheel = self._limits(joint), self._wheels.get(joint.name)
        if math.isinf(limits[0]) and joint.type == "revolute":
            notes.add("guessed", "These turn without end, whatever their limits say: {}.", joint.name)
            joint = replace(joint, type="continuous")
        interface, dimension = self._interfaces.get(joint.name, Interface()), _dimension(joint)
        low, high = (quantity(end, dimension) if math.isfinite(end) else None for end in limits)
        home = None if joint.mimic or not interface.home else min(max(interface.home, limits[0]), limits[1])
        top_speed = self._top_speed(joint, wheel, interface, notes)
        usual_command = "velocity" if joint.type == "continuous" else "position"
        is_other = joint.name not in self._ports and interface.command != usual_command
        settings = {
            "type": joint.type,
            **placement(joint.position, joint.rotation),
            "axis": _AXES.get(joint.axis, list(joint.axis)),  # type: ignore[arg-type]
            "min": low,
            "max": high,
            "home": home and quantity(home, dimension),
            "top_speed": top_speed and quantity(top_speed, TURN_SPEED if joint.turns else SPEED),
            "mimic": self._mimic(joint),
            "command": interface.command if is_other else None,
        }
        is_other_swivel = any(joint.name == other.name for other in self._drive.not_steering)
        return {
            "joint": given(settings),
            "drive": self._motor(wheel) if wheel else self._servo(joint, limits),
            "wheel": wheel and self._wheel(wheel),
            "steers": True if joint.name in self._steering else False if is_other_swivel else None,
        }

    def _top_speed(self, joint: Joint, wheel: Wheel | None, interface: Interface, notes: Notes) -> float | None:
        stated = min(filter(None, (joint.velocity, interface.top_speed)), default=None)
        if wheel is None or joint.name not in self._ports:
            if stated is None and joint.mimic is None:
                notes.add("guessed", "With no velocity limit, these have the usual top speed: {}.", joint.name)
            return stated
        usual = f"these roll at up to {_USUAL_RIM_SPEED:g} m/s: {{}}."
        if stated is None or stated * wheel.radius > _FASTEST_RIM_SPEED:
            notes.add("guessed", f"With no velocity limit, {usual}", joint.name)
        elif (rim_speed := stated * wheel.radius) < _LEAST_LIKELY_RIM_SPEED:
            notes.add(
                "warning",
                f"A velocity limit of only {rim_speed:.2g} m/s is taken for a placeholder, so {usual}",
                joint.name,
            )
        else:
            return stated
        return math.radians(math.ceil(math.degrees(_USUAL_RIM_SPEED / wheel.radius)))

    def _mimic(self, joint: Joint) -> Data | None:
        if joint.mimic is None:
            return None
        leader = self._joints[joint.mimic.joint]
        scale = _dimension(leader).to_si(1) / _dimension(joint).to_si(1)
        offset = quantity(joint.mimic.offset, _dimension(joint)) or None
        return given({"part": leader.child, "multiplier": joint.mimic.multiplier * scale, "offset": offset})

    def _wheel(self, wheel: Wheel) -> Data:
        axle, kind = self._drive.place(wheel.axle), self._drive.wheel_type
        tilt = math.degrees(math.acos(min(abs(axle) if kind == "omni" else abs(axle.imag), 1.0)))
        is_driven = wheel.joint.name in self._ports
        settings = {"type": kind if kind != "plain" and is_driven else None, "radius": length(wheel.radius)}
        settings |= placement((wheel.offset * part for part in wheel.joint.axis), (), "offset")
        return given(settings | {"max_tilt": math.ceil(tilt + 0.1) if tilt > 0.9 else None})

    def _motor(self, wheel: Wheel) -> Data | None:
        """As on the rover, the highest position turns a left wheel forwards and a right wheel backwards."""
        if wheel.joint.name not in self._ports:
            return None
        middle = sum(self._drive.place(each.centre).imag for each in self._drive.driven) / len(self._drive.driven)
        is_right = self._drive.place(wheel.centre).imag < middle - 0.001
        invert = self._drive.wheel_type != "omni" and is_right == (self._drive.place(wheel.axle).imag > 0)
        return given({"type": "continuous_servo", "port": self._ports[wheel.joint.name], "invert": invert or None})

    def _servo(self, joint: Joint, limits: tuple[float, float]) -> Data | None:
        if joint.name not in self._ports:
            return None
        low, high = limits if limits[1] - limits[0] < math.pi else (-self._most_steering, self._most_steering)
        return {"type": "servo", "port": self._ports[joint.name], "calibration": [[1, angle(low)], [180, angle(high)]]}


def _dimension(joint: Joint) -> Dimension:
    return ANGLE if joint.turns else LENGTH


def stand_in_wheels(drive: str, size: float, taken: set[str]) -> list[Data]:
    """Return unseen wheels, for a robot that a plugin slides along the floor or that runs on tracks."""
    corners = {"left": (0, 1), "right": (0, -1)}
    if drive == "sideways":
        corners = {"front_left": (1, 1), "front_right": (1, -1), "rear_left": (-1, 1), "rear_right": (-1, -1)}
    names = RosNames(taken)
    return [
        {
            "name": names.claim(f"virtual_{name}_wheel"),
            "joint": {"type": "continuous", "position": [x * size, y * size, 50], "axis": "+y", "top_speed": 2400},
            "drive": {"type": "continuous_servo", "port": port, "invert": y < 0},
            "wheel": {"type": "mecanum" if drive == "sideways" else "plain", "radius": 50},
        }
        for (name, (x, y)), port in zip(corners.items(), DIGITAL_PORTS, strict=False)
    ]
