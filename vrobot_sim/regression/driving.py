"""Driving a simulation from the inputs in any bag, such as one from a real robot."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from vrobot_sim.errors import BagError, suggest
from vrobot_sim.messages.inputs import PORT_INPUTS, Input, robot_inputs
from vrobot_sim.messages.outputs import CLOCK, absolute_name
from vrobot_sim.regression.bags.reading import Bag
from vrobot_sim.regression.command_log import COMMANDS
from vrobot_sim.regression.playing import Cue
from vrobot_sim.sim.clock import NANOSECONDS
from vrobot_sim.sim.simulation import Simulation

_CLOCK_TYPE = "rosgraph_msgs/msg/Clock"


def find_inputs(bag: Bag, simulation: Simulation, cmd_vel_timeout: float, remaps: Sequence[str]) -> dict[str, Input]:
    """Return the inputs that a bag's topics feed, by the bag's names. A remap is `FROM:=TO`."""
    of_robots = (robot_inputs(rig, cmd_vel_timeout) for rig in simulation._rigs.values())
    inputs = {absolute_name(each.name): each for each in chain(PORT_INPUTS, *of_robots)}
    renamed = dict(_remap(rule, bag, inputs) for rule in remaps)
    # A topic that another is mapped onto gives way, or the two would fight over the robot.
    names = {name: name for name in bag.topics if name in inputs and name not in renamed.values()} | renamed
    for name, target in names.items():
        if (kind := bag.topics[name].type_name) not in (taken := inputs[target].type_names):
            raise BagError(f"{name} in {bag.path} is a {kind}, but {target} takes {' or '.join(taken)}.")
    if not names:
        raise BagError(f"{bag.path} has nothing that drives this robot. {_advice(bag, inputs)}")
    return {name: inputs[target] for name, target in names.items()}


def input_cues(bag: Bag, inputs: Mapping[str, Input], simulation: Simulation) -> Iterator[Cue]:
    """Yield each input's command at the first step at or after its time, and go on to the bag's end."""
    steps_in, elapsed_ns = simulation._context.clock.steps_in, 0
    for name, elapsed_ns, data in _timed(bag):
        if name in inputs:
            yield steps_in(elapsed_ns / NANOSECONDS), inputs[name].command(bag.decode(name, data))
    yield steps_in(elapsed_ns / NANOSECONDS), None


def _timed(bag: Bag) -> Iterator[tuple[str, int, bytes]]:
    """Count from the bag's start, by its /clock if it has one: a simulator may have paused, or run at any speed."""
    has_clock = CLOCK in bag.topics and bag.topics[CLOCK].type_name == _CLOCK_TYPE and any(bag.messages([CLOCK]))
    elapsed_ns, last = 0, math.inf
    for name, now, data in bag.messages():
        if has_clock and name == CLOCK:
            clock = bag.decode(name, data).clock
            now = clock.sec * NANOSECONDS + clock.nanosec  # noqa: PLW2901
        if name == CLOCK or not has_clock:
            elapsed_ns, last = elapsed_ns + int(max(now - last, 0)), now
        yield name, elapsed_ns, data


def _remap(rule: str, bag: Bag, inputs: Mapping[str, Input]) -> tuple[str, str]:
    source, separator, target = rule.partition(":=")
    if not separator:
        raise BagError(f"{rule!r} is not a remap. Write FROM:=TO, as in /base/cmd_vel:=/cmd_vel.")
    if (source := absolute_name(source.strip())) not in bag.topics:
        raise BagError(f"{bag.path} has no topic {source}. {suggest(source, bag.topics)}")
    if (target := absolute_name(target.strip())) not in inputs:
        raise BagError(f"The simulator does not listen to {target}. {suggest(target, inputs)}")
    return source, target


def _advice(bag: Bag, inputs: Mapping[str, Input]) -> str:
    if COMMANDS.name in bag.topics:
        return "vrobot recorded it, but the folder 'vrobot' with its designs is not beside its messages."
    likely = (
        f" Try --remap {name}:={target}."
        for target, source in inputs.items()
        for name, topic in bag.topics.items()
        if topic.type_name in source.type_names and not name.endswith("joint_states")
    )
    return f"The simulator listens to: {', '.join(inputs)}.{next(likely, '')}"
