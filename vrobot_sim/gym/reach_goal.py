"""The default task: a robot that drives has to get to a place, and any other has to bring its hand to a point."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.errors import CommandError, suggest
from vrobot_sim.gym.actions import travel
from vrobot_sim.gym.agents import Agent
from vrobot_sim.gym.task import Task
from vrobot_sim.sim.body import Pose, offset_between
from vrobot_sim.sim.checks import finite, look_up
from vrobot_sim.sim.devices.holding import Holding
from vrobot_sim.sim.joints import Joint
from vrobot_sim.sim.rig import Rig

if TYPE_CHECKING:
    from vrobot_sim.gym.env import RobotEnv

_Point = NDArray[np.float64]

_BASE_TOLERANCE = 0.2
_SHARE_OF_SPAN = 0.05
_LEAST_SPAN = 1e-6
_SURVEY_POSES = 200
_MOST_TRIES = 1000
_BONUS = 1.0


@dataclass
class Goal:
    rig: Rig
    frame: int | None
    """That of the hand, or None for the base."""
    point: _Point
    tolerance: float
    distance: float = 0.0
    reached: bool = False

    def measure(self) -> float:
        here = self.rig.body.pose[:2] if self.frame is None else _place(self.rig, self.frame)
        return math.dist(here, self.point)

    def offset(self) -> ArrayLike:
        """Return how far the goal is ahead and to the left, and for a hand also above."""
        base = self.rig.body.pose
        if self.frame is None:
            return offset_between(base, Pose(self.point[0], self.point[1], 0.0))
        x, y, z = (self.point - _place(self.rig, self.frame)).tolist()
        return *offset_between(Pose(0.0, 0.0, base.yaw), Pose(x, y, 0.0)), z


class ReachGoal(Task):
    """Each agent has to get within `tolerance` metres of a goal, which is new in each episode unless it is given.

    With `frame`, a part or a device has to get there, and not the base. The reward is the metres gained, and 1 on
    arriving. The episode ends when all have arrived.
    """

    def __init__(
        self,
        goal: Sequence[float] | Mapping[str, Sequence[float]] | None = None,
        *,
        tolerance: float | None = None,
        frame: str | None = None,
    ) -> None:
        if tolerance is not None and finite(tolerance, "tolerance") <= 0:
            raise CommandError(f"tolerance must be above 0 metres, not {tolerance!r}.")
        self._given, self._tolerance, self._frame = goal, tolerance, frame
        self._hands: dict[str, tuple[int, float] | None] = {}
        self._goals: dict[str, Goal] = {}
        """By the prefix of each agent that has one."""

    def reset(self, env: "RobotEnv", options: Mapping[str, Any]) -> None:
        for name in options.keys() - {"goal"}:
            raise CommandError(f"reset has no option {name!r}. {suggest(name, ['start', 'goal'])}")
        given = env._for_each_agent(options.get("goal", self._given), "goal")
        self._goals = {}
        for agent in env._agents:
            if goal := self._goal(env, agent, given.get(agent.rig.name)):
                goal.distance = goal.measure()
                self._goals[agent.prefix] = goal

    def observe(self, env: "RobotEnv") -> Mapping[str, ArrayLike]:  # noqa: ARG002
        return {f"{prefix}goal": goal.offset() for prefix, goal in self._goals.items()}

    def step(self, env: "RobotEnv") -> tuple[float, bool, Mapping[str, Any]]:  # noqa: ARG002
        reward, goals = 0.0, self._goals.values()
        for goal in goals:
            if not goal.reached:
                before, goal.distance = goal.distance, goal.measure()
                goal.reached = goal.distance <= goal.tolerance
                reward += before - goal.distance + _BONUS * goal.reached
        success = bool(goals) and all(goal.reached for goal in goals)
        return reward, success, {"is_success": success}

    def _goal(self, env: "RobotEnv", agent: Agent, given: Any) -> Goal | None:
        """Return None for a robot that can move nothing."""
        rig = agent.rig
        if agent.drives and self._frame is None:
            tolerance = self._tolerance or _BASE_TOLERANCE
            given = env._places[rig.name].draw(rig, env.np_random, 2 * tolerance)[:2] if given is None else given
            return Goal(rig, None, _as_point(given, "xy", rig), tolerance)
        joints = [each.joint for each, _ in agent.actuators if each.joint and not each.moves_base]
        if rig.name not in self._hands:
            self._hands[rig.name] = _find_hand(rig, joints, self._frame)
        if (hand := self._hands[rig.name]) is None:
            if given is not None:
                raise CommandError(f"{rig.name!r} can have no goal, because no action moves it or any of its parts.")
            return None
        frame, span = hand
        tolerance = self._tolerance or _SHARE_OF_SPAN * span or _BASE_TOLERANCE
        given = _draw_point(rig, joints, frame, env.np_random, 2 * tolerance) if given is None else given
        return Goal(rig, frame, _as_point(given, "xyz", rig), tolerance)


def _as_point(given: Any, axes: str, rig: Rig) -> _Point:
    try:
        return np.array([finite(value, f"The goal's {axis}") for axis, value in zip(axes, given, strict=True)])
    except (TypeError, ValueError):
        raise CommandError(f"The goal of {rig.name!r} is ({', '.join(axes)}) in metres, not {given!r}.") from None


def _place(rig: Rig, frame: int) -> _Point:
    return rig.context.stage.frame_pose(rig.body, frame)[:3, 3]


@contextmanager
def _posed_at_random(joints: Sequence[Joint], random: np.random.Generator) -> Iterator[None]:
    before = [(joint.position, joint._held) for joint in joints]
    for joint in joints:
        joint.hold(random.uniform(*travel(joint)))
    yield
    for joint, (position, was_held) in zip(joints, before, strict=True):
        joint.hold(position)
        if not was_held:
            joint.release()


def _find_hand(rig: Rig, joints: Sequence[Joint], name: str | None) -> tuple[int, float] | None:
    """Return a frame and the span of its reach: the named one, or else a gripper's, or the one that moves most."""
    named = {link.name: index for index, link in enumerate(rig.spec.links)} | rig.frames
    frames = sorted(set(named.values())) if name is None else [look_up(named, name, "part or device")]
    random, places = np.random.default_rng(0), []
    for _ in range(_SURVEY_POSES):
        with _posed_at_random(joints, random):
            places.append([_place(rig, frame) for frame in frames])
    base = rig.context.stage.frame_pose(rig.body, 0)
    spans = np.ptp((np.array(places) - base[:3, 3]) @ base[:3, :3], axis=0).max(axis=1).round(9).tolist()
    moving = {frame: span for frame, span in zip(frames, spans, strict=True) if span > _LEAST_SPAN}
    if name is not None:
        return frames[0], moving.get(frames[0], 0.0)
    grippers = [device.mount._frame for device in rig.devices.values() if isinstance(device, Holding)]
    hands = [frame for frame in grippers if frame in moving] or sorted(moving, key=lambda each: (-moving[each], -each))
    return (hands[0], moving[hands[0]]) if hands else None


def _draw_point(rig: Rig, joints: Sequence[Joint], frame: int, random: np.random.Generator, at_least: float) -> _Point:
    """Return a point above the floor that a frame can be brought to, at least so far from where it is."""
    here = _place(rig, frame)
    for _ in range(_MOST_TRIES):
        with _posed_at_random(joints, random):
            point = _place(rig, frame)
        if point[2] >= min(here[2], 0.0) and math.dist(point, here) >= at_least:
            return point
    raise CommandError(
        f"No action brings {rig.spec.links[frame].name!r} of {rig.name!r} to a point {at_least:.3g} m from its start, "
        "which is twice the tolerance. Give the goal, a smaller tolerance or another frame."
    )
