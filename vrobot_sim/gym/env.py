"""The environment: episodes of one simulation."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.design.files import Source
from vrobot_sim.design.urdf.options import PackagePaths, XacroArgs
from vrobot_sim.errors import CommandError, UnknownNameError, suggest
from vrobot_sim.gym import picture
from vrobot_sim.gym.agents import Names, act, find_agents, listed
from vrobot_sim.gym.observations import HUGE, within
from vrobot_sim.gym.places import Places
from vrobot_sim.gym.reach_goal import ReachGoal
from vrobot_sim.gym.task import Task
from vrobot_sim.sim.checks import finite
from vrobot_sim.sim.places import as_pose
from vrobot_sim.sim.robot import Robot
from vrobot_sim.sim.simulation import Simulation

Observation = dict[str, NDArray[Any]]


class RobotEnv(gymnasium.Env[Any, Any], EzPickle):
    """A robot in a world, both as `Simulation.load` takes them, with a task.

    An action is one number from -1 to 1 for each of `action_names`, and an observation is a dictionary of arrays.
    `agents`, `actions` and `observations` choose among the robots and among what their designs offer.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012 - as its base has it

    def __init__(
        self,
        robot: Source = "rover",
        world: Source | None = None,
        *,
        task: Task | None = None,
        agents: Names = None,
        actions: Names = None,
        observations: Names = None,
        action_rate: float = 10.0,
        random_start: bool = False,
        render_mode: str | None = None,
        rate: float | None = None,
        xacro_args: XacroArgs = None,
        package_paths: PackagePaths = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name != "self"}
        EzPickle.__init__(self, **given)  # A copy is made anew from these, since its actions are tied to one robot.
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise CommandError(f"render_mode is 'rgb_array' or None, not {render_mode!r}.")
        if not isinstance(task, Task | None):
            raise CommandError(f"task must be an instance of a Task, such as ReachGoal(), not {task!r}.")
        self.simulation = Simulation.load(robot, world, rate=rate, xacro_args=xacro_args, package_paths=package_paths)
        most = self.simulation.rate
        if not 0 < finite(action_rate, "action_rate") <= most:
            raise CommandError(f"action_rate must be above 0 and at most the world's {most:g} Hz, not {action_rate!r}.")
        self.task = ReachGoal() if task is None else copy.deepcopy(task)
        self.render_mode, self.metadata = render_mode, self.metadata | {"render_fps": action_rate}
        self._period, self._random_start = 1 / action_rate, random_start

        names = listed(agents, "agents")
        self.agents: tuple[Robot, ...] = tuple(
            self.simulation.robots[name] for name in (self.simulation.robots if names is None else names)
        )
        if not self.agents:
            raise CommandError("agents must name at least one robot. Leave it out to control all.")
        self._choices = listed(actions, "actions"), listed(observations, "observations")
        self._bind()
        self._places = {agent.rig.name: Places(agent.rig) for agent in self._agents}

        self.action_names = tuple(name for agent in self._agents for name in agent.action_names)
        self.action_space = spaces.Box(-1.0, 1.0, (len(self.action_names),), np.float32)
        self._boxes = {name: source.space() for name, source in self._sources.items()}
        self._boxes |= self._task_boxes()
        if not self._boxes:
            raise CommandError("There is nothing to observe: observations is empty, and the task adds none.")
        self.observation_space = spaces.Dict(dict(sorted(self._boxes.items())))

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode. The option `start` is a pose, and all others go to the task."""
        super().reset(seed=seed)
        self._begin(int(self.np_random.integers(2**63)) if seed is None else seed, dict(options or {}))
        return self._observe(), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        act(self._agents, self._shares(action))
        self.simulation.run(self._period)
        verdict: Any = self.task.step(self)
        try:
            reward, terminated, info = verdict
            terminated, info = bool(terminated), dict(info)
        except (TypeError, ValueError):
            raise CommandError(f"A task's step must return (reward, terminated, info), not {verdict!r}.") from None
        return self._observe(), finite(reward, "A task's reward"), terminated, False, info

    def render(self) -> Any:
        """Return a (480, 640, 3) picture of the world, or None without a `render_mode`."""
        if self.render_mode is None:
            return None
        return picture.draw(self._agents, list(self.task._goals.values()) if isinstance(self.task, ReachGoal) else [])

    def _bind(self) -> None:
        """A reset makes every robot anew if one was added or removed."""
        self._agents = find_agents(self.simulation, [robot.name for robot in self.agents], *self._choices)
        self._sources = {name: source for agent in self._agents for name, source in agent.sources.items()}

    def _task_boxes(self) -> dict[str, spaces.Box]:
        """Learn the shapes of the task's observations from a trial episode, which leaves the generator unseeded."""
        self.np_random = np.random.default_rng(0)
        self._begin(0, {})
        self._np_random = self._np_random_seed = None
        seen = self.task.observe(self)
        for name in seen.keys() & self._boxes.keys():
            raise CommandError(f"The task observes {name!r}, which is the name of one of the robot's observations.")
        return {name: spaces.Box(-HUGE, HUGE, np.atleast_1d(values).shape) for name, values in seen.items()}

    def _begin(self, seed: int, options: dict[str, Any]) -> None:
        starts = {name: as_pose(at) for name, at in self._for_each_agent(options.pop("start", None), "start").items()}
        self.simulation.reset(time=True)
        if any(agent.rig is not robot._rig for agent, robot in zip(self._agents, self.agents, strict=True)):
            self._bind()
        _reseed(self.simulation, seed)
        for name, start in starts.items():
            self.simulation.robots[name].set_pose(*start)
        for agent, robot in zip(self._agents, self.agents, strict=True):
            if self._random_start and agent.drives and robot.name not in starts:
                robot.set_pose(*self._places[robot.name].draw(agent.rig, self.np_random))
        self.task.reset(self, options)

    def _for_each_agent(self, given: Any, what: str) -> Mapping[str, Any]:
        """Take a value for the only agent, or a mapping from the names of agents."""
        names = [robot.name for robot in self.agents]
        if given is None:
            return {}
        if not isinstance(given, Mapping):
            if len(names) > 1:
                raise CommandError(f"With several agents, {what} is a mapping from their names: {', '.join(names)}.")
            return {names[0]: given}
        for name in given.keys() - set(names):
            raise UnknownNameError(f"{what} names {name!r}, which is no agent. {suggest(name, names)}")
        return given

    def _shares(self, action: ArrayLike) -> list[float]:
        try:
            values = np.asarray(action, np.float64)
        except (TypeError, ValueError):
            values = np.array(np.nan)
        if values.shape != self.action_space.shape or not np.isfinite(values).all():
            names = ", ".join(self.action_names) or "nothing"
            raise CommandError(f"An action is {len(self.action_names)} finite numbers, for {names}; not {action!r}.")
        return [min(max(value, -1.0), 1.0) for value in values.tolist()]

    def _observe(self) -> Observation:
        seen = {name: source.measure() for name, source in self._sources.items()}
        seen |= self._task_observations()
        return {name: within(self._boxes[name], seen[name]) for name in sorted(seen)}

    def _task_observations(self) -> Mapping[str, ArrayLike]:
        seen = self.task.observe(self)
        shapes = {name: np.atleast_1d(values).shape for name, values in seen.items()}
        first = {name: box.shape for name, box in self._boxes.items() if name not in self._sources}
        if shapes != first:
            raise CommandError(f"A task must always observe the same names and shapes: {first} became {shapes}.")
        for name, values in seen.items():
            if np.isnan(values).any():
                raise CommandError(f"The task's observation {name!r} holds NaN.")
        return seen


def _reseed(simulation: Simulation, seed: int) -> None:
    """Give a simulation the noise that it would have if it had been loaded with a seed."""
    context = simulation._context
    context.seed = seed
    for rig in simulation._rigs.values():
        rig.body.record["odometry"]["noise_key"] = context.noise_key(rig.name)
        for device in rig.devices.values():
            device._reseed()
