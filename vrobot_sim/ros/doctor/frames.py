"""Frames that are named but missing, and trees that are not in one piece."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from vrobot_sim.ros.doctor.evidence import Evidence, base_name, namespace_of
from vrobot_sim.ros.doctor.findings import Problem, listed, subject
from vrobot_sim.ros.doctor.trees import Forest, Tree


def problems(evidence: Evidence, forest: Forest) -> Iterator[Problem]:
    for tree in forest.trees.values():
        yield from _breaks(evidence, forest, tree)
    yield from _in_parameters(evidence, forest)
    yield from _of_sensors(evidence, forest)


def _breaks(evidence: Evidence, forest: Forest, tree: Tree) -> Iterator[Problem]:
    parts = tree.parts()
    for part in parts:
        if not tree.root(part):
            loop = _loop(tree, min(part))
            nodes = sorted({node for frame in loop for node in tree.owners[frame]})
            message = f"{tree.topic} has a loop through {listed(loop)}, from {listed(nodes)}."
            yield Problem("broken_tree", message, "Remove one of these transforms.", nodes, tree.topic, loop)
    parts = [part for part in parts if tree.root(part)]
    if len(parts) < 2 or _are_separate_robots(evidence, forest, tree, parts):
        return
    roots = [tree.root(part) for part in parts]
    cure = "Publish the transform that joins them, or correct a frame's name."
    for (topic, gid), odometry in evidence.odometry.items():
        ends = {odometry.frame, odometry.child_frame}
        if forest.around(topic) is tree and odometry.child_frame in roots and not any(ends <= part for part in parts):
            cure = (
                f"{evidence.sender(topic, gid).node} publishes {topic}, but nothing publishes its transform, "
                f"{odometry.frame} -> {odometry.child_frame}. Turn that on (often `publish_tf` or `enable_odom_tf`)."
            )
    tops = [f"{root} (from {listed(sorted(tree.owners[root]))})" for root in roots]
    message = f"{tree.topic} is in {len(parts)} pieces, with no transform between {listed(tops)}."
    nodes = sorted({node for root in roots for node in tree.owners[root]})
    yield Problem("broken_tree", message, cure, nodes, tree.topic, roots)


def _loop(tree: Tree, frame: str) -> list[str]:
    way: list[str] = []
    while frame not in way:
        way.append(frame)
        frame = min(tree.parents[frame])
    return sorted(way[way.index(frame) :])


def _are_separate_robots(evidence: Evidence, forest: Forest, tree: Tree, parts: list[set[str]]) -> bool:
    """Robots may share a `tf` and not be joined, if each has a prefix or odometry, and no node needs two of them."""
    moving = [{odometry.frame, odometry.child_frame} for odometry in evidence.odometry.values()]
    prefixes = [namespace_of(tree.root(part)) for part in parts]
    for part, prefix in zip(parts, prefixes, strict=True):
        if not ((prefix and prefixes.count(prefix) == 1) or any(ends <= part for ends in moving)):
            return False
    asked = [set(forest.frames_asked_by(node).values()) for node in evidence.parameters if tree in forest.read_by(node)]
    return not any(sum(bool(frames & part) for part in parts) > 1 for frames in asked)


def _in_parameters(evidence: Evidence, forest: Forest) -> Iterator[Problem]:
    missing: dict[tuple[Tree, str], list[tuple[str, str]]] = defaultdict(list)
    unheard: dict[Tree, set[str]] = defaultdict(set)
    for node in sorted(evidence.parameters):
        trees = forest.read_by(node)
        for parameter, frame in sorted(forest.frames_asked_by(node).items()):
            if not any(tree.parents for tree in trees):
                unheard[trees[0]].add(node)
            elif not any(frame.removeprefix("/") in tree.parents for tree in trees):
                missing[max(trees, key=lambda tree: len(tree.parents)), frame].append((node, parameter))
    for tree, listeners in unheard.items():
        yield _no_transforms(forest, tree, sorted(listeners))
    for (tree, frame), askers in missing.items():
        nodes = sorted({node for node, _ in askers})
        named = listed(f"{node} ({parameter})" for node, parameter in askers)
        if base_name(frame) == "map":
            message = (
                f"Nothing publishes the transform from {frame} to the robot in {tree.topic}. It is needed by {named}."
            )
            yield Problem("no_localization", message, _map_cure(evidence, tree), nodes, tree.topic, [frame])
        else:
            message = f"The frame {frame} is not in {tree.topic}. It is named by {named}."
            cure = f"Correct the parameter, or publish the frame.{_nearest(tree, frame)}"
            yield Problem("missing_frame", message, cure, nodes, tree.topic, [frame])


def _no_transforms(forest: Forest, tree: Tree, nodes: list[str]) -> Problem:
    cure = "Start the robot or the simulator."
    if others := [each.topic for each in forest.trees.values() if each.parents]:
        cure = (
            f"There are transforms on {listed(others)}. Start each node in its robot's namespace, with "
            "`-r /tf:=tf -r /tf_static:=tf_static` if that has a tf of its own."
        )
    message = f"{subject(nodes, 'listens', 'listen')} to {tree.topic}, on which no transform comes."
    return Problem("no_transforms", message, cure, nodes, tree.topic)


def _map_cure(evidence: Evidence, tree: Tree) -> str:
    nearby = {base_name(node): node for node in evidence.nodes if namespace_of(node) == namespace_of(tree.topic)}
    if "amcl" in nearby:
        return (
            f"{nearby['amcl']} needs a map, scans and an initial pose: use 2D Pose Estimate in rviz, or its parameter "
            "set_initial_pose. Nav2 gives up after 60 s without one, and must then be started again."
        )
    if "slam_toolbox" in nearby:
        return f"{nearby['slam_toolbox']} publishes it once it is active and has had a scan. Look at its terminal."
    return "Start a localiser, such as AMCL or slam_toolbox."


def _of_sensors(evidence: Evidence, forest: Forest) -> Iterator[Problem]:
    for (topic, gid), frame in sorted(evidence.sensor_frames.items()):
        if (tree := forest.around(topic)) is None:  # Nobody uses tf here.
            continue
        readers = [each for reader in evidence.subscriptions.get(topic, []) for each in forest.read_by(reader.node)]
        if any(frame.removeprefix("/") in each.parents for each in (tree, *readers)):
            continue
        sender = evidence.sender(topic, gid).node
        if frame:
            message = f"{sender} publishes {topic} in the frame {frame}, which is not in {tree.topic}."
            cure = f"Correct its frame_id, or add the frame to the robot's description.{_nearest(tree, frame)}"
        else:
            message, cure = f"{sender} publishes {topic} with no frame.", "Set header.frame_id to the sensor's frame."
        yield Problem("missing_frame", message, cure, [sender], topic, [frame])


def _nearest(tree: Tree, frame: str) -> str:
    return "".join(f" Did you mean {each}?" for each in get_close_matches(frame, tree.parents, n=1))
