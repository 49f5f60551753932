"""The clock, and who follows it."""

import re
from collections.abc import Iterator

from rclpy.qos import DurabilityPolicy

from vrobot_sim.ros.doctor.evidence import CLOCK, Endpoint, Evidence, base_name, is_helper, nodes_of
from vrobot_sim.ros.doctor.findings import Problem, listed, subject
from vrobot_sim.ros.doctor.parameters import USE_SIM_TIME
from vrobot_sim.ros.doctor.trees import Forest

_STAMPED = re.compile(r"(sensor_msgs|nav_msgs|tf2_msgs|trajectory_msgs)/msg/(?!Joy).*|.*Stamped")
_SERVICES_OF_HELPERS = ("_container/load_node", "manage_nodes")
_RESUME = "/sim/resume"


def clock_problems(evidence: Evidence) -> Iterator[Problem]:
    sources = nodes_of(evidence.publishers.get(CLOCK, []))
    if not sources:
        if waiting := [
            name for name in evidence.nodes if _is_on_simulated_time(evidence, name) and not is_helper(name)
        ]:
            yield Problem(
                "no_clock",
                f"Nothing publishes {CLOCK}, so time stands still for {listed(waiting)}.",
                "Start the simulator, or play the bag with --clock. On a real robot, set use_sim_time:=false.",
                waiting,
                CLOCK,
            )
    elif evidence.time_stands_still and evidence.times:
        seconds = max(max(times) for times in evidence.times.values()) / 1e9
        cure = "Run `vrobot call resume`." if _RESUME in evidence.services else "Resume the simulator or the bag."
        message = f"Time is paused: {CLOCK}, from {listed(sources)}, stays at {seconds:.3f} s."
        yield Problem("clock_paused", message, cure, sources, CLOCK)
    elif evidence.time_stands_still:
        yield Problem(
            "clock_stalled",
            f"Time has stalled: nothing comes on {CLOCK} from {listed(sources)}.",
            "Look at its terminal: it may be paused, stuck, or still starting.",
            sources,
            CLOCK,
        )


def wall_clock_problems(evidence: Evidence, forest: Forest) -> Iterator[Problem]:
    if nodes := [name for name, matters in _on_the_wall_clock(evidence, forest) if matters]:
        yield Problem(
            "sim_time",
            f"{subject(nodes, 'is', 'are')} not on simulated time, so stamps and timeouts do not fit {CLOCK}.",
            "Start each with `--ros-args -p use_sim_time:=true`, or give its launch file use_sim_time:=true.",
            nodes,
            CLOCK,
        )


def notes(evidence: Evidence, forest: Forest) -> Iterator[str]:
    if nodes := [name for name, matters in _on_the_wall_clock(evidence, forest) if not matters]:
        yield f"{subject(nodes, 'is', 'are')} not on simulated time. With no stamped data, that affects only timers."


def _on_the_wall_clock(evidence: Evidence, forest: Forest) -> Iterator[tuple[str, bool]]:
    """Yield each node that ignores a published clock, and whether it has to do with stamps."""
    if not (sources := nodes_of(evidence.publishers.get(CLOCK, []))):
        return
    stamped = {each.node for each in evidence.all_endpoints() if _carries_stamps(each)}
    exempt = {*sources, *(name for name in evidence.nodes if _follows_stamps(evidence, name))}
    for name in dict.fromkeys(evidence.nodes):
        helps = is_helper(name) or any(f"{name}/{each}" in evidence.services for each in _SERVICES_OF_HELPERS)
        if not (helps or name in exempt or _is_on_simulated_time(evidence, name)):
            yield name, name in stamped or bool(forest.frames_asked_by(name))


def _is_on_simulated_time(evidence: Evidence, name: str) -> bool:
    """A node that does not answer gives itself away: with `use_sim_time` it subscribes to the clock."""
    listens = any(each.node == name for each in evidence.subscriptions.get(CLOCK, []))
    return bool(evidence.parameters.get(name, {}).get(USE_SIM_TIME, listens))


def _carries_stamps(endpoint: Endpoint) -> bool:
    """Nothing looks at the stamp of a fixed transform or of a map."""
    is_timeless = base_name(endpoint.topic) == "tf_static" or (
        endpoint.type_name == "nav_msgs/msg/OccupancyGrid"
        and endpoint.qos.durability == DurabilityPolicy.TRANSIENT_LOCAL
    )
    return bool(_STAMPED.fullmatch(endpoint.type_name)) and not is_timeless


def _follows_stamps(evidence: Evidence, name: str) -> bool:
    """Two of vrobot's nodes take their time from the messages that they get. Others may have the same names."""
    if base_name(name) == "localization_node":
        return _RESUME in evidence.services
    return base_name(name) == "bridge_node" and any(
        each.node == name and each.type_name.startswith("vrobot_msgs/") for each in evidence.all_endpoints()
    )
