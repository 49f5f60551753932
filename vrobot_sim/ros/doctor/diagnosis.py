"""Judges the evidence. Causes come before what may follow from them."""

from vrobot_sim.ros.doctor import connections, frames, inputs, owners, timing
from vrobot_sim.ros.doctor.evidence import Evidence, base_name
from vrobot_sim.ros.doctor.findings import Problem, Report, subject
from vrobot_sim.ros.doctor.trees import Forest
from vrobot_sim.ros.domains import own_domain
from vrobot_sim.ros.spinning import TOPICS_OF_EVERY_NODE


def diagnose(evidence: Evidence) -> Report:
    nodes = [name for name in evidence.nodes if not base_name(name).startswith("_")]
    if not nodes and not any(each for topic, each in evidence.publishers.items() if topic not in TOPICS_OF_EVERY_NODE):
        return Report([_empty_graph()], [], [])
    forest = Forest(evidence)
    problems = [
        *timing.clock_problems(evidence),
        *timing.wall_clock_problems(evidence, forest),
        *owners.problems(evidence),
        *connections.problems(evidence),
        *inputs.unpublished(evidence),
    ]
    notes = list(timing.notes(evidence, forest))
    if evidence.time_stands_still:
        notes.append("While time stands still nodes are silent, so frames and odometry were not checked.")
    else:
        problems += [*inputs.odometry_problems(evidence), *frames.problems(evidence, forest)]
    if evidence.unanswered:
        notes.append(
            f"{subject(evidence.unanswered, 'is', 'are')} busy or stuck: no answer came about parameters, so the "
            "frames that those name were not checked."
        )
    return Report(problems, notes, nodes)


def _empty_graph() -> Problem:
    return Problem(
        "empty_graph",
        f"No node is running in ROS domain {own_domain()}.",
        "Start the robot, for instance with `vrobot run`, and give both terminals the same ROS_DOMAIN_ID.",
    )
