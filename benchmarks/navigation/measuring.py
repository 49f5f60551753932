"""Carries out a run against a stack that has been launched, and judges it."""

import cmath
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import shapely

from benchmarks.navigation.pilot import Pilot, Pose, piloting
from benchmarks.navigation.runs import Run
from benchmarks.navigation.truth import clearance, score_map, solid_ground
from vrobot_sim import Simulation

_ARRIVED = 0.3
_TOUCHING = 0.001
_LEAST_RIGHT, _LEAST_FOUND = 0.95, 0.9
_TIME_FOR_A_GOAL = 180
_BEFORE_A_RESET = 3.0
_TOUR_SPEED = 0.45


@dataclass
class Outcome:
    solid: shapely.Geometry
    tracks: list[np.ndarray] = field(default_factory=list)
    goals: list[Pose] = field(default_factory=list)
    occupied: np.ndarray | None = None
    figures: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Empty if it showed what it must."""


def measure(run: Run, arguments: Mapping[str, str], alive: Callable[[], bool] = lambda: True) -> Outcome:
    simulation = Simulation.load(arguments["robot"], arguments["world"])  # only for its designs; it is never stepped
    robots = {f"/{rig.namespace}".rstrip("/"): rig.spec for rig in simulation._rigs.values()}
    outcome = Outcome(solid_ground(simulation.world._spec))
    with piloting(list(robots), alive) as pilot:
        (_map if run.route else _navigate)(run, pilot, outcome)
        outcome.tracks = [np.array(track) for track in pilot.tracks.values()]
    gap = clearance(outcome.solid, list(zip(robots.values(), outcome.tracks, strict=True)))
    outcome.figures.append(f"least gap {gap:.2f} m" + (", people aside" if simulation.world.actors else ""))
    if gap < _TOUCHING:
        outcome.faults.append("there was contact")
    return outcome


def _seen_from(frame: Pose, pose: Pose) -> Pose:
    place = (complex(*pose[:2]) - complex(*frame[:2])) / cmath.rect(1, frame[2])
    return place.real, place.imag, pose[2] - frame[2]


def _navigate(run: Run, pilot: Pilot, outcome: Outcome) -> None:
    # SLAM's map begins where the robot does.
    origins = {name: pilot.pose(name) if run.localization == "slam" else (0.0, 0.0, 0.0) for name in run.goals}
    pilot.wait_for_nav2()
    misses, turns, reached, driving = [], [], 0, 0.0
    for index, row in enumerate(zip(*run.goals.values(), strict=True)):
        goals = {name: (x, y, math.radians(heading)) for name, (x, y, heading) in zip(run.goals, row, strict=True)}
        sent = {name: _seen_from(origins[name], goal) for name, goal in goals.items()}
        if index == run.reset_during:
            outcome.faults += _reset_in_mid_goal(pilot, sent[""])
        errands = [pilot.send(name, goal) for name, goal in sent.items()]
        began = pilot.now
        _finish(pilot, errands)
        driving += pilot.now - began
        for errand, (name, goal) in zip(errands, goals.items(), strict=True):
            x, y, yaw = _seen_from(goal, pilot.pose(name))
            misses.append(math.hypot(x, y))
            turns.append(abs(math.remainder(yaw, math.tau)))
            outcome.goals.append(goal)
            if errand.succeeded and misses[-1] <= _ARRIVED:
                reached += 1
            else:
                how = "succeeded" if errand.succeeded else "failed" if errand.over else "ran out of time"
                outcome.faults.append(f"goal {name}{index + 1} {how}, {misses[-1]:.2f} m off")
    outcome.figures += [
        f"{reached} of {len(misses)} goals in {driving:.0f} s",
        f"at worst {max(misses):.2f} m and {math.degrees(max(turns)):.0f}° off",
    ]


def _reset_in_mid_goal(pilot: Pilot, goal: Pose) -> list[str]:
    """Return the faults: the reset has to end the goal, and leave the robot standing at its start."""
    start, errand = pilot.tracks[""][0][1:3], pilot.send("", goal)
    pilot.let_pass(_BEFORE_A_RESET)
    if errand.over:
        return ["the goal was over before the reset"]
    pilot.reset()
    _finish(pilot, [errand])
    if not errand.over:
        return ["the reset did not end the goal"]
    strayed = math.dist(start, pilot.pose()[:2])
    return [f"the robot drove {strayed:.2f} m after the reset"] if strayed > _ARRIVED else []


def _finish(pilot: Pilot, errands: list) -> None:
    end = pilot.now + _TIME_FOR_A_GOAL
    pilot.until(lambda: all(each.over for each in errands) or pilot.now > end, "a result", 4 * _TIME_FOR_A_GOAL)
    pilot.let_pass(0.5)  # It is judged where it comes to rest.


def _map(run: Run, pilot: Pilot, outcome: Outcome) -> None:
    start, occupied = pilot.pose(), pilot.watch_map()
    pilot.drive_through(run.route, _TOUR_SPEED)
    pilot.let_pass(5)  # for the last map
    # The map is placed by the start alone. It is not fitted to the walls.
    cells = occupied() @ [1, 1j] * cmath.rect(1, start[2]) + complex(*start[:2])
    outcome.occupied = np.column_stack([cells.real, cells.imag])
    route = np.array(pilot.tracks[""])[:, 1:3]
    right, found = score_map(outcome.solid, outcome.occupied, route, run.rough_range or math.inf)
    x, y, yaw = _seen_from(_seen_from(start, pilot.pose()), pilot.odometry())
    outcome.figures += [
        f"{right:.1%} of cells right",
        f"{found:.1%} of the walls found",
        f"odometry {math.hypot(x, y):.1f} m and {abs(math.degrees(math.remainder(yaw, math.tau))):.0f}° off",
    ]
    if right < _LEAST_RIGHT or found < _LEAST_FOUND:
        outcome.faults.append(f"the map must have {_LEAST_RIGHT:.0%} right and {_LEAST_FOUND:.0%} found")
