"""Which messages are due at which step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from vrobot_sim.messages.device_topics import Sensor, robot_sensors
from vrobot_sim.messages.outputs import Topic, robot_streams, world_streams
from vrobot_sim.messages.sensors import SENSOR_MESSAGES
from vrobot_sim.messages.types import Stamp, encode
from vrobot_sim.sim.clock import Schedule
from vrobot_sim.sim.simulation import Simulation

Wanted = Callable[[Topic], bool]
Messages = Iterator[tuple[Topic, bytes]]


class Feed:
    """Makes a simulation's messages, in the order in which they must go out. It makes only those that are wanted."""

    def __init__(self, simulation: Simulation, state_rate: float) -> None:
        self._clock, self._stamp = simulation._context.clock, Stamp()
        streams = list(world_streams(simulation._context, self._stamp))
        by_rate: dict[float, list[Sensor]] = defaultdict(list, {state_rate: []})
        for rig in simulation._rigs.values():
            streams += robot_streams(rig, "", self._stamp)
            for sensor in robot_sensors(rig, "", self._stamp):
                by_rate[sensor.device.rate].append(sensor)
        self._latched = [stream for stream in streams if stream.topic.latched]
        self._state = [stream for stream in streams if not stream.topic.latched]
        self.state_topics = {stream.topic for stream in self._state}
        self._sensors = [(Schedule(self._clock, rate), sensors) for rate, sensors in by_rate.items()]
        self.topics = [stream.topic for stream in streams] + [
            topic for sensors in by_rate.values() for sensor in sensors for topic, _ in sensor.outputs.values()
        ]

    def latched(self) -> Messages:
        self._stamp.set(self._clock.time_ns)
        return ((topic, encode(fill())) for topic, fill in self._latched)

    def next_due(self) -> int:
        return min(schedule.next_after(self._clock.steps) for schedule, _ in self._sensors)

    def due(self, wanted: Wanted) -> Messages:
        """Make the messages of this step. The state goes out at its own rate, and with every sensor's sample."""
        if groups := [sensors for schedule, sensors in self._sensors if schedule.is_due(self._clock.steps)]:
            yield from self._messages(groups, wanted)

    def present(self, wanted: Wanted) -> Messages:
        """Make every topic's message for this step, due or not."""
        return self._messages([sensors for _, sensors in self._sensors], wanted)

    def _messages(self, groups: Iterable[list[Sensor]], wanted: Wanted) -> Messages:
        self._stamp.set(self._clock.time_ns)
        for topic, fill in self._state:
            if wanted(topic):
                yield topic, encode(fill())
        by_class = defaultdict(list)
        for sensors in groups:
            for sensor in sensors:
                if names := [name for name, (topic, _) in sensor.outputs.items() if wanted(topic)]:
                    by_class[type(sensor.device)].append((sensor, names))
        for device_class, requests in by_class.items():
            samples = device_class.sample_all([(sensor.device, names) for sensor, names in requests])
            for (sensor, names), sample in zip(requests, samples, strict=True):
                for name in names:
                    topic, filled = sensor.outputs[name]
                    SENSOR_MESSAGES[type(sample[name])].fill(filled, sample[name])
                    yield topic, encode(filled)
