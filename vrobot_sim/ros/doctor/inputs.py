"""Odometry and scans that a node waits for in vain."""

from collections.abc import Iterator

from vrobot_sim.ros.doctor.evidence import ODOMETRY_TYPE, SCAN_TYPE, Evidence, base_name, nodes_of
from vrobot_sim.ros.doctor.findings import Problem, listed, subject

_NEEDED = {ODOMETRY_TYPE: ("no_odometry", "odometry"), SCAN_TYPE: ("no_scan", "scans")}
_ONLOOKERS = ("_", "rviz", "rqt_", "rosbag2_recorder")
_FEWEST_MOVES = 5
"""A robot that is picked up and put elsewhere moves without a twist too, but not in message after message."""


def unpublished(evidence: Evidence) -> Iterator[Problem]:
    for type_name, (kind, what) in _NEEDED.items():
        offered = [topic for topic, each in evidence.publishers.items() if each and each[0].type_name == type_name]
        for topic, readers in _readers(evidence, type_name):
            if not evidence.publishers.get(topic):
                others = sorted([each for each in offered if base_name(each) == base_name(topic)] or offered)
                cure = f"Start what publishes the robot's {what}."
                if others:
                    cure = f"Remap it, or set the parameter that names it. The graph has {listed(others)}."
                message = f"{subject(readers, 'waits', 'wait')} for {what} on {topic}, which nothing publishes."
                yield Problem(kind, message, cure, readers, topic)


def odometry_problems(evidence: Evidence) -> Iterator[Problem]:
    for topic, readers in _readers(evidence, ODOMETRY_TYPE):
        senders = nodes_of(each for each in evidence.publishers.get(topic, []) if each.type_name == ODOMETRY_TYPE)
        heard = {gid: odometry for (name, gid), odometry in evidence.odometry.items() if name == topic}
        if senders and not heard:
            yield Problem(
                "no_odometry",
                f"{subject(readers, 'waits', 'wait')} for odometry on {topic}, but none comes from {listed(senders)}.",
                "Look at the publisher's terminal: it may be inactive, or lack an input of its own.",
                [*senders, *readers],
                topic,
            )
        for gid, odometry in heard.items():
            if odometry.moves >= _FEWEST_MOVES and not odometry.has_twist:
                sender = evidence.sender(topic, gid).node
                yield Problem(
                    "no_twist",
                    f"The odometry of {sender} on {topic} moves, but its twist is zero. To {listed(readers)} the robot "
                    "seems to stand still.",
                    "Fill in the twist, in the robot's own frame.",
                    [sender, *readers],
                    topic,
                )


def _readers(evidence: Evidence, type_name: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each topic of a type, with the nodes that read it for more than to show or record it."""
    for topic, subscriptions in sorted(evidence.subscriptions.items()):
        nodes = nodes_of(each for each in subscriptions if each.type_name == type_name)
        if readers := [node for node in nodes if not base_name(node).startswith(_ONLOOKERS)]:
            yield topic, readers
