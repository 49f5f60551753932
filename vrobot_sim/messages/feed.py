"""Which messages are due at which step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from vrobot_sim.messages.device_topics import Sensor, robot_sensors
from vrobot_sim.messages.markers import WorldMarkers
from vrobot_sim.messages.outputs import Stream, Topic, robot_prefix, robot_streams, world_streams
from vrobot_sim.messages.sensors import SENSOR_MESSAGES
from vrobot_sim.messages.types import Stamp, encode
from vrobot_sim.sim.clock import Schedule
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation

Wanted = Callable[[Topic], bool]
Messages = Iterator[tuple[Topic, bytes]]

_MOST_PLANS = 256


class _Outputs(NamedTuple):
    """What one robot publishes."""

    streams: Sequence[Stream]
    sensors: Sequence[Sensor]


class _Plan(NamedTuple):
    """What is wanted of some streams and sensors."""

    streams: Sequence[Stream]
    requests: Mapping[type[Device[Any]], list[tuple[Device[Any], list[str]]]]
    sensors: Mapping[type[Device[Any]], list[Sensor]]


def _plan(streams: Iterable[Stream], groups: Iterable[list[Sensor]], wanted: Wanted) -> _Plan:
    plan = _Plan([stream for stream in streams if wanted(stream.topic)], defaultdict(list), defaultdict(list))
    for sensor in (sensor for sensors in groups for sensor in sensors):
        if names := [name for name, (topic, _) in sensor.outputs.items() if wanted(topic)]:
            plan.requests[type(sensor.device)].append((sensor.device, names))
            plan.sensors[type(sensor.device)].append(sensor)
    return plan


class Feed:
    """Makes a simulation's messages, in the order in which they must go out. It makes only those that are wanted."""

    def __init__(self, simulation: Simulation, state_rate: float) -> None:
        self._fleet, self._clock, self._state_rate = simulation._fleet, simulation._context.clock, state_rate
        self._stamp = Stamp()
        self.markers = WorldMarkers(simulation)
        streams = world_streams(simulation._context, self.markers, self._stamp)
        self._world_state = [stream for stream in streams if not stream.slower_by]
        self._slow = [(Schedule(self._clock, state_rate / each.slower_by), each) for each in streams if each.slower_by]
        self._robots: dict[Rig, _Outputs] = {}
        self._introduced: set[Rig] = set()
        self._revision: int | None = None
        self.follow_fleet()

    def follow_fleet(self) -> bool:
        """Take in the robots that have come or gone, and return whether any has. Call it after commands."""
        if self._revision == self._fleet.revision:
            return False
        known, self._revision = self._robots, self._fleet.revision
        self._robots = {rig: known.get(rig) or self._outputs(rig) for rig in self._fleet.rigs.values()}
        streams = [stream for outputs in self._robots.values() for stream in outputs.streams]
        sensors = [sensor for outputs in self._robots.values() for sensor in outputs.sensors]
        self._state = self._world_state + [stream for stream in streams if not stream.topic.latched]
        self.state_topics = {stream.topic for stream in self._state} | {stream.topic for _, stream in self._slow}
        self.topics = self.state_topics | {stream.topic for stream in streams}
        self.topics |= {topic for sensor in sensors for topic, _ in sensor.outputs.values()}
        by_rate: dict[float, list[Sensor]] = defaultdict(list, {self._state_rate: []})
        for sensor in sensors:
            by_rate[sensor.device.rate].append(sensor)
        self._sensors = [(Schedule(self._clock, rate), group) for rate, group in by_rate.items()]
        self._plans: dict[tuple[object, ...], _Plan] = {}
        return True

    def latched(self, wanted: Wanted = lambda _: True) -> Messages:
        """Make the messages that go out once for each robot, for those that are new since the last call."""
        known, self._introduced = self._introduced, set(self._robots)
        streams = [stream for rig, outputs in self._robots.items() if rig not in known for stream in outputs.streams]
        return self._messages(_plan(streams, [], lambda topic: topic.latched and wanted(topic)))

    def next_due(self) -> int:
        return min([schedule.next_after(self._clock.steps) for schedule, _ in self._sensors])

    def due(self, wanted: Wanted, *, for_good: bool = False) -> Messages:
        """Make the messages of this step. The state goes out at its own rate, and with every sensor's sample.

        `for_good` promises that `wanted` never changes its mind, so that it need not be asked at every step.
        """
        step = self._clock.steps
        groups_due = tuple([schedule.is_due(step) for schedule, _ in self._sensors])
        slow_due = tuple([schedule.is_due(step) for schedule, _ in self._slow])
        if not any(groups_due):
            return iter(())
        if (plan := self._plans.get(key := (wanted, groups_due, slow_due))) is None:
            slow = [stream for _, stream in compress(self._slow, slow_due)]
            plan = _plan(self._state + slow, (sensors for _, sensors in compress(self._sensors, groups_due)), wanted)
            if for_good and len(self._plans) < _MOST_PLANS:
                self._plans[key] = plan
        return self._messages(plan)

    def present(self, wanted: Wanted) -> Messages:
        """Make every topic's message for this step, due or not."""
        slow = [stream for _, stream in self._slow]
        return self._messages(_plan(self._state + slow, [sensors for _, sensors in self._sensors], wanted))

    def _outputs(self, rig: Rig) -> _Outputs:
        prefix = robot_prefix(rig)
        return _Outputs(robot_streams(rig, prefix, self._stamp), list(robot_sensors(rig, prefix, self._stamp)))

    def _messages(self, plan: _Plan) -> Messages:
        self._stamp.set(self._clock.time_ns)
        for topic, fill, _ in plan.streams:
            if (filled := fill()) is not None:
                yield topic, encode(filled)
        for device_class, requests in plan.requests.items():
            samples = device_class.sample_all(requests)
            for sensor, (_, names), sample in zip(plan.sensors[device_class], requests, samples, strict=True):
                for name in names:
                    (topic, filled), reading = sensor.outputs[name], sample[name]
                    SENSOR_MESSAGES[type(reading)].fill(filled, reading)
                    yield topic, encode(filled)
