"""Recording a run: every message when it is due, and every command with its step."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from vrobot_sim.errors import BagError, suggest
from vrobot_sim.messages.feed import Feed
from vrobot_sim.messages.outputs import MARKERS, Topic, absolute_name
from vrobot_sim.messages.types import encode, message
from vrobot_sim.regression.bags.writing import BagWriter, creating_bag
from vrobot_sim.regression.command_log import COMMANDS, write_entry
from vrobot_sim.regression.packing import pack
from vrobot_sim.regression.run_file import describe_run
from vrobot_sim.sim.clock import NANOSECONDS, Clock
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings

_IMAGE_TYPE = "sensor_msgs/msg/Image"
_LONGEST_UNSAVED = 0.5
"""Wall seconds. The writer also saves each simulated second."""
_BETWEEN_WHOLE_WORLDS = 10 * NANOSECONDS
"""Markers build on each other, so whoever joins a playback late needs the whole world again now and then."""


class _Choice(dict[Topic, bool]):
    """Whether each topic is recorded."""

    def __init__(self, settings: RunSettings) -> None:
        super().__init__()
        self._only, self._not = settings.record_topics or (), settings.record_exclude or ()
        self._images = settings.record_images

    def __missing__(self, topic: Topic) -> bool:
        name = absolute_name(topic.name)
        if any(fnmatchcase(name, pattern) for pattern in self._not):
            chosen = False
        elif any(fnmatchcase(name, pattern) for pattern in self._only):
            chosen = True
        else:
            chosen = self._images if topic.type_name == _IMAGE_TYPE else not self._only
        self[topic] = chosen
        return chosen

    def check(self, topics: set[Topic]) -> None:
        """A pattern with a wildcard may be meant for a robot that comes later, as long as something is recorded."""
        names = sorted(absolute_name(topic.name) for topic in topics)
        for pattern in (*self._only, *self._not):
            if "*" not in pattern and not any(fnmatchcase(name, pattern) for name in (*names, COMMANDS.name)):
                raise BagError(f"There is no topic {pattern} to record or to leave out. {suggest(pattern, names)}")
        if not any(self[topic] for topic in topics):
            raise BagError(f"No topic is left to record. Choose from: {', '.join(names)}.")


class _Recorder:
    """An observer that misses nothing, since the runner waits for it. A bag's time is never reset."""

    def __init__(self, runner: Runner, feed: Feed, choice: _Choice, bag: BagWriter) -> None:
        self._runner, self._feed, self._is_wanted, self._bag = runner, feed, choice.__getitem__, bag
        self._clock = Clock(runner.simulation.rate)
        self._saved_at = time.monotonic()
        self._whole_world_at, self._marker_messages = 0, 0
        self._write(feed.latched(self._is_wanted))

    def next_due(self) -> int:
        self._save_if_time()
        return self._feed.next_due()

    def observe(self) -> None:
        if self._marker_messages > 1 and self._clock.time_ns - self._whole_world_at >= _BETWEEN_WHOLE_WORLDS:
            self._feed.markers.start_again()
            self._whole_world_at, self._marker_messages = self._clock.time_ns, 0
        self._write(self._feed.due(self._is_wanted, for_good=True))

    def idle(self, changed: bool) -> None:  # noqa: ARG002
        self._save_if_time()

    def witness(self, command: Command, outcome: object) -> None:
        line, files = write_entry(self._runner.simulation, self._runner.steps_taken, command, outcome)
        self._bag.attach(files)
        messages = [(COMMANDS, encode(message(COMMANDS.type_name, data=line)))]
        self._feed.follow_fleet()
        self._write([*messages, *self._feed.latched(self._is_wanted)])

    def _write(self, messages: Iterable[tuple[Topic, bytes]]) -> None:
        self._clock.steps = self._runner.steps_taken
        kept = list(messages)
        self._marker_messages += MARKERS in [topic for topic, _ in kept]
        self._bag.write(self._clock.time_ns, kept)

    def _save_if_time(self) -> None:
        if (now := time.monotonic()) - self._saved_at > _LONGEST_UNSAVED:
            self._saved_at = now
            self._bag.save()


@contextmanager
def recording(runner: Runner, settings: RunSettings, check_topics: bool = True) -> Iterator[None]:
    """Record what a runner does into `settings.record`, if that is set. Enter this before anything else observes it."""
    if settings.record is None:
        yield
        return
    simulation, choice = runner.simulation, _Choice(settings)
    feed = Feed(simulation, settings.state_rate)
    if check_topics:
        choice.check(feed.topics)
    files = pack(simulation) | describe_run(simulation, settings)
    with creating_bag(settings.record, files, settings.record_compression, settings.record_split) as bag:
        bag.declare(COMMANDS)
        recorder = _Recorder(runner, feed, choice, bag)
        runner.observers.insert(0, recorder)
        runner.witnesses.append(recorder.witness)
        yield
