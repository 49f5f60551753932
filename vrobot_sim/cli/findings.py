"""What `vrobot check` finds out about a design, in metres, radians and seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from vrobot_sim import Simulation
from vrobot_sim.controllers.casting import own_role
from vrobot_sim.design.assemblies import Assembly, AssemblyUse
from vrobot_sim.design.files import Design, read_design
from vrobot_sim.design.hints import assembly_hints, mesh_hints, robot_hints, world_hints
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.rewiring import boards_of
from vrobot_sim.design.rewriting import changed
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.wheels import Wheelbase
from vrobot_sim.design.world import RobotEntry, WorldSpec
from vrobot_sim.errors import VrobotError
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.lineup import read_used
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.steering import Steerer

_SAME_PLACE = 1e-6


@dataclass(frozen=True)
class Driving:
    """What the driven wheels can do together."""

    kind: str
    wheels: list[str | None]
    track: float
    wheelbase: float
    top_speed: float
    top_sideways_speed: float
    top_turn_rate: float
    turning_radius: float | None
    """The tightest turn that a car-like robot can make both ways, at the middle of its fixed axle."""


@dataclass(frozen=True)
class Listed:
    """One of the robots that a world lists, as it turns out."""

    name: str
    use: str | None
    namespace: str
    first_board: int
    boards: list[int]
    start: Pose


@dataclass(frozen=True)
class Findings:
    robot: RobotSpec | None
    driving: Driving | None
    assembly: Assembly | None
    world: WorldSpec | None
    robots: list[Listed]
    hints: list[Mistake]
    start: Pose | None
    """Where a lone robot starts, which on a map may not be where the world says."""


@contextmanager
def _unlogged() -> Iterator[None]:
    """The description has all that loading warns of."""
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


@_unlogged()
def examine(file: str, world: str | None, options: UrdfOptions) -> Findings:
    """Read a design, in the world that is given or else in its own, and raise the error that running it would."""
    design = read_design(file, device_specs(), None if world is None else "robot", options)
    place = design if world is None else read_design(world, device_specs(), "world", options)
    _check_devices_of_assembly(design)
    robots, start = [], None
    if design.robot or place.world:
        # Only a simulation knows whether the robots fit where they start. A world on its own gets a stand-in.
        try:
            simulation = Simulation.load(
                design if design.robot or world else "empty",
                place if place.world else None,
                xacro_args=options.xacro_args,
                package_paths=options.package_paths,
            )
        except FileError as error:
            # A mesh of an absurd size is the likeliest reason why a robot does not fit.
            raise FileError(*dict.fromkeys([*mesh_hints(design), *mesh_hints(place), *error.mistakes])) from None
        for rig in simulation._rigs.values():
            _check_controller(rig)
        start = simulation.robot.get_pose() if place.world and not place.world.robots else None
        robots = list(map(_listed, place.world.robots if place.world else (), simulation._rigs.values()))
    hints = [
        *_robot_hints(design),
        *assembly_hints(design),
        *world_hints(place),
        *_lineup_hints(design, place, options),
    ]
    return Findings(design.robot, _driving(design), design.assembly, place.world, robots, hints, start)


def _check_controller(rig: Rig) -> None:
    try:
        own_role(rig)
    except VrobotError as error:
        raise rig.design.error(str(error), "robot", "controller") from None


def _robot_hints(design: Design) -> list[Mistake]:
    """Most hints are about how a design is written, so they do not apply to what a URDF gave."""
    if design.urdf is None:
        return robot_hints(design)
    unwritten, of_meshes = (None, design.place("", "robot").line), mesh_hints(design)
    return [hint for hint in robot_hints(design) if hint.line not in unwritten or hint in of_meshes]


def _lineup_hints(design: Design, place: Design, options: UrdfOptions) -> Iterator[Mistake]:
    """Yield the hints about the designs that a world's robots use, and say if the given robot is none of them."""
    entries = place.world.robots if place.world else ()
    uses = [entry.use for entry in entries]
    if design.robot and uses and all(uses):
        cause = f"each of these has 'use', so the robot {design.robot.name!r} is left out."
        yield place.place(f"{cause} Add one without 'use' to bring it in.", "world", "robots")
    for use in filter(None, dict.fromkeys(uses)):
        index = uses.index(use)
        used = read_used(use, place, index, options)
        warnings = [Mistake(text, used.label) for text in used.urdf.texts("warning")] if used.urdf else []
        for hint in (*warnings, *_robot_hints(used)):
            yield hint.reached_from(place.place("", "world", "robots", index, "use"))


def _check_devices_of_assembly(design: Design) -> None:
    """Devices are checked against a robot, so make one that is just the assembly."""
    if design.assembly is not None:
        try:
            changed(
                RobotSpec(), **{key: getattr(design.assembly, key) for key in Assembly.model_fields}
            ).check_devices()
        except InvalidValueError as error:
            raise design.error(str(error), "assembly", *error.path) from None


def ros_names(robot: RobotSpec) -> dict[str, str]:
    borrowed = {device.name: device.frame for device in robot.tree.devices if device.frame}
    return borrowed | {link.design_name: link.name for link in robot.links if link.design_name}


def uses_in(design: RobotSpec | Assembly, prefix: str = "") -> Iterator[tuple[str, AssemblyUse]]:
    """Yield every use of an assembly, at any depth, with its whole name."""
    for use in design.assemblies:
        yield prefix + use.name, use
        yield from uses_in(use.assembly, f"{prefix}{use.name} ")


def _listed(entry: RobotEntry, rig: Rig) -> Listed:
    tree, first = rig.spec.tree, rig.wiring.first_board
    own = {0, *(board for wired in (*tree.parts, *tree.devices) for board in boards_of(wired))}
    return Listed(rig.name, entry.use, rig.namespace, first, [first + board for board in sorted(own)], rig.start)


def _driving(design: Design) -> Driving | None:
    if (robot := design.robot) is None:
        return None
    base, wheels = robot.wheelbase, [robot.links[index] for index in robot.wheelbase.links]
    if not any(link.part and link.part.drive for link in wheels):
        return None
    length, track = np.ptp([(wheel.x, wheel.y) for wheel in base.wheels], axis=0).tolist()
    forward, sideways, turn = base.top_speeds(robot.links)
    names, kind = [link.design_name for link in wheels], _kind(base, sidesteps=sideways > 0, length=length)
    if base.steering:
        length = max(abs(pivot.x - base.axle) for pivot in base.steering.values())
        return Driving(kind, names, track, length, forward, 0.0, 0.0, _turning_radius(design))
    sideways, turn = sideways if kind in ("mecanum", "omni") else 0.0, turn if base.twist_from_spin[2].any() else 0.0
    return Driving(kind, names, track, length, forward, sideways, turn, None)


def _kind(base: Wheelbase, *, sidesteps: bool, length: float) -> str:
    types = {wheel.settings.type for wheel in base.wheels}
    if base.steering:
        return "car_like"
    if sidesteps and "plain" not in types:
        return "mecanum" if "mecanum" in types else "omni"
    return "skid" if length > _SAME_PLACE else "differential"


def _turning_radius(design: Design) -> float | None:
    (rig,) = Simulation.load(design, {"floor": {"walls": False}})._rigs.values()
    steerer = Steerer(rig.spec.wheelbase, {rig.frames[name]: joint for name, joint in rig.joints.items()})
    curvature = min(abs(steerer.limit(side / _SAME_PLACE)) for side in (1, -1))
    return 1 / curvature if curvature else None
