"""Watches a graph until there is enough evidence to judge it."""

import os
import re
import time
from collections import Counter
from contextlib import closing, suppress
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message

from vrobot_sim.ros.doctor.diagnosis import diagnose
from vrobot_sim.ros.doctor.evidence import UNKNOWN_NODE, Endpoint, Evidence, is_helper
from vrobot_sim.ros.doctor.findings import Report
from vrobot_sim.ros.doctor.parameters import Interview
from vrobot_sim.ros.doctor.recording import Recorder, recorder_for
from vrobot_sim.ros.doctor.tap import Tap
from vrobot_sim.ros.spinning import interface, open_node

_DOCTOR = re.compile(r"/vrobot_doctor_\d+")
_LOOK_SECONDS = 0.25
_POLL_SECONDS = 0.02
_ALL_READ, _THINNED_BY = 30, 7
_SHORTEST_SECONDS = 3.0  # Fast DDS may not hear of a process until its next announcement, up to 3 s away.
_LISTENING_SECONDS = 1.5
"""How long the newest publisher is given to be heard."""
_SENSORS_AFTER_SECONDS = 1.0
"""A simulator may stop to prepare a sensor for its first subscriber, so the clock and tf get a head start."""


def examine(seconds: float) -> Report:
    """Judge the graph. What looks wrong has some seconds to come right, since a node may only be slow to be heard."""
    with (
        open_node(f"vrobot_doctor_{os.getpid()}", enable_rosout=False, start_parameter_services=False) as node,
        closing(_Watch(node)) as watch,
    ):
        start = time.monotonic()
        while True:
            watch.look()
            watch.listen(_LOOK_SECONDS)
            waited, is_settled = time.monotonic() - start, time.monotonic() - watch.last_news >= _LISTENING_SECONDS
            if waited >= 2 * seconds or (is_settled and waited >= min(seconds, _SHORTEST_SECONDS)):
                report = diagnose(watch.evidence)
                if not is_settled:
                    report.notes.append("Nodes or topics were still appearing, so this may be wrong. Run it again.")
                if waited >= seconds or not (report.problems or watch.evidence.unanswered):
                    return report


class _Watch:
    def __init__(self, node: Any) -> None:
        self._node, self._executor = node, SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self.evidence = Evidence()
        self.last_news = time.monotonic()
        """When a node, or a publisher that is listened to, was last seen for the first time."""
        self._first_seen: dict[object, float] = {}
        self._taps: dict[str, tuple[Tap, type, Recorder]] = {}
        self._alike: Counter[tuple[bytes, int]] = Counter()
        self._interviews: dict[str, Interview] = {}

    def close(self) -> None:
        for tap, _, _ in self._taps.values():
            tap.close()
        self._executor.shutdown()

    def look(self) -> None:
        """Read the graph, and turn to whatever is new on it."""
        node, evidence = self._node, self.evidence
        names = (_full_name(namespace, name) for name, namespace in node.get_node_names_and_namespaces())
        evidence.nodes = sorted(name for name in names if not _DOCTOR.fullmatch(name))
        evidence.services = {name for name, _ in node.get_service_names_and_types()}
        topics = [topic for topic, _ in node.get_topic_names_and_types()]
        evidence.publishers = {each: _endpoints(each, node.get_publishers_info_by_topic(each)) for each in topics}
        evidence.subscriptions = {each: _endpoints(each, node.get_subscriptions_info_by_topic(each)) for each in topics}
        for name in evidence.nodes:
            if not is_helper(name):
                self._age(name)
                if name not in self._interviews and f"{name}/list_parameters" in evidence.services:
                    self._interviews[name] = Interview(node, name)
        for topic, publishers in evidence.publishers.items():
            if publishers and (recorder := recorder_for(topic, publishers[0].type_name)):
                self._follow(topic, publishers, recorder)

    def listen(self, seconds: float) -> None:
        evidence, end = self.evidence, time.monotonic() + seconds
        while time.monotonic() < end:
            for interview in self._interviews.values():
                interview.go_on()
            pause = time.monotonic() + _POLL_SECONDS
            while (left := pause - time.monotonic()) > 0:
                self._executor.spin_once(timeout_sec=left)
            for topic, (tap, kind, recorder) in self._taps.items():
                self._record(topic, tap, kind, recorder)
        present = {name: interview for name, interview in self._interviews.items() if name in evidence.nodes}
        evidence.parameters = {name: interview.values for name, interview in present.items()}
        evidence.unanswered = sorted(name for name, interview in present.items() if not interview.is_over)

    def _record(self, topic: str, tap: Tap, kind: type, recorder: Recorder) -> None:
        """Decoding is slow, and a publisher's messages of one size mostly say the same, so those are thinned out."""
        for gid, data in tap.take():
            self._alike[gid, len(data)] += 1
            count = self._alike[gid, len(data)]
            if count <= _ALL_READ or count % _THINNED_BY == 0 or topic.endswith("/tf_static"):
                with suppress(RuntimeError, ValueError):  # such as another distribution's version of the type
                    recorder.record(self.evidence, (topic, gid), deserialize_message(data, kind))

    def _follow(self, topic: str, publishers: list[Endpoint], recorder: Recorder) -> None:
        age = max([self._age(publisher.gid) for publisher in publishers])
        if recorder.is_sensor and sum(name == topic for name, _ in self.evidence.sensor_frames) >= len(publishers):
            if topic in self._taps:
                self._taps.pop(topic)[0].close()
        elif topic not in self._taps and (not recorder.is_sensor or age >= _SENSORS_AFTER_SECONDS):
            kind = interface(publishers[0].type_name)
            self._taps[topic] = Tap(self._node, kind, topic, recorder.qos), kind, recorder
            self.last_news = time.monotonic()

    def _age(self, thing: object) -> float:
        if thing not in self._first_seen:
            self._first_seen[thing] = self.last_news = time.monotonic()
        return time.monotonic() - self._first_seen[thing]


def _endpoints(topic: str, infos: list[Any]) -> list[Endpoint]:
    named = ((_full_name(info.node_namespace, info.node_name), info) for info in infos)
    return [
        Endpoint(name, topic, info.topic_type, bytes(info.endpoint_gid), info.qos_profile)
        for name, info in named
        if not _DOCTOR.fullmatch(name)
    ]


def _full_name(namespace: str, name: str) -> str:
    return f"{namespace.rstrip('/')}/{name}" if namespace.startswith("/") else UNKNOWN_NODE
