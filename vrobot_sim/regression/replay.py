"""Running a bag's commands again, and judging the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vrobot_sim.design.files import Design, read_design
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.errors import BagError, VrobotError
from vrobot_sim.regression.bags.reading import Bag, open_bag
from vrobot_sim.regression.command_log import COMMANDS, read_entry
from vrobot_sim.regression.compare import Rules, compare_bags
from vrobot_sim.regression.compare.results import restates_a_design
from vrobot_sim.regression.packing import ROBOT_FILE, load_packed
from vrobot_sim.regression.playing import Cue
from vrobot_sim.regression.run_file import Run
from vrobot_sim.sim.clock import NANOSECONDS
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.simulation import Simulation


class Changes(NamedTuple):
    """What takes the place of a bag's own designs."""

    robot: str | None
    world: str | None
    urdf_options: UrdfOptions

    def restating_topics(self, bag: Bag) -> list[str]:
        """Return the topics that would only say that a design was changed, and not what comes of that."""
        changed = self.robot or self.world
        return [name for name in bag.topics if changed and restates_a_design(name)]


def load_run(run: Run, changes: Changes) -> Simulation:
    world = changes.world and read_design(changes.world, device_specs(), "world", changes.urdf_options)
    robot = changes.robot and _stand_in(run, changes.robot, changes.urdf_options)
    simulation = load_packed(run.folder, run.seed, run.rate, robot or None, world or None)
    if robot and not any(entrant.design is robot for entrant in simulation._fleet.lineup):
        raise VrobotError(
            "--robot would change nothing, because the world names the design of each of its robots. "
            f"Copy {run.folder}, change the robot there, and give the copy's world.yaml with --world."
        )
    return simulation


def _stand_in(run: Run, source: str, options: UrdfOptions) -> Design:
    """It gets the recorded robot's name, which the commands and the noise go by."""
    design = read_design(source, device_specs(), "robot", options)
    if design.robot is None or not (run.folder / ROBOT_FILE).exists():
        return design
    recorded = read_design(run.folder / ROBOT_FILE, device_specs(), "robot").robot
    assert recorded is not None
    return replace(design, robot=design.robot.model_copy(update={"name": recorded.name}))


def recorded_cues(bag: Bag, run: Run, simulation: Simulation) -> Iterator[Cue]:
    """Yield a bag's commands, and go on to its last message."""
    time_ns = None
    for name, time_ns, data in bag.messages():
        if name == COMMANDS.name:
            yield _read(bag.decode(name, data).data, run.folder, time_ns)
    if time_ns is None:
        raise BagError(f"{bag.path} has no messages, so there is nothing to run again.")
    yield simulation._context.clock.steps_in(time_ns / NANOSECONDS), None


def _read(line: str, folder: Path, time_ns: int) -> Cue:
    try:
        return read_entry(line, folder)
    except (ValueError, KeyError, TypeError):
        raise BagError(f"{folder.parent} is damaged: the command at {time_ns / NANOSECONDS:g} s is {line!r}.") from None


class Judge:
    """Compares a bag with its replay. Make it first, so that a mistake in a rule costs no run."""

    def __init__(self, bag: Bag, run: Run, changes: Changes, tolerances: Sequence[str], ignore: Sequence[str]) -> None:
        self._bag, self._run, self._left_out = bag, run, changes.restating_topics(bag)
        # The commands are what goes in, and markers name mesh files in this machine's cache.
        self._rules = Rules.parse(tolerances, ignore, ignore_folders=True).ignoring(COMMANDS.name, *self._left_out)

    def verdict(self, again: Path, report: Path | None) -> tuple[bool, str]:
        """Return whether the two are the same, and the reasons."""
        labels, notes = ("Recorded", "Replayed"), []
        if self._left_out:
            notes.append(f"Not compared, since they only restate the designs: {', '.join(self._left_out)}.")
        comparison = compare_bags(self._bag.path, again, self._rules, report, labels)
        if not comparison.same and (foreignness := self._run.foreignness):
            with open_bag(again) as replayed:
                new_topics = self._run.topics_added_since(self._bag.topics, replayed.topics)
            rules = self._rules.across_platforms().ignoring(*new_topics)
            comparison = compare_bags(self._bag.path, again, rules, report, labels)
            notes.append(f"{foreignness} The bits differ, so it is compared within tolerances.")
            if new_topics:
                notes.append(f"Not compared, since the bag is older than they are: {', '.join(new_topics)}.")
        return comparison.same, "\n".join([*notes, comparison.text()])
