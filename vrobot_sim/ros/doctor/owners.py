"""Things that must have one publisher: the clock, each transform and each joint."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from vrobot_sim.ros.doctor.evidence import CLOCK, UNKNOWN_NODE, Endpoint, Evidence, base_name, nodes_of
from vrobot_sim.ros.doctor.findings import Problem, listed, subject
from vrobot_sim.ros.doctor.trees import tree_name

_Claim = tuple[str, str, Endpoint]
"""A topic, the name of something on it, and who publishes that."""


def problems(evidence: Evidence) -> Iterator[Problem]:
    yield from _clock(evidence)
    yield from _transforms(evidence)
    yield from _joints(evidence)


def _clock(evidence: Evidence) -> Iterator[Problem]:
    if len(nodes := sorted(each.node for each in evidence.publishers.get(CLOCK, []))) > 1:
        yield Problem(
            "two_clocks",
            f"{listed(nodes)} each publish {CLOCK}, so time jumps between them.",
            "Stop all but one, play a bag without --clock, or give each simulator its own ROS_DOMAIN_ID.",
            nodes,
            CLOCK,
        )


def _transforms(evidence: Evidence) -> Iterator[Problem]:
    claims: list[_Claim] = []
    parents: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (topic, gid), edges in evidence.transforms.items():
        sender = evidence.sender(topic, gid)
        for child, parent in edges.items():
            claims.append((tree_name(topic), child, sender))
            parents[tree_name(topic), child].add(parent)
    for topic, nodes, frames in _shared(claims):
        edges_text = [f"{' or '.join(sorted(parents[topic, frame]))} -> {frame}" for frame in frames]
        yield Problem(
            "two_transform_owners",
            f"{listed(nodes)} each publish {listed(edges_text)} in {topic}. A frame can have only one owner."
            + _suspects(evidence, nodes, topic, f"{topic}_static"),
            _transform_cure(nodes),
            nodes,
            topic,
            frames,
        )


def _transform_cure(nodes: list[str]) -> str:
    names = set(map(base_name, nodes))
    if {"sim_node", "robot_state_publisher"} <= names:
        return "Do not start robot_state_publisher: the simulator publishes the robot's frames itself."
    if names & {"amcl", "slam_toolbox", "localization_node"}:
        return "Run only one localiser, and no fixed transform from the map beside it."
    return "Stop all but one, or turn their transforms off (often `publish_tf: false`), or remap their /tf."


def _joints(evidence: Evidence) -> Iterator[Problem]:
    """Several nodes may well share `joint_states`, if each reports joints of its own."""
    claims = [
        (topic, joint, evidence.sender(topic, gid))
        for (topic, gid), joints in evidence.joints.items()
        for joint in joints
    ]
    for topic, nodes, joints in _shared(claims):
        yield Problem(
            "two_joint_owners",
            f"{subject(joints, 'is', 'are')} reported on {topic} by each of {listed(nodes)}."
            + _suspects(evidence, nodes, topic),
            "Stop all but one, or remap their joint_states. Beside a simulator, joint_state_publisher is not needed.",
            nodes,
            topic,
        )


def _shared(claims: Iterable[_Claim]) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield a topic, some nodes, and the things that they all claim. Two processes may have nodes of one name."""
    owners: dict[tuple[str, str], set[tuple[str, bytes]]] = defaultdict(set)
    for topic, thing, sender in claims:
        owners[topic, thing].add((sender.node, sender.process))
    things: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for (topic, thing), claimants in sorted(owners.items()):
        if len(claimants) > 1:
            things[topic, tuple(sorted(node for node, _ in claimants))].append(thing)
    return ((topic, list(nodes), shared) for (topic, nodes), shared in things.items())


def _suspects(evidence: Evidence, nodes: list[str], *topics: str) -> str:
    if UNKNOWN_NODE not in nodes:
        return ""
    suspects = nodes_of(each for topic in topics for each in evidence.publishers.get(topic, []))
    return f" The middleware does not say which of {listed(suspects)} that is."
