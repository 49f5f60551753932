"""Which robots a simulation starts with."""

from collections.abc import Iterator
from typing import NamedTuple

from vrobot_sim.design.files import Design, read_design, templates
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import KeyPath, fold
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.text import path_from
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.world import RobotEntry, Start
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.capacity import Capacity
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.naming import free_names


class Entrant(NamedTuple):
    """A robot that is to join a simulation."""

    name: str
    design: Design
    start: Pose
    first_board: int | None = None
    place: KeyPath = ()
    """Where the world's file says where it starts."""

    @property
    def spec(self) -> RobotSpec:
        assert self.design.robot is not None
        return self.design.robot


def start_pose(start: Start) -> Pose:
    return Pose(*start.position, start.heading)


def line_up(robot: Design, world: Design, urdf_options: UrdfOptions) -> list[Entrant]:
    """Return the robots that a world lists, or else just the one that it is run with."""
    assert world.world is not None
    entries = world.world.robots
    designs: dict[str | None, Design] = {None: robot}
    taken, entrants = {entry.name for entry in entries}, []
    capacity, names = Capacity(), dict[str, Iterator[str]]()
    for index, entry in enumerate(entries or [RobotEntry()]):
        if entry.use is not None and entry.use not in designs:
            designs[entry.use] = read_used(entry.use, world, index, urdf_options)
        if (spec := (design := designs[entry.use]).robot) is None:
            message = "there is no robot for it to be. Add 'use:', with a template's name or a path."
            raise world.error(message, "world", "robots", index)
        try:
            capacity.add(spec)
        except DesignError as error:
            raise (
                world.error(str(error), "world", "robots", index) if entries else design.error(str(error), "robot")
            ) from None
        taken.add(name := entry.name or next(names.setdefault(spec.name, free_names(spec.name, taken))))
        place = ("world", "robots", index, "start") if entries else ("world", "start")
        start = start_pose(entry.start or world.world.start)
        entrants.append(Entrant(name, design, start, entry.first_board, place))
    return entrants


def read_used(use: str, world: Design, index: int, urdf_options: UrdfOptions | None = None) -> Design:
    """Read the design that one of a world's robots names."""
    path, beside = path_from(None, use), path_from(world.path, use)
    by_name = fold(use) in map(fold, templates("robot")) or not (path.suffix or len(path.parts) > 1 or beside.exists())
    try:
        design = read_design(use if by_name else beside, device_specs(), "robot", urdf_options)
    except FileError as error:
        raise world.error_in_used(error, "world", "robots", index, "use") from None
    if design.robot is None:
        raise world.error(f"{use!r} lists robots, but has no robot of its own.", "world", "robots", index, "use")
    return design
